"""Polygons and run-length codes as shapes, pixel for pixel as pycocotools draws them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as coco

from suffice.data.shapes import Shape, Size, from_counts
from suffice.errors import InputError

MAX_OUTLINE = 20_000_000
"""Pixels along one shape's edges. pycocotools allocates 80 bytes for each."""


def from_polygons(name: str, polygons: Sequence[NDArray[Any]], size: Size, source: object) -> Shape:
    """The union of polygons of (n, 2) points, x then y, which `Canvas.check` has passed."""
    if sum(np.abs(np.diff(points, axis=0)).sum() for points in polygons) > MAX_OUTLINE:
        raise InputError(f"{source}: the outline of {name} is over the limit of {MAX_OUTLINE:,} pixels. Simplify it.")
    code = coco.merge(coco.frPyObjects([points.ravel().tolist() for points in polygons], *size))
    return from_counts(name, _unpack(code["counts"]))


def box(left: float, top: float, width: float, height: float) -> NDArray[np.float64]:
    """A box's corners."""
    right, bottom = left + width, top + height
    return np.array([[left, top], [left, bottom], [right, bottom], [right, top]], float)


def from_code(name: str, counts: str | list[int], size: Size, source: object) -> Shape:
    """COCO's run lengths, as a list or packed into text. pycocotools would decode too few of them to garbage."""
    pixels = size[0] * size[1]
    runs = _unpack(counts.encode()) if isinstance(counts, str) else np.array(counts, float)
    if ((runs < 0) | (runs > pixels)).any() or runs.sum() != pixels:
        raise InputError(f"{source}: the runs of {name} do not add up to {size[1]}×{size[0]} pixels. Export it again.")
    return from_counts(name, runs.astype(np.int64))


def _unpack(text: bytes) -> NDArray[np.int64]:
    """Each character holds five bits of a run, lowest first. From the fourth on, runs are stored as differences."""
    codes = np.frombuffer(text, np.uint8).astype(np.int64) - 48
    ends = np.flatnonzero(codes & 0x20 == 0)
    if not len(ends):
        return np.zeros(0, np.int64)
    lengths = np.diff(ends, prepend=-1)
    starts = ends + 1 - lengths
    places = np.arange(ends[-1] + 1) - np.repeat(starts, lengths)
    runs: NDArray[np.int64] = np.add.reduceat((codes[: len(places)] & 0x1F) << 5 * places, starts)
    runs -= (codes[ends] >> 4 & 1) << 5 * lengths
    runs[1::2] = np.cumsum(runs[1::2])
    runs[2::2] = np.cumsum(runs[2::2])
    return runs
