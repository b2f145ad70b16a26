"""The search that proves its answer, for any score function."""

from collections import Counter
from math import inf

from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import one_more, rank

MOST_CONCEPTS = 16


def exact(ledger: Ledger, widest: float = inf) -> Asking[None]:
    """Query, size by size, every set that contains no sufficient one. Stop at a size with over `widest` of them."""
    level = [0]
    while 0 < len(level) <= widest:
        yield from ledger.ask(sorted(level, key=rank))
        failed_below = Counter(more for s in level if not ledger.suffices(s) for more in one_more(s, ledger.k))
        level = [subset for subset, count in failed_below.items() if count == subset.bit_count()]
