"""Pascal VOC's SegmentationClass folder, as VOC, CVAT and LabelMe write it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import Folder, Photos, stem
from suffice.data.legend import Legend, legend_of, legends
from suffice.data.listing import Listing, pair
from suffice.data.raster import draw_mask, name_values, read_raster
from suffice.data.shapes import from_values
from suffice.data.table import read_lines
from suffice.data.vocabularies import VOC
from suffice.errors import InputError
from suffice.records.data_options import DataOptions
from suffice.records.record import Split

_LEGEND = legend_of(VOC, "Pascal VOC's list")
_LISTS: dict[str, Split] = {"train": "support", "val": "validation", "test": "validation"}


def find(folder: Folder, options: DataOptions) -> Listing | None:
    masks = folder.inside("segmentationclass", ".png") or folder.inside("segmentationclass", ".npy")
    masks = masks or folder.inside("segmentationclassaug", ".png")
    if not masks:
        return None
    legend_for = legends(folder, options)
    listing = pair(masks, photos(folder), lambda mask: drawer(Path(mask), legend_for(mask)))
    return with_splits(listing, folder, "segmentation")


def drawer(mask: Path, legend: Legend | None) -> Draw:
    return partial(_draw, mask, legend or _LEGEND)


def photos(folder: Folder) -> Photos:
    """The pictures that are not in SegmentationClass, SegmentationObject or their like."""
    kinds = ("/segmentationclass", "/segmentationobject")
    paths = ((file, f"/{folder.relative(file).lower()}") for file in folder.pictures)
    return Photos(folder, (file for file, path in paths if not any(kind in path for kind in kinds)))


def with_splits(listing: Listing, folder: Folder, task: str) -> Listing:
    """Take the sides from the lists in ImageSets/`task`."""
    sides = {
        line.strip(): side
        for name, side in _LISTS.items()
        for file in folder.ending(f"/imagesets/{task}/{name}.txt")
        for _, line in read_lines(file)
    }
    return replace(listing, items=[replace(item, split=sides.get(stem(item.file))) for item in listing.items])


def _draw(mask: Path, legend: Legend, canvas: Canvas) -> Drawing:
    objects = mask.parent.parent / "SegmentationObject" / mask.name
    if not (canvas.instances and objects.is_file()):
        return draw_mask(mask, legend, canvas)
    classes, numbers = read_raster(mask, canvas), read_raster(objects, canvas)
    if classes.values.shape != numbers.values.shape:
        raise InputError(f"{mask} and {objects} differ in size. Export them again.")
    values = classes.values.astype(np.int64) << 32 | numbers.values.astype(np.int64)
    shapes = from_values(values, lambda present: name_values(classes, legend, [value >> 32 for value in present]))
    return Drawing(values.shape, shapes)
