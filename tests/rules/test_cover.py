from itertools import combinations
from math import log
from random import Random

import pytest

from suffice.rules.cases import Case, explained_by
from suffice.rules.cover import greedy_cover
from tests.rules.made import random_records


def printed_algorithm_2(explained):
    uncovered, chosen = {image for images in explained.values() for image in images}, []
    while uncovered:
        best = min(explained, key=lambda s: (-len(uncovered & set(explained[s])), len(s), s))
        chosen.append((best, len(uncovered & set(explained[best]))))
        uncovered -= set(explained[best])
    return chosen


@pytest.mark.parametrize("seed", range(40))
def test_cover_is_the_printed_one_and_meets_theorem_5_1(seed):
    random = Random(seed)
    count = random.randint(1, 9)
    explained = explained_by([Case.of(record) for record in random_records(random, count, classes="x")])
    cover = greedy_cover(explained)
    assert cover == printed_algorithm_2(explained)
    assert {image for concepts, _ in cover for image in explained[concepts]} == set(range(count))
    fewest = next(
        size
        for size in range(1, count + 1)
        if any(len(set().union(*chosen)) == count for chosen in combinations(explained.values(), size))
    )
    assert fewest <= len(cover) <= fewest * (1 + log(count))


def test_ties_go_to_fewer_concepts_then_to_names():
    assert greedy_cover({("a", "b"): [0], ("d",): [0], ("c",): [0]}) == [(("c",), 1)]
