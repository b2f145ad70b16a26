"""The paper's Algorithm 3: one ordered list for all classes."""

import heapq
from collections import Counter

from suffice.rules.cases import Index, mode, simplest_first
from suffice.rules.result import Concepts

Draft = list[tuple[Concepts, str]]
"""A list's rules before they are evaluated: each set with its class."""


def explanation_list(support: Index) -> tuple[Draft, str]:
    """Take the set with the fewest errors, then the largest gain, until no image (U) is left. Also the default.

    A set's rank changes only when one of its images is covered, so only then does it enter the heap again.
    """
    cases, explained = support.cases, support.explained
    uncovered = {position for position, case in enumerate(cases) if case.sets}
    votes: dict[Concepts, dict[str, int]] = {concepts: {} for concepts in explained}
    for case in cases:
        for concepts in case.sets:
            votes[concepts][case.predicted] = votes[concepts].get(case.predicted, 0) + 1

    def rank(concepts: Concepts) -> tuple[int, int, int, Concepts]:
        counts = votes[concepts].values()
        gain = sum(counts)
        return gain - max(counts), -gain, len(concepts), concepts

    # Of the sets that explain just one image, only the simplest can be chosen for it. They are most of all sets.
    own = (min((s for s in case.sets if len(explained[s]) == 1), key=simplest_first, default=None) for case in cases)
    heap = [rank(concepts) for concepts in (*filter(None, own), *(s for s in explained if len(explained[s]) > 1))]
    heapq.heapify(heap)
    rules = []
    while uncovered:
        best = heapq.heappop(heap)
        chosen = best[-1]
        if best != rank(chosen):
            continue
        rules.append((chosen, mode(votes[chosen])))
        covered = uncovered.intersection(explained[chosen])
        uncovered -= covered
        touched: set[Concepts] = set()
        for case in (cases[position] for position in covered):
            touched.update(case.sets)
            for concepts in case.sets:
                votes[concepts][case.predicted] -= 1
        for concepts in touched:
            if any(votes[concepts].values()):
                heapq.heappush(heap, rank(concepts))
    counted = [case for case in cases if case.counted] or cases
    return rules, mode(Counter(case.predicted for case in counted))
