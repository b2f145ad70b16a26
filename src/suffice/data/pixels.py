"""Arrays from picture files, PIL images and tensors, with every bit that they hold."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from suffice.errors import InputError

MAX_PIXELS = 150_000_000
# Pillow knows more formats, but some of those start other programs.
_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "PPM", "JPEG2000", "AVIF")
_TOO_LARGE = f"is over the limit of {MAX_PIXELS // 10**6} million pixels. Scale it down."


@contextmanager
def opened(source: Path | bytes, name: object) -> Iterator[ImageFile.ImageFile]:
    """A picture that is not yet decoded. Whatever goes wrong with it is an `InputError` that names it."""
    try:
        with Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=_FORMATS) as image:
            check_size(image.width * image.height, name)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{name} {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture that can be read. Save it as JPEG, PNG or TIFF.") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}. Replace it.") from None


def check_size(pixels: int, name: object) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(f"{name} {_TOO_LARGE}")
    if not pixels:
        raise InputError(f"{name} has no pixels.")


def orientation(image: Image.Image) -> int:
    """The EXIF turn that is still to be made. Ask after decoding: Pillow turns a TIFF itself."""
    value = image.getexif().get(ExifTags.Base.Orientation, 1)
    return int(value) if value in range(1, 9) else 1


def turn(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Stored pixels as they are meant to be seen."""
    if orientation >= 5:
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def deep_colour(image: ImageFile.ImageFile, source: Path | bytes) -> NDArray[np.uint16] | None:
    """All 16 bits of a colour picture that is not yet decoded; None if it has just 8.

    Pillow keeps only the high bytes, which leaves a 12-bit scan black. Told the other byte order, it keeps the low.
    """
    arguments: Any = image.tile[0].args if image.tile else None
    mode = arguments[0] if isinstance(arguments, tuple) and arguments else arguments
    if not (isinstance(mode, str) and mode[:-1] in ("RGB;16", "RGBA;16", "RGBX;16")):
        return None
    other = mode[:-1] + ("L" if mode[-1] == "B" or (mode[-1] == "N" and sys.byteorder == "big") else "B")
    with opened(source, "The picture") as again:
        swapped = other if isinstance(arguments, str) else (other, *arguments[1:])
        again.tile = [tile._replace(args=swapped) for tile in again.tile]
        return np.asarray(np.asarray(image, np.uint16) << 8 | np.asarray(again), np.uint16)


def as_array(value: Any, name: object) -> NDArray[Any]:
    """Numbers from an array, a .npy file or a tensor on any device."""
    try:
        if isinstance(value, Path):
            # Mapped, so that the size in its header is checked before anything is allocated.
            value = np.lib.format.open_memmap(value, mode="r")
        elif hasattr(value, "detach"):
            value = (value.float() if value.is_floating_point() else value).detach().cpu().numpy()
        array = np.asarray(value)
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read as an array: {getattr(error, 'strerror', None) or error}.") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} is a {type(value).__name__}, not numbers. Give a path, array, PIL image or tensor.")
    return array


def channels_last(array: NDArray[Any], name: object) -> NDArray[Any]:
    """(height, width, 1 to 4 channels), from that, (height, width), (channels, height, width) or a batch of one."""
    shaped = array[0] if array.ndim == 4 and len(array) == 1 else array
    if shaped.ndim == 2:
        shaped = shaped[..., None]
    elif shaped.ndim == 3 and shaped.shape[2] > 4:
        shaped = shaped.transpose(1, 2, 0)
    if shaped.ndim != 3 or not 1 <= shaped.shape[2] <= 4:
        raise InputError(f"{name} has the shape {array.shape}; give (height, width) and up to 4 channels.")
    check_size(shaped.shape[0] * shaped.shape[1], name)
    return shaped
