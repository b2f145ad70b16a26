"""What keeps a run from mixing results that were made in different ways."""

from collections.abc import Iterable
from dataclasses import fields

from suffice.errors import InputError
from suffice.models.identity import differences
from suffice.records.run import Run, RunInfo
from suffice.records.settings import Settings

_DECIDE_A_SCORE = ("fill", "blur", "feather", "score")


def _changes(stored: RunInfo, current: RunInfo, settings: Iterable[str]) -> list[str]:
    pairs = {name: (getattr(stored.settings, name), getattr(current.settings, name)) for name in settings}
    changed = [f"{name} was {was} and is {now}" for name, (was, now) in pairs.items() if was != now]
    return differences(stored.model_identity, current.model_identity) + changed


def require_same_audit(run: Run, current: RunInfo) -> None:
    changes = _changes(run.info, current, (item.name for item in fields(Settings)))
    if run.info.seed != current.seed:
        changes.append(f"seed was {run.info.seed} and is {current.seed}")
    if changes:
        raise InputError(f"{run.folder} was made differently: {'; '.join(changes)}. Undo that, or give another --out.")


def require_same_scores(run: Run, current: RunInfo) -> None:
    if changes := _changes(run.info, current, _DECIDE_A_SCORE):
        raise InputError(f"The scores of {run.folder} cannot be reused: {'; '.join(changes)}.")
