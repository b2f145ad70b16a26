"""Subsets of concepts as integers: bit j keeps concept j."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def members(subset: int) -> list[int]:
    """The indices of the concepts in `subset`, rising."""
    return [j for j in range(subset.bit_length()) if subset >> j & 1]


def as_bools(subsets: Sequence[int], k: int) -> NDArray[np.bool_]:
    """An (n, k) array that is true where a subset keeps a concept."""
    width = (k + 7) // 8
    packed = np.frombuffer(b"".join([subset.to_bytes(width, "little") for subset in subsets]), np.uint8)
    return np.unpackbits(packed.reshape(len(subsets), width), axis=1, count=k, bitorder="little").view(np.bool_)


def rank(subset: int) -> tuple[int, list[int]]:
    """The key that breaks every tie: fewer concepts first, then lower indices."""
    return subset.bit_count(), members(subset)


def one_fewer(subset: int) -> list[int]:
    """The subsets that lack exactly one of the concepts in `subset`."""
    return [subset ^ 1 << j for j in members(subset)]


def one_more(subset: int, k: int) -> list[int]:
    """The supersets that add exactly one of the `k` concepts."""
    return [subset | 1 << j for j in range(k) if not subset >> j & 1]


def contains_any(subset: int, others: Iterable[int]) -> bool:
    """Whether one of `others` lies inside `subset` or equals it."""
    return 0 in map((~subset).__and__, others)


def smallest(subsets: Iterable[int]) -> list[int]:
    """Those that contain no other, in rank order."""
    kept: list[int] = []
    for subset in sorted(subsets, key=rank):
        if not contains_any(subset, kept):
            kept.append(subset)
    return kept


def hitting_sets(subsets: Iterable[int], limit: int, start: Sequence[int] = (0,)) -> list[int]:
    """The minimal sets that share a concept with each of `subsets`, by Berge's method, smallest first.

    There can be exponentially many, so each step keeps `limit`. `start` is the answer for earlier subsets.
    """
    hitting = list(start)
    for subset in subsets:
        kept = [h for h in hitting if h & subset]
        missing = [h for h in hitting if not h & subset]
        grown = []
        for single in (1 << j for j in members(subset)):
            rivals = [h ^ single for h in kept if h & subset == single]
            grown += [h | single for h in missing if not contains_any(h, rivals)]
        hitting = sorted(kept + grown, key=int.bit_count)[:limit]
    return hitting
