"""A search that needs only yes or no, for scores that give no hint of how near a set is to sufficing."""

from suffice.search.exact import exact
from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import contains_any, hitting_sets

WIDEST_BORDER = 512
CHEAP_LEVEL = 64


def along_border(ledger: Ledger, by_area: list[int]) -> Asking[None]:
    """Query each largest set that contains no known sufficient one, and shrink those that suffice.

    That finds every minimal set of a monotone function. One that is seen not to be monotone gets the exact search.
    """
    hitting = [0]
    while True:
        yield from _shrink(ledger, by_area)
        known = list(ledger.smallest)
        hitting = hitting_sets(known, WIDEST_BORDER, hitting)
        for hidden in hitting:
            yield from ledger.ask([ledger.full ^ hidden])
            if ledger.smallest != known:
                break
        else:
            break
    yield from exact(ledger, CHEAP_LEVEL)
    if any(not ledger.suffices(subset) and contains_any(subset, ledger.smallest) for subset in ledger.scores):
        yield from exact(ledger)


def _shrink(ledger: Ledger, by_area: list[int]) -> Asking[None]:
    """Check every sufficient set, dropping halves, then quarters and so on: a few queries for each concept kept."""
    while (subset := ledger.next_to_check()) is not None:
        size = subset.bit_count()
        while size > 1:
            size = 1 if ledger.spare(subset) == 0 else (size + 1) // 2
            singles = [1 << j for j in by_area if subset >> j & 1]
            for start in range(0, len(singles), size):
                fewer = subset ^ sum(singles[start : start + size])
                yield from ledger.ask([fewer])
                if ledger.suffices(fewer):
                    subset = fewer
