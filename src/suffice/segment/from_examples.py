"""Masks from a few annotated photos: a ridge regression from patch features to the examples' names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from PIL import Image

from suffice.data.dataset import Entry
from suffice.data.load import load_dataset
from suffice.data.plan import plan
from suffice.data.shapes import Size
from suffice.errors import InputError
from suffice.progress import say, track
from suffice.records.record import BACKGROUND
from suffice.segment.labels import Labels, picture_of, size_of, winners, without_specks
from suffice.segment.patches import FINE, GRID, PatchEncoder, Patches, sharpened

ENCODER = "facebook/dinov2-small"
MAX_EXAMPLES = 300
UNCERTAIN = 0.15
"""A pixel whose best score is lower is background. A pixel's scores sum to about 1."""
_RARITY = 0.3
"""A name weighs its area to the minus this power. With 0, walls swallow what hangs on them."""
_BACKGROUND_WEIGHT = 0.5
"""Unlabelled pixels are partly things that have a name elsewhere, so they count for less."""
_FOLDS = 5


@dataclass(frozen=True)
class Example:
    patches: Patches
    labels: Labels
    """(FINE, FINE)."""


def choose_examples(source: Any) -> list[tuple[Entry, str]]:
    """The usable examples, each with its digest, in an order that mixes their classes."""
    data = load_dataset(source)
    if not data.masked:
        raise InputError(f"--examples needs photos with masks, and {data.path or 'its data'} has none.")
    if len(data) > MAX_EXAMPLES:
        say(f"Using {MAX_EXAMPLES} of the {len(data):,} examples, drawn from every class.")
    chosen = []
    for entry in plan(data, limit=MAX_EXAMPLES):
        try:
            sample = entry.load()
        except InputError as error:
            say(f"The example {entry.name} is left out: {error}")
            continue
        if set(sample.concepts) - {BACKGROUND}:
            chosen.append((entry, sample.digest))
    if not chosen:
        raise InputError("None of the --examples has a named concept. Look at them with `suffice inspect`.")
    return chosen


class FromExamples:
    """Learns the examples' names when it is made, and says how well they carry over to photos that it has not seen."""

    def __init__(self, entries: Sequence[Entry], device: torch.device, photos: int) -> None:
        self._encode = PatchEncoder(ENCODER, device, len(entries) + photos)
        numbers, examples = {BACKGROUND: 0}, []
        for entry in track(entries, "Examples", len(entries)):
            sample = entry.load()
            assert sample.mask is not None
            index = np.array([numbers.setdefault(name, len(numbers)) for name in sample.concepts], np.int32)
            mask = Image.fromarray(sample.mask).resize((FINE, FINE), Image.Resampling.NEAREST)
            examples.append(Example(self._encode(picture_of(sample)), index[np.asarray(mask)]))
        self.names = list(numbers)
        areas = sum(np.bincount(example.labels.ravel(), minlength=len(numbers)) for example in examples)
        folds = [examples[start::_FOLDS] for start in range(min(_FOLDS, len(examples)))]
        sums = [_sums(fold, _weights(torch.tensor(areas))) for fold in folds]
        self._head = _solve(sums)
        say(_held_out(folds, sums))

    def __call__(self, picture: Image.Image) -> Labels:
        return _predict(self._head, self._encode(picture), size_of(picture))


@dataclass(frozen=True)
class _Sums:
    """The two sides of the normal equations, which add up over examples."""

    left: torch.Tensor
    right: torch.Tensor
    examples: int


def _weights(areas: torch.Tensor) -> torch.Tensor:
    """What a pixel of each name counts for; 1 on average."""
    weights = (areas + (FINE // GRID) ** 2) ** -_RARITY
    weights[0] *= _BACKGROUND_WEIGHT
    return weights * areas.sum() / (weights * areas).sum()


def _sums(examples: Sequence[Example], weights: torch.Tensor) -> _Sums:
    width, step = examples[0].patches.features.shape[1], FINE // GRID
    left, right = torch.zeros(width, width), torch.zeros(width, len(weights))
    for example in examples:
        features = example.patches.features.float()
        pixels = torch.from_numpy(example.labels).long().reshape(GRID, step, GRID, step).transpose(1, 2)
        pixels = pixels.reshape(GRID**2, step**2)
        shares = torch.zeros(GRID**2, len(weights)).scatter_add(1, pixels, weights[pixels] / step**2)
        left += (features * shares.sum(1, keepdim=True)).T @ features
        right += features.T @ shares
    return _Sums(left, right, len(examples))


def _solve(sums: Sequence[_Sums]) -> torch.Tensor:
    """The (width, names) matrix that turns features into scores."""
    penalty = 1.5 * math.sqrt(sum(part.examples for part in sums)) * torch.eye(len(sums[0].left))
    head: torch.Tensor = torch.linalg.solve(sum((p.left for p in sums), penalty), sum(p.right for p in sums))
    return head


def _predict(head: torch.Tensor, patches: Patches, size: Size) -> Labels:
    scores = (patches.features.float() @ head).T.reshape(-1, GRID, GRID)
    present = torch.cat([torch.tensor([0]), scores.max(0).indices.flatten()]).unique()
    scores = sharpened(scores[present], patches.colours)
    scores[0].clamp_(min=UNCERTAIN)
    return without_specks(present.int().numpy()[winners(scores, size)])


def _held_out(folds: Sequence[Sequence[Example]], sums: Sequence[_Sums]) -> str:
    """Cross-validation, also with half the examples: the gap shows whether more would help."""
    if len(folds) < 2:
        return "One example is too few to measure how good the masks are. Annotate more."

    def accuracy(used: int) -> float:
        right = labelled = 0
        for at, fold in enumerate(folds):
            head = _solve([sums[(at + 1 + step) % len(folds)] for step in range(used)])
            for example in fold:
                named = example.labels > 0
                right += int((_predict(head, example.patches, (FINE, FINE)) == example.labels)[named].sum())
                labelled += int(named.sum())
        return right / max(labelled, 1)

    count, others = sum(map(len, folds)), len(folds) - 1
    text = f"Held-out accuracy: {accuracy(others):.0%} of the labelled pixels of the {count} examples are named right."
    if len(folds) == _FOLDS:
        text += f" Half as many examples give {accuracy(others // 2):.0%}; if that is much lower, annotate more."
    return text
