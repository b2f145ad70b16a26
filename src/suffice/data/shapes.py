"""Named sets of pixels, held as runs so that time and memory follow their outlines and not their areas."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Size = tuple[int, int]
"""Height and width."""


@dataclass(frozen=True, eq=False)
class Shape:
    """One instance of a name. Pixels are counted down each column, as in COCO; a run is `start <= pixel < stop`."""

    name: str
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]

    @property
    def area(self) -> int:
        return int((self.stops - self.starts).sum())

    def pixels(self, size: Size) -> NDArray[np.bool_]:
        """The shape as a (height, width) mask."""
        edges = np.column_stack([self.starts, self.stops]).ravel()
        lengths = np.diff(edges, prepend=0, append=size[0] * size[1])
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(size, order="F")


def from_counts(name: str, counts: NDArray[np.int64]) -> Shape:
    """The shape of run lengths that alternate between outside and inside."""
    edges = np.cumsum(counts)[: len(counts) // 2 * 2]
    return Shape(name, edges[0::2], edges[1::2])


def from_pixels(name: str, pixels: NDArray[Any], *, height: int | None = None, corner: Size = (0, 0)) -> Shape:
    """The nonzero pixels of a mask, or of a box whose top left `corner` lies in a photo of the given `height`."""
    padded = np.zeros((pixels.shape[1], pixels.shape[0] + 2), bool)
    padded[:, 1:-1] = (pixels != 0).T
    columns, rows = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), pixels.shape[0] + 1)
    edges = (columns + corner[1]) * (height or pixels.shape[0]) + rows + corner[0]
    return Shape(name, edges[0::2], edges[1::2])


def from_values(values: NDArray[Any], names: Callable[[list[int]], Sequence[str | None]]) -> list[Shape]:
    """One shape for each value of an integer mask. `names` names the values that occur; None leaves one out."""
    flat = values.ravel(order="F")
    starts = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
    stops = np.append(starts[1:], flat.size)
    order = np.argsort(flat[starts], kind="stable")
    present, firsts = np.unique(flat[starts[order]], return_index=True)
    named = zip(names(present.tolist()), np.split(order, firsts[1:]), strict=True)
    return [Shape(name, starts[runs], stops[runs]) for name, runs in named if name is not None]


def pieces(shape: Shape, size: Size) -> Iterator[Shape]:
    """A shape's connected pieces. Crumbs, under a twentieth of the largest piece, stay with that piece."""
    from scipy.ndimage import label

    numbers, _ = label(shape.pixels(size), np.ones((3, 3)))
    areas = np.bincount(numbers.ravel(order="K"))
    areas[0] = 0
    owner = np.where(areas * 20 >= areas.max(), np.arange(len(areas)), areas.argmax()).astype(np.int32)
    owner[0] = 0
    yield from from_values(owner[numbers], lambda present: [shape.name if value else None for value in present])
