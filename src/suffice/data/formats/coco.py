"""COCO instances, stuff and panoptic files, as COCO, CVAT and Roboflow write them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Raw, Struct

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import SPLIT_WORDS, Folder, Photos, base, head, in_masks, parent, split_of, stem, words
from suffice.data.listing import Item, Listing, counted, unclear
from suffice.data.outlines import box, from_code, from_polygons
from suffice.data.raster import read_raster
from suffice.data.shapes import Shape, Size, from_values
from suffice.data.text import fold, parse_json, read_text, some
from suffice.errors import InputError
from suffice.records.data_options import DataOptions
from suffice.records.record import Split

_MARK = re.compile(rb'"(images|annotations|categories)"\s*:\s*\[\s*[{\]]')
_THINGS = (183, "other")
"""COCO-Stuff's category for the pixels that the instances file describes."""
_NULL = Raw(b"null")


class _Image(Struct, gc=False):
    id: int | str
    file_name: str
    height: float | None = None
    width: float | None = None


class _Category(Struct, gc=False):
    id: int | str
    name: str | int


class _Segment(Struct, gc=False):
    id: int
    category_id: int | str


class _Annotation(Struct, gc=False):
    """Outlines are most of a file, so they stay undecoded until their photo is loaded."""

    image_id: int | str
    category_id: int | str | None = None
    segmentation: Raw = _NULL
    bbox: Raw = _NULL
    segments_info: Raw = _NULL
    file_name: str | None = None


class _File(Struct):
    images: list[_Image] | None = None
    annotations: list[_Annotation] | None = None
    categories: list[_Category] | None = None


class _Code(Struct):
    size: tuple[int, int]
    counts: str | list[int]


_OUTLINE: Any = _Code | list[list[float] | float] | None


class _Part(NamedTuple):
    """What one file says about one photo."""

    file: str
    image: _Image
    annotations: list[_Annotation]
    categories: dict[str, str | None]


def find(folder: Folder, options: DataOptions) -> Listing | None:
    files = folder.ending(".json")
    if not files:
        return None
    photos = Photos(folder, folder.pictures)
    # Files that are named as photos are usually another format's, and too many to open.
    beside = {file for file in files if photos.called(stem(file))}
    skipped = beside if beside and not is_coco(min(beside)) else set()
    contents = {file: parts for file in files if file not in skipped and is_coco(file) and (parts := _read(file))}
    if not contents:
        return None
    homes = tuple(_panoptic_folder(file) for file, parts in contents.items() if _panoptic(parts))
    if homes:
        photos = Photos(folder, (file for file in folder.pictures if not file.startswith(homes)))

    listing = Listing([], photos.files)
    claims: dict[str, list[_Part]] = defaultdict(list)
    splits = {file: _split(file) for file in contents}
    for file, parts in contents.items():
        side = splits[file] or split_of(folder.folders(file))
        for part in parts:
            found = _locate(part, side, photos)
            if len(found) == 1:
                claims[found[0]].append(part)
            else:
                listing.strays.append(f"{part.image.file_name} in {base(file)}" + " (several photos fit)" * bool(found))
    for photo, parts in claims.items():
        names = {part.image.file_name for part in parts if part.file == parts[0].file}
        draw = partial(_draw, parts) if len(names) == 1 else unclear(photo, sorted(names))
        listing.items.append(Item(photo, draw, split=splits[parts[0].file]))
    bare = (base(photo) for photo, parts in claims.items() if not any(part.annotations for part in parts))
    listing.problems += counted("photos with no shapes, which are all background", bare)
    return listing


def is_coco(file: str) -> bool:
    return bool(_MARK.search(head(file)))


def drawer(file: Path, photo: str | None) -> Draw:
    """The annotation of the photo at this path. A file of one image needs no name to match."""
    parts = _read(file.as_posix())
    if photo and len(parts) > 1:
        parts = [part for part in parts if fold(stem(_name(part))) == fold(stem(photo))]
        parts = [part for part in parts if fold(f"/{photo}").endswith(fold(f"/{_name(part)}"))] or parts
    if len(parts) != 1:
        raise InputError(f"{file} lists {len(parts)} images that may be {photo or 'the photo'}; it must list one.")
    return partial(_draw, parts)


def _read(file: str) -> list[_Part]:
    """Nothing for the files of captions and of test images, which come with the others."""
    content = parse_json(read_text(Path(file)), _File, Path(file))
    if content.annotations is None or content.images is None:
        return []
    if content.categories is None:
        if any(note.category_id is not None or note.file_name for note in content.annotations):
            raise InputError(f"{file} has no categories, so its shapes have no names. Export it again.")
        return []
    categories = {
        str(kind.id): None if (kind.id, kind.name) == _THINGS else str(kind.name) for kind in content.categories
    }
    categories.setdefault("0", None)  # CVAT's mark for no label.
    by_image: dict[str, list[_Annotation]] = {str(image.id): [] for image in content.images}
    if len(by_image) < len({(image.id, image.file_name) for image in content.images}):
        raise InputError(f"{file} gives one id to several images, so their shapes cannot be told apart.")
    for note in content.annotations:
        if (notes := by_image.get(str(note.image_id))) is not None:
            notes.append(note)
    return [_Part(file, image, by_image[str(image.id)], categories) for image in content.images]


