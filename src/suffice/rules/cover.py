"""The paper's Algorithm 2: a monotone DNF for one class."""

import heapq
from collections.abc import Mapping, Sequence

from suffice.rules.cases import simplest_first
from suffice.rules.result import Concepts


def greedy_cover(explained: Mapping[Concepts, Sequence[int]]) -> list[tuple[Concepts, int]]:
    """Choose sets (T) until every image is explained, each with the number of images that it newly covers.

    `explained` is the paper's R. Gains only fall, so one is recounted only when it reaches the top of the heap.
    """
    uncovered = {image for images in explained.values() for image in images}
    heap = [(-len(images), *simplest_first(concepts)) for concepts, images in explained.items()]
    heapq.heapify(heap)
    clauses = []
    while uncovered:
        promised, size, concepts = heapq.heappop(heap)
        new = uncovered.intersection(explained[concepts])
        if len(new) == -promised:
            clauses.append((concepts, len(new)))
            uncovered -= new
        elif new:
            heapq.heappush(heap, (-len(new), size, concepts))
    return clauses
