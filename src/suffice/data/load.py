"""The two ways in: a whole data set, or one photo with its mask."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from suffice.data import single
from suffice.data.dataset import Dataset, Entry
from suffice.data.labels import parse_split
from suffice.data.legend import read_legend
from suffice.data.on_disk import open_path
from suffice.data.reading import Reading
from suffice.data.sample import Sample
from suffice.data.text import some, valid
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

_KEYS = ("image", "mask", "label", "name", "split", "group")
_FILE_OPTIONS = ("names", "labels", "photo_dir", "concept_map")


def load_dataset(source: str | os.PathLike[str] | Iterable[Any], **options: Any) -> Dataset:
    """List a data set. Nothing is decoded until a sample is asked for.

    `source` is a folder or annotation file in any known format, or a sequence whose items are samples, photos,
    `(image, mask)` or `(image, mask, label)` tuples, or dicts of `image`, `mask`, `label`, `name`, `split` and `group`.
    The options are the fields of `DataOptions`.
    """
    chosen = _options(options)
    if isinstance(source, str | os.PathLike):
        return open_path(Path(source).expanduser(), chosen)
    if isinstance(source, Dataset):
        if chosen != DataOptions():
            raise InputError("The data set is already loaded. Give its options to the call that loads it.")
        return source
    return _from_items(source, chosen)


def load_sample(
    image: Any, mask: Any = None, *, name: str | None = None, label: str | None = None, **options: Any
) -> Sample:
    """Decode one photo: a path, a PIL image, an array or a tensor.

    `mask` is one of those too, with `names` for its values or colours; an annotation file in any known format; or a
    dict of boolean masks by name, which may overlap. The options are the fields of `DataOptions`.

    >>> import numpy as np
    >>> load_sample(np.zeros((2, 2, 3)), np.array([[0, 1], [1, 1]]), names=["wall", "bed"]).concepts
    ('bed', 'wall')
    """
    chosen = _options(options)
    return _read({"image": image, "mask": mask, "name": name, "label": label}, Reading.of(chosen), chosen)


def _options(options: Mapping[str, Any]) -> DataOptions:
    known = [item.name for item in fields(DataOptions)]
    if unknown := sorted(options.keys() - known):
        raise InputError(f"There is no data option {some(unknown)}. The options are {', '.join(known)}.")
    files = [key for key in _FILE_OPTIONS if isinstance(options.get(key), str | os.PathLike)]
    lasting: dict[str, Any] = {key: _as_path(options[key]).absolute() for key in files}
    if isinstance(options.get("names"), Mapping):
        lasting["names"] = {_as_text(key): name for key, name in options["names"].items()}
    return DataOptions(**{**options, **lasting})


def _as_text(value: Any) -> str:
    """A name, number or colour as text, which a run can store."""
    if isinstance(value, tuple):
        return " ".join(map(_as_text, value))
    return valid(str(value.tolist() if hasattr(value, "tolist") else value))


def _as_path(value: Any) -> Any:
    return Path(value).expanduser() if isinstance(value, str | os.PathLike) else value


def _read(item: Sample | Mapping[str, Any], reading: Reading, options: DataOptions) -> Sample:
    if isinstance(item, Sample):
        return item
    image, mask = _as_path(item["image"]), _as_path(item.get("mask"))
    draw = None if mask is None else single.drawer(mask, image, options)
    name = item.get("name") or (image.name if isinstance(image, Path) else "image")
    sample = reading.sample(image, draw, name)
    return replace(sample, label=item.get("label") or sample.label)


def _read_at(items: Sequence[Any], index: int, reading: Reading, options: DataOptions) -> Sample:
    return _read(_described(items[index], index), reading, options)


def _described(item: Any, index: int) -> Sample | dict[str, Any]:
    """An item of a sequence as a dict, with paths that hold in any working directory."""
    if isinstance(item, Sample):
        return item
    if not isinstance(item, Mapping):
        item = dict(zip(_KEYS, item if isinstance(item, tuple | list) else (item,), strict=False))
    if "image" not in item:
        raise InputError(
            f"Item {index} has the keys {some(item, 6)}; it needs image, and may have {some(_KEYS[1:], 5)}."
        )
    described = {key: item.get(key) for key in _KEYS}
    for key in _KEYS[2:]:
        described[key] = None if described[key] is None else _as_text(described[key])
    for key in _KEYS[:2]:
        if isinstance(path := _as_path(described[key]), Path):
            described[key] = path.absolute()
    return described


def _from_items(source: Iterable[Any], options: DataOptions) -> Dataset:
    """Items of a lazy sequence, such as a torch data set, are fetched again when needed and never all held."""
    lazy = hasattr(source, "__len__") and hasattr(source, "__getitem__") and not isinstance(source, list | tuple)
    if isinstance(source, Mapping) or not (lazy or isinstance(source, Iterable)):
        raise InputError(f"The data is a {type(source).__name__}. Give a path, or a sequence of samples.")
    items: Any = source if lazy else list(source)
    reading = Reading.of(options)
    if options.names is not None:
        read_legend(options.names)  # Bad names are refused once, and not for every image.
    entries, masked = [], False
    for index in range(len(items)):
        item = _described(items[index], index)
        about = vars(item) if isinstance(item, Sample) else item
        path = about["image"] if isinstance(about.get("image"), Path) else None
        read = partial(_read_at, items, index, reading, options) if lazy else partial(_read, item, reading, options)
        name = about["name"] or (valid(path.name) if path else "image")
        split = parse_split(about["split"], f"Item {index}")
        entries.append(Entry(name, read, about["label"], split, about.get("group"), path))
        masked |= about["mask"] is not None
    if not entries:
        raise InputError("The data holds no samples.")
    counts, digits = Counter(entry.name for entry in entries), len(str(len(entries) - 1))
    for index, entry in enumerate(entries):
        if counts[entry.name] > 1:
            entries[index] = replace(entry, name=f"{index:0{digits}}-{entry.name}")
    return Dataset(tuple(entries), "samples", masked=masked, options=options)
