"""A toy world whose right answers are known: photos of coloured tiles, and a function that looks for the colours.

`garden` needs the red flower and the green leaf, or the yellow sun alone; `sea` needs the blue wave.
"""

import numpy as np
from PIL import Image

import suffice

SIDE = 32
CLASSES = ["nothing", "garden", "sea"]
COLOURS = {
    "background": (90, 90, 90),
    "flower": (255, 0, 0),
    "leaf": (0, 255, 0),
    "wave": (0, 0, 255),
    "sun": (255, 255, 0),
    "stone": (160, 160, 160),
}
NAMES = list(COLOURS)
OPTIONS = {"size": SIDE, "classes": CLASSES, "outputs": "logits"}


def classify(images):
    def seen(name):
        close = np.abs(images - np.array(COLOURS[name]) / 255).max(-1) < 0.15
        return np.minimum(close.sum((1, 2)) / 20, 1)

    garden = np.maximum(seen("flower") * seen("leaf"), seen("sun"))
    return np.stack([np.full(len(images), 4.0), 9 * garden, 8 * seen("wave")], axis=1)


def model(function=classify, **options):
    return suffice.load_model(function, **OPTIONS | options)


def scene(things, seed=0):
    """A photo and its index mask, with each thing in a cell of its own."""
    rng = np.random.default_rng(seed)
    mask = np.zeros((SIDE, SIDE), np.uint8)
    for thing, cell in zip(things, rng.permutation(9), strict=False):
        top, left = 2 + 10 * (cell // 3), 2 + 10 * (cell % 3)
        mask[top : top + 8, left : left + 8] = NAMES.index(thing)
    photo = np.array(list(COLOURS.values()))[mask] + rng.integers(-8, 9, (SIDE, SIDE, 3))
    return photo.clip(0, 255).astype(np.uint8), mask


def sample(things, seed=0):
    return suffice.load_sample(*scene(things, seed), names=NAMES)


def add_photo(folder, name, things, seed):
    photo, mask = scene(things, seed)
    Image.fromarray(photo).save(folder / "images" / name)
    Image.fromarray(mask).save(folder / "masks" / name)


def write_data(folder, count=12):
    """A mask folder of gardens and seas, and `model.py` beside it."""
    kinds = [
        ("garden", ["flower", "leaf", "stone"]),
        ("sea", ["wave", "stone", "leaf"]),
        ("garden", ["flower", "leaf", "sun"]),
    ]
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    rows = ["image,label"]
    for index in range(count):
        label, things = kinds[index % 3]
        add_photo(folder, f"{index:03}.png", things, index)
        rows.append(f"{index:03}.png,{label}")
    (folder / "labels.csv").write_text("\n".join(rows))
    (folder / "concepts.txt").write_text("\n".join(NAMES))
    return folder


def write_model(folder, body="return toy.classify(images)"):
    """The command-line options for a `file.py:function` model with this body."""
    root = __file__.removesuffix("tests/toy.py")
    (folder / "model.py").write_text(
        f"import os, sys, time\nsys.path.append({root!r})\nfrom tests import toy\ndef scores(images):\n    {body}\n"
    )
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    source = f"{folder / 'model.py'}:scores"
    return ["--model", source, "--size", str(SIDE), "--outputs", "logits", "--classes", str(folder / "classes.txt")]


def network(seed=0, classes=3, channels=3):
    """A small random convolutional network with batch norm and dropout, left in training mode."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    module = nn.Sequential(
        nn.Conv2d(channels, 8, 3, padding=1),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.Conv2d(8, 8, 3, stride=2),
        nn.ReLU(),
        nn.AdaptiveMaxPool2d(1),
        nn.Flatten(),
        nn.Dropout(0.5),
        nn.Linear(8, classes),
    )
    module[-1].weight.data *= 12
    return module


NETWORK_OPTIONS = {"size": SIDE, "mean": 0.5, "std": 0.25, "resize": "squash"}
