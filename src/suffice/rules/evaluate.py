"""How well a rule list agrees with the model."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from suffice.rules.cases import Index, positions_in
from suffice.rules.paper_list import Draft
from suffice.rules.result import Match, Quality, Rule, RuleList
from suffice.rules.share import Share


def decided(rules: Draft, default: str, index: Index, match: Match) -> Iterator[tuple[int, str]]:
    """The cases that each rule is the first to match, with its class; last, those left to the default."""
    left = index.everything
    for concepts, predicts in rules:
        images = left & index.matching(concepts, match)
        left ^= images
        yield images, predicts
    yield left, default


def evaluate_list(rules: Draft, default: str, match: Match, support: Index, validation: Index) -> RuleList:
    """Judge a list on the validation images under both kinds of match."""
    total = len(validation.cases)

    def qualities(kind: Match) -> list[Quality]:
        return [
            Quality(
                Share(size := images.bit_count(), total), Share((images & validation.of_class[name]).bit_count(), size)
            )
            for images, name in decided(rules, default, validation, kind)
        ]

    explained, present = qualities("explained"), qualities("present")
    sizes = [images.bit_count() for images, _ in decided(rules, default, support, match)]
    evaluated = []
    for (concepts, name), size, *quality in zip(rules, sizes, explained, present, strict=False):
        explains = sum(support.cases[position].predicted == name for position in support.explained[concepts])
        evaluated.append(Rule(concepts, name, size, explains, *quality))
    confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for images, name in decided(rules, default, validation, match):
        for position in positions_in(images):
            confusion[validation.cases[position].predicted][name] += 1
    return RuleList(
        match=match,
        rules=tuple(evaluated),
        default=default,
        default_quality=(present if match == "present" else explained)[-1],
        explained=Share(sum(quality.precision.count for quality in explained), total),
        present=Share(sum(quality.precision.count for quality in present), total),
        confusion={name: dict(sorted(row.items())) for name, row in sorted(confusion.items())},
    )
