"""`suffice report`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import RunFolder
from suffice.progress import printable
from suffice.records.finding_options import FindingOptions


def report(
    run: RunFolder,
    options: FindingOptions,
    *,
    images: Annotated[bool, typer.Option(help="Without images, the report holds no photo and no file name.")] = True,
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: RUN/report.html.")] = None,
) -> None:
    """Write a run's report as one HTML file that needs no network."""
    from suffice.api.report import write_report

    print(printable(str(write_report(run, images=images, out=out, **vars(options)))))
