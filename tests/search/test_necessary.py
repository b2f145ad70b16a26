import pytest

from suffice.search.necessary import necessary_sets
from suffice.search.sufficient import answer
from tests.search.functions import arbitrary, areas_of, bits, formula, network_like, true_sets


def necessary(score, k, sufficient, most=3):
    asked = []

    def scores(subsets):
        asked.extend(subsets)
        return [score(subset) for subset in subsets]

    search = necessary_sets(areas_of(0, k), list(sufficient), 0.95 * score((1 << k) - 1), most)
    return answer(search, scores), asked


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("make", [network_like, arbitrary])
def test_they_are_queried_and_as_small_as_brute_force_finds(make, seed):
    score, full = make(seed, 7), 127
    failing = [hidden for hidden in range(128) if score(full ^ hidden) < 0.95 * score(full)]
    truth = [h for h in failing if not any(other != h and other & h == other for other in failing)]
    found, asked = necessary(score, 7, true_sets(score, 7))
    assert set(found) <= set(truth)
    assert [hidden.bit_count() for hidden in found] == sorted(hidden.bit_count() for hidden in truth)[:3]
    assert {full ^ hidden for hidden in found} <= set(asked)
    assert len(asked) == len(set(asked))


def test_among_sixty_concepts_they_meet_every_sufficient_set():
    clauses = [bits([1, 50]), bits([7]), bits([20])]
    found, asked = necessary(formula(clauses), 60, clauses)
    assert found == [bits([1, 7, 20]), bits([7, 20, 50])]
    assert len(asked) < 80


def test_one_is_found_even_if_the_search_missed_sufficient_sets():
    clauses = [bits([j]) for j in (2, 9, 17, 25)]
    assert necessary(formula(clauses), 30, clauses[:1])[0] == [bits([2, 9, 17, 25])]


def test_the_lowest_score_comes_first():
    scores = {0b111: 1.0, 0b110: 0.5, 0b101: 0.2, 0b011: 0.7}
    found, asked = necessary(scores.get, 3, [0b111], most=2)
    assert (found, sorted(asked)) == ([0b010, 0b001], [0b011, 0b101, 0b110])


def test_nothing_is_asked_where_the_blank_suffices_or_none_is_wanted():
    assert necessary(lambda subset: 1.0, 4, [0]) == ([], [])
    assert necessary(formula([1]), 4, [1], most=0) == ([], [])
