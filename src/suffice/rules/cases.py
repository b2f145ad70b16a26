"""Images as rules see them, and quick answers to "which images does this set match?"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from suffice.records.record import Record
from suffice.rules.result import Concepts, Match

COMMON = 16
"""The images of a set that explains this many are remembered. Remembering every set's would take gigabytes."""


@dataclass(frozen=True, slots=True)
class Case:
    """One image: the model's class, what it holds, and those of its minimal sufficient sets that may enter a rule."""

    predicted: str
    concepts: Concepts
    sets: tuple[Concepts, ...]
    counted: bool = True
    """False where the blank suffices or nothing was found."""

    @classmethod
    def of(cls, record: Record) -> "Case":
        if record.blank_suffices or not record.sufficient:
            return cls(record.predicted, record.concepts, (), counted=False)
        unnamed = set(record.unnamed)
        sets = {found.concepts for found in record.sufficient if unnamed.isdisjoint(found.concepts)}
        return cls(record.predicted, record.concepts, tuple(sorted(sets)))


def simplest_first(concepts: Concepts) -> tuple[int, Concepts]:
    """The key that breaks every tie between sets: fewer concepts, then names."""
    return len(concepts), concepts


def mode(counts: Mapping[str, int]) -> str:
    """The most frequent name; of several, the first in name order."""
    return min(counts, key=lambda name: (-counts[name], name))


def explained_by(cases: Sequence[Case]) -> dict[Concepts, list[int]]:
    """Each set with the positions of the cases that it explains: the paper's R, and M."""
    positions = defaultdict(list)
    for position, case in enumerate(cases):
        for concepts in case.sets:
            positions[concepts].append(position)
    return dict(positions)


def bits(positions: Iterable[int]) -> int:
    """Distinct positions as the bits of one integer."""
    return sum(1 << position for position in positions)


def positions_in(images: int) -> Iterator[int]:
    """The inverse of `bits`, highest first."""
    while images:
        position = images.bit_length() - 1
        yield position
        images ^= 1 << position


class Index:
    """Groups of cases as the bits of integers, which makes intersecting and counting them cheap."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.everything = (1 << len(cases)) - 1
        self.counted = self._group(("",) * case.counted for case in cases)[""]
        self.of_class = self._group((case.predicted,) for case in cases)
        self._common: dict[Concepts, int] = {}
        self._holding = self._group(case.concepts for case in cases)

    def _group(self, names_of_cases: Iterable[Iterable[str]]) -> defaultdict[str, int]:
        rows: defaultdict[str, bytearray] = defaultdict(lambda: bytearray(len(self.cases) // 8 + 1))
        for position, names in enumerate(names_of_cases):
            for name in names:
                rows[name][position >> 3] |= 1 << (position & 7)
        return defaultdict(int, {name: int.from_bytes(row, "little") for name, row in rows.items()})

    @cached_property
    def explained(self) -> dict[Concepts, list[int]]:
        return explained_by(self.cases)

    def matching(self, concepts: Concepts, match: Match) -> int:
        """The cases that the set matches."""
        if match == "explained":
            positions = self.explained.get(concepts, ())
            if len(positions) < COMMON:
                return bits(positions)
            if concepts not in self._common:
                self._common[concepts] = bits(positions)
            return self._common[concepts]
        images = self.everything
        for concept in concepts:
            images &= self._holding[concept]
        return images
