"""Named concepts drawn on their photo, to check a mask by eye."""

import colorsys
import zlib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from suffice.data.sample import Sample
from suffice.records.record import BACKGROUND

TINT = 0.4
_Box = tuple[float, float, float, float]


def colour(name: str) -> tuple[int, int, int]:
    """A concept's colour, which is the same in every picture."""
    code = zlib.crc32(name.encode())
    red, green, blue = colorsys.hsv_to_rgb(code % 360 / 360, 0.6 + code // 360 % 3 * 0.2, 1 - code // 1080 % 2 * 0.2)
    return round(red * 255), round(green * 255), round(blue * 255)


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
    colours = np.array([colour(name) for name in sample.concepts], np.uint8)
    named = np.array([name != BACKGROUND for name in sample.concepts])
    opacity = (named[mask] * np.where(border, 255, 255 * TINT)).astype(np.uint8)
    picture.paste(Image.fromarray(colours[mask]), mask=Image.fromarray(opacity))
    _write_names(picture, mask, border, sample.concepts)
    return picture


def _write_names(
    picture: Image.Image, mask: NDArray[np.uint8], border: NDArray[np.bool_], concepts: tuple[str, ...]
) -> None:
    """Each name at the deepest point of its concept that no other name covers; small concepts choose first."""
    from scipy.ndimage import distance_transform_cdt

    depth = distance_transform_cdt(np.pad(~border, 1))[1:-1, 1:-1]
    pen, font = ImageDraw.Draw(picture), _font(max(11, max(picture.size) // 64))
    areas = np.bincount(mask.ravel(), minlength=len(concepts))
    taken: list[_Box] = []
    for index in np.argsort(areas, kind="stable"):
        name = concepts[index]
        if name == BACKGROUND or not areas[index]:
            continue
        inside = np.flatnonzero(mask == index)
        _, _, width, height = pen.textbbox((-6, -4), name, font=font, anchor="lt", stroke_width=9)
        spots = inside[np.argsort(-depth.ravel()[inside], kind="stable")][:: max(1, len(inside) // 200)]
        boxes = []
        for y, x in zip(*np.divmod(spots, picture.width), strict=True):
            left = max(0, min(x - width / 2, picture.width - width))
            top = max(0, min(y - height / 2, picture.height - height))
            boxes.append((left, top, left + width, top + height))
        box = next((box for box in boxes if not any(_meet(box, other) for other in taken)), boxes[0])
        taken.append(box)
        pen.rectangle(box, fill="black", outline=colour(name))
        pen.text(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), name, fill="white", font=font, anchor="mm")


def _meet(a: _Box, b: _Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's font, which has the accents and alphabets that Pillow's own lacks. Found without importing it."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
