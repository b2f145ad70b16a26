"""The default search: learn how this image's score behaves, and query where a new minimal set is likeliest."""

from collections.abc import Callable
from math import log

import numpy as np

from suffice.search.border import along_border
from suffice.search.exact import exact
from suffice.search.ledger import Asking, Ledger
from suffice.search.pool import Mask, Pool
from suffice.search.prior import Floats, Prior

# The least chance of sufficing at which a set is worth a query. One more set adds less to an answer that has many,
# so the chance needed for exploring grows as a power of their number, up to a ceiling.
WORTH_SHRINKING = 0.11
WORTH_EXPLORING = 0.014
GROWTH = 0.55
CEILING = 0.1

BATCH = 8
BATCH_CHANCE = 0.4
"""A batch ends when its chances add up to this, since a sufficient set changes what is worth asking next."""
CHEAP_PROOF = 12
SATURATED = 1e-6
EVERY = 8


def guided(ledger: Ledger, areas: Floats, *, logits: bool) -> Asking[None]:
    """Shrink and check each sufficient set, then look for another, until no open candidate is likely to suffice."""
    margin = _margins(ledger.threshold, logits)
    blank = margin(ledger.scores[0])
    pool = Pool(ledger, Prior(areas, blank, margin(ledger.scores[ledger.full])))
    batch = [pool.take(pool.slot[subset]) for subset in (ledger.full, 0)]
    failed = like_blank = 0
    while batch:
        yield from ledger.ask(batch)
        margins = [margin(ledger.scores[subset]) for subset in batch]
        pool.belief.observe([pool.slot[subset] for subset in batch], margins)
        for subset in filter(ledger.suffices, batch):
            pool.close_above(subset)
        failed += sum(value < 0 for value in margins)
        like_blank += sum(abs(value - blank) < -0.05 * blank for value in margins)
        if failed >= 6 and like_blank >= 0.75 * failed:
            break
        unchecked = ledger.next_to_check()
        batch = _shrink(ledger, pool, unchecked) if unchecked else _explore(ledger, pool)

    if like_blank >= 0.75 * failed:
        yield from along_border(ledger, np.argsort(areas, kind="stable").tolist())
    elif pool.exhaustive and pool.open.sum() <= CHEAP_PROOF:
        yield from exact(ledger)


def _shrink(ledger: Ledger, pool: Pool, sufficient: int) -> list[int]:
    """Subsets of `sufficient` that may well suffice, or else its checks. Guesses leave the budget room for those."""
    pool.deepen(sufficient)
    spare = ledger.spare(sufficient)
    guesses = _guess(pool, pool.inside(sufficient), WORTH_SHRINKING, min(BATCH, spare) if spare >= 0 else BATCH)
    return guesses or [pool.take(pool.slot[subset]) for subset in ledger.unchecked(sufficient)]


def _explore(ledger: Ledger, pool: Pool) -> list[int]:
    """Open sets that may suffice. Widening costs more as queries add up, so it is done less often, but always last."""
    least = min(CEILING, WORTH_EXPLORING * len(ledger.smallest) ** GROWTH)
    pool.widen(after=max(8, len(ledger.scores) // EVERY))
    if guesses := _guess(pool, pool.open, least, BATCH):
        return guesses
    pool.widen(after=1)
    return _guess(pool, pool.open, least, BATCH)


def _guess(pool: Pool, among: Mask, least: float, most: float) -> list[int]:
    batch: list[int] = []
    total = 0.0
    while len(batch) < most and total < BATCH_CHANCE and (best := pool.best(among & pool.open, least)):
        batch.append(pool.take(best[0]))
        total += best[1]
    return batch


def _margins(threshold: float, logits: bool) -> Callable[[float], float]:
    """Turns a score into its distance above the threshold, in log-odds."""
    if logits:
        return lambda score: score - threshold

    def log_odds(probability: float) -> float:
        return log(max(probability / threshold, SATURATED) / max(1 - probability, SATURATED))

    return lambda score: log_odds(score) - log_odds(threshold)
