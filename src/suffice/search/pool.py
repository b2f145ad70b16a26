"""The candidates that the guided search chooses from: every set if concepts are few, else a bounded, changing few."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

import numpy as np

from suffice.search.belief import Belief
from suffice.search.ledger import Ledger
from suffice.search.prior import Floats, Prior
from suffice.search.subsets import as_bools, contains_any, members

SLOTS = 1024
SIZE_COST = 0.4
"""Each concept makes a set less likely to be minimal, by this much in logs."""
CHAINED = 192
NEIGHBOURS = 256
CLIMBS = 2
JITTER = 1.0


class Pool:
    """Candidates in the slots of a `Belief`. One is open if it was not queried and contains no sufficient set."""

    def __init__(self, ledger: Ledger, prior: Prior) -> None:
        self._ledger = ledger
        self.exhaustive = ledger.full < SLOTS
        self.subsets = list(range(ledger.full + 1)) if self.exhaustive else _ends(ledger.k)
        self.slot = {subset: slot for slot, subset in enumerate(self.subsets)}
        self.belief = Belief(prior, len(self.subsets))
        self.belief.place(range(len(self.subsets)), self.subsets)
        self.open = np.ones(len(self.subsets), dtype=np.bool_)
        self._appeal = _appeal(self.subsets)
        self._expanded: set[int] = set()
        self._random = np.random.default_rng(0)

    def among(self, within: int) -> Floats:
        """For each slot, 1 if it is open and lies inside `within`, else 0."""
        if within == self._ledger.full:
            return self.open * 1.0
        outside = self._ledger.full ^ within
        return (self.open & (self._agreement(outside) == -outside.bit_count())) * 1.0

    def best(self, among: Floats, least: float) -> tuple[int, float]:
        """The slot most likely to hold a new minimal set, of those whose chance is over `least`; and that chance."""
        chances = self.belief.chances() * among
        chances *= chances > least
        # In single precision, sets that differ only by rounding tie, and the first wins on any machine.
        slot = int((chances * self._appeal).astype(np.float32).argmax())
        return slot, chances[slot]

    def take(self, slot: int) -> None:
        """Close a candidate that is about to be queried."""
        self.open[slot] = False
        self.belief.expect(slot)

    def close_above(self, sufficient: int) -> None:
        self.open &= self._agreement(sufficient) < sufficient.bit_count()

    def offer(self, subsets: Iterable[int]) -> None:
        """Make room for those that are open, at the cost of closed candidates and then of the least likely."""
        ledger = self._ledger
        offered = dict.fromkeys(subsets)
        new = [subset for subset in offered if subset not in self.slot and subset not in ledger.scores]
        lacking = (~as_bools(new, ledger.k)).astype(np.float32) @ as_bools(ledger.smallest, ledger.k).T.astype("f4")
        if not (new := [new[i] for i in np.flatnonzero(lacking.all(axis=1))]):
            return
        worth = np.where(self.open, self.belief.chances(), -1)
        worth[[self.slot[subset] for subset in offered if subset in self.slot]] = 2
        slots = np.argsort(worth.astype(np.float32), kind="stable")[: len(new)].tolist()
        for slot, subset in zip(slots, new, strict=True):
            del self.slot[self.subsets[slot]]
            self.subsets[slot], self.slot[subset] = subset, slot
        self.open[slots], self._appeal[slots] = True, _appeal(new)
        self.belief.place(slots, new)

    def refresh(self, within: int, recent: list[int]) -> None:
        """Bring in promising subsets of `within`: chains that end on the border, then the best sets' neighbours."""
        singles = [1 << j for j in members(within)]
        count = max(1, NEIGHBOURS // len(singles))
        seeds = [seed & within for seed in recent[-count:]]
        self.offer([*self._chains(within), *(seed ^ single for seed in seeds for single in singles)])
        for _ in range(CLIMBS):
            chances = self.belief.chances() * self.among(within)
            order = np.argsort(-(chances * self._appeal).astype(np.float32), kind="stable")[: np.count_nonzero(chances)]
            fresh = (self.subsets[slot] for slot in order if self.subsets[slot] not in self._expanded)
            seeds = list(islice(fresh, count))
            self._expanded.update(seeds)
            self.offer(seed ^ single for seed in seeds for single in singles)

    def _chains(self, within: int) -> Iterator[int]:
        """Add concepts in a shuffled order of their effects, skipping any that would complete a sufficient set."""
        concepts = np.array(members(within))
        inside = [subset for subset in self._ledger.smallest if subset & within == subset]
        holding = {j: [subset for subset in inside if subset >> j & 1] for j in concepts.tolist()}
        effects = self.belief.effects()[concepts]
        jitter = np.exp(JITTER * self._random.standard_normal((max(2, CHAINED // len(concepts)), len(concepts))))
        for order in concepts[np.argsort(-effects * jitter)].tolist():
            subset = 0
            for j in order:
                if not contains_any(subset | 1 << j, holding[j]):
                    subset |= 1 << j
                    yield subset

    def _agreement(self, subset: int) -> Floats:
        """For each slot, how many of the concepts in `subset` it keeps, less how many it hides."""
        return self.belief.signs @ as_bools([subset], self._ledger.k)[0].astype(np.float64)


def _ends(k: int) -> list[int]:
    """The full set and the smallest ones."""
    singles = [1 << j for j in range(k)]
    rising = (sum(chosen) for size in range(k) for chosen in combinations(singles, size))
    return [sum(singles), *islice(rising, SLOTS - 1)]


def _appeal(subsets: list[int]) -> Floats:
    return np.exp(-SIZE_COST * np.array([subset.bit_count() for subset in subsets]))
