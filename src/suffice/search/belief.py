"""The chance that each of a pool of candidate sets suffices, given the scores so far."""

from collections.abc import Sequence

import numpy as np

from suffice.search.prior import Floats, Prior
from suffice.search.subsets import as_bools

# Fitted together with the prior.
NOISE = 0.02**2
PRIOR_SCALE = 1.6**2
PRIOR_WEIGHT = 3.6
STEEPNESS = 2.1

MOST_OBSERVATIONS = 1000
"""Later scores teach it nothing, which bounds time and memory under any budget."""


class Belief:
    """A Gaussian process, kept up to date on a fixed number of slots that each hold one candidate.

    A query costs one rank-one update. `expect` does the part that needs no score, so that the next choice for the
    same batch looks elsewhere, and `observe` does the rest. The kernel's scale comes from the image's own residuals.
    """

    def __init__(self, prior: Prior, slots: int) -> None:
        self._prior = prior
        self._k = len(prior.weights)
        self.signs = np.zeros((slots, self._k), order="F")
        self._spread, self._mean, self._variance = np.zeros((3, slots))
        # With L the Cholesky factor of the queried sets' kernel: L⁻¹, L⁻¹ K(queried, pool) and L⁻¹ (margin - prior).
        rows = min(MOST_OBSERVATIONS, 1 << self._k)
        self._inverse = np.zeros((rows, rows))
        self._whitened = np.empty((rows, slots))
        self._residuals = np.empty(rows)
        self._queried = np.empty((rows, self._k))
        self._expected = self._observed = 0
        self._scale = PRIOR_SCALE

    def place(self, slots: Sequence[int], subsets: Sequence[int]) -> None:
        """Put new candidates in `slots`, between batches."""
        prior, n = self._prior, self._observed
        signs, queried = 2.0 * as_bools(subsets, self._k) - 1, self._queried[:n]
        spread = prior.spread(signs)
        whitened = self._inverse[:n, :n] @ prior.kernel(queried, signs, np.outer(prior.spread(queried), spread))
        where = np.array(slots)
        self.signs[where], self._spread[where], self._whitened[:n, where] = signs, spread, whitened
        self._mean[where] = prior.mean(signs) + self._residuals[:n] @ whitened
        self._variance[where] = prior.variance(spread) + NOISE - np.einsum("ij,ij->j", whitened, whitened)

    def expect(self, slot: int) -> None:
        """Narrow the variances as the score of `slot` will."""
        n = self._expected
        if n == MOST_OBSERVATIONS:
            return
        earlier, step = self._whitened[:n, slot].copy(), self._variance[slot] ** -0.5
        kernel = self._prior.kernel(self.signs[slot], self.signs, self._spread * self._spread[slot])
        row = self._whitened[n] = (kernel - earlier @ self._whitened[:n]) * step
        self._variance -= row * row
        self._inverse[n, :n], self._inverse[n, n] = earlier @ self._inverse[:n, :n] * -step, step
        self._queried[n] = self.signs[slot]
        self._expected += 1

    def observe(self, slots: Sequence[int], margins: Sequence[float]) -> None:
        """Take in the margins of the slots that were expected, in that order."""
        for n, slot, margin in zip(range(self._observed, self._expected), slots, margins, strict=False):
            self._residuals[n] = (margin - self._mean[slot]) * self._inverse[n, n]
            self._mean += self._residuals[n] * self._whitened[n]
        n = self._observed = self._expected
        # The prior mean passes through the blank and the full image, so those two say nothing of the scale.
        squares = float(self._residuals[:n] @ self._residuals[:n])
        self._scale = (PRIOR_WEIGHT * PRIOR_SCALE + squares) / (PRIOR_WEIGHT + n - 2)

    def chances(self) -> Floats:
        """For each slot, the chance that its set suffices. The logistic's tails are heavier than the normal's."""
        deviations: Floats = self._mean / np.sqrt(self._variance * self._scale)
        return 0.5 + 0.5 * np.tanh(deviations * (STEEPNESS / 2))

    def effects(self) -> Floats:
        """What keeping each concept is thought to add to the margin."""
        n = self._observed
        return self._prior.effects(self._queried[:n], self._residuals[:n] @ self._inverse[:n, :n])
