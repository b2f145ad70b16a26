"""A sample as the model's input frames it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from suffice.data.sample import Sample
from suffice.errors import InputError
from suffice.masking.growth import Pixels, grow_small_concepts
from suffice.models.preprocessing import Preprocessing
from suffice.records.settings import Settings


@dataclass(frozen=True, eq=False)
class View:
    """A photo and its mask after the model's own resize and crop."""

    photo: NDArray[np.float32] = field(repr=False)
    """(height, width, 3), from 0 to 1."""
    mask: NDArray[np.uint8] = field(repr=False)
    """(height, width) indices into `concepts`."""
    concepts: tuple[str, ...]
    areas: tuple[float, ...]
    cropped: tuple[str, ...]
    grown: tuple[str, ...]

    def subset(self, concepts: Iterable[str]) -> int:
        """The bitmask that keeps the named concepts."""
        wanted = set(concepts)
        if unknown := sorted(wanted - set(self.concepts)):
            raise InputError(f"The image has no {unknown[0]!r}; its concepts are {', '.join(self.concepts)}.")
        return sum(1 << index for index, name in enumerate(self.concepts) if name in wanted)

    def names(self, subset: int) -> tuple[str, ...]:
        return tuple(name for index, name in enumerate(self.concepts) if subset >> index & 1)

    @property
    def full(self) -> int:
        """The subset that keeps everything."""
        return (1 << len(self.concepts)) - 1


def frame(sample: Sample, preprocessing: Preprocessing, settings: Settings) -> View:
    """Give the photo and its mask the same geometry, once, so that every query is one blend."""
    original = sample.mask
    if original is None:
        raise InputError(f"{sample.name} has no mask.")
    placement = preprocessing.place((original.shape[0], original.shape[1]))
    axes = list(zip(original.shape, placement.scaled, placement.corner, preprocessing.size, strict=True))
    rows, columns = (
        ((np.arange(size) + start + 0.5) * side / scaled).astype(int) for side, scaled, start, size in axes
    )
    sampled = original.take(rows, 0, mode="clip").take(columns, 1, mode="clip")

    def landing(concept: int) -> Pixels:
        """Every input pixel that one of the concept's pixels falls on, which sampling alone can miss."""
        hit = sampled == concept
        sources = np.divmod(np.flatnonzero(original == concept), original.shape[1])
        y, x = (
            ((at + 0.5) * scaled / side).astype(int) - start
            for at, (side, scaled, start, _) in zip(sources, axes, strict=True)
        )
        inside = (y >= 0) & (y < hit.shape[0]) & (x >= 0) & (x < hit.shape[1])
        hit[y[inside], x[inside]] = True
        return np.asarray(hit)

    mask, grown = grow_small_concepts(
        sampled, len(sample.concepts), landing, settings.feather * min(preprocessing.size)
    )
    counts = np.bincount(mask.ravel(), minlength=len(sample.concepts))
    kept = np.flatnonzero(counts)
    return View(
        photo=preprocessing.fit(sample.photo),
        mask=(np.cumsum(counts > 0) - 1).astype(np.uint8)[mask],
        concepts=tuple(sample.concepts[index] for index in kept),
        areas=tuple((counts[kept] / mask.size).tolist()),
        cropped=tuple(name for name, count in zip(sample.concepts, counts, strict=True) if not count),
        grown=tuple(sample.concepts[index] for index in kept if index in grown),
    )
