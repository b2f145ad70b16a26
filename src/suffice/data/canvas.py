"""What a format's reader is given for one photo, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suffice.data.shapes import Shape, Size
from suffice.errors import InputError
from suffice.records.data_options import Granularity

ROUNDING = 0.02
"""The share of a side by which annotation tools let a point pass the photo's edge."""


@dataclass(frozen=True)
class Drawing:
    """The shapes of one photo, before their overlaps are resolved."""

    size: Size
    shapes: list[Shape]
    instances: bool = True
    """False where a shape is all the pixels of its name, as in an index mask."""
    label: str | None = None
    """The photo's class, in formats where it takes the whole annotation to know it."""


@dataclass(frozen=True)
class Canvas:
    """The photo that shapes are drawn on, and what the user wants of them."""

    photo: str
    upright: Size
    orientation: int = 1
    drawn_on: str | None = None
    granularity: Granularity | None = None
    instances: bool = False
    notes: list[str] = field(default_factory=list)
    """Doubts that readers add, for `suffice inspect` to show."""

    @property
    def stored(self) -> Size:
        """The size before the EXIF turn."""
        return (self.upright[1], self.upright[0]) if self.orientation >= 5 else self.upright

    @property
    def size(self) -> Size:
        """The size to draw at, where the annotation gives none."""
        return self.stored if self.drawn_on == "stored" else self.upright

    def fit(self, size: tuple[int, ...], source: object) -> Size:
        """Check that a mask of this size lies on the photo, upright or as stored."""
        if size not in ((self.size,) if self.drawn_on else (self.upright, self.stored)):
            raise InputError(
                f"{source} is for {size[1]}×{size[0]} pixels, but {self.photo} has {self.size[1]}×{self.size[0]}."
                " Use the photo that was annotated, or export the masks again; they are never stretched."
            )
        return size[0], size[1]

    def declared(self, height: float | None, width: float | None, source: object) -> Size:
        """The size to draw at, for an annotation that may state its photo's. `drawn_on` overrides a swapped one."""
        if not height or not width or (self.drawn_on and (height, width) in (self.upright, self.stored)):
            return self.size
        return self.fit((round(height), round(width)), source)

    def check(self, points: NDArray[Any], size: Size, name: str, source: object) -> None:
        """Refuse (n, 2) points, x then y, that cannot have been drawn on a photo of this size."""
        shares = points / (size[1], size[0])
        if (np.abs(shares - 0.5) <= 0.5 + ROUNDING).all():
            return
        x, y = points[np.abs(shares - 0.5).max(axis=1).argmax()]
        where = f"{source}: a shape of {name} reaches x={x:g}, y={y:g}, outside the {size[1]}×{size[0]} pixels"
        if size != self.upright and not self.drawn_on:
            raise InputError(
                f"{where} declared for {self.photo}, whose EXIF orientation swaps width and height."
                " If it was annotated upright, add --drawn-on upright."
            )
        if not (np.abs(shares - 0.5) <= 1.5).all():
            raise InputError(f"{where} of {self.photo}. Correct the shape, or use the photo that was annotated.")
        self.notes.append("a shape passes the photo's edge and is cut there")


Draw = Callable[[Canvas], Drawing]
"""Reads one photo's annotation. A module's function or a `partial` of one, so that it can be pickled."""
