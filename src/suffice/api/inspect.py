"""Checking a data set before any model time is spent."""

import re
from pathlib import Path
from typing import Any

from suffice.data.files import OVERLAYS_MARK
from suffice.data.load import load_dataset
from suffice.data.overlay import overlay
from suffice.data.plan import order
from suffice.data.summary import Seen, Summary
from suffice.errors import InputError
from suffice.folders import require_own
from suffice.progress import track


def inspect(data: Any, *, limit: int | None = None, overlays: str | Path | None = None, **options: Any) -> Summary:
    """Read every image, or a fair sample of `limit`, and sum up the classes, concepts and problems.

    `data` and the options are as for `load_dataset`. `overlays` is a folder for a picture of each image's concepts.
    """
    dataset = load_dataset(data, **options)
    entries = sorted(order(dataset.entries, limit=limit), key=lambda entry: entry.name)
    folder = None if overlays is None else _claim(Path(overlays))
    images, errors = [], {}
    for entry in track(entries, "Reading", len(entries)):
        try:
            sample = entry.load()
        except InputError as error:
            errors[entry.name] = str(error)
            continue
        images.append(Seen.of(entry, sample))
        if folder:
            overlay(sample).save(folder / (re.sub(r"[/\\]", "__", entry.name) + ".png"), compress_level=1)
    if not images:
        raise InputError(f"No image can be read, of {len(errors):,}. {next(iter(errors.values()))}")
    return Summary(dataset, images, errors)


def _claim(folder: Path) -> Path:
    """Mark a folder as holding overlays, so that they are never read as photos and never replace any."""
    require_own(folder, OVERLAYS_MARK)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / OVERLAYS_MARK).touch()
    return folder
