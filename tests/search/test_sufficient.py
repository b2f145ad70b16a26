import numpy as np
import pytest

from suffice.errors import InputError, ModelError
from suffice.search.sufficient import find_sufficient_sets

AREAS = [0.5, 0.3, 0.2]


def test_the_score_function_gets_boolean_rows_and_may_return_a_column():
    def score(kept):
        assert (kept.dtype, kept.shape[1]) == (bool, 3)
        return np.where(kept[:, [0]] & kept[:, [2]], 0.9, 0.1)

    result = find_sufficient_sets(score, areas=AREAS)
    assert (result.sets, result.scores, result.status) == ([frozenset({0, 2})], [0.9], "complete")


def test_areas_may_be_pixel_counts_or_zero():
    assert find_sufficient_sets(lambda kept: kept[:, 1], [900, 0, 100]).sets == [{1}]


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (lambda kept: np.full(len(kept), np.nan), "NaN"),
        (lambda kept: np.ones((len(kept), 10)), r"shape \(2, 10\) for 2 subsets"),
        (lambda kept: 0.5, r"shape \(\)"),
        (lambda kept: 3.0 * kept.sum(axis=1), "9, which is not a probability"),
    ],
)
def test_unusable_scores_are_refused(score, message):
    with pytest.raises(ModelError, match=message):
        find_sufficient_sets(score, AREAS)


@pytest.mark.parametrize("areas", [[], [0, 0], [0.5, -0.1], [0.5, np.nan], [[0.5, 0.5]]])
def test_unusable_areas_are_refused(areas):
    with pytest.raises(InputError, match="areas must be"):
        find_sufficient_sets(pytest.fail, areas)


def test_logits_need_a_positive_reference():
    assert find_sufficient_sets(lambda kept: 9.0 * kept[:, 1] - 4, AREAS, score="logit").sets == [{1}]
    with pytest.raises(InputError, match="logit is -1"):
        find_sufficient_sets(lambda kept: kept.sum(axis=1) - 4.0, AREAS, score="logit")
