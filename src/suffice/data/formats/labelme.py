"""LabelMe: a JSON file for each photo. Shapes cover the same pixels as in LabelMe's own export."""

import math
import os
import re
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import Struct
from PIL import Image, ImageDraw

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import PICTURES, Folder, Photos, head, parent, stem
from suffice.data.listing import Item, Listing, unclear
from suffice.data.pixels import opened
from suffice.data.shapes import from_pixels
from suffice.data.text import parse_json, read_text
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

LINE_WIDTH = 10
POINT_RADIUS = 5
_MARK = re.compile(rb'"shapes"\s*:\s*\[|"image(Path|Data)"\s*:')


class _Shape(Struct):
    label: str | int
    points: list[tuple[float, float]]
    shape_type: str | None = None
    group_id: int | str | None = None
    mask: bytes | None = None


class _Shapes(Struct, rename="camel"):
    shapes: list[_Shape]
    image_height: float | None = None
    image_width: float | None = None


class _Photo(Struct, rename="camel"):
    image_path: str | None = None
    image_data: bytes | None = None


def find(folder: Folder, options: DataOptions) -> Listing | None:
    files = folder.ending(".json")
    if not any(map(is_labelme, files[:: max(1, len(files) // 200)])):
        return None
    photos = Photos(folder, folder.pictures)
    listing = Listing([], photos.files, class_folders=True)
    claims = defaultdict(list)
    for file in files:
        found = photos.find(stem(file), folder.folders(file))
        if len(found) == 1:
            claims[found[0]].append(file)
        elif is_labelme(file):
            if photo := _stated_photo(file, photos):
                claims[photo].append(file)
            else:
                listing.strays.append(folder.relative(file))
    for photo, own in claims.items():
        draw = drawer(Path(own[0])) if len(own) == 1 else unclear(photo, own)
        listing.items.append(Item(photo, draw, content=partial(_embedded, own[0])))
    return listing


def is_labelme(file: str) -> bool:
    return bool(_MARK.search(head(file)))


def drawer(file: Path) -> Draw:
    return partial(_draw, file)


def _photo(file: str) -> _Photo:
    return parse_json(read_text(Path(file)), _Photo, Path(file))


def _embedded(file: str) -> bytes | None:
    """The picture that LabelMe showed, where the file holds it."""
    return _photo(file).image_data


def _stated_photo(file: str, photos: Photos) -> str | None:
    """The photo that a file names; or the file itself, if it holds the photo or must fail when it is loaded."""
    try:
        stated = _photo(file)
    except InputError:
        return file
    name = (stated.image_path or "").replace("\\", "/")
    path = Path(os.path.normpath(parent(file) + name))
    if name.lower().endswith(PICTURES) and os.path.isfile(path):  # noqa: PTH113  (no name makes this one raise)
        return path.as_posix()
    found = photos.find(stem(name), photos.folder.folders(file))
    return found[0] if len(found) == 1 else file if stated.image_data else None


def _draw(file: Path, canvas: Canvas) -> Drawing:
    content = parse_json(read_text(file), _Shapes, file)
    size = canvas.declared(content.image_height, content.image_width, file)
    instances = defaultdict(list)
    for number, shape in enumerate(content.shapes):
        if shape.points and shape.shape_type != "points":
            canvas.check(np.array(shape.points), size, str(shape.label), file)
            instances[str(shape.label), number if shape.group_id is None else f"group {shape.group_id}"].append(shape)
    shapes = []
    sheet = Image.new("L", size[::-1])
    for (name, _), members in instances.items():
        for shape in members:
            _paint(ImageDraw.Draw(sheet), shape, file)
        if box := sheet.getbbox():
            shapes.append(from_pixels(name, np.asarray(sheet.crop(box)), height=size[0], corner=(box[1], box[0])))
            sheet.paste(0, box)
    return Drawing(size, shapes)


def _paint(pen: ImageDraw.ImageDraw, shape: _Shape, file: Path) -> None:
    points = shape.points
    match shape.shape_type or "polygon", points:
        case "polygon" | "oriented_rectangle", [_, _, *_]:
            pen.polygon(points, fill=1, outline=1)
        case "rectangle", [_, _] | [_, _, _, _]:
            pen.rectangle([*np.min(points, axis=0), *np.max(points, axis=0)], fill=1, outline=1)
        case ("circle", [(x, y), _]) | ("point", [(x, y)]):
            radius = math.dist(*points) if len(points) == 2 else POINT_RADIUS
            pen.ellipse([x - radius, y - radius, x + radius, y + radius], fill=1, outline=1)
        case "line" | "linestrip", _:
            pen.line(points, fill=1, width=LINE_WIDTH)
        case "mask", [(x, y), _] if shape.mask:
            with opened(shape.mask, f"{file}: the mask of {shape.label}") as image:
                pen.bitmap((int(x), int(y)), Image.fromarray(np.atleast_3d(np.asarray(image)).any(axis=2)), fill=1)
        case kind, _:
            raise InputError(f"{file}: {shape.label} is a {kind} of {len(points)} points, which cannot be drawn.")
