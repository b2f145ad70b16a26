"""Core concepts: a short list such that most of a class's images have a sufficient set inside it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from suffice.rules.cases import Case

_RISK = {0: 16, 1: 8, 2: 4, 3: 2, 4: 1}
"""How exposed an image is with so many sets left. Valuing spare sets covers more images that were not seen."""


def core_order(cases: Sequence[Case]) -> list[str]:
    """Every concept of the cases' sets, most needed first, by backward elimination.

    The concept dropped next is the one whose loss adds least risk; of several, the last in name order.
    """
    alive = [list(case.sets) for case in cases]
    holders = defaultdict(list)
    loss: dict[str, int] = dict.fromkeys(sorted({c for sets in alive for s in sets for c in s}, reverse=True), 0)

    def stakes(position: int) -> dict[str, int]:
        sets = alive[position]
        left: dict[str, int] = {}
        for concepts in sets:
            for concept in concepts:
                left[concept] = left.get(concept, len(sets)) - 1
        now = _RISK.get(len(sets), 0)
        return {concept: _RISK.get(count, 0) - now for concept, count in left.items()}

    staked = [stakes(position) for position in range(len(cases))]
    for position, stake in enumerate(staked):
        for concept, amount in stake.items():
            holders[concept].append(position)
            loss[concept] += amount
    dropped = []
    while loss:
        concept = min(loss, key=loss.__getitem__)
        for position in holders[concept]:
            if concept in staked[position]:
                alive[position] = [concepts for concepts in alive[position] if concept not in concepts]
                old, staked[position] = staked[position], stakes(position)
                for other, amount in old.items():
                    loss[other] += staked[position].get(other, 0) - amount
        del loss[concept]
        dropped.append(concept)
    return dropped[::-1]


def covered_counts(order: Sequence[str], cases: Sequence[Case]) -> list[int]:
    """Item i is the number of cases with a set inside the first i + 1 concepts."""
    rank = defaultdict(lambda: len(order), {concept: position for position, concept in enumerate(order)})
    first = Counter(min(max(map(rank.__getitem__, concepts)) for concepts in case.sets) for case in cases if case.sets)
    return list(accumulate(first[position] for position in range(len(order))))
