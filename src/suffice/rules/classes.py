"""One class's formula and core, with their evaluation."""

from collections.abc import Sequence
from itertools import accumulate

from suffice.records.record import Record
from suffice.rules.cases import Case, Index, explained_by, positions_in
from suffice.rules.core import core_order, covered_counts
from suffice.rules.cover import greedy_cover
from suffice.rules.measures import count_images
from suffice.rules.result import FEW_IMAGES, ClassRules, Clause, CoreStep, Quality
from suffice.rules.share import Share


def class_rules(
    name: str, records: Sequence[Record], support: Sequence[Case], validation: Index, max_core: int
) -> ClassRules:
    """`records` and the counted `support` cases are the class's own; `validation` holds every class's."""
    own = validation.of_class[name] & validation.counted
    held_out = [validation.cases[position] for position in positions_in(own)]

    def quality(matched: int) -> Quality:
        hits = (matched & own).bit_count()
        return Quality(Share(hits, len(held_out)), Share(hits, (matched & validation.counted).bit_count()))

    explained = explained_by(support)
    cover = greedy_cover(explained)
    clauses, validation_curve, any_explained, any_present = [], [], 0, 0
    for concepts, new in cover:
        as_explained, as_present = validation.matching(concepts, "explained"), validation.matching(concepts, "present")
        count = len(explained[concepts])
        gain, share = new / len(support), count / len(support)
        clauses.append(Clause(concepts, gain, share, count, quality(as_explained), quality(as_present)))
        any_explained |= as_explained
        any_present |= as_present
        if held_out:
            validation_curve.append((any_explained & own).bit_count() / len(held_out))

    order = core_order(support)
    learned = covered_counts(order, support)
    order = order[: _shortest(learned)]
    judged = [Share(count, len(held_out)) for count in covered_counts(order, held_out)]
    size = _shortest(learned[:max_core])
    return ClassRules(
        class_name=name,
        counts=count_images(records),
        too_few=len(support) < FEW_IMAGES,
        clauses=tuple(clauses),
        support_curve=tuple(count / len(support) for count in accumulate(new for _, new in cover)),
        validation_curve=tuple(validation_curve),
        explained=quality(any_explained),
        present=quality(any_present),
        core=tuple(order[:size]),
        core_coverage=judged[size - 1] if size else Share(0, len(held_out)),
        core_curve=tuple(
            CoreStep(concept, count / len(support), share.value if held_out else None)
            for concept, count, share in zip(order, learned, judged, strict=False)
        ),
        core_for_90=next((size for size, share in enumerate(judged, 1) if share.value >= 0.9), None),
    )


def _shortest(counts: list[int]) -> int:
    """The length of the shortest start of a rising curve that reaches its end."""
    return counts.index(counts[-1]) + 1 if any(counts) else 0
