"""Necessary sets: the smallest whose hiding alone takes the score under the threshold."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from suffice.search.ledger import Asking
from suffice.search.subsets import contains_any, hitting_sets, members, rank, smallest

LARGEST_LEVEL = 128
"""All sets of one size are tried where there are at most this many; single concepts always are."""
BATCH = 8


def necessary_sets(areas: Sequence[float], sufficient: list[int], threshold: float, most: int) -> Asking[list[int]]:
    """Up to `most` sets to hide, smallest first, then by the lowest score. What it yields are the subsets kept.

    Each set was queried, and is no longer necessary with any one of its concepts put back. A set that shares a
    concept with every sufficient set is likely to be necessary, so those go first; real models allow others too.
    """
    if most == 0 or 0 in sufficient:
        return []
    k = len(areas)
    full = (1 << k) - 1
    left: dict[int, float] = {}  # The score by what is hidden.

    def failing(hidden: list[int]) -> Asking[list[int]]:
        if unknown := [subset for subset in hidden if subset not in left]:
            left.update(zip(unknown, (yield [full ^ subset for subset in unknown]), strict=True))
        return [subset for subset in hidden if left[subset] < threshold]

    def shrunk(hidden: int) -> Asking[int]:
        before = None
        while hidden != before:
            before = hidden
            for j in sorted(members(hidden), key=lambda j: areas[j]):
                if (yield from failing([hidden ^ 1 << j])):
                    hidden ^= 1 << j
        return hidden

    likely = hitting_sets(sufficient, LARGEST_LEVEL)
    singles = [1 << j for j in sorted(range(k), key=lambda j: -areas[j])]
    found = yield from failing(singles)
    for size in range(2, k + 1):
        level = [subset for subset in likely if subset.bit_count() == size]
        if comb(k, size) <= LARGEST_LEVEL and 2 * size <= max(k, 8):
            level = list(dict.fromkeys(level + [sum(chosen) for chosen in combinations(singles, size)]))
        while len(found) < most and (level := [subset for subset in level if not contains_any(subset, found)]):
            for hidden in (yield from failing(level[:BATCH])):
                found = smallest([*found, (yield from shrunk(hidden))])
            level = level[BATCH:]
    if not found:
        found = [(yield from shrunk(full))]
    return sorted(found, key=lambda hidden: (hidden.bit_count(), left[hidden], rank(hidden)))[:most]
