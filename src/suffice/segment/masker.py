"""Choosing the way to make masks, and putting its labels on a sample."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from suffice.data.overlaps import resolve
from suffice.data.photo import file_digest
from suffice.data.sample import Sample
from suffice.data.shapes import from_values
from suffice.models.hub import fetch
from suffice.records.mask_options import MaskOptions
from suffice.segment import from_detector, from_examples
from suffice.segment.from_segmenter import FromSegmenter
from suffice.segment.labels import Segmenter, picture_of
from suffice.segment.regions import NUMBERED

_MODEL_FILES = (".json", ".safetensors", ".bin")


class Masker:
    """Makes masks for about so many `photos`. No network is loaded until the first mask is needed."""

    _load: Callable[[], Segmenter]
    masks_by: str
    """Names the models. It differs whenever the masks would, so stored masks are filed under it."""

    def __init__(self, options: MaskOptions, device: torch.device, photos: int, *, numbered: bool = False) -> None:
        self._numbered = numbered and options.segmenter is None and options.examples is None
        if options.examples is not None:
            examples = from_examples.choose_examples(options.examples)
            digest = _fingerprint(digest for _, digest in examples)
            self.masks_by = f"{_shown(from_examples.ENCODER)} from {len(examples)} examples [{digest}]"
            self._load = lambda: from_examples.FromExamples([entry for entry, _ in examples], device, photos)
        elif options.segmenter is not None:
            name = str(options.segmenter)
            files = sorted(file for file in fetch(name).iterdir() if file.suffix in _MODEL_FILES)
            self.masks_by = f"{_shown(name)} [{_fingerprint(map(file_digest, files))}]"
            self._load = lambda: FromSegmenter(name, device, photos)
        else:
            self.masks_by = f"{_shown(from_detector.DETECTOR)} and {_shown(from_detector.OUTLINER)}"
            self._load = lambda: from_detector.FromDetector(device, photos, numbered=numbered)

    @cached_property
    def segmenter(self) -> Segmenter:
        return self._load()

    def __call__(self, sample: Sample) -> Sample:
        """The sample with a new mask, in place of any that it had."""
        labels, names = self.segmenter(picture_of(sample)), self.segmenter.names
        shapes = from_values(labels, lambda present: [names[value] for value in present])
        small, concepts = resolve(shapes, (labels.shape[0], labels.shape[1]))
        mask = np.array(Image.fromarray(small).resize(sample.photo.shape[1::-1], Image.Resampling.NEAREST))
        unnamed = tuple(name for name in concepts if self._numbered and name in NUMBERED)
        return replace(sample, mask=mask, concepts=concepts, unnamed=unnamed, masks_by=self.masks_by, notes=())


def _shown(name: str) -> str:
    """A model's name. Of a folder only the last part, as records must not tell where things lie."""
    return Path(name).resolve().name if Path(name).is_dir() else name


def _fingerprint(digests: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:8]
