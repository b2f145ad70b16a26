"""`suffice rules`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import AsJson, show
from suffice.records.rule_options import RuleOptions


def rules(
    source: Annotated[Path, typer.Argument(metavar="RUN|RECORDS.jsonl", help="A run folder, or a file of records.")],
    options: RuleOptions,
    as_json: AsJson = False,
) -> None:
    """Learn each class's formula and a rule list. Needs no model."""
    from suffice.api.rules import learn_rules

    show(learn_rules(source, **vars(options)), as_json)
