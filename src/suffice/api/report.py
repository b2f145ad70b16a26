"""The report of a run."""

from pathlib import Path
from typing import Any

from suffice.records.finding_options import FindingOptions
from suffice.records.run import Run
from suffice.report import html


def write_report(run: Run | str | Path, *, images: bool = True, out: str | Path | None = None, **options: Any) -> Path:
    """Write a run's report as one HTML file, by default `report.html` in its folder, and return its path.

    With `images=False` it holds no photo and no file name. `expected` and `blank_class` set findings aside.
    """
    return html.write_report(Run.of(run), FindingOptions(**options), images=images, out=out)
