from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from suffice.rules.cases import Case, Index
from suffice.rules.paper_list import explanation_list
from tests.rules.made import random_records, record


def printed_algorithm_3(cases):
    uncovered, rules = list(cases), []
    while uncovered:
        options = []
        for concepts in {s for case in uncovered for s in case.sets}:
            votes = Counter(case.predicted for case in uncovered if concepts in case.sets)
            majority = max(sorted(votes), key=votes.get)
            options.append((votes.total() - votes[majority], -votes.total(), len(concepts), concepts, majority))
        *_, concepts, majority = min(options)
        rules.append((concepts, majority))
        uncovered = [case for case in uncovered if concepts not in case.sets]
    return rules


def first_match(rules, case):
    return next(name for concepts, name in rules if concepts in case.sets)


@pytest.mark.parametrize("seed", range(40))
def test_list_is_the_printed_one(seed):
    cases = [Case.of(one) for one in random_records(Random(seed), 40)]
    assert explanation_list(Index(cases))[0] == printed_algorithm_3(cases)


@pytest.mark.parametrize("seed", range(40))
def test_a_perfect_list_is_found_where_one_exists_as_theorem_5_2_says(seed):
    random = Random(seed)
    cases = [Case.of(one) for one in random_records(random, 30)]
    sets = sorted({concepts for case in cases for concepts in case.sets})
    target = [(concepts, random.choice("xyz")) for concepts in random.sample(sets, len(sets))]
    cases = [replace(case, predicted=first_match(target, case)) for case in cases]
    assert len({case.predicted for case in cases}) > 1
    rules, _ = explanation_list(Index(cases))
    assert all(first_match(rules, case) == case.predicted for case in cases)
    assert len(rules) <= min(len(sets), len(cases))


def test_default_is_the_commonest_class_of_the_images_with_sets():
    records = [record("x", ["a"]), record("y", ["b"]), record("y", ["c"]), *(record("z", [""]) for _ in range(5))]
    assert explanation_list(Index([Case.of(one) for one in records]))[1] == "y"
