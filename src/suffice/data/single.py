"""One image's mask, in whatever form it is given."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from suffice.data.canvas import Draw
from suffice.data.files import PICTURES, Folder, base, stem
from suffice.data.formats import ade20k, cityscapes, coco, labelme, pascal_part, sceneparsing, voc, yolo
from suffice.data.legend import legends, read_legend
from suffice.data.raster import draw_layers, draw_mask
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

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
        return partial(draw_layers, [(stem(base(file)), Path(file)) for file in files])
    if not mask.is_file():
        raise InputError(f"{mask} does not exist. Give the photo's mask or annotation file.")
    return _from_file(mask, image.absolute().as_posix() if isinstance(image, Path) else None, options)


def _from_file(mask: Path, photo: str | None, options: DataOptions) -> Draw:
    file = mask.absolute().as_posix()
    match options.format or _format(mask):
        case "coco":
            return coco.drawer(mask, photo)
        case "labelme":
            return labelme.drawer(mask)
        case "pascal-part":
            return pascal_part.drawer(mask)
        case "ade20k":
            return ade20k.drawer(mask.with_name(f"{mask.stem}_seg.png") if mask.suffix == ".json" else mask)
        case "yolo":
            return yolo.drawer(mask, yolo.names(Folder.around(mask), options, file))
        case name:
            legend = legends(Folder.around(mask) if options.names is None else Folder((), ()), options)(file)
            return _INDEXED[name](mask, legend) if name in _INDEXED else partial(draw_mask, mask, legend)


def _format(mask: Path) -> str:
    suffix = mask.suffix.lower()
    if ade20k.is_ade(mask.with_name(f"{mask.stem}_seg.png") if suffix == ".json" else mask):
        return "ade20k"
    if suffix == ".json":
        return "labelme" if labelme.is_labelme(str(mask)) else "coco"
    if cityscapes.MASK.fullmatch(mask.name):
        return "cityscapes"
    if sceneparsing.MASK.fullmatch(mask.name):
        return "sceneparsing"
    if mask.absolute().parent.name.lower().startswith("segmentationclass"):
        return "voc"
    return {".mat": "pascal-part", ".txt": "yolo"}.get(suffix, "masks")
