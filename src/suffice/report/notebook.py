"""Results as HTML for a notebook's output cell."""

from __future__ import annotations

from typing import TYPE_CHECKING

from suffice.report import card, pages
from suffice.rules.result import ClassRules, RuleList, Rules
from suffice.runs.compare import Comparison
from suffice.runs.findings import Findings

if TYPE_CHECKING:
    from suffice.report.terminal import Result


def html(result: Result) -> str:
    """A fragment with its own styles and pictures, and no script."""
    if isinstance(result, Rules | ClassRules | RuleList | Findings | Comparison):
        return pages.fill("notebook.html", kind=type(result).__name__, result=result)
    return card.html(result)
