"""Masks for many photos, stored so that the work continues where it stopped."""

import hashlib
import io
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch

from suffice.data.dataset import Entry
from suffice.data.sample import Sample
from suffice.errors import InputError, ModelError
from suffice.progress import say, track
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker
from suffice.segment.owned import write_whole

_PHOTOS_TIMED = 3


def with_masks(
    entries: Sequence[Entry], folder: Path, options: MaskOptions, device: torch.device
) -> tuple[list[Entry], str]:
    """Make the masks that `folder` lacks. Returns entries that load with them, and the models that made them.

    A photo that cannot be read or masked gets an entry whose `load` raises the error.
    """
    masker = Masker(options, device, len(entries))
    ready = []
    for entry, outcome in masked(entries, folder, masker):
        if isinstance(outcome, InputError):
            ready.append(replace(entry, read=partial(_refuse, str(outcome))))
        else:
            ready.append(replace(entry, read=partial(_read, entry, folder.absolute(), masker.masks_by)))
    return ready, masker.masks_by


def masked(entries: Sequence[Entry], folder: Path, masker: Masker) -> Iterator[tuple[Entry, Sample | InputError]]:
    """Each entry with its masked sample, or with the reason why it has none. Masks are kept in `folder`."""
    seconds: list[float] = []
    for done, entry in enumerate(track(entries, "Masks", len(entries)), 1):
        outcome: Sample | InputError
        try:
            start = time.perf_counter()
            sample = entry.load()
            if stored := _stored(sample, folder, masker.masks_by):
                outcome = stored
            else:
                if not seconds:
                    say(f"Making masks with {masker.masks_by}.")
                outcome = _store(masker(sample), folder)
                seconds.append(time.perf_counter() - start)
                if len(seconds) == 1 + _PHOTOS_TIMED:
                    _announce(seconds[1:], len(entries) - done)  # The first photo also loads the networks.
        except ModelError:
            raise
        except InputError as error:
            outcome = error
        yield entry, outcome


def _announce(seconds: list[float], left: int) -> None:
    if left:
        each = float(np.median(seconds))
        total = timedelta(seconds=max(1, round(each * left)))
        say(f"Expect about {total} for the masks of {left:,} more photos ({each:.2f} s each). It is safe to stop.")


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


def _refuse(message: str) -> Sample:
    raise InputError(message)
