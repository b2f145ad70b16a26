"""Cityscapes: leftImg8bit photos with gtFine or gtCoarse masks."""

import re
from functools import partial
from pathlib import Path

from suffice.data.canvas import Canvas, Draw, Drawing
from suffice.data.files import Folder, Photos, base
from suffice.data.legend import Legend, legend_of, read_legend
from suffice.data.listing import Listing, pair
from suffice.data.raster import draw_mask, name_values, read_raster
from suffice.data.shapes import from_values
from suffice.data.vocabularies import CITYSCAPES, CITYSCAPES_TRAINING
from suffice.records.data_options import DataOptions

MASK = re.compile(r"(?P<scene>.+)_(?P<quality>gtFine|gtCoarse)_(?P<kind>labelIds|labelTrainIds|instanceIds)\.png")
_KINDS = ("labelIds", "instanceIds", "labelTrainIds")
_IDS = legend_of(CITYSCAPES, "Cityscapes' list")
_TRAINING_IDS = legend_of(CITYSCAPES_TRAINING, "Cityscapes' list of training ids")


def find(folder: Folder, options: DataOptions) -> Listing | None:
    found = [(match, file) for file in folder.ending("ids.png") if (match := MASK.fullmatch(base(file)))]
    if not found:
        return None
    found.sort(key=lambda pair: (pair[0]["quality"] != "gtFine", _KINDS.index(pair[0]["kind"])), reverse=True)
    # The masks of the test set are blank, so its photos count as having none.
    best = {match["scene"]: file for match, file in found if "test" not in folder.folders(file)}
    scenes = {file: f"{scene}_leftImg8bit" for scene, file in best.items()}
    photos = Photos(folder, (file for file in folder.pictures if "_leftimg8bit." in base(file).lower()))
    legend = None if options.names is None else read_legend(options.names)
    return pair(scenes, photos, lambda mask: drawer(Path(mask), legend), scenes.__getitem__)


def drawer(mask: Path, legend: Legend | None) -> Draw:
    return partial(_draw, mask, legend or (_TRAINING_IDS if "TrainIds" in mask.name else _IDS))


def _draw(mask: Path, legend: Legend, canvas: Canvas) -> Drawing:
    numbered = mask.with_name(mask.name.replace("labelIds", "instanceIds"))
    if not (numbered.stem.endswith("instanceIds") and (numbered == mask or (canvas.instances and numbered.is_file()))):
        return draw_mask(mask, legend, canvas)
    raster = read_raster(numbered, canvas)

    def names(present: list[int]) -> list[str]:
        return name_values(raster, legend, [value // 1000 or value for value in present])

    return Drawing(raster.values.shape, from_values(raster.values, names))
