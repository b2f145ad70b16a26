"""One image's mask, in whatever form it is given."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from suffice.data import formats
from suffice.data.canvas import Draw
from suffice.data.files import PICTURES, Folder, parent, stem
from suffice.data.formats import ade20k, cityscapes, coco, labelme, pascal_part, sceneparsing, voc, yolo
from suffice.data.legend import legends, read_legend
from suffice.data.raster import draw_layers, draw_mask
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

_SELF_NAMED = {"labelme": labelme.drawer, "pascal-part": pascal_part.drawer, "ade20k": ade20k.drawer}
_INDEXED = {"voc": voc.drawer, "cityscapes": cityscapes.drawer, "sceneparsing": sceneparsing.drawer}
"""Formats of index masks that have names of their own."""


def drawer(mask: Any, image: Any, options: DataOptions) -> Draw:
    """How to draw a dict of masks by name, an array, a PIL image, a tensor, an annotation file or a folder of masks."""
    if isinstance(mask, Mapping):
        layers = [(str(name), Path(layer) if isinstance(layer, str) else layer) for name, layer in mask.items()]
        return partial(draw_layers, layers)
    if not isinstance(mask, Path):
        legend = None if options.names is None else read_legend(options.names)
        return partial(draw_mask, mask, legend)
    if mask.is_dir():
        files = Folder.list(mask.absolute()).ending(*PICTURES, ".npy")
        if not files:
            raise InputError(f"{mask} holds no masks. Put one in it for each concept, such as bed.png.")
        return partial(draw_layers, [(stem(file), Path(file)) for file in files])
    if not mask.is_file():
        raise InputError(f"{mask} does not exist. Give the photo's mask or annotation file.")
    return _from_file(mask, image.absolute().as_posix() if isinstance(image, Path) else None, options)


def _from_file(mask: Path, photo: str | None, options: DataOptions) -> Draw:
    file, name = mask.absolute().as_posix(), options.format or formats.of_file(mask)
    formats.check_options(name, options, mask)
    if name == "coco":
        return coco.drawer(mask, photo)
    if name in _SELF_NAMED:
        return _SELF_NAMED[name](mask)
    near = Folder.around(mask)
    if name == "yolo":
        return yolo.drawer(mask, yolo.names(near, options, file))
    # Outside a data set's layout, a classes.txt beside the mask is as likely to be the model's.
    doubtful = (f"{parent(file)}classes.", f"{parent(file)}labels.")
    legend = legends(replace(near, files=tuple(f for f in near.files if not f.startswith(doubtful))), options)(file)
    return _INDEXED[name](mask, legend) if name in _INDEXED else partial(draw_mask, mask, legend)
