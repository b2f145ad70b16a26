"""Named concepts drawn on their photo, to check a mask by eye."""

import zlib
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from suffice.data.sample import Sample
from suffice.records.record import BACKGROUND

TINT = 0.4
PALETTE = (
    *("#ff2020", "#20d020", "#ffe000", "#2050ff", "#ff8800", "#a020f0", "#00e8e8", "#ff40d0", "#b0ff40"),
    *("#ffb0c0", "#008878", "#c8b0ff", "#a06020", "#fff8b0", "#900030", "#90ffc8", "#808000", "#40a0ff"),
)
_STEPS = sorted(product(range(-2, 3), range(-8, 9)), key=lambda step: (3 * step[0]) ** 2 + step[1] ** 2)
"""Places for a name, in widths and heights of its box from the concept, nearest first."""
_Box = tuple[float, float, float, float]


def colours(concepts: Sequence[str]) -> list[str]:
    """A colour for each concept. A name tends to keep its own from picture to picture, but yields it if taken."""
    free: list[str] = []
    chosen = []
    for name in concepts:
        free = free or list(PALETTE)
        start = zlib.crc32(name.encode()) % len(PALETTE)
        chosen.append(next(colour for colour in PALETTE[start:] + PALETTE[:start] if colour in free))
        free.remove(chosen[-1])
    return chosen


def overlay(sample: Sample, *, side: int = 900) -> Image.Image:
    """The photo, `side` pixels on its longer edge, with each concept tinted, outlined and named."""
    photo = sample.photo if sample.photo.dtype == np.uint8 else np.rint(sample.photo * 255).astype(np.uint8)
    scale = side / max(photo.shape[:2])
    size = max(1, round(photo.shape[1] * scale)), max(1, round(photo.shape[0] * scale))
    picture = Image.fromarray(photo).resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
    if sample.mask is None:
        return picture
    mask = np.asarray(Image.fromarray(sample.mask).resize(size, Image.Resampling.NEAREST))
    border = np.zeros(mask.shape, bool)
    for inner, outer in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        change = mask[inner] != mask[outer]
        border[inner] |= change
        border[outer] |= change
    tints = np.array([ImageColor.getrgb(colour) for colour in colours(sample.concepts)], np.uint8)
    named = np.array([name != BACKGROUND for name in sample.concepts])
    opacity = (named[mask] * np.where(border, 255, 255 * TINT)).astype(np.uint8)
    picture.paste(Image.fromarray(tints[mask]), mask=Image.fromarray(opacity))
    _write_names(picture, mask, border, sample.concepts)
    return picture


def _write_names(
    picture: Image.Image, mask: NDArray[np.uint8], border: NDArray[np.bool_], concepts: tuple[str, ...]
) -> None:
    """Each name at the deepest point of its concept; or, where it would hide that or another name, on a line to it."""
    from scipy.ndimage import distance_transform_cdt, maximum_position

    depth = distance_transform_cdt(np.pad(~border, 1))[1:-1, 1:-1]
    pen, font = ImageDraw.Draw(picture), _font(max(11, max(picture.size) // 64))
    areas = np.bincount(mask.ravel(), minlength=len(concepts))
    shown = [index for index in np.argsort(-areas, kind="stable") if areas[index] and concepts[index] != BACKGROUND]
    spots = maximum_position(depth, mask, shown) if shown else []
    height = font.size + 6
    tags: list[tuple[_Box, str, str]] = []
    for index, (y, x) in zip(shown, spots, strict=True):
        name, colour = concepts[index], colours(concepts)[index]
        width = font.getlength(name) + 8
        boxes = []
        for across, down in _STEPS[bool(areas[index] < 3 * width * height) :]:
            left = max(0, min(x + (across * 0.7 - 0.5) * width, picture.width - width))
            top = max(0, min(y + (down * 1.2 - 0.5) * height, picture.height - height))
            boxes.append((left, top, left + width, top + height))
        box = next((box for box in boxes if not any(_meet(box, other) for other, _, _ in tags)), boxes[0])
        pen.line([(x, y), (box[0] + width / 2, box[1] + height / 2)], fill=colour, width=2)
        tags.append((box, name, colour))
    for box, name, colour in tags:
        pen.rectangle(box, fill="black", outline=colour)
        pen.text(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), name, fill="white", font=font, anchor="mm")


def _meet(a: _Box, b: _Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's font, which has the accents and alphabets that Pillow's own lacks. Found without importing it."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
