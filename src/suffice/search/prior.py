"""What is expected of an image's scores before any query: larger concepts matter more, with diminishing returns."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Fitted to the tuning half of the score tables; docs/search.md says how.
AREA_POWER = 0.67
LEAST_AREA = 1e-4
BEND = 1.4
ADDITIVE = 6.0
DECAY = 7.0
CALMING = 1.4


class Prior:
    """The mean and kernel of a Gaussian process over margins: log-odds less those of the threshold.

    Sets come as rows of `signs`: 1 where a concept is kept, -1 where it is hidden.
    """

    def __init__(self, areas: Floats, blank: float, full: float) -> None:
        weights = (areas + LEAST_AREA) ** AREA_POWER
        self.weights: Floats = weights / weights.sum()
        self._squares: Floats = weights**2 / (weights**2).sum()
        self._blank, self._rise = blank, full - blank

    def mean(self, signs: Floats) -> Floats:
        """A concave rise from the blank's margin to the full image's."""
        share = (1 + signs @ self.weights) / 2
        return self._blank + self._rise * share * (1 + BEND * (1 - share))

    def spread(self, signs: Floats) -> Floats:
        """How strongly concepts interact in each set: less as more of the image is kept."""
        return np.exp(signs @ self.weights * (-CALMING / 2))

    def variance(self, spread: Floats) -> Floats:
        return 1 + ADDITIVE + 2 * spread**2

    def kernel(self, signs: Floats, others: Floats, spreads: Floats) -> Floats:
        """A constant, an effect for each concept and each pair, and a term that decays with Hamming distance.

        `spreads` holds the products of the two sides' spreads, in the shape of the result.
        """
        alike = (signs * self._squares) @ others.T
        near = np.exp((signs * (self.weights * (DECAY / 2))) @ others.T - DECAY / 2)
        return 1 + ADDITIVE * alike + (alike * alike + near) * spreads

    def effects(self, signs: Floats, coefficients: Floats) -> Floats:
        """What keeping each concept adds to the margin on average, given the kernel's coefficients at `signs`."""
        return self._rise * self.weights + 2 * ADDITIVE * self._squares * (coefficients @ signs)
