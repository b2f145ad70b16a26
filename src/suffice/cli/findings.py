"""`suffice findings`."""

from typing import Annotated

import typer

from suffice.cli.shared import AsJson, RunFolder, show
from suffice.progress import say
from suffice.records.finding_options import FindingOptions

FAIL_ON = (
    "Exit with 1 on an unexpected finding of this kind (any, concept, background, blank, tint or mistake), "
    "or if the run is inconclusive. Repeatable."
)


def findings(
    run: RunFolder,
    options: FindingOptions,
    fail_on: Annotated[list[str] | None, typer.Option(metavar="KIND", help=FAIL_ON)] = None,
    as_json: AsJson = False,
) -> None:
    """Rank what the model relies on, and give a verdict."""
    from suffice.api.findings import findings

    found = findings(run, **vars(options))
    failed = fail_on and found.fails(fail_on)
    show(found, as_json)
    if as_json:
        # An empty list alone would read as clean.
        say("\n".join([f"Verdict: {found.verdict}. {found.summary}", *found.cautions]))
    if failed:
        raise typer.Exit(1)
