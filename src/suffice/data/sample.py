"""A photo with its concepts."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suffice.records.record import Split

MAX_CONCEPTS = 255


@dataclass(frozen=True, eq=False)
class Sample:
    """One decoded, upright photo and its concepts, which never overlap and together cover it."""

    name: str
    photo: NDArray[Any] = field(repr=False)
    """(height, width, 3): uint8, or float32 from 0 to 1."""
    photo_digest: str = field(repr=False)
    """SHA-256 of the photo's file, or of its array where it has no file."""
    mask: NDArray[np.uint8] | None = field(default=None, repr=False)
    """(height, width) indices into `concepts`. None for a photo that has no mask."""
    concepts: tuple[str, ...] = ()
    """The names that have pixels, sorted."""
    label: str | None = None
    split: Split | None = None
    intensity: tuple[float, float] | None = None
    """The values taken as black and white, for a photo of more than 8 bits."""
    unnamed: tuple[str, ...] = ()
    """Those concepts that are numbered regions."""
    masks_by: str | None = None
    """The models that made the mask, where people did not."""
    notes: tuple[str, ...] = ()
    """Doubts that came up while reading the mask."""

    @cached_property
    def digest(self) -> str:
        """Changes whenever anything that an explanation depends on does."""
        mask = None if self.mask is None else hashlib.sha256(np.ascontiguousarray(self.mask).data).hexdigest()
        content = [self.photo_digest, self.intensity, self.concepts, mask]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()
