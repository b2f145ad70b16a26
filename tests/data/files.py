"""Small data sets, written the way other tools write them."""

import io
import json

import numpy as np
from PIL import Image


def save(path, content, **options):
    """Write text, bytes, JSON values, a PIL image or an array, making the folders."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict | list):
        content = json.dumps(content)
    if isinstance(content, str | bytes):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    elif path.suffix == ".npy":
        np.save(path, content)
    else:
        (content if isinstance(content, Image.Image) else Image.fromarray(content)).save(path, **options)
    return path


def noise(height=8, width=10, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def photo(path, height=8, width=10, *, seed=0, orientation=None):
    """A photo of this stored size."""
    exif = Image.Exif()
    if orientation:
        exif[274] = orientation
    return save(path, noise(height, width, seed), exif=exif)


def png(array):
    buffer = io.BytesIO()
    Image.fromarray(array).save(buffer, "PNG")
    return buffer.getvalue()


def stripes(*values, height=8, width=10, dtype=np.uint8):
    """A mask of equal vertical stripes, from left to right. Values may be colours."""
    return np.repeat(np.array(values, dtype)[None, np.arange(width) * len(values) // width], height, axis=0)


def names_of(sample):
    """The concept of each pixel."""
    return np.array(sample.concepts)[sample.mask]


def across(sample):
    """The concepts along the top row, without repeats."""
    return list(dict.fromkeys(names_of(sample)[0].tolist()))


def square(left, top, right, bottom):
    return [left, top, right, top, right, bottom, left, bottom]


def coco(annotations, categories, *, images=("a.jpg",), height=8, width=10):
    """A COCO file. Annotations are on the first image unless they say otherwise."""
    return {
        "images": [{"id": n, "file_name": name, "height": height, "width": width} for n, name in enumerate(images)],
        "annotations": [{"id": n, "image_id": 0, **note} for n, note in enumerate(annotations)],
        "categories": [{"id": number, "name": name} for number, name in categories.items()],
    }
