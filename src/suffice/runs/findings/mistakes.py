"""Findings about the sets that explain a frequent mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from suffice.records.names import ClassNames
from suffice.records.record import Record
from suffice.rules.cases import Case, explained_by
from suffice.rules.cautions import listed
from suffice.rules.cover import greedy_cover
from suffice.rules.result import Concepts
from suffice.rules.share import Share
from suffice.runs.findings.result import EXAMPLES, Finding
from suffice.runs.findings.suspects import FEWEST_IMAGES

FREQUENT = 0.05
"""The share of a true class that must get one wrong class."""
MOST_SETS = 3


def mistake_findings(classes: dict[str, list[Record]], known: Sequence[str]) -> Iterator[Finding]:
    """A finding for each frequent mistake. A label that is none of the `known` classes cannot be called a mistake."""
    names = ClassNames(known)
    labelled: Counter[str] = Counter()
    mistakes = defaultdict(list)
    for predicted, records in classes.items():
        for record in records:
            if label := names.find(record.label):
                labelled[label] += 1
                if label != predicted:
                    mistakes[label, predicted].append(record)
    for (label, predicted), records in mistakes.items():
        rate = Share(len(records), labelled[label])
        if rate.count >= FEWEST_IMAGES and rate.value >= FREQUENT:
            yield from _explain(label, predicted, records, rate)


def _explain(label: str, predicted: str, records: Sequence[Record], rate: Share) -> Iterator[Finding]:
    # That the whole photo suffices explains nothing.
    cases = [Case.of(record) for record in records]
    explained = explained_by(
        [replace(case, sets=()) if set(case.concepts) in map(set, case.sets) else case for case in cases]
    )
    if blank := [position for position, record in enumerate(records) if record.blank_suffices]:
        explained[()] = blank
    cover = [concepts for concepts, _ in greedy_cover(explained)[:MOST_SETS]]
    # A set that explains one image is an anecdote.
    if not cover or len(explained[cover[0]]) < 2:
        return
    share = Share(len(explained[cover[0]]), len(records))
    reasons = "; ".join(f"{' ∧ '.join(concepts) or 'the blank'} ({len(explained[concepts])})" for concepts in cover)
    yield Finding(
        kind="mistake",
        class_name=predicted,
        concepts=cover[0],
        sentence=f"The model takes {rate.value:.0%} of {label} for {predicted}; in {share.count} of those "
        f"{share.total} images, {_words(cover[0])} is enough.",
        evidence=(f"Images labelled {label} that it calls {predicted}: {rate}.", f"Sets that explain them: {reasons}."),
        examples=tuple(records[position].image for position in explained[cover[0]][:EXAMPLES]),
        share=share,
        strength=Share(share.count, rate.total).interval[0] / 4,
        label=label,
    )


def _words(concepts: Concepts) -> str:
    return f"the set of {listed(concepts)}" if len(concepts) > 1 else "".join(concepts) or "the blank"
