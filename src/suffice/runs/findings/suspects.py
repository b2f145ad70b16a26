"""Concepts that a class may rest on, and that are therefore worth a transplant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from suffice.records.record import BACKGROUND, Record
from suffice.rules.share import Share

FEWEST_IMAGES = 3
MUCH = 0.2
"""The share of a class from which something counts as a habit of the model."""
TYPICAL = 0.4
"""How much more of a class's images than of the others must hold a concept for it to be typical of the class."""
MOST_TYPICAL = 3


@dataclass(frozen=True)
class Suspect:
    """A concept that alone suffices for much of a class, or is typical of it."""

    class_name: str
    concept: str
    alone: Share
    """The class's images for which it is a minimal sufficient set."""
    inside: Share
    """The class's images that hold it."""
    outside: Share
    """The other images that hold it."""
    images: tuple[str, ...]
    """Those for which it suffices alone, most confident first; failing that, those that hold it."""

    @property
    def gap(self) -> float:
        return self.inside.value - self.outside.value if self.outside.total else 0.0

    @property
    def typical(self) -> bool:
        return self.gap >= TYPICAL and self.inside.count >= FEWEST_IMAGES


def is_much(share: Share) -> bool:
    return share.count >= FEWEST_IMAGES and share.value >= MUCH


def by_class(records: Iterable[Record]) -> dict[str, list[Record]]:
    """The records of each predicted class, most confident first. Those that explain another class are dropped."""
    classes = defaultdict(list)
    for record in sorted(records, key=lambda record: (record.predicted, -record.score, record.image)):
        if record.target == record.predicted:
            classes[record.predicted].append(record)
    return dict(classes)


def suspects(classes: dict[str, list[Record]]) -> list[Suspect]:
    """The suspects of all classes, likeliest first.

    A cue that shows through the blur, or that needs any second concept beside it, is never sufficient alone. Being
    typical of a class makes it a suspect all the same, and the transplant then decides.
    """
    everywhere = Counter(concept for records in classes.values() for record in records for concept in record.concepts)
    total = sum(map(len, classes.values()))
    found = []
    for name, records in classes.items():
        ranked = sorted(_concepts_of(name, records, everywhere, total), key=lambda one: (-one.gap, one.concept))
        found += [
            one for place, one in enumerate(ranked) if is_much(one.alone) or (place < MOST_TYPICAL and one.typical)
        ]
    return sorted(found, key=lambda one: (-one.alone.interval[0] - max(one.gap, 0) / 2, one.class_name, one.concept))


def _concepts_of(name: str, records: Sequence[Record], everywhere: Counter[str], total: int) -> Iterator[Suspect]:
    holding, alone = defaultdict(list), defaultdict(list)
    for record in records:
        for concept in record.concepts:
            if concept not in record.unnamed:
                holding[concept].append(record.image)
        # That the whole photo suffices says nothing about the background.
        if record.concepts != (BACKGROUND,):
            for found in record.sufficient:
                if len(found.concepts) == 1:
                    alone[found.concepts[0]].append(record.image)
    for concept, images in holding.items():
        if len(images) >= FEWEST_IMAGES:
            yield Suspect(
                name,
                concept,
                alone=Share(len(alone[concept]), len(records)),
                inside=Share(len(images), len(records)),
                outside=Share(everywhere[concept] - len(images), total - len(records)),
                images=tuple(alone[concept] if len(alone[concept]) >= FEWEST_IMAGES else images),
            )
