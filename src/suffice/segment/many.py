"""Masks for many photos, stored so that the work continues where it stopped."""

import hashlib
import io
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from math import ceil
from pathlib import Path
from statistics import mean
from typing import TypeVar
from zipfile import BadZipFile

import numpy as np
import torch

from suffice.data.dataset import Entry
from suffice.data.sample import Sample
from suffice.errors import InputError, refuse
from suffice.folders import write_whole
from suffice.progress import say, track
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker

T = TypeVar("T")

_PHOTOS_TIMED = 3


def with_masks(entries: Sequence[Entry], folder: Path, options: MaskOptions, device: torch.device) -> list[Entry]:
    """Make the masks that `folder` lacks. Returns entries that load with them.

    A photo that cannot be read or masked gets an entry whose `load` raises the error.
    """
    masker = Masker(options, device, len(entries))
    ready = []
    for entry, outcome in masked(entries, folder, masker):
        if isinstance(outcome, InputError):
            ready.append(replace(entry, read=partial(refuse, str(outcome))))
        else:
            ready.append(with_stored_mask(entry, folder, masker.masks_by))
    return ready


def with_stored_mask(entry: Entry, folder: Path, masks_by: str) -> Entry:
    """An entry that loads with the mask that those models made for it."""
    return replace(entry, read=partial(_read, entry, folder.absolute(), masks_by))


def masked(entries: Sequence[Entry], folder: Path, masker: Masker) -> Iterator[tuple[Entry, Sample | InputError]]:
    """Each entry with its masked sample, or with the reason why it has none. Masks are kept in `folder`."""
    done = 0
    for entry in track(entries, "Stored masks", len(entries)):
        found = _attempt(entry, lambda sample: _stored(sample, folder, masker.masks_by))
        if found is None:
            break
        done += 1
        yield entry, found
    todo = entries[done:]
    if not todo:
        return

    seconds = []

    def make(sample: Sample) -> Sample:
        if stored := _stored(sample, folder, masker.masks_by):
            return stored
        start = time.perf_counter()
        made = _store(masker(sample), folder)
        seconds.append(time.perf_counter() - start)
        return made

    say(f"Making masks with {masker.masks_by}.")
    masker.segmenter  # noqa: B018  (loads the networks, so that this is not timed and its errors end the job)
    trial, rest = todo[: _PHOTOS_TIMED + 1], todo[_PHOTOS_TIMED + 1 :]
    outcomes = [(entry, _attempt(entry, make)) for entry in trial]
    if seconds:
        each = mean(seconds[1:] or seconds)  # The first photo also chooses how the networks are run.
        total = timedelta(seconds=ceil(each * len(todo)))
        say(f"Expect the masks to take about {total} ({len(todo):,} × {each:.2f} s). You can stop and continue later.")
    yield from outcomes
    yield from ((entry, _attempt(entry, make)) for entry in track(rest, "Masks", len(rest)))


def _attempt(entry: Entry, step: Callable[[Sample], T]) -> T | InputError:
    try:
        return step(entry.load())
    except InputError as error:
        return error


def _file(sample: Sample, folder: Path, masks_by: str) -> Path:
    """Named by what the mask depends on, so a changed photo or model never finds an old mask."""
    key = f"{sample.photo_digest} {sample.intensity} {masks_by}"
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"


def _store(sample: Sample, folder: Path) -> Sample:
    assert sample.mask is not None and sample.masks_by
    content = io.BytesIO()
    np.savez_compressed(content, mask=sample.mask, concepts=sample.concepts)
    write_whole(_file(sample, folder, sample.masks_by), content.getvalue())
    return sample


def _stored(sample: Sample, folder: Path, masks_by: str) -> Sample | None:
    try:
        with np.load(_file(sample, folder, masks_by)) as stored:
            mask, concepts = stored["mask"], tuple(stored["concepts"].tolist())
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        return None
    return replace(sample, mask=mask, concepts=concepts, masks_by=masks_by, notes=())


def _read(entry: Entry, folder: Path, masks_by: str) -> Sample:
    sample = _stored(entry.load(), folder, masks_by)
    if sample is None:
        raise InputError(f"{entry.name} or its stored mask changed during the audit. Run the audit again.")
    return sample
