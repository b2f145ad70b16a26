import numpy as np
from scipy.special import expit

from suffice.search import belief
from suffice.search.prior import Prior
from tests.search.functions import areas_of, kept


def test_updates_in_batches_and_late_candidates_equal_the_textbook_posterior():
    prior = Prior(areas_of(0, 5), -6.0, 2.0)
    queried, margins = [31, 0, 3, 12, 21], np.array([2.0, -6.0, -1.0, 0.5, -2.5])
    ours = belief.Belief(prior, 32)
    ours.place(queried, queried)
    ours.place([1], [1])
    others = [subset for subset in range(32) if subset not in queried]
    for batch in (slice(0, 2), slice(2, 5)):
        for slot in queried[batch]:
            ours.expect(slot)
        ours.observe(queried[batch], margins[batch])
        ours.place(others[batch.start :: 2], others[batch.start :: 2])
    ours.place(others[1::2], others[1::2])

    signs = np.array([2.0 * kept(subset, 5) - 1 for subset in range(32)])
    spread = prior.spread(signs)
    kernel = prior.kernel(signs, signs, np.outer(spread, spread)) + belief.NOISE * np.eye(32)
    inverse, across = np.linalg.inv(kernel[np.ix_(queried, queried)]), kernel[np.ix_(others, queried)]
    residuals = margins - prior.mean(signs[queried])
    mean = prior.mean(signs[others]) + across @ inverse @ residuals
    variance = kernel.diagonal()[others] - (across @ inverse * across).sum(axis=1)
    scale = (belief.PRIOR_WEIGHT * belief.PRIOR_SCALE + residuals @ inverse @ residuals) / (belief.PRIOR_WEIGHT + 3)
    np.testing.assert_allclose(ours.chances()[others], expit(belief.STEEPNESS * mean / np.sqrt(variance * scale)))
