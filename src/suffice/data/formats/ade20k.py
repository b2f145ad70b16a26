"""The full ADE20K, releases of 2016 and 2021: `_seg.png` objects, `_parts_N.png` parts, and names for each image."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from msgspec import Struct

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import Folder, Photos, base, head, stem
from suffice.data.listing import Listing, pair
from suffice.data.raster import read_raster
from suffice.data.shapes import Shape, Size, from_values
from suffice.data.text import parse_json, read_text
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

_END = "_seg.png"
_NOT_A_PHOTO = re.compile(r"instance_\d+_.*|.*_(seg|parts_\d+)\.png")

_Name = Callable[[int, int, int], str | None]
"""From a part level, an instance number and a class number to the name."""


class _Object(Struct):
    name: str
    name_ndx: int


class _Annotation(Struct):
    object: list[_Object] | _Object = []
    scene: list[str] | str = []


class _File(Struct):
    annotation: _Annotation


def find(folder: Folder, options: DataOptions) -> Listing | None:
    masks = folder.ending(_END)
    if not any(is_ade(Path(mask)) for mask in masks[:100]):
        return None
    photos = Photos(folder, (file for file in folder.pictures if not _NOT_A_PHOTO.fullmatch(base(file))))
    listing = pair(masks, photos, lambda mask: drawer(Path(mask)), lambda mask: stem(mask)[: -len("_seg")])
    return replace(listing, items=[replace(item, label=_scene(item.file)) for item in listing.items])


def is_ade(mask: Path) -> bool:
    """Whether a `_seg.png` has ADE20K's names beside it, and is not just any mask."""
    return mask.name.lower().endswith(_END) and (
        _sibling(mask, "_atr.txt").is_file() or b'"annotation"' in head(str(_sibling(mask, ".json")))
    )


def objects_mask(file: Path) -> Path:
    """The `_seg.png` that a JSON file describes. Any other file stands for itself."""
    return file.with_name(file.stem + _END) if file.suffix == ".json" else file


def drawer(file: Path) -> Draw:
    return partial(_draw, objects_mask(file))


def _sibling(mask: Path, end: str) -> Path:
    return mask.with_name(mask.name[: -len(_END)] + end)


def _scene(photo: str) -> str | None:
    """The folders below `training/urban/` or `training/a/`."""
    match = re.search(r".*/(?:training|validation)/(?:[^/]+/)?(.+)/", photo)
    return match[1].replace("/", "_") if match else None


def _draw(mask: Path, canvas: Canvas) -> Drawing:
    name, scene = _metadata(mask)
    size, objects = _level(mask, 0, name, canvas)
    shapes = list(objects)
    for level in {"coarse": [1], "fine": count(1)}.get(canvas.granularity or "", []):
        file = _sibling(mask, f"_parts_{level}.png")
        if not file.is_file():
            break
        own, parts = _level(file, level, name, canvas)
        if own != size:
            raise InputError(f"{file} and {mask} differ in size. Download them again.")
        for part in parts:
            side_less = re.sub(r"^(left|right) ", "", part.name) if canvas.granularity == "coarse" else part.name
            shapes.append(replace(part, name=f"{_whole(part, objects)} {side_less}"))
    return Drawing(size, shapes, label=scene)


def _metadata(mask: Path) -> tuple[_Name, str | None]:
    """Some of the files hold bytes that are not UTF-8, in fields that are not needed."""
    file = _sibling(mask, ".json")
    if file.is_file():
        content = parse_json(read_text(file, errors="replace"), _File, file).annotation
        objects = content.object if isinstance(content.object, list) else [content.object]
        classes = {item.name_ndx: item.name for item in objects}
        scenes = content.scene if isinstance(content.scene, list) else [content.scene]
        return lambda level, instance, number: classes.get(number), scenes[-1] if scenes else None
    lines = read_text(_sibling(mask, "_atr.txt"), errors="replace").splitlines()
    rows = [match.groups() for line in lines if (match := re.match(r"\s*(\d+) *# *(\d+) *#[^#]*# *([^#]+)", line))]
    instances = {(int(level), int(instance)): name for instance, level, name in rows}
    return lambda level, instance, number: instances.get((level, instance)), None


def _level(file: Path, level: int, name: _Name, canvas: Canvas) -> tuple[Size, list[Shape]]:
    """Red and green give the class, and the rank of blue gives the instance."""
    raster = read_raster(file, canvas)
    if not raster.coloured and not raster.palette:
        raise InputError(f"{file} is not in colour, as ADE20K's masks are. For plain masks, use --format masks.")

    def names(present: list[int]) -> list[str | None]:
        colours = [(raster.palette[value] if raster.palette else value).to_bytes(3) for value in present]
        blues = sorted({0, *(blue for _, _, blue in colours)})
        found: list[str | None] = []
        for red, green, blue in colours:
            number = red // 10 * 256 + green
            synonyms = name(level, blues.index(blue), number) if number else None
            if number and not synonyms:
                canvas.notes.append("a class that the image's metadata does not name is called by its number")
            found.append((synonyms or f"concept {number}").split(",")[0].strip() if number else None)
        return found

    return raster.values.shape, from_values(raster.values, names)


def _whole(part: Shape, objects: list[Shape]) -> str:
    """The object that lies under the middles of most of a part's runs."""
    middles = (part.starts + part.stops) // 2

    def under(whole: Shape) -> int:
        return int(
            (np.searchsorted(whole.starts, middles, "right") > np.searchsorted(whole.stops, middles, "right")).sum()
        )

    best = max(objects, key=under, default=None)
    return best.name if best and under(best) else ""
