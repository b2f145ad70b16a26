"""Why a run may be unable to show that a model is clean."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from suffice.records.record import BACKGROUND, Record
from suffice.records.run import Run
from suffice.rules.measures import has_sets

LEAST_NAMED = 0.1
"""The share of the photos that named concepts must cover."""
FEWEST_IN_CLASS = 5
MOST_UNSEEN = 0.2


def too_little_named(records: Sequence[Record], found_background: bool) -> str | None:
    """The reason, if the concepts name too little for the model's reasons to be told apart.

    That the model needs unnamed parts is no blind spot where the background is itself a finding.
    """
    covered = [
        sum(area for concept, area in zip(record.concepts, record.areas, strict=True) if _is_named(concept, record))
        for record in records
        if record.areas
    ]
    if covered and fmean(covered) < LEAST_NAMED:
        return f"The concepts name only {fmean(covered):.0%} of the photos, so a shortcut could hide in the rest."
    vague = sum(
        not any(all(_is_named(concept, record) for concept in found.concepts) for found in record.sufficient)
        for record in records
        if has_sets(record)
    )
    if vague > len(records) / 2 and not found_background:
        return f"In {vague / len(records):.0%} of the images the model needs a part that no concept names."
    return None


def too_little_seen(run: Run, classes: dict[str, list[Record]]) -> Iterator[str]:
    """The reasons, if too few images were explained for a habit of the model to show."""
    if run.partial:
        yield "The audit has not finished."
    records = [record for group in classes.values() for record in group]
    if (lost := len(run.skipped) + sum(not record.sufficient for record in records)) > MOST_UNSEEN * run.planned:
        yield f"No sufficient set is known for {lost / run.planned:.0%} of the images."
    if not records:
        yield "No image has been explained for the class that the model gave it."
    elif (rare := sum(len(g) for g in classes.values() if len(g) < FEWEST_IN_CLASS)) > MOST_UNSEEN * len(records):
        yield (
            f"Classes with fewer than {FEWEST_IN_CLASS} images, too few to show a habit, "
            f"hold {rare / len(records):.0%} of the images."
        )


def _is_named(concept: str, record: Record) -> bool:
    return concept != BACKGROUND and concept not in record.unnamed
