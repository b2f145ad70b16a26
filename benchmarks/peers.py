"""Captum's Shapley sampling and LIME, each ranking turned into its shortest sufficient prefix.

Both take a score function (boolean array (n, k) of kept concepts -> n probabilities) and the number of concepts.
Repeated subsets are scored and counted once, as in the searches that they are compared with.
"""

import numpy as np
import torch
from captum.attr import Lime, ShapleyValueSampling

from suffice.search.sufficient import SearchResult


def shapley(score, k, tau=0.95, permutations=25):
    return _shortest_prefix(ShapleyValueSampling, score, k, tau, n_samples=permutations, perturbations_per_eval=k)


def lime(score, k, tau=0.95, samples=200):
    return _shortest_prefix(Lime, score, k, tau, n_samples=samples, perturbations_per_eval=samples)


def _shortest_prefix(method, score, k, tau, **options):
    known = {}

    def forward(kept):
        rows = [tuple(row) for row in kept.bool().tolist()]
        if new := [row for row in dict.fromkeys(rows) if row not in known]:
            known.update(zip(new, map(float, score(np.array(new))), strict=True))
        return torch.tensor([known[row] for row in rows])

    kept = torch.ones(1, k)
    threshold = tau * forward(kept).item()
    torch.manual_seed(0)
    ranking = (
        method(forward).attribute(kept, baselines=0.0, **options)[0].argsort(descending=True, stable=True).tolist()
    )
    kept = torch.zeros(1, k)
    size = 0
    while (reached := forward(kept).item()) < threshold:
        kept[0, ranking[size]] = 1
        size += 1
    return SearchResult([frozenset(ranking[:size])], [reached], len(known), "converged")
