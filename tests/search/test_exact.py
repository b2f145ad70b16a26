import pytest

from suffice.errors import InputError
from tests.search.functions import arbitrary, areas_of, network_like, run, true_sets


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("make", [network_like, arbitrary])
def test_it_equals_brute_force_and_skips_supersets_of_sufficient_sets(make, seed):
    score = make(seed, 8)
    result, found, asked = run(score, areas_of(seed, 8), search="exact")
    assert (set(found), result.status) == (true_sets(score, 8), "complete")
    assert not any(s != subset and s & subset == s for subset in asked[1:] for s in found)


def test_more_than_sixteen_concepts_are_refused_before_any_query():
    with pytest.raises(InputError, match="at most 16 concepts and this image has 17"):
        run(pytest.fail, areas_of(0, 17), search="exact")
