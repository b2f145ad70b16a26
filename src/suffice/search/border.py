"""Searching by yes or no alone, for scores that give no hint of how near a set is to sufficing."""

from collections.abc import Iterator

from suffice.search.exact import exact
from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import contains_any, hitting_sets

WIDEST_BORDER = 512
CHEAP_LEVEL = 48


def along_border(ledger: Ledger, by_area: list[int]) -> Iterator[int]:
    """Each largest set that contains no known sufficient one, and subsets that shrink those that suffice.

    That finds every minimal set of a monotone function. A set must be in the ledger before the next is asked for.
    """
    hitting = [0]
    known: list[int] = []
    while known != ledger.smallest:
        while (subset := ledger.next_to_check()) is not None:
            yield from _shrink(ledger, subset, by_area)
        known = list(ledger.smallest)
        hitting = hitting_sets(known, WIDEST_BORDER, hitting)
        for hidden in hitting:
            yield ledger.full ^ hidden
            if ledger.smallest != known:
                break


def _shrink(ledger: Ledger, subset: int, by_area: list[int]) -> Iterator[int]:
    """Drop halves, then quarters and so on, of what `subset` has beyond the size of the sets found so far."""
    size = max(2, subset.bit_count() - max((found.bit_count() for found in ledger.checked()), default=0))
    while size > 1:
        size = (size + 1) // 2
        singles = [1 << j for j in by_area if subset >> j & 1]
        for start in range(0, len(singles), size):
            if size > 1 and ledger.spare(subset) == 0:
                break
            fewer = subset ^ sum(singles[start : start + size])
            yield fewer
            if ledger.suffices(fewer):
                subset = fewer


def probe_inside(ledger: Ledger) -> Asking[None]:
    """Try the sizes that have few sets. A function that is then seen not to be monotone gets the exact search."""
    yield from exact(ledger, CHEAP_LEVEL)
    if any(not ledger.suffices(subset) and contains_any(subset, ledger.smallest) for subset in ledger.scores):
        yield from exact(ledger)
