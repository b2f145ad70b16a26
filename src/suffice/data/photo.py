"""Any photo as upright RGB."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from suffice.data.pixels import as_array, channels_last, check_size, deep_colour, opened, orientation, turn
from suffice.errors import InputError

Intensity = tuple[float, float]

BIT_DEPTHS = (8, 10, 12, 14, 16)
OVERSHOOT = 0.1
"""How far resizing may push floats outside 0 to 1."""


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded photo. `pixels`, `digest` and `intensity` are as in `Sample`."""

    name: str
    """What messages call it."""
    pixels: NDArray[Any]
    digest: str
    orientation: int
    """The EXIF turn that made it upright."""
    intensity: Intensity | None


def read_photo(source: Any, name: str, intensity: Intensity | None = None) -> Photo:
    """Decode a path, a file's bytes, a PIL image, an array or a tensor."""
    turned = 1
    if isinstance(source, Path | bytes):
        with opened(source, name) as image:
            deep = deep_colour(image, source)
            array = _channels(image) if deep is None else deep
            turned = orientation(image)
            digest = file_digest(source) if isinstance(source, Path) else hashlib.sha256(source).hexdigest()
    else:
        if isinstance(source, Image.Image):
            check_size(source.width * source.height, name)
            array, turned = _channels(source), orientation(source)
        else:
            # A copy, so that the sample does not change with the caller's array.
            array = channels_last(as_array(source, name), name).copy()
        hasher = hashlib.sha256(f"{array.shape} {array.dtype} {turned}".encode())
        hasher.update(np.ascontiguousarray(array).data)
        digest = hasher.hexdigest()
    pixels, intensity = _rgb(np.atleast_3d(array), name, intensity)
    return Photo(name, _packed(turn(pixels, turned)), digest, turned, intensity)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _channels(image: Image.Image) -> NDArray[Any]:
    if image.mode.startswith(("I", "F")):
        return np.array(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return np.array(image if image.mode == mode else image.convert(mode))


def _rgb(array: NDArray[Any], name: str, intensity: Intensity | None) -> tuple[NDArray[Any], Intensity | None]:
    """Three channels of uint8, or of floats from 0 to 1. What is transparent is white, as a viewer shows it."""
    colour, alpha = (array[..., :-1], array[..., -1:]) if array.shape[2] in (2, 4) else (array, None)
    if array.dtype == np.uint8:
        intensity = None
        if alpha is not None and alpha.min() < 255:
            colour = (255 - ((255 - colour).astype(np.uint16) * alpha + 127) // 255).astype(np.uint8)
    else:
        black, white = intensity or _range(colour, name)
        colour = np.clip((colour.astype(np.float32) - black) / (white - black), 0, 1)
        if np.isnan(colour).any():
            raise InputError(f"{name} holds values that are not numbers (NaN). Replace them.")
        intensity = None if (black, white) == (0, 1) else (float(black), float(white))
        if alpha is not None:
            opacity = alpha.astype(np.float32) / _range(alpha, name)[1]
            colour = np.clip(colour * opacity + (1 - opacity), 0, 1)
    return (colour if colour.shape[2] == 3 else np.repeat(colour, 3, axis=2)), intensity


def _range(array: NDArray[Any], name: str) -> Intensity:
    """The values of black and white: 0 to 1 for floats that fit, else the smallest usual bit depth that does."""
    low, high = float(array.min()), float(array.max())
    floats = array.dtype.kind == "f"
    if array.dtype.kind == "b" or np.isnan(high) or (floats and low >= -OVERSHOOT and high <= 1 + OVERSHOOT):
        return 0, 1
    # Floats that stop just above 1 have been normalised; taken as 0 to 255 they would be black.
    if low < 0 or high >= 2 ** BIT_DEPTHS[-1] or (floats and high < 8):
        raise InputError(
            f"{name} has values from {low:g} to {high:g}, so black and white are not known."
            " Give the photo as it was before normalising, or state them with --intensity BLACK WHITE."
        )
    return 0, next(2**bits - 1 for bits in BIT_DEPTHS if high < 2**bits)


def _packed(pixels: NDArray[Any]) -> NDArray[Any]:
    """A contiguous array. A turned view is copied a pixel at a time, which is quicker than a channel at a time."""
    if pixels.flags.c_contiguous or pixels.strides[2] != pixels.itemsize:
        return np.ascontiguousarray(pixels)
    return np.ascontiguousarray(pixels.view(f"V{3 * pixels.itemsize}")).view(pixels.dtype)
