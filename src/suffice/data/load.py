"""The two ways in: a whole data set, or one photo with its mask."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from suffice.data.dataset import Dataset
from suffice.data.in_memory import Given, as_path, as_text, open_items, reading_of
from suffice.data.on_disk import open_path
from suffice.data.sample import Sample
from suffice.data.text import some
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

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
    return open_items(source, chosen)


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
    return Given(as_path(image), as_path(mask), label, name).read(reading_of(chosen), chosen)


def _options(options: Mapping[str, Any]) -> DataOptions:
    known = [item.name for item in fields(DataOptions)]
    if unknown := sorted(options.keys() - known):
        raise InputError(f"There is no data option {some(unknown)}. The options are {', '.join(known)}.")
    files = [key for key in _FILE_OPTIONS if isinstance(options.get(key), str | os.PathLike)]
    lasting: dict[str, Any] = {key: as_path(options[key]).absolute() for key in files}
    if isinstance(options.get("names"), Mapping):
        lasting["names"] = {as_text(key): name for key, name in options["names"].items()}
    return DataOptions(**{**options, **lasting})
