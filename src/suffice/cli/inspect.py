"""`suffice inspect`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from suffice.progress import say
from suffice.records.data_options import DataOptions


def inspect(
    data: Annotated[Path, typer.Argument(help="A data folder or an annotation file.")],
    options: DataOptions,
    overlays: Annotated[Path | None, typer.Option(help="Folder for a picture of each image's concepts.")] = None,
    limit: Annotated[int | None, typer.Option(help="Read only a fair sample of this many images.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each image.")] = False,
) -> None:
    """Show what the reader sees in a data set, before any model time is spent."""
    from suffice.api.inspect import inspect as run

    summary = run(data, limit=limit, overlays=overlays, **vars(options))
    if as_json:
        for seen in summary.images:
            print(json.dumps(seen.to_json()))
        for problem in summary.problems:
            say(problem)
    else:
        print(summary)
    if summary.errors:
        raise typer.Exit(1)
