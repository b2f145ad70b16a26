"""PASCAL-Part: a MATLAB file for each VOC 2010 photo, with its objects and their parts."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import Folder, stem
from suffice.data.formats import voc
from suffice.data.listing import Listing, pair
from suffice.data.shapes import from_pixels
from suffice.data.text import some
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

MAX_BYTES = 4 * 2**20
"""Masks shrink a thousandfold, and SciPy unpacks them all. The data set's files are far smaller than this."""

_SIDES = {"l": "left", "r": "right", "f": "front", "b": "back"}
_PAIRED = {
    **{name: name for name in ("eye", "ear", "wing", "leg", "foot", "hand", "horn", "wheel")},
    "ebrow": "eyebrow",
    "pa": "paw",
    "ho": "hoof",
    "liplate": "licence plate",
    "uarm": "upper arm",
    "larm": "lower arm",
    "uleg": "upper leg",
    "lleg": "lower leg",
}
# Matched against whole stems, as prefixes mislead: `rear` is the right ear, and `lleg` is a bird's left leg.
_SIDED = re.compile(rf"(?P<side>[lr]|[lr]?[fb])(?P<part>{'|'.join(_PAIRED)})")
_FACE = re.compile(r"(?P<unit>[hc]?)(?P<side>left|right|front|back|roof)(?P<part>side|mirror)")
_UNITS = {"h": "head", "c": "coach", "": ""}


def find(folder: Folder, options: DataOptions) -> Listing | None:
    files = folder.inside("annotations_part", ".mat") or folder.ending(".mat")
    if not files:
        return None
    photos = voc.photos(folder)
    # Many data sets come with some MATLAB file; only those named as the photos are annotations.
    if not ("/annotations_part/" in files[0].lower() or any(photos.called(stem(file)) for file in files)):
        return None
    return voc.with_splits(pair(files, photos, lambda file: drawer(Path(file))), folder, "main")


def drawer(file: Path) -> Draw:
    return partial(_draw, file)


def part_name(raw: str, *, fine: bool) -> str:
    """A part in words. Unless `fine`, its left and right, front and back, and numbered variants are one.

    >>> part_name("rear", fine=True), part_name("lfuleg", fine=False), part_name("wheel_2", fine=False)
    ('right ear', 'upper leg', 'wheel')
    """
    name, _, number = raw.partition("_")
    if match := _SIDED.fullmatch(name):
        words = [*(_SIDES[letter] for letter in match["side"] if fine), _PAIRED[match["part"]]]
    elif match := _FACE.fullmatch(name):
        words = [_UNITS[match["unit"]], match["side"], match["part"]]
        if match["side"] not in ("left", "right"):
            del words[2]
        elif not fine:
            del words[1]
    else:
        words = [name]
    return " ".join(word for word in (*words, number if fine else "") if word)


def _draw(file: Path, canvas: Canvas) -> Drawing:
    granularity = canvas.granularity or "coarse"
    shapes, sizes, areas = [], set(), Counter[str]()
    for kind, part, mask in _masks(file):
        sizes.add(canvas.fit(mask.shape, file))
        if part is None:
            shapes.append(from_pixels(kind, mask))
            areas[kind] += shapes[-1].area
        elif granularity != "objects":
            shapes.append(from_pixels(f"{kind} {part_name(part, fine=granularity == 'fine')}", mask))
    if len(sizes) > 1:
        raise InputError(f"The masks in {file} differ in size. Download it again.")
    label = max(sorted(areas), key=areas.__getitem__, default=None)
    return Drawing(sizes.pop() if sizes else canvas.size, shapes, label=label)


def _masks(file: Path) -> Iterator[tuple[str, str | None, Any]]:
    """Each mask with its object's class, and its raw part name or None for the whole."""
    from scipy.io import loadmat

    if file.is_file() and file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is over the limit of {MAX_BYTES // 2**20} MiB for a PASCAL-Part file.")
    try:
        content = loadmat(file.as_posix(), appendmat=False)
    except Exception as error:  # SciPy raises whatever a damaged file happens to cause.
        raise InputError(f"{file} cannot be read as a MATLAB file: {error}. Download it again.") from None
    if "anno" not in content:
        found = some(key for key in content if not key.startswith("__"))
        raise InputError(f"{file} holds {found}, but a PASCAL-Part file holds anno. Use the Annotations_Part folder.")
    try:
        for item in _records(_records(content["anno"])[0]["objects"]):
            kind = str(item["class"].item())
            yield kind, None, _matrix(item["mask"])
            for part in _records(item["parts"]):
                yield kind, str(part["part_name"].item()), _matrix(part["mask"])
    except (IndexError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{file} lacks PASCAL-Part's objects, classes, masks or parts: {error}.") from None


def _records(array: Any) -> list[Any]:
    """The items of a struct array, or of a cell array of structs."""
    return [record for item in array.ravel() for record in (item.ravel() if array.dtype == object else [item])]


def _matrix(value: Any) -> Any:
    if value.ndim != 2 or not np.can_cast(value.dtype, float):
        raise ValueError("a mask is not a matrix")
    return value
