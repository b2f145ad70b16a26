"""The candidates that the guided search chooses from: every set if concepts are few, else a bounded, changing few."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from suffice.search.belief import Belief
from suffice.search.ledger import Ledger
from suffice.search.prior import Floats, Prior
from suffice.search.subsets import as_bools, contains_any, members, one_fewer, one_more

SLOTS = 1024
SIZE_COST = 6.0
"""A set's priority is its chance over this power of its size: small sets are likelier minimal, and cheap to check."""
OFFERED = 160
"""About how many candidates each way of proposing them adds at a time."""
CLIMBS = 2
JITTER = 1.0
"""How far, in logs, the effects that order a chain are shuffled."""

Mask = NDArray[np.bool_]


class Pool:
    """Candidates in the slots of a `Belief`. One is open if it was not queried and contains no sufficient set."""

    def __init__(self, ledger: Ledger, prior: Prior) -> None:
        self._ledger = ledger
        self.exhaustive = ledger.full < SLOTS
        self.subsets = list(range(ledger.full + 1)) if self.exhaustive else _full_and_smallest(ledger.k)
        self.slot = {subset: slot for slot, subset in enumerate(self.subsets)}
        self.belief = Belief(prior, len(self.subsets))
        self.belief.place(range(len(self.subsets)), self.subsets)
        self.open = np.ones(len(self.subsets), dtype=np.bool_)
        self._sizes = np.array([subset.bit_count() for subset in self.subsets])
        self._climbed: set[int] = set()
        self._random = np.random.default_rng(0)
        self._shrinking = self._widened_at = 0

    def inside(self, subset: int) -> Mask:
        """The slots whose candidates are subsets of `subset`."""
        return self._shared_with(subset) >= self._sizes

    def best(self, among: Mask, least: float, *, small_first: bool) -> tuple[int, float] | None:
        """The open slot of highest priority whose chance of sufficing is over `least`, and that chance."""
        chances = self.belief.chances()
        slots = ((chances > least) & among & self.open).nonzero()[0]
        if not len(slots):
            return None
        slot = int(slots[_priority(chances[slots], self._sizes[slots] * small_first).argmax()])
        return slot, chances[slot]

    def take(self, slot: int) -> int:
        """Close a candidate that is about to be queried, and return its set."""
        self.open[slot] = False
        self.belief.expect(slot)
        return self.subsets[slot]

    def take_all(self, subsets: list[int]) -> list[int]:
        """Take those of `subsets` that were not queried. None may contain a sufficient set."""
        unknown = [subset for subset in subsets if subset not in self._ledger.scores]
        if any(subset not in self.slot for subset in unknown):
            self._offer(unknown)
        return [self.take(self.slot[subset]) for subset in unknown]

    def close_above(self, sufficient: int) -> None:
        self.open &= self._shared_with(sufficient) < sufficient.bit_count()

    def deepen(self, sufficient: int) -> None:
        """Make sure of candidates for shrinking and checking `sufficient`."""
        if not self.exhaustive and sufficient != self._shrinking:
            self._shrinking = sufficient
            self._offer([*one_fewer(sufficient), *self._chains(sufficient, 1, 0)])

    def widen(self, after: int) -> None:
        """Bring in promising candidates from anywhere, if `after` queries were made since the last time."""
        ledger = self._ledger
        if self.exhaustive or len(ledger.scores) < self._widened_at + after:
            return
        count = max(1, OFFERED // ledger.k)
        recent = [subset for subset in islice(ledger.scores, self._widened_at, None) if not ledger.suffices(subset)]
        self._widened_at = len(ledger.scores)
        near_misses = sorted(recent, key=lambda subset: -ledger.scores[subset])[:count]
        self._offer([*self._chains(ledger.full, count, JITTER), *self._neighbours(near_misses)])
        for _ in range(CLIMBS):
            priority = _priority(self.belief.chances(), self._sizes)
            ranked = (self.subsets[slot] for slot in np.argsort(-priority, kind="stable") if self.open[slot])
            self._offer(self._neighbours(list(islice((s for s in ranked if s not in self._climbed), count))))

    def _neighbours(self, subsets: list[int]) -> list[int]:
        self._climbed.update(subsets)
        return [other for subset in subsets for other in one_fewer(subset) + one_more(subset, self._ledger.k)]

    def _chains(self, within: int, count: int, jitter: float) -> Iterator[int]:
        """Add concepts by falling effect, skipping any that would complete a sufficient set, up to the border."""
        concepts = np.array(members(within))
        inside = [subset for subset in self._ledger.smallest if subset & within == subset]
        holding = {j: [subset for subset in inside if subset >> j & 1] for j in members(within)}
        effects = self.belief.effects()[concepts] * self._random.lognormal(0, jitter, (count, len(concepts)))
        for order in concepts[np.argsort(_coarse(-effects), kind="stable")].tolist():
            subset = 0
            for j in order:
                if not contains_any(subset | 1 << j, holding[j]):
                    subset |= 1 << j
                    yield subset

    def _offer(self, subsets: Iterable[int]) -> None:
        """Make room for those that are open, at the cost of closed candidates and then of the least likely."""
        ledger, offered = self._ledger, dict.fromkeys(subsets)
        new = [subset for subset in offered if subset not in self.slot and subset not in ledger.scores]
        lacking = (1.0 - as_bools(new, ledger.k)) @ as_bools(ledger.smallest, ledger.k).T
        if not (new := [new[i] for i in np.flatnonzero(lacking.all(axis=1))]):
            return
        worth = np.where(self.open, self.belief.chances(), -1)
        worth[[self.slot[subset] for subset in offered if subset in self.slot]] = np.inf
        slots = np.argsort(_coarse(worth), kind="stable")[: len(new)].tolist()
        for slot, subset in zip(slots, new, strict=True):
            del self.slot[self.subsets[slot]]
            self.subsets[slot], self.slot[subset] = subset, slot
        self.open[slots], self._sizes[slots] = True, [subset.bit_count() for subset in new]
        self.belief.place(slots, new)

    def _shared_with(self, subset: int) -> Floats:
        """How many of the concepts in `subset` each candidate keeps."""
        kept_less_hidden: Floats = self.belief.signs[:, members(subset)].sum(axis=1)
        return (kept_less_hidden + subset.bit_count()) / 2


def _full_and_smallest(k: int) -> list[int]:
    singles = [1 << j for j in range(k)]
    rising = (sum(chosen) for size in range(k) for chosen in combinations(singles, size))
    return [sum(singles), *islice(rising, SLOTS - 1)]


def _priority(chances: Floats, sizes: NDArray[np.int_]) -> NDArray[np.float32]:
    return _coarse(np.log(chances + 1e-12) - SIZE_COST * np.log1p(sizes))


def _coarse(values: Floats) -> NDArray[np.float32]:
    """Values that differ only by rounding tie in single precision, so the first wins whatever did the arithmetic."""
    return values.astype(np.float32)
