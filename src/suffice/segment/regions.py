"""Splitting the pixels that a detector cannot name: by position for an audit, into numbered regions for one photo."""

import numpy as np
import torch
from scipy import ndimage

from suffice.data.shapes import Size
from suffice.segment.labels import Labels, Pixels, enlarged, filled

POSITIONS = (
    *("top left corner", "top edge", "top right corner"),
    *("left edge", "centre", "right edge"),
    *("bottom left corner", "bottom edge", "bottom right corner"),
)
BORDER = 0.3
"""How far corners and edges reach in: far enough that a classifier's centre crop leaves some of each."""

NUMBERED = tuple(f"region {number}" for number in range(1, 8))
LEAST_REGION = 0.03
"""The share of the photo that a numbered region must have."""
_LEAST_QUALITY = 0.6
_POINTS_A_SIDE = 6


def by_position(size: Size) -> Labels:
    """Each pixel's index into `POSITIONS`."""
    rows, columns = (np.digitize((np.arange(side) + 0.5) / side, (BORDER, 1 - BORDER)) for side in size)
    return (3 * rows[:, None] + columns).astype(np.int32)


def points_on(free: Pixels) -> torch.Tensor:
    """The (x, y) points of an even grid that fall on free pixels, from 0 to 1."""
    steps = (torch.arange(_POINTS_A_SIDE) + 0.5) / _POINTS_A_SIDE
    points = torch.cartesian_prod(steps, steps)
    columns, rows = (points * torch.tensor(free.shape[::-1])).int().numpy().T
    return points[torch.from_numpy(free[rows, columns])]


def by_outline(free: Pixels, logits: torch.Tensor, quality: torch.Tensor) -> Labels:
    """Indices into `NUMBERED` for the free pixels, largest region first, from candidate outlines."""
    size = free.shape[0], free.shape[1]
    regions = np.zeros(size, np.int32)
    chosen = _choose(
        enlarged(torch.from_numpy(free[None]).float(), (logits.shape[1], logits.shape[2]))[0] > 0.5, logits, quality
    )
    for number, index in enumerate(chosen, 1):
        regions[free & (regions == 0) & (enlarged(logits[index][None], size)[0] > 0).numpy()] = number
    # What no outline claims is a region too, except for the seams between outlines.
    rest = free & (regions == 0)
    width = max(1, min(size) // 16) | 1
    rest = ndimage.grey_opening(rest, (width, width))
    if rest.mean() >= LEAST_REGION:
        regions[rest] = len(chosen) + 1
    regions = filled(regions, regions == 0)
    if free.all() and regions.min() == regions.max():
        # One concept alone would explain nothing, so a photo with no outlines is cut into its centre and four sides.
        regions = np.array([1, 1, 1, 2, 0, 3, 4, 4, 4], np.int32)[by_position(size)]
    areas = np.bincount(regions[free], minlength=len(NUMBERED) + 1)
    return np.argsort(np.argsort(-areas, kind="stable")).astype(np.int32)[regions]


def _choose(free: torch.Tensor, logits: torch.Tensor, quality: torch.Tensor) -> list[int]:
    """Greedily, the outlines that are crisp, large, and mostly on pixels that nothing else has."""
    inside = logits > 0
    areas = inside.float().mean((1, 2))
    crispness = (logits > 1).sum((1, 2)) / (logits > -1).sum((1, 2)).clamp(min=1)
    worth = quality.clamp(0, 1) * crispness
    chosen: list[int] = []
    while len(chosen) < len(NUMBERED) - 1:
        new = (inside & free).float().mean((1, 2))
        usable = (worth >= _LEAST_QUALITY) & (new >= LEAST_REGION) & (new >= 0.7 * areas) & (areas < 0.85)
        if not usable.any():
            break
        chosen.append(int((usable * worth**4 * new.sqrt()).argmax()))
        free = free & ~inside[chosen[-1]]
    return chosen
