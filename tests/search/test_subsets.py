import numpy as np
import pytest

from suffice.search.subsets import as_bools, hitting_sets, members


@pytest.mark.parametrize("k", [1, 8, 9, 255])
def test_bit_j_is_concept_j(k):
    subsets = [0, 1 << k - 1, (1 << k) - 1]
    expected = [[], [k - 1], list(range(k))]
    assert [members(subset) for subset in subsets] == expected
    assert [np.flatnonzero(row).tolist() for row in as_bools(subsets, k)] == expected


@pytest.mark.parametrize("seed", range(10))
def test_hitting_sets_equal_brute_force(seed):
    subsets = np.random.default_rng(seed).integers(1, 256, 6).tolist()
    hitting = [h for h in range(256) if all(h & subset for subset in subsets)]
    minimal = [h for h in hitting if not any(other != h and other & h == other for other in hitting)]
    assert sorted(hitting_sets(subsets, 256)) == minimal
    assert sorted(hitting_sets(subsets[3:], 256, hitting_sets(subsets[:3], 256))) == minimal
