"""What a model relies on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from suffice.records.finding_options import FindingOptions
from suffice.records.run import Run
from suffice.runs.findings import Findings, find


def findings(
    run: Run | str | Path,
    *,
    expected: str | Path | Mapping[str, Sequence[str]] | None = None,
    blank_class: str | Sequence[str] | None = None,
) -> Findings:
    """Rank what the audited model relies on, and give a verdict. No model is needed.

    `expected` is a table, or a mapping, of the concepts that each class may rely on. `blank_class` names the classes
    that are the expected answer to nothing. Findings that these account for are set aside.
    """
    return find(Run.of(run), FindingOptions(expected, blank_class))
