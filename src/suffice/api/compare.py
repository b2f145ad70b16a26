"""Two audits of the same photos, side by side."""

from pathlib import Path

from suffice.records.run import Run
from suffice.runs.compare import Comparison, compare_runs


def compare(before: Run | str | Path, after: Run | str | Path) -> Comparison:
    """Tell, for each class, which reasons appeared, vanished or held between two runs. No model is needed."""
    return compare_runs(*(Run.of(run) for run in (before, after)))