def _name(part: _Part) -> str:
    return part.image.file_name.replace("\\", "/")


def _locate(part: _Part, side: Split | None, photos: Photos) -> list[str]:
    """The photos that fit best: beside the file, else by the end of the path, else by words shared with the file."""
    name = _name(part)
    found = []
    for file in photos.called(stem(name)):
        folders = photos.folder.folders(file)
        # Where a photo is missing, neither its mask nor its namesake on the other side may stand in for it.
        across = side and split_of(folders) not in (side, None) and "/" not in name
        if not across and (base(file) == base(name) or not in_masks(folders)):
            found.append(file)
    if len(found) < 2:
        return found
    for end in (parent(part.file) + name, f"/{name}", f"/{base(name)}"):
        found = [file for file in found if fold(file).endswith(fold(end))] or found
    return photos.closest(found, f"{photos.folder.relative(part.file)}/{parent(name)}")


def _split(file: str) -> Split | None:
    sides = {SPLIT_WORDS[word] for word in words(stem(file)) if word in SPLIT_WORDS}
    return sides.pop() if len(sides) == 1 else None


def _panoptic(parts: Sequence[_Part]) -> bool:
    return any(note.file_name for part in parts for note in part.annotations[:1])


def _panoptic_folder(file: str) -> str:
    """The folder of a panoptic file's PNGs: named as the file, or else the only other one named `panoptic...`."""
    own = Path(file).with_suffix("")
    others = [] if own.is_dir() else [path for path in own.parent.glob("*[Pp]anoptic*") if path.is_dir()]
    return (others[0] if len(others) == 1 else own).as_posix() + "/"


def _draw(parts: Sequence[_Part], canvas: Canvas) -> Drawing:
    sizes = {canvas.declared(part.image.height, part.image.width, part.file) for part in parts}
    if len(sizes) > 1:
        raise InputError(f"{some(part.file for part in parts)} disagree on the size of {canvas.photo}. Give one file.")
    size = sizes.pop()
    shapes = [shape for part in parts for note in part.annotations for shape in _shapes(note, part, size, canvas)]
    return Drawing(size, shapes)


def _category(number: int | str | None, part: _Part) -> str | None:
    if str(number) not in part.categories:
        raise InputError(f"{part.file}: {_name(part)} has a shape of category {number}, which is not listed. Add it.")
    return part.categories[str(number)]


def _shapes(note: _Annotation, part: _Part, size: Size, canvas: Canvas) -> Iterator[Shape]:
    file = Path(part.file)
    if note.file_name and note.segments_info != _NULL:
        yield from _segments(note, part, size, canvas)
        return
    name = _category(note.category_id, part)
    if name is None:
        return
    outline = parse_json(note.segmentation, _OUTLINE, file)
    if isinstance(outline, _Code):
        _check_size(outline.size, size, file, canvas)
        yield from_code(name, outline.counts, size, file)
        return
    rings = [ring for ring in outline or () if isinstance(ring, list)] or [outline or []]
    if any(len(ring) % 2 for ring in rings):
        raise InputError(f"{file}: a polygon of {name} in {_name(part)} has an x with no y. Correct it.")
    polygons = [np.reshape(ring, (-1, 2)) for ring in rings if len(ring) >= 6]
    if not polygons:
        corners = note.bbox != _NULL and parse_json(note.bbox, list[float], file)
        if not corners or len(corners) != 4:
            canvas.notes.append("a shape with no outline and no box is left out")
            return
        canvas.notes.append("a shape with no outline is drawn as its box")
        polygons = [box(*corners)]
    canvas.check(np.concatenate(polygons), size, name, file)
    yield from_polygons(name, polygons, size, file)


def _segments(note: _Annotation, part: _Part, size: Size, canvas: Canvas) -> list[Shape]:
    """A panoptic PNG's segments. Their ids are R + 256 G + 65536 B."""
    raster = read_raster(Path(_panoptic_folder(part.file), note.file_name or ""), canvas)
    _check_size(raster.values.shape, size, raster.name, canvas)
    segments = parse_json(note.segments_info, list[_Segment], Path(part.file))
    names = {segment.id: _category(segment.category_id, part) for segment in segments}

    def name(present: list[int]) -> list[str | None]:
        colours = [raster.palette[value] for value in present] if raster.palette else present
        ids = (
            [int.from_bytes(c.to_bytes(3), "little") for c in colours] if raster.coloured or raster.palette else present
        )
        if unknown := [number for number in ids if number and number not in names]:
            raise InputError(f"{raster.name} has the segment {some(unknown)}, which {part.file} does not list.")
        return [names.get(number) for number in ids]

    return from_values(raster.values, name)


def _check_size(own: tuple[int, ...], size: Size, source: object, canvas: Canvas) -> None:
    if canvas.fit(own, source) != size:
        raise InputError(f"{source}: a mask of {canvas.photo} has its width and height swapped. Set --drawn-on.")
