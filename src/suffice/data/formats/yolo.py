"""YOLO segmentation: a text file of polygons and boxes for each photo, and a data.yaml of names."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import Folder, Photos, base, head, stem
from suffice.data.legend import Legend, legend_of, legends
from suffice.data.listing import Item, Listing, counted, pair
from suffice.data.outlines import box, from_polygons
from suffice.data.table import read_lines
from suffice.data.text import read_structured, some
from suffice.errors import InputError
from suffice.records.data_options import DataOptions
from suffice.records.record import Split

YAML = (".yaml", ".yml")
_ROW = re.compile(rb"^\W*\d+(\.0*)?([ \t,;]+[-+.\de]+){4}", re.MULTILINE)
_CONFIG = re.compile(rb"^\W*(names|nc)\W*:", re.MULTILINE)
_SIDES: dict[str, Split] = {"train": "support", "val": "validation", "test": "validation"}


def find(folder: Folder, options: DataOptions) -> Listing | None:
    texts = folder.ending(".txt")
    if not texts:
        return None
    photos = Photos(folder, folder.pictures)
    in_labels = set(folder.inside("labels", ".txt"))
    files = [file for file in texts if photos.called(stem(file)) or (file in in_labels and base(file) != "classes.txt")]
    if not (files and options.format) and not any(_ROW.search(head(file)) for file in files[:1000]):
        return None
    legend = names(folder, options, files[0])
    listing = pair(files, photos, lambda file: drawer(Path(file), legend))
    config = _config(folder)
    sides = dict(_sides(*config)) if config else {}
    if labelled := {item.file for item in listing.items}:
        # In this format, a photo with nothing in it needs no file.
        homes = {folder.folders(file)[:1] for file in labelled}
        unlabelled = (file for file in photos.files if file not in labelled)
        bare = [file for file in unlabelled if folder.folders(file)[:1] in homes or _side(file, sides)]
        listing.items += [Item(file, _draw_nothing) for file in bare]
        listing.problems += counted("photos with no label file, which are all background", map(base, bare))
    return replace(listing, items=[replace(item, split=_side(item.file, sides)) for item in listing.items])


def names(folder: Folder, options: DataOptions, file: str) -> Legend | None:
    """The names given, else those in the YAML file, else those in a classes.txt or its like."""
    config = _config(folder)
    if config and "kpt_shape" in config[1]:
        raise InputError(f"{config[0]} describes key points, not outlines. Export the data for segmentation.")
    if options.names is None and config and config[1].get("names"):
        return legend_of(config[1]["names"], config[0].name)
    return legends(folder, options)(file)


def drawer(file: Path, legend: Legend | None) -> Draw:
    return partial(_draw, file, legend)


def elsewhere(config: Path) -> list[Path]:
    """The folder that a YAML file's `path` leads to, unless that lies in or above the file's own."""
    content = read_structured(config)
    stated = content.get("path") if isinstance(content, dict) else None
    home = Path(os.path.normpath(config.parent / stated)) if isinstance(stated, str) else config.parent
    related = home.is_relative_to(config.parent) or config.is_relative_to(home)
    return [home] if home.is_dir() and not related else []


def _config(folder: Folder) -> tuple[Path, Mapping[str, Any]] | None:
    files = sorted(folder.ending(*YAML), key=lambda file: (file.count("/"), stem(file) != "data"))
    for file in files:
        if stem(file) in ("data", "dataset") or _CONFIG.search(head(file)):
            content = read_structured(Path(file))
            if not isinstance(content, dict):
                raise InputError(f"{file} must hold keys such as names, train and val.")
            return Path(file), {key.lower(): value for key, value in content.items()}
    return None


def _sides(file: Path, config: Mapping[str, Any]) -> Iterator[tuple[str, Split]]:
    """The folders and listed photos of each side. Where `val` repeats `train`, the later word stands for both."""
    for key, side in _SIDES.items():
        stated = config.get(key) or []
        for entry in [stated] if isinstance(stated, str) else [part for part in stated if isinstance(part, str)]:
            homes = [file.parent, file.parent / str(config.get("path", ""))]
            lists = [home / entry for home in homes if entry.endswith(".txt") and (home / entry).is_file()]
            for path in [line for _, line in read_lines(lists[0])] if lists else [entry]:
                # Paths are often those of another machine, or start with a `../` that leads nowhere.
                yield "/".join([part for part in re.split(r"[/\\]", path.strip()) if part.strip(".")][-2:]), side


def _side(photo: str, sides: Mapping[str, Split]) -> Split | None:
    parts = photo.split("/")
    ends = ("/".join(parts[-2:]), "/".join(parts[-3:-1]), parts[-1], parts[-2])
    return next((sides[end] for end in ends if end in sides), None)


def _draw_nothing(canvas: Canvas) -> Drawing:
    return Drawing(canvas.size, [])


def _draw(file: Path, legend: Legend | None, canvas: Canvas) -> Drawing:
    shapes = []
    for line, text in read_lines(file):
        where = f"{file}, line {line}"
        try:
            number, *values = map(float, text.split())
        except ValueError:
            raise InputError(f"{where}: a row must be numbers between spaces, not {text[:40]!r}.") from None
        if not number.is_integer() or len(values) % 2 or len(values) < 4:
            raise InputError(f"{where}: a row is a class, then x y of 3 or more points, or a box's centre and size.")
        if not all(-0.5 <= value <= 1.5 for value in values):
            raise InputError(f"{where}: coordinates must be from 0 to 1, not pixels. Divide them by the photo's size.")
        if legend and number not in legend.values:
            known = some(legend.values.values())
            raise InputError(f"{where}: class {number:g} is not among the names of {legend.source} ({known}). Add it.")
        name = legend.values[int(number)] if legend else f"concept {number:g}"
        if len(values) == 4:
            canvas.notes.append("a shape with no outline is drawn as its box")
            x, y, width, height = values
            values = box(x - width / 2, y - height / 2, width, height).ravel().tolist()
        shapes.append(from_polygons(name, [np.reshape(values, (-1, 2)) * canvas.size[::-1]], canvas.size, where))
    return Drawing(canvas.size, shapes)
