"""Data that is handed over in Python: one photo, or any sequence of samples."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from suffice.data import single
from suffice.data.dataset import Dataset, Entry
from suffice.data.labels import parse_split
from suffice.data.legend import read_legend
from suffice.data.listing import counted
from suffice.data.reading import Reading
from suffice.data.sample import Sample
from suffice.data.text import some, valid
from suffice.errors import InputError
from suffice.records.data_options import DataOptions


class Given(NamedTuple):
    """A photo and what the user says about it. `image` may be a whole sample."""

    image: Any
    mask: Any = None
    label: str | None = None
    name: str | None = None
    split: str | None = None
    group: str | None = None

    @property
    def title(self) -> str:
        return self.name or (valid(self.image.name) if isinstance(self.image, Path) else "image")

    def read(self, reading: Reading, options: DataOptions) -> Sample:
        if isinstance(self.image, Sample):
            if options != DataOptions():
                raise InputError(f"{self.title} is already loaded. Give its options to the call that loads it.")
            return self.image
        draw = None if self.mask is None else single.drawer(self.mask, self.image, options)
        sample = reading.sample(self.image, draw, self.title)
        return replace(sample, label=self.label or sample.label)


def as_path(value: Any) -> Any:
    """Text and path-like objects as a `Path`; anything else as it is."""
    return Path(value).expanduser() if isinstance(value, str | os.PathLike) else value


def as_text(value: Any) -> str:
    """A name, number or colour as text, which a run can store."""
    if isinstance(value, tuple):
        return " ".join(map(as_text, value))
    return valid(str(value.tolist() if hasattr(value, "tolist") else value))


def reading_of(options: DataOptions) -> Reading:
    if options.labels or options.photo_dir:
        raise InputError("labels and photo_dir apply only to a data folder. Leave them out.")
    return Reading.of(options)


def open_items(source: Iterable[Any], options: DataOptions) -> Dataset:
    """Items of a lazy sequence, such as a torch data set, are fetched again when needed and never all held."""
    lazy = hasattr(source, "__len__") and hasattr(source, "__getitem__") and not isinstance(source, list | tuple)
    if isinstance(source, Mapping) or not (lazy or isinstance(source, Iterable)):
        raise InputError(f"The data is a {type(source).__name__}. Give a path, or a sequence of samples.")
    items: Any = source if lazy else list(source)
    if not len(items):
        raise InputError("The data holds no samples.")
    reading = reading_of(options)
    if options.names is not None:
        read_legend(options.names)  # Bad names are refused once, and not for every image.
    entries, has_mask = [], []
    for index in range(len(items)):
        item = _given(items, index)
        read = partial(_read_at, items, index, reading, options) if lazy else partial(item.read, reading, options)
        path = item.image if isinstance(item.image, Path) else None
        entries.append(Entry(item.title, read, item.label, parse_split(item.split, f"Item {index}"), item.group, path))
        has_mask.append(item.mask is not None)

    counts, digits = Counter(entry.name for entry in entries), len(str(len(entries) - 1))
    entries = [replace(e, name=f"{n:0{digits}}-{e.name}") if counts[e.name] > 1 else e for n, e in enumerate(entries)]
    masked = any(has_mask)
    kept = tuple(entry for entry, own in zip(entries, has_mask, strict=True) if own == masked)
    bare = tuple(entry.name for entry, own in zip(entries, has_mask, strict=True) if own != masked)
    return Dataset(
        kept, "samples", None, masked, tuple(counted("photos left out for having no mask", bare)), bare, options
    )


def _read_at(items: Sequence[Any], index: int, reading: Reading, options: DataOptions) -> Sample:
    return _given(items, index).read(reading, options)


def _given(items: Sequence[Any], index: int) -> Given:
    """An item of a sequence, with paths that hold in any working directory."""
    item = items[index]
    if isinstance(item, Sample):
        return Given(item, item.mask, item.label, item.name, item.split)
    if isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], int):
        # torchvision's data sets give a photo and the number of its class.
        item = {"image": item[0], "label": items.classes[item[1]] if hasattr(items, "classes") else item[1]}
    if not isinstance(item, Mapping):
        item = dict(zip(Given._fields, item if isinstance(item, tuple | list) else (item,), strict=False))
    if "image" not in item:
        raise InputError(f"Item {index} has the keys {some(item, 6)}, but not image. Use {some(Given._fields, 6)}.")
    paths = (as_path(item.get(key)) for key in Given._fields[:2])
    image, mask = (value.absolute() if isinstance(value, Path) else value for value in paths)
    return Given(image, mask, **{key: as_text(item[key]) for key in Given._fields[2:] if item.get(key) is not None})
