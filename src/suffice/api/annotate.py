"""Making a data set with masks from plain photos."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from suffice.api.arguments import require_known
from suffice.data.dataset import Dataset
from suffice.data.load import load_dataset
from suffice.errors import InputError
from suffice.models.model import pick_device
from suffice.records.mask_options import MaskOptions
from suffice.records.option import take
from suffice.segment.export import write_data
from suffice.segment.layouts import LAYOUTS
from suffice.segment.masker import Masker


def annotate(
    photos: Any,
    *,
    out: str | Path,
    format: Literal["masks", "coco"] = "masks",
    device: str | None = None,
    **options: Any,
) -> Dataset:
    """Make a mask for each photo, write both with their labels to the folder `out`, and return that data set.

    `photos` is anything that `load_dataset` takes or returns. The same call continues where it stopped, and leaves
    alone every file that somebody has edited since. The result's `problems` name the photos that were left out. The
    options are the fields of `MaskOptions`.

    >>> data = annotate("photos", out="data", examples="annotated")
    """
    masks = take(MaskOptions, options)
    require_known(options, "annotate")
    if format not in LAYOUTS:
        raise InputError(f"format is {format!r}; use one of {', '.join(LAYOUTS)}.")
    source, folder = load_dataset(photos), Path(out).expanduser()
    for data in (source.path, masks.examples):
        if isinstance(data, str | Path) and folder.resolve().is_relative_to(Path(data).resolve()):
            raise InputError(f"{out} lies within {data}, and would become part of it. Give another folder as --out.")
    problems = write_data(source.entries, folder, format, Masker(masks, pick_device(device), len(source)))
    return replace(load_dataset(folder), problems=tuple(problems))
