"""The search that proves its answer, for any score function."""

from collections import Counter

from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import one_more, rank

MOST_CONCEPTS = 16


def exact(ledger: Ledger) -> Asking[None]:
    """Query, size by size, every set that contains no sufficient one."""
    level = [0]
    while level:
        failed_below = Counter(more for s in level if not ledger.suffices(s) for more in one_more(s, ledger.k))
        level = sorted((s for s, count in failed_below.items() if count == s.bit_count()), key=rank)
        yield from ledger.ask(level)
