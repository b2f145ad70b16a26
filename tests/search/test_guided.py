from functools import partial

import numpy as np
import pytest

from benchmarks.search_tables import HALVES, load_tables, measure, search
from suffice.search import belief
from suffice.search.subsets import members, smallest
from tests.search.functions import areas_of, bits, formula, kept, network_like, run, true_sets


def test_it_meets_its_targets_on_the_held_out_tables(shared):
    tables = load_tables(shared / "tables")[HALVES["held-out"]]
    ours, beam = measure(tables, search), measure(tables, partial(search, search="beam", beam_width=10, line_20=False))
    assert ours["recall"] >= 0.95
    assert ours["share"] >= 0.87
    assert ours["precision"] >= 0.99
    assert 3 * ours["queries"] <= beam["queries"]
    for family in {table.family for table in tables}:
        assert measure([table for table in tables if table.family == family], search)["recall"] >= 0.9


@pytest.mark.parametrize(
    ("convert", "kind"),
    [
        (lambda p: p, "probability"),
        (lambda p: p / 1000, "probability"),
        (lambda p: min(1.0, max(0.0, 1.2 * p - 0.1)), "probability"),
        (lambda p: np.log(p / (1 - p)), "logit"),
    ],
    ids=["probability", "unlikely class", "saturated", "logit"],
)
def test_it_finds_nearly_all_sets_with_under_half_the_avoidable_queries_of_a_proof(convert, kind):
    recalls, ours, proof = [], 0, 0
    for seed in range(12):
        scores = [convert(p) for p in map(network_like(seed, 9), range(1 << 9))]
        result, found, _ = run(scores.__getitem__, areas_of(seed, 9), score=kind)
        truth = true_sets(scores.__getitem__, 9)
        recalls.append(len(truth & set(found)) / len(truth))
        unavoidable = len(truth | {subset ^ 1 << j for subset in truth for j in members(subset)})
        ours += result.queries - unavoidable
        proof += run(scores.__getitem__, areas_of(seed, 9), score=kind, search="exact")[0].queries - unavoidable
    assert np.mean(recalls) >= 0.9
    assert 2 * ours < proof


@pytest.mark.parametrize("k", [6, 12, 30])
@pytest.mark.parametrize("slope", [0.0, 0.5])
@pytest.mark.parametrize("seed", range(4))
def test_a_planted_formula_is_recovered_exactly(k, slope, seed):
    random = np.random.default_rng(seed)
    clauses = smallest(bits(random.choice(k, size, replace=False)) for size in (2, 3, 3))
    areas, step = areas_of(seed, k) if seed else np.ones(k), formula(clauses)
    _, found, _ = run(lambda subset: step(subset) or slope * kept(subset, k) @ areas / areas.sum(), areas)
    assert found == clauses


def test_a_step_function_that_is_not_monotone_is_searched_exactly():
    def score(subset):
        return float((subset & 0b11111).bit_count() in (2, 5))

    result, found, _ = run(score, areas_of(0, 8))
    assert (set(found), result.status) == (true_sets(score, 8), "complete")


@pytest.mark.parametrize("k", [8, 25])
def test_a_tiny_concept_that_suffices_is_found_beside_large_ones(k):
    areas = np.append(1e-5, areas_of(0, k - 1))
    others = network_like(0, k - 1)
    result, _, _ = run(lambda subset: 0.99 if subset & 1 else others(subset >> 1), areas)
    assert result.sets[0] == {0}
    assert len(result.sets) > 1


@pytest.mark.parametrize("k", [5, 20, 60])
@pytest.mark.parametrize("slope", [0.0, 0.9])
def test_a_budget_that_just_allows_the_checks_gives_a_set_when_everything_is_needed(k, slope):
    def score(subset):
        return 1.0 if subset.bit_count() == k else slope * subset.bit_count() / k

    for budget in (k + 2, k + 9, 2 * k):
        assert run(score, areas_of(0, k), budget=budget)[0].sets == [set(range(k))]


@pytest.mark.parametrize("seed", range(10))
def test_with_four_concepts_the_answer_is_proved(seed):
    assert run(network_like(seed, 4), areas_of(seed, 4))[0].status == "complete"


def test_on_a_crowded_scene_it_finds_more_sets_than_a_wide_beam_for_the_same_queries():
    score, areas = network_like(0, 22), areas_of(0, 22)
    beam = run(score, areas, search="beam", beam_width=10, line_20=False)[0]
    assert len(run(score, areas, budget=beam.queries)[0].sets) > len(beam.sets) > 1


def test_the_search_goes_on_when_the_belief_is_full(monkeypatch):
    monkeypatch.setattr(belief, "MOST_OBSERVATIONS", 30)
    score = network_like(0, 12)
    result, found, _ = run(score, areas_of(0, 12), budget=300)
    assert result.queries > 30
    assert found
    assert set(found) <= true_sets(score, 12)


def test_scores_below_a_nearly_sufficient_blank_are_not_taken_for_a_step_function():
    others = network_like(2, 14)
    areas = areas_of(2, 14)
    usual = run(others, areas, budget=300)[0]
    high_blank = run(lambda subset: others(subset) if subset else 0.94 * others(2**14 - 1), areas, budget=300)[0]
    assert len(high_blank.sets) >= 0.7 * len(usual.sets) > 5


def test_nearly_full_sets_are_found_when_areas_mislead():
    _, found, _ = run(lambda subset: subset.bit_count() / 20, areas_of(0, 20))
    assert set(found) == {2**20 - 1 ^ 1 << j for j in range(20)}
