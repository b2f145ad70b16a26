"""Which reasons appeared, vanished or held between two runs on the same photos."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal

from suffice.errors import InputError
from suffice.records.display import Displayed
from suffice.records.record import Record
from suffice.records.run import Run
from suffice.rules.cases import Case, simplest_first
from suffice.rules.cautions import about_records, about_run, images, listed
from suffice.rules.plain import Plain
from suffice.rules.result import FEW_IMAGES, Concepts
from suffice.rules.share import Share

Change = Literal["appeared", "vanished", "rose", "fell", "held", "unclear"]

NOTABLE = 0.05
"""The share of a class that a set must explain, in either run, to be compared."""
TRACE = 0.2
"""A reason is as good as absent from a run in which it has at most this fraction of its share in the other."""


@dataclass(frozen=True)
class Reason(Plain):
    """A minimal sufficient set, and how many of a class's images it explains in each run."""

    concepts: Concepts
    """Empty for the blank."""
    change: Change
    before: Share
    after: Share
    difference: float
    """The share after, less the share before."""
    interval: tuple[float, float]
    """The 95% interval of the difference."""


@dataclass(frozen=True)
class ClassChange(Plain):
    """One class in two runs."""

    before: int
    """Common images to which the first run gives the class."""
    after: int
    reasons: tuple[Reason, ...]
    """Changes first, and the largest of them first."""


@dataclass(frozen=True)
class Comparison(Plain, Displayed):
    """Two runs, on the images that both explained."""

    before: str
    """What to call the first run."""
    after: str
    differences: dict[str, tuple[str, str]]
    """The model and settings, where the runs differ in them: each with its two values."""
    agreement: Share
    """The common images to which both runs give the same class."""
    classes: dict[str, ClassChange]
    cautions: tuple[str, ...]


def compare_runs(before: Run, after: Run) -> Comparison:
    """Compare two models, or two settings, on the images that both runs explained."""
    old, new = ({r.image: r for r in run.records() if r.target == r.predicted} for run in (before, after))
    common = sorted(old.keys() & new.keys())
    if not common:
        raise InputError(f"{before.folder} and {after.folder} have no image in common. Audit the same data twice.")
    old_sizes, new_sizes = (Counter(records[image].predicted for image in common) for records in (old, new))
    old_sets, new_sets = (_reasons(records[image] for image in common) for records in (old, new))
    classes = {}
    for name in sorted(old_sizes | new_sizes):
        reasons = []
        for concepts in old_sets[name] | new_sets[name]:
            shares = Share(old_sets[name][concepts], old_sizes[name]), Share(new_sets[name][concepts], new_sizes[name])
            if any(share.count > 1 and share.value >= NOTABLE for share in shares):
                reasons.append(_reason(concepts, *shares))
        classes[name] = ClassChange(old_sizes[name], new_sizes[name], tuple(sorted(reasons, key=_rank)))

    cautions = [
        f"{which} run: {caution}"
        for which, run, records in (("First", before, old), ("Second", after, new))
        for caution in (*about_run(run), *about_records([records[image] for image in common]))
    ]
    if lone := len(old.keys() ^ new.keys()):
        cautions.append(f"Left out because only one run explained them: {images(lone)}.")
    old_digests, new_digests = before.digests(), after.digests()
    if changed := sum(old_digests[image] != new_digests[image] for image in common):
        cautions.append(f"The photo or mask differs between the runs for {images(changed)} of the same name.")
    if few := [name for name, change in classes.items() if min(change.before, change.after) < FEW_IMAGES]:
        cautions.append(f"Too few images to conclude anything (under {FEW_IMAGES} in a run): {listed(few)}.")
    agreement = Share(sum(old[image].predicted == new[image].predicted for image in common), len(common))
    differences = _differences(before, after)
    return Comparison(str(before.folder), str(after.folder), differences, agreement, classes, tuple(cautions))


def _reasons(records: Iterable[Record]) -> defaultdict[str, Counter[Concepts]]:
    """For each class, how many images each set explains."""
    counts: defaultdict[str, Counter[Concepts]] = defaultdict(Counter)
    for record in records:
        counts[record.predicted].update([()] if record.blank_suffices else Case.of(record).sets)
    return counts


def _reason(concepts: Concepts, before: Share, after: Share) -> Reason:
    low, high = after.minus(before)
    smaller, larger = sorted((before.value, after.value))
    change: Change
    if not (before.total and after.total):
        change = "appeared" if after.total else "vanished"
    elif low > 0:
        change = "appeared" if smaller <= TRACE * larger else "rose"
    elif high < 0:
        change = "vanished" if smaller <= TRACE * larger else "fell"
    else:
        change = "held" if smaller >= larger / 2 else "unclear"
    return Reason(concepts, change, before, after, after.value - before.value, (low, high))


def _rank(reason: Reason) -> tuple[object, ...]:
    changed = reason.change not in ("held", "unclear")
    size = abs(reason.difference) if changed else reason.before.value + reason.after.value
    return not changed, reason.change == "unclear", -size, simplest_first(reason.concepts)


def _differences(before: Run, after: Run) -> dict[str, tuple[str, str]]:
    old, new = (
        {"model": run.info.model, "masks_by": run.info.masks_by} | asdict(run.info.settings) for run in (before, after)
    )
    if old["model"] == new["model"] and before.info.model_identity != after.info.model_identity:
        new["model"] = f"{new['model']} (other weights or preprocessing)"
    return {name: (str(old[name]), str(new[name])) for name in old if old[name] != new[name]}
