"""`suffice compare`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import AsJson, show


def compare(
    before: Annotated[Path, typer.Argument(metavar="RUN", help="The first run folder.")],
    after: Annotated[Path, typer.Argument(metavar="RUN", help="A run on the same photos, with another model or fill.")],
    as_json: AsJson = False,
) -> None:
    """Tell which reasons appeared, vanished or held between two runs."""
    from suffice.api.compare import compare

    show(compare(before, after), as_json)
