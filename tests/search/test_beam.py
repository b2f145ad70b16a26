import pytest

from tests.search.functions import arbitrary, areas_of, bits, formula, network_like, run, true_sets


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("make", [network_like, arbitrary])
def test_theorem_4_1_every_set_is_sufficient_and_not_redundant(make, seed):
    score = make(seed, 7)
    _, found, _ = run(score, areas_of(seed, 7), search="beam", beam_width=1 + seed % 3)
    assert set(found) <= true_sets(score, 7)


@pytest.mark.parametrize("seed", range(20))
def test_theorem_4_1_a_wide_beam_finds_every_set_of_a_monotone_function(seed):
    score = network_like(seed, 7, interaction=0)
    result, found, _ = run(score, areas_of(seed, 7), search="beam", beam_width=35)
    assert set(found) == true_sets(score, 7)
    assert result.status == "complete"


def test_a_narrow_beam_misses_sets_and_does_not_claim_completeness():
    score = formula([bits([0, 1]), bits([2, 3])])
    result, _, _ = run(score, areas_of(0, 4), search="beam", beam_width=1)
    assert (result.sets, result.status) == ([{0, 1}], "converged")


def test_line_20_drops_a_set_whose_sufficient_subset_the_beam_never_reached():
    scores = {bits([0]): 0.5, bits([0, 1]): 0.6, bits([0, 1, 2]): 0.7, bits([0, 1, 2, 3]): 1.0, bits([2, 3]): 1.0}
    arguments = (lambda subset: scores.get(subset, 0.0), areas_of(0, 4))
    assert run(*arguments, search="beam", beam_width=1, line_20=False)[0].sets == [{0, 1, 2, 3}]
    assert run(*arguments, search="beam", beam_width=1)[0].sets == []


def test_sets_of_over_eight_are_checked_one_concept_down_only():
    result, _, _ = run(lambda subset: subset.bit_count() / 10, areas_of(0, 10), search="beam", beam_width=1)
    grown, checks = sum(range(2, 11)), 8
    assert (result.sets, result.queries) == ([set(range(10))], 2 + grown + checks)


def test_successors_are_the_best_single_concepts():
    def score(subset):
        return sum(value for j, value in enumerate([0.1, 0.4, 0.2, 0.3]) if subset >> j & 1)

    _, _, asked = run(score, areas_of(0, 4), search="beam", beam_width=1, successors=2, line_20=False)
    assert {subset for subset in asked if subset.bit_count() == 2} == {bits([1, 3]), bits([1, 2])}
