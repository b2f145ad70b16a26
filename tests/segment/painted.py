"""Pictures whose concepts are told by colour alone."""

import numpy as np
from PIL import Image

import suffice

NAMES = ["wall", "building", "sky"]
"""ADE20K's first three classes, as a model counts them."""
COLOURS = np.array([(200, 40, 40), (40, 180, 40), (50, 70, 220)])


def painted(seed, size=(48, 64)):
    """A photo of sky over a wall, with a building off to one side, and its indices into NAMES."""
    random, (height, width) = np.random.default_rng(seed), size
    truth = np.zeros(size, np.uint8)
    truth[: int(height * random.uniform(0.3, 0.5))] = 2
    left = int(width * random.choice([0, 0.1, 0.55, 0.65]))
    truth[height // 4 : height * 3 // 4, left : left + width // 3] = 1
    return (COLOURS[truth] + random.integers(-15, 15, (*size, 3))).astype(np.uint8), truth


def sample(seed, size=(48, 64)):
    return suffice.load_sample(*painted(seed, size), names=NAMES, name=f"{seed}.png")


def named(sample):
    return np.array(sample.concepts)[sample.mask]


def right(sample, truth):
    """The share of pixels that have their true name."""
    return (named(sample) == np.array(NAMES)[truth]).mean()


def save_photos(folder, names, first_seed=0):
    for seed, name in enumerate(names, first_seed):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(painted(seed)[0]).save(folder / name)
    return folder
