"""The default search: learn how this image's score behaves, and query where a new minimal set is likeliest."""

from collections.abc import Callable
from math import log

import numpy as np

from suffice.search.border import along_border
from suffice.search.exact import exact
from suffice.search.ledger import Asking, Ledger
from suffice.search.pool import Pool
from suffice.search.prior import Floats, Prior

# The least chance of sufficing at which a set is worth a query.
WORTH_SHRINKING = 0.11
WORTH_EXPLORING = 0.013
GROWTH = 0.55
"""One more set adds less to an answer that has many, so the chance needed grows as this power of their number."""
HIGHEST = 0.1

BATCH = 8
BATCH_CHANCE = 0.4
"""A batch ends when its chances add up to this: a sufficient set would change what is worth asking next."""
REFRESH_EVERY = 12
CHEAP_PROOF = 8
SATURATED = 1e-6


def guided(ledger: Ledger, areas: Floats, *, logits: bool) -> Asking[None]:
    """Shrink and check each sufficient set, then look for another, until no open candidate is likely to suffice."""
    margin = _margins(ledger.threshold, logits)
    blank = margin(ledger.scores[0])
    pool = Pool(ledger, Prior(areas, blank, margin(ledger.scores[ledger.full])))
    slots = [pool.slot[ledger.full], pool.slot[0]]
    for slot in slots:
        pool.take(slot)
    unseen: list[int] = []
    failed = flat = 0
    while slots:
        batch = [pool.subsets[slot] for slot in slots]
        yield from ledger.ask(batch)
        margins = [margin(ledger.scores[subset]) for subset in batch]
        pool.belief.observe(slots, margins)
        for subset in filter(ledger.suffices, batch):
            pool.close_above(subset)

        failed += sum(value < 0 for value in margins)
        flat += sum(abs(value - blank) < -0.05 * blank for value in margins)
        if failed >= 6 and flat >= 0.75 * failed:
            break

        unseen += batch
        stale = not pool.exhaustive and len(unseen) > 0
        slots = [] if stale and (len(unseen) >= REFRESH_EVERY or 0 in batch) else _guesses(ledger, pool)
        pending = ledger.next_to_check()
        if (
            stale
            and not slots
            and (pending is None or len(unseen) >= REFRESH_EVERY or 0 in batch or pending.bit_count() > BIG)
        ):
            pool.refresh(pending or ledger.full, unseen)
            unseen = []
            slots = _guesses(ledger, pool)
        if not slots and pending:
            checks = ledger.unchecked(pending)
            if not pool.exhaustive:
                pool.offer(checks)
            slots = [pool.slot[subset] for subset in checks]
            for slot in slots:
                pool.take(slot)

    if flat >= 0.75 * failed:
        yield from along_border(ledger, np.argsort(areas, kind="stable").tolist())
    elif pool.exhaustive and pool.open.sum() <= CHEAP_PROOF:
        yield from exact(ledger)


BIG = 0


def _guesses(ledger: Ledger, pool: Pool) -> list[int]:
    """The next batch: subsets of a sufficient set that awaits its checks, or any open sets if none does."""
    if pending := ledger.next_to_check():
        among, least, spare = pool.among(pending), WORTH_SHRINKING, ledger.spare(pending)
        most = min(BATCH, spare) if spare >= 0 else BATCH
    else:
        among, least, most = (
            pool.among(ledger.full),
            min(HIGHEST, WORTH_EXPLORING * len(ledger.smallest) ** GROWTH),
            BATCH,
        )
    slots: list[int] = []
    total = 0.0
    while len(slots) < most and total < BATCH_CHANCE:
        slot, chance = pool.best(among, least)
        if not chance:
            break
        pool.take(slot)
        slots.append(slot)
        among[slot] = 0
        total += chance
    return slots


def _margins(threshold: float, logits: bool) -> Callable[[float], float]:
    """Turns a score into its distance above the threshold, in log-odds."""
    if logits:
        return lambda score: score - threshold

    def log_odds(probability: float) -> float:
        return log(max(probability / threshold, SATURATED) / max(1 - probability, SATURATED))

    return lambda score: log_odds(score) - log_odds(threshold)
