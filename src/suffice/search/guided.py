"""The default search: learn how this image's score behaves, and query where a new minimal set is likeliest."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import islice
from math import log
from operator import or_

import numpy as np
from threadpoolctl import ThreadpoolController

from suffice.search.border import along_border, probe_inside
from suffice.search.exact import exact
from suffice.search.ledger import Asking, Ledger
from suffice.search.pool import Mask, Pool
from suffice.search.prior import Floats, Prior
from suffice.search.subsets import one_more

# The least chance of sufficing at which a set is worth a query. One more set adds less to an answer that has many,
# so the chance needed for exploring grows as a power of their number, up to a ceiling.
WORTH_SHRINKING = 0.08
WORTH_EXPLORING = 0.011
GROWTH = 0.75
CEILING = 0.06
# Among more concepts than the belief was fitted to, it is too sure of itself, so longer shots are taken.
FITTED_CONCEPTS = 14
MOST_DOUBT = 0.6

BATCH = 8
BATCH_CHANCE = 0.25
"""A batch ends when its chances add up to this, since a sufficient set changes what is worth asking next."""
CREDIT = 60
"""Guesses that favour small sets. Once they are spent, the likeliest set goes first, whatever its size."""
CREDIT_FOR_A_HIT = 10
SINGLES_AFTER = 15
"""A search that has made this many queries for each concept can afford to try every concept alone."""
CHEAP_PROOF = 12
"""Open sets that are queried only to prove the answer complete."""

# The gap is how far the best failing set stays below the threshold. 1 is the worst one's distance, at most FAR.
FAR = 7.0
CLIFF = 0.2
"""A wider gap means that scores jump, which the belief cannot foresee."""
PATIENCE = 10
"""The belief is then set aside once the failed queries, times the gap, reach this."""
PLATEAU = 0.9
"""Scores say only yes or no if every failing set stays this share of the worst one's distance below the threshold."""
TINY = 1e-9


def guided(ledger: Ledger, areas: Floats, *, logits: bool) -> Asking[None]:
    """Shrink and check each sufficient set, then look for another, until no open candidate is likely to suffice."""
    guide = _Guide(ledger, areas, _margins(ledger.threshold, logits))
    batches = guide.batches()
    while True:
        # The products are small, and idle BLAS threads would spin on the cores that the model needs next.
        with _blas().limit(limits=1):
            batch = next(batches, None)
        if batch is None:
            break
        yield from ledger.ask(batch)
    if guide.best_miss < PLATEAU * guide.worst_miss:
        yield from probe_inside(ledger)
    if guide.pool.exhaustive and guide.pool.open.sum() <= CHEAP_PROOF:
        yield from exact(ledger)


class _Guide:
    """Chooses what to query next."""

    def __init__(self, ledger: Ledger, areas: Floats, margin: Callable[[float], float]) -> None:
        self._ledger, self._margin = ledger, margin
        blank = min(margin(ledger.scores[0]), -TINY)
        self._by_area = np.argsort(areas, kind="stable").tolist()
        self._border = along_border(ledger, self._by_area)
        self._failed = 0
        self._credit = CREDIT
        self.best_miss = self.worst_miss = blank
        self.pool = Pool(ledger, Prior(areas, blank, margin(ledger.scores[ledger.full])))

    def batches(self) -> Iterator[list[int]]:
        """Each batch must be in the ledger before the next is asked for."""
        ledger, pool = self._ledger, self.pool
        batch = [pool.take(pool.slot[subset]) for subset in (ledger.full, 0)]
        blind = False
        while batch:
            yield batch
            self._learn(batch)
            if self._credit < -CREDIT and len(ledger.smallest) < ledger.k / 2:
                # The belief does not fit these scores at all, and the border of so few sets is short.
                yield from ([s] for s in along_border(ledger, self._by_area) if s not in ledger.scores)
                return
            gap = min(1, self.best_miss / max(self.worst_miss, -FAR))
            blind = gap > CLIFF and (blind or self._failed * gap >= PATIENCE)
            if blind:
                batch = self._follow_border()
            elif sufficient := ledger.next_to_check():
                batch = self._shrink(sufficient)
            else:
                batch = self._explore() or (self._follow_border() if gap > CLIFF else [])

    def _learn(self, batch: list[int]) -> None:
        margins = [self._margin(self._ledger.scores[subset]) for subset in batch]
        self.pool.belief.observe([self.pool.slot[subset] for subset in batch], margins)
        for subset, margin in zip(batch, margins, strict=True):
            if self._ledger.suffices(subset):
                self.pool.close_above(subset)
                self._credit = min(CREDIT, self._credit + CREDIT_FOR_A_HIT)
            else:
                self._failed += 1
                self.best_miss, self.worst_miss = max(self.best_miss, margin), min(self.worst_miss, margin)

    def _shrink(self, sufficient: int) -> list[int]:
        """Subsets of `sufficient` that may well suffice, or else its checks. Guesses leave room for those."""
        self.pool.deepen(sufficient)
        spare = self._ledger.spare(sufficient)
        guesses = self._guess(self.pool.inside(sufficient), WORTH_SHRINKING, min(BATCH, spare) if spare >= 0 else BATCH)
        return guesses or self.pool.take_all(self._ledger.unchecked(sufficient))

    def _explore(self) -> list[int]:
        """Open sets that may suffice."""
        ledger, pool = self._ledger, self.pool
        if len(ledger.scores) >= SINGLES_AFTER * ledger.k and (singles := pool.take_all(one_more(0, ledger.k))):
            return singles
        doubt = max(MOST_DOUBT, min(1, FITTED_CONCEPTS / ledger.k))
        least = doubt * min(CEILING, WORTH_EXPLORING * len(ledger.smallest) ** GROWTH)
        # Widening costs more as queries add up, so it is done less often, but always before giving up.
        for after in (max(8, len(ledger.scores) // 8), 1):
            pool.widen(after)
            if guesses := self._guess(pool.open, least, BATCH) or self._guess(pool.open, least * doubt**3, BATCH):
                return guesses
        # One query shows whether the concepts that are in no set hold a reason of their own, however small they are.
        return pool.take_all([ledger.full ^ reduce(or_, ledger.smallest)])

    def _guess(self, among: Mask, least: float, most: float) -> list[int]:
        batch: list[int] = []
        total = 0.0
        while len(batch) < most and total < BATCH_CHANCE:
            if not (best := self.pool.best(among, least, small_first=self._credit > 0)):
                break
            slot, chance = best
            self._credit -= 1
            batch.append(self.pool.take(slot))
            total += chance
        return batch

    def _follow_border(self) -> list[int]:
        return self.pool.take_all(list(islice((s for s in self._border if s not in self._ledger.scores), 1)))


def _margins(threshold: float, logits: bool) -> Callable[[float], float]:
    """Turns a score into its distance above the threshold, in log-odds."""
    if logits:
        return lambda score: score - threshold

    # Scores saturated at 0 or 1 would be infinitely far, and say no more than far ones do.
    lowest, nearest_one = threshold * 1e-6, (1 - threshold) * 0.01 + TINY

    def log_odds(probability: float) -> float:
        return log(max(probability, lowest) / max(1 - probability, nearest_one))

    return lambda score: log_odds(score) - log_odds(threshold)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
