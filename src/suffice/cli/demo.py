"""`suffice demo`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.progress import printable


def demo(
    out: Annotated[Path, typer.Option(help="Folder for the data, the model and the run.")] = Path("demo-run"),
) -> None:
    """Train a small network with a planted shortcut, and audit it. Downloads nothing."""
    from suffice.api.demo import demo
    from suffice.api.findings import findings
    from suffice.api.rules import learn_rules
    from suffice.records.run import REPORT

    run = demo(out)
    print(learn_rules(run), findings(run), sep="\n\n")
    print(f"\nReport: {printable(str(run.folder / REPORT))}")
