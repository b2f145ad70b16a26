"""Growing concepts that are too small to be kept or hidden through a feathered mask."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Pixels = NDArray[np.bool_]
Mask = NDArray[np.uint8]

LEAST_OPACITY = 0.5
RADIUS_IN_SIGMAS = 3
"""A disc of this radius is 99% opaque at its centre after feathering."""


def grow_small_concepts(
    mask: Mask, count: int, landing: Callable[[int], Pixels], sigma: float
) -> tuple[Mask, set[int]]:
    """The mask with each faint concept grown at its neighbours' cost, and the indices of those concepts.

    `landing` gives a concept's true pixels. A neighbour that the growth leaves faint is grown in turn.
    """
    grown = mask
    seeds: dict[int, Pixels] = {}
    while faint := [concept for concept in _faint(grown, count, sigma) if concept not in seeds]:
        seeds |= {concept: landing(concept) for concept in faint}
        grown = _spread(mask, seeds, sigma * RADIUS_IN_SIGMAS)
    return grown, set(seeds)


def _faint(mask: Mask, count: int, sigma: float) -> list[int]:
    # A solid square of 2.2 sigmas is over half opaque, which spares most concepts the filter.
    side = max(1, math.ceil(2.2 * sigma))
    solid = np.bincount(mask[ndimage.minimum_filter(mask, side) == ndimage.maximum_filter(mask, side)], minlength=count)
    return [
        concept
        for concept in np.flatnonzero(solid == 0).tolist()
        if ndimage.gaussian_filter((mask == concept).astype(np.float32), sigma).max() < LEAST_OPACITY
    ]


def _spread(mask: Mask, seeds: dict[int, Pixels], radius: float) -> Mask:
    """Give each pixel within `radius` of a seed to the nearest one. Of two seeds on one pixel, the smaller keeps it."""
    owner = np.full(mask.shape, -1)
    for concept, pixels in sorted(seeds.items(), key=lambda item: (item[1].sum(), item[0])):
        free = pixels & (owner < 0)
        if pixels.any() and not free.any():
            distance = np.where(owner < 0, ndimage.distance_transform_edt(~pixels), np.inf)
            free.flat[distance.argmin()] = True
        owner[free] = concept
    if (owner < 0).all():
        return mask
    distance, nearest = ndimage.distance_transform_edt(owner < 0, return_indices=True)
    return np.where(distance <= radius, owner[tuple(nearest)], mask).astype(np.uint8)
