"""Score functions over subsets as integers, and what brute force says of them."""

import numpy as np

from suffice.records.settings import Settings
from suffice.search.sufficient import answer, sufficient_sets


def bits(concepts):
    return sum(1 << int(j) for j in concepts)


def kept(subset, k):
    return np.array([subset >> j & 1 for j in range(k)])


def areas_of(seed, k):
    return np.random.default_rng(seed).dirichlet(np.ones(k))


def network_like(seed, k, interaction=1.0):
    """Log-odds that rise with area, with diminishing returns. Monotone only if `interaction` is 0."""
    random = np.random.default_rng(seed)
    weights = areas_of(seed, k) ** 0.6 * random.lognormal(0, 0.4, k)
    weights /= weights.sum()
    pairs = interaction * 8 * np.outer(weights, weights) * random.standard_normal((k, k))
    pairs -= pairs.sum() / k**2

    def score(subset):
        x = kept(subset, k)
        return float(1 / (1 + np.exp(5 - 11 * (x @ weights) ** 0.6 - x @ pairs @ x)))

    return score


def arbitrary(seed, k):
    """Independent scores: as far from monotone as can be."""
    scores = np.random.default_rng(seed).random(1 << k)
    scores[0], scores[-1] = 0.01, 0.85
    return lambda subset: scores[subset]


def formula(clauses, low=0.0, high=1.0):
    """A step function of a monotone DNF."""
    return lambda subset: high if any(clause & subset == clause for clause in clauses) else low


def true_sets(score, k, tau=0.95):
    threshold = tau * score((1 << k) - 1)
    sufficient = [subset for subset in range(1 << k) if score(subset) >= threshold]
    return {s for s in sufficient if not any(other != s and other & s == other for other in sufficient)}


def run(score, areas, /, *, line_20=True, **settings):
    """The result, its sets as integers, and every subset asked for, in order."""
    asked = []

    def scores(subsets):
        assert subsets
        asked.extend(subsets)
        return [score(subset) for subset in subsets]

    result = answer(sufficient_sets(areas, Settings(**settings), line_20=line_20), scores)
    return result, [bits(found) for found in result.sets], asked
