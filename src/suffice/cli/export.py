"""`suffice export`."""

import sys
from typing import Annotated, Literal

import typer

from suffice.cli.shared import RunFolder
from suffice.progress import say
from suffice.records.export import write_csv, write_jsonl
from suffice.records.run import Run


def export(
    run: RunFolder,
    format: Annotated[Literal["jsonl", "csv"], typer.Option(help="csv has a row for each sufficient set.")] = "jsonl",
) -> None:
    """Print a run's records."""
    stored = Run(run)
    if stored.partial:
        say(f"This run is partial: {stored.pending} of its {stored.planned} images are still to be explained.")
    (write_csv if format == "csv" else write_jsonl)(stored.records(), sys.stdout)
