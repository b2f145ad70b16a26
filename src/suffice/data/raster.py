"""Masks that are pictures or arrays: of indices, of colours, or one for each concept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from suffice.data.canvas import Canvas, Drawing
from suffice.data.legend import Legend
from suffice.data.pixels import as_array, channels_last, deep_colour, opened, orientation, turn
from suffice.data.shapes import Shape, from_pixels, from_values
from suffice.data.text import some
from suffice.errors import InputError
from suffice.records.record import BACKGROUND

FOREGROUND = "foreground"
MAX_UNNAMED = 1000
"""More values or colours than this, with no names for them, are a photo or a smoothed mask."""


def voc_colour(index: int) -> int:
    """Pascal VOC's palette, which many tools borrow: the index's bits are dealt out to red, green and blue."""
    return sum((index >> bit & 1) << (23 - bit % 3 * 8 - bit // 3) for bit in range(8))


_VOC_INDICES = {voc_colour(index): index for index in range(256)}


@dataclass(frozen=True, eq=False)
class Raster:
    """A decoded mask."""

    name: str
    values: NDArray[Any]
    """(height, width) integers: 0xRRGGBB if `coloured`."""
    coloured: bool = False
    palette: Sequence[int] = ()


def read_raster(source: Any, canvas: Canvas) -> Raster:
    """Decode a path, a PIL image, an array or a tensor that fits the photo. No value is converted or clipped."""
    name = str(source) if isinstance(source, Path) else "The mask"
    if isinstance(source, Image.Image):
        raster = _from_image(source, name)
    elif isinstance(source, Path) and source.suffix.lower() != ".npy":
        with opened(source, name) as image:
            deep = deep_colour(image, source)
            raster = _from_image(image, name) if deep is None else _from_array(deep, name)
    else:
        raster = _from_array(as_array(source, name), name)
    canvas.fit(raster.values.shape, name)
    return raster


def draw_mask(source: Any, legend: Legend | None, canvas: Canvas) -> Drawing:
    """A mask whose values or colours are concepts."""
    raster = read_raster(source, canvas)
    shapes = from_values(raster.values, partial(name_values, raster, legend))
    return Drawing(raster.values.shape, shapes, instances=False)


def draw_layers(layers: Sequence[tuple[str, Any]], canvas: Canvas) -> Drawing:
    """One mask for each name, in which zero is outside. They may overlap."""
    shapes: list[Shape] = []
    sizes = set()
    for name, source in layers:
        raster = read_raster(source, canvas)
        inside = raster.values != 0
        if raster.values.max() != raster.values.min(where=inside, initial=raster.values.max()):
            raise InputError(f"{raster.name} is taken as the mask of {name}, so it must have two values: 0 outside.")
        shapes.append(from_pixels(name, inside))
        sizes.add(inside.shape)
    if len(sizes) > 1:
        raise InputError(f"The masks of {canvas.photo} differ in size. Export them again.")
    return Drawing(sizes.pop() if sizes else canvas.size, shapes, len({name for name, _ in layers}) < len(layers))


def name_values(raster: Raster, legend: Legend | None, present: list[int]) -> list[str]:
    """The concepts of the values that occur in a mask."""
    if legend is None and len(present) > MAX_UNNAMED:
        raise InputError(f"{raster.name} has {len(present):,} values or colours, like a photo. Give an exact mask.")
    if legend and legend.colours and (raster.coloured or raster.palette):
        colours = present if raster.coloured else [raster.palette[value] for value in present]
        known = {0: BACKGROUND, voc_colour(255): BACKGROUND, **legend.colours}
        if all(colour in known for colour in colours):
            return [known[colour] for colour in colours]
        if raster.coloured and not _greys(present):
            raise _unnamed_colours(raster, legend, [colour for colour in present if colour not in known])
    if not raster.coloured:
        return _name_indices(raster, legend, present)
    # VOC's palette has a few greys, whose low values tell them from indices that were saved as RGB.
    in_palette = all(colour in _VOC_INDICES for colour in present)
    if _greys(present) and not (
        in_palette and legend and all(_VOC_INDICES[c] in (*legend.values, 255) for c in present)
    ):
        return _name_indices(raster, legend, [colour & 255 for colour in present])
    if legend is None:
        return [f"#{colour:06x}" if colour else BACKGROUND for colour in present]
    if not in_palette:
        raise _unnamed_colours(raster, legend, [colour for colour in present if colour])
    return _name_indices(raster, legend, [_VOC_INDICES[colour] for colour in present])


def _name_indices(raster: Raster, legend: Legend | None, present: list[int]) -> list[str]:
    names: Mapping[int, str] = legend.values if legend else {n: f"concept {n}" for n in present if n > 0}
    void = {0, -1, -100, 65535, *([255] if legend or max(present) <= 255 else [])}
    if set(present) <= {0, 255}:
        # White on black is the one concept, where there is only one.
        lone = set(names.values()) - {BACKGROUND} if legend else {FOREGROUND}
        if len(lone) == 1 and not (legend and 255 in names):
            return [lone.pop() if value else BACKGROUND for value in present]
    if legend is None:
        return [BACKGROUND if value in void or value < 0 else names[value] for value in present]
    unknown = [value for value in present if value not in names and value not in void]
    if unknown:
        raise InputError(
            f"{raster.name} has the value {some(unknown)}, which {legend.source} does not name."
            " Add it; a plain list counts from 0, so it usually starts with background."
        )
    return [names.get(value, BACKGROUND) for value in present]


def _greys(colours: list[int]) -> bool:
    return all(colour == (colour & 255) * 0x010101 for colour in colours)


def _unnamed_colours(raster: Raster, legend: Legend, colours: list[int]) -> InputError:
    shown = some("({},{},{})".format(*colour.to_bytes(3)) for colour in colours)
    return InputError(
        f"{raster.name} has the colour {shown}, which {legend.source} does not name."
        " Add rows of name,r,g,b; a mask must be saved without smoothing."
    )


def _from_image(image: Image.Image, name: str) -> Raster:
    if image.format == "JPEG":
        return Raster(name, turn(_black_and_white(image, name), orientation(image)))
    array = turn(np.asarray(image), orientation(image))
    if image.mode != "P":
        return _from_array(array, name)
    channels = bytes(image.getpalette() or ()).ljust(768, b"\0")
    palette = [int.from_bytes(channels[at : at + 3]) for at in range(0, 768, 3)]
    return Raster(name, array, palette=palette)


def _black_and_white(image: Image.Image, name: str) -> NDArray[np.uint8]:
    """JPEG changes values, so white on black is the only mask that survives it."""
    grey = np.asarray(image.convert("L"))
    if ((grey > 64) & (grey < 192)).mean() > 0.02 or 0 < grey.max() < 192:
        raise InputError(f"{name} is a JPEG, whose compression changes a mask's values. Export the masks as PNG.")
    return (grey >= 128) * np.uint8(255)


def _from_array(array: NDArray[Any], name: str) -> Raster:
    array = channels_last(array, name)
    if array.dtype.kind == "f" and not (np.isfinite(array).all() and (array == np.rint(array)).all()):
        raise InputError(f"{name} holds fractions. Give whole numbers: take the argmax, or apply a threshold.")
    if array.dtype.kind == "b" and array.shape[2] > 1:
        raise InputError(f"{name} is a stack of boolean masks. Give them as a dict, by name.")
    if array.dtype.kind in "bf":
        array = array.astype(np.uint8 if array.dtype.kind == "b" else np.int64)
    if array.shape[2] in (2, 4):
        array = array[..., :-1] * (array[..., -1:] != 0)
    if array.shape[2] == 1:
        return Raster(name, array[..., 0])
    if array.dtype != np.uint8 and (array.min() < 0 or array.max() > 255):
        raise InputError(f"{name} has three channels, so its values must be colours from 0 to 255.")
    packed = np.zeros((*array.shape[:2], 4), np.uint8)
    for channel in range(3):
        packed[..., 2 - channel] = array[..., channel]
    return Raster(name, packed.view("<u4")[..., 0], coloured=True)
