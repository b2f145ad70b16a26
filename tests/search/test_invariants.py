"""What every search promises, on any score function."""

import pytest

from tests.search.functions import arbitrary, areas_of, bits, formula, kept, network_like, run, true_sets

SEARCHES = {
    "guided": {},
    "beam": {"search": "beam"},
    "beam with successors": {"search": "beam", "beam_width": 2, "successors": 2},
    "exact": {"search": "exact"},
}
FUNCTIONS = {
    "monotone": lambda seed, k: network_like(seed, k, interaction=0),
    "network": network_like,
    "arbitrary": arbitrary,
    "step": lambda seed, k: formula([bits([seed % k, k - 1]), bits(range(k // 2 + 1))]),
    "parity": lambda seed, k: lambda subset: float(subset > 0 and subset.bit_count() % 2 == k % 2),
}
every_search = pytest.mark.parametrize("settings", SEARCHES.values(), ids=SEARCHES)
every_function = pytest.mark.parametrize("make", FUNCTIONS.values(), ids=FUNCTIONS)


def assert_promises_kept(score, k, result, found, asked):
    full = (1 << k) - 1
    assert asked[:2] == [full, 0]
    assert len(asked) == len(set(asked)) == result.queries
    assert result.scores == [score(subset) for subset in found]
    keys = [(len(concepts), sorted(concepts)) for concepts in result.sets]
    assert keys == sorted(keys)
    assert len(set(found)) == len(found)
    threshold = 0.95 * score(full)
    sufficient = [subset for subset in asked if score(subset) >= threshold]
    for subset, concepts in zip(found, result.sets, strict=True):
        assert [other for other in sufficient if other & subset == other] == [subset]
        assert {subset ^ 1 << j for j in concepts} <= set(asked)


@every_search
@every_function
@pytest.mark.parametrize("k", [1, 2, 3, 5, 8, 11])
def test_sets_are_checked_and_complete_means_proved(settings, make, k):
    for seed in range(3 if k < 11 else 1):
        score = make(seed, k)
        result, found, asked = run(score, areas_of(seed, k), **settings)
        assert_promises_kept(score, k, result, found, asked)
        if result.status == "complete":
            assert set(found) == true_sets(score, k)
            unasked = set(range(1 << k)) - set(asked)
            assert all(any(s & subset == s for s in found) for subset in unasked)


@every_search
@every_function
def test_every_budget_is_a_hard_cap_and_leaves_only_checked_sets(settings, make):
    score, areas = make(1, 6), areas_of(1, 6)
    needed = run(score, areas, **settings)[0].queries
    assert needed > 6
    for budget in range(2, needed + 1):
        result, found, asked = run(score, areas, budget=budget, **settings)
        assert len(asked) <= budget
        assert_promises_kept(score, 6, result, found, asked)
        if result.status == "complete":
            assert set(found) == true_sets(score, 6)
        else:
            assert result.status == "budget" or len(asked) < budget or budget == needed


@every_search
def test_a_sufficient_blank_is_the_whole_answer(settings):
    result, _, _ = run(lambda subset: 0.9 if subset else 0.88, areas_of(0, 5), **settings)
    assert (result.sets, result.scores, result.queries, result.status) == ([frozenset()], [0.88], 2, "complete")


@every_search
def test_one_concept_takes_two_queries(settings):
    result, _, _ = run(float, [1.0], **settings)
    assert (result.sets, result.queries, result.status) == ([{0}], 2, "complete")


@every_search
def test_a_score_on_the_threshold_suffices(settings):
    assert run(lambda subset: [0, 0.5, 0.49, 1][subset], [0.5, 0.5], tau=0.5, **settings)[0].sets == [{0}]


@every_search
def test_the_same_scores_give_the_same_queries(settings):
    score, areas = network_like(4, 12), areas_of(4, 12)
    assert run(score, areas, **settings) == run(score, areas, **settings)


@pytest.mark.parametrize("search", ["guided", "beam"])
@pytest.mark.parametrize("k", [60, 255])
def test_many_concepts_stay_within_the_budget(search, k):
    def score(subset):
        return 0.02 + 0.96 * kept(subset, k)[[3, k - 1]].mean() ** 2

    result, found, asked = run(score, areas_of(0, k), search=search, budget=4 * k)
    assert_promises_kept(score, k, result, found, asked)
    assert result.sets == [{3, k - 1}]
    assert result.queries <= 4 * k
    assert result.status != "complete"
