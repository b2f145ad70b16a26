"""Label maps: for each pixel, an index into a segmenter's names, where 0 is the background."""

from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from torch.nn.functional import interpolate

from suffice.data.sample import Sample
from suffice.data.shapes import Size

Labels = NDArray[np.int32]
Pixels = NDArray[np.bool_]

WORKING_SIDE = 1024
"""No network here sees finer detail, so larger photos are scaled down first."""
SPECK = 0.001
"""The share of a photo below which a separate piece of a concept is noise."""


class Segmenter(Protocol):
    """One way to make masks."""

    names: list[str]
    """Every name that it can give. The first is the background."""

    def __call__(self, picture: Image.Image) -> Labels:
        """The (height, width) labels of a picture."""


def in_8_bits(sample: Sample) -> NDArray[np.uint8]:
    return sample.photo if sample.photo.dtype == np.uint8 else np.rint(sample.photo * 255).astype(np.uint8)


def picture_of(sample: Sample) -> Image.Image:
    """The photo in 8 bits, at most `WORKING_SIDE` pixels a side."""
    picture = Image.fromarray(in_8_bits(sample))
    picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
    return picture


def size_of(picture: Image.Image) -> Size:
    return picture.height, picture.width


def enlarged(maps: torch.Tensor, size: Size) -> torch.Tensor:
    """(n, rows, columns) scores at another size."""
    return interpolate(maps[None], size, mode="bilinear")[0]


def winners(scores: torch.Tensor, size: Size) -> Labels:
    """The best of (names, rows, columns) scores at each pixel. Only names that win somewhere are enlarged."""
    present = scores.max(0).indices.unique()
    return np.asarray(present[enlarged(scores[present], size).max(0).indices].cpu().numpy(), np.int32)


def filled(labels: Labels, gaps: Pixels) -> Labels:
    """Give each pixel of `gaps` the label of the nearest pixel outside them."""
    if not gaps.any() or gaps.all():
        return labels
    nearest = ndimage.distance_transform_edt(gaps, return_distances=False, return_indices=True)
    return np.asarray(labels[tuple(nearest)])


def without_specks(labels: Labels) -> Labels:
    """Specks and pinholes take the label of what surrounds them."""
    specks = np.zeros(labels.shape, bool)
    for value, box in enumerate(ndimage.find_objects(labels + 1)):
        if box:
            pieces, _ = ndimage.label(labels[box] == value, np.ones((3, 3)))
            specks[box] |= (pieces > 0) & (np.bincount(pieces.ravel()) < SPECK * labels.size)[pieces]
    return filled(labels, specks)
