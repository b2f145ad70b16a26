"""What a search has asked and what follows from it. The promises common to all searches are kept here."""

from collections.abc import Generator, Iterable, Sequence
from math import inf
from typing import TypeVar

from suffice.search.subsets import contains_any, one_fewer, one_more

T = TypeVar("T")
Asking = Generator[list[int], Sequence[float], T]
"""Yields subsets and is sent their scores, so that the caller can fill a batch from several images."""


class OutOfBudget(Exception):
    """A search wanted a query that the budget does not allow."""


class Ledger:
    """The scores of one image's subsets. It never asks twice, and never more than `budget` times."""

    def __init__(self, k: int, tau: float, budget: int | None) -> None:
        self.k = k
        self.full = (1 << k) - 1
        self.tau = tau
        self.budget = budget
        self.scores: dict[int, float] = {}
        self.smallest: list[int] = []
        """The sufficient sets that contain no other known to suffice."""
        self._checked: set[int] = set()

    @property
    def threshold(self) -> float:
        return self.tau * self.scores[self.full]

    def suffices(self, subset: int) -> bool:
        return self.scores[subset] >= self.threshold

    def ask(self, subsets: Iterable[int]) -> Asking[None]:
        """Score the unknown ones in one batch. Where the budget cuts it short, score what fits and raise."""
        wanted = [subset for subset in dict.fromkeys(subsets) if subset not in self.scores]
        batch = wanted if self.budget is None else wanted[: self.budget - len(self.scores)]
        if batch:
            scores = yield list(batch)
            self.scores.update(zip(batch, map(float, scores), strict=True))
            for subset in filter(self.suffices, batch):
                if not contains_any(subset, self.smallest):
                    self.smallest = [other for other in self.smallest if other & subset != subset] + [subset]
        if len(batch) < len(wanted):
            raise OutOfBudget

    def unchecked(self, subset: int) -> list[int]:
        """The subsets with one concept fewer that are still to be queried."""
        return [fewer for fewer in one_fewer(subset) if fewer not in self.scores]

    def checked(self) -> list[int]:
        """The sets that may be reported: no queried subset suffices, and each with one concept fewer was queried."""
        return [subset for subset in self.smallest if self._is_checked(subset)]

    def next_to_check(self) -> int | None:
        """The smallest sufficient set that cannot be reported yet."""
        return min((s for s in self.smallest if not self._is_checked(s)), key=int.bit_count, default=None)

    def spare(self, subset: int) -> float:
        """The queries that the budget would have left after checking `subset`."""
        return inf if self.budget is None else self.budget - len(self.scores) - len(self.unchecked(subset))

    def is_complete(self) -> bool:
        """Whether every subset was queried or contains a sufficient one, the only proof that needs no monotonicity."""
        return all(
            more in self.scores or contains_any(more, self.smallest)
            for subset in self.scores
            if not contains_any(subset, self.smallest)
            for more in one_more(subset, self.k)
        )

    def _is_checked(self, subset: int) -> bool:
        if subset not in self._checked and not self.unchecked(subset):
            self._checked.add(subset)
        return subset in self._checked
