"""Algorithm 1 of the paper, BeamAdd."""

from collections.abc import Iterator
from itertools import combinations

from suffice.search.ledger import Asking, Ledger
from suffice.search.subsets import contains_any, members, one_fewer, rank

LARGEST_FULLY_CHECKED = 8


def beam_add(
    ledger: Ledger, width: int, successors: int | None, collected: list[int], *, line_20: bool
) -> Asking[None]:
    """Grow the `width` (B) best insufficient sets by one concept at a time, adding those that suffice to `collected`.

    `collected` is the paper's S_suf after its redundancy removal. With `line_20`, the subsets that decide whether a
    collected set is minimal are queried too: depth by depth, so that a budget leaves checked sets behind.
    """
    objects = [1 << j for j in range(ledger.k)]
    yield from ledger.ask(objects)
    objects.sort(key=lambda single: -ledger.scores[single])
    frontier = [0]
    while frontier:
        grown = {subset | new for subset in frontier for new in [o for o in objects if not o & subset][:successors]}
        depth = sorted(grown, key=rank)
        yield from ledger.ask(depth)
        sufficient = [subset for subset in depth if ledger.suffices(subset) and not contains_any(subset, collected)]
        collected += sufficient
        if line_20:
            yield from _check(ledger, sufficient)
        candidates = [subset for subset in depth if not ledger.suffices(subset)]
        frontier = sorted(candidates, key=lambda subset: -ledger.scores[subset])[:width]


def _check(ledger: Ledger, sufficient: list[int]) -> Asking[None]:
    """Query each set's subsets, largest first, until one suffices."""
    for subset in sufficient:
        for level in _levels_below(subset):
            if subset in ledger.smallest:
                yield from ledger.ask(level)


def _levels_below(subset: int) -> Iterator[list[int]]:
    yield one_fewer(subset)
    if subset.bit_count() <= LARGEST_FULLY_CHECKED:
        singles = [1 << j for j in members(subset)]
        for size in range(len(singles) - 2, 1, -1):
            yield [sum(chosen) for chosen in combinations(singles, size)]
