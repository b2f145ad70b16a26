"""ADE20K's SceneParsing benchmark (ADEChallengeData2016): 150 classes, and a scene for each photo."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from suffice.data.canvas import Draw
from suffice.data.files import Folder, Photos, base, stem
from suffice.data.legend import Legend, legend_of, legends
from suffice.data.listing import Listing, pair
from suffice.data.raster import draw_mask
from suffice.data.table import read_lines
from suffice.data.vocabularies import SCENE_PARSING
from suffice.records.data_options import DataOptions

MASK = re.compile(r"ADE_(train|val)_\d+\.png")
_LEGEND = legend_of(SCENE_PARSING, "SceneParsing's list")


def find(folder: Folder, options: DataOptions) -> Listing | None:
    masks = folder.inside("annotations", ".png")
    lists = folder.named("objectinfo150.txt", "objectinfo150.csv", "scenecategories.txt")
    if not masks or not (lists or options.format or MASK.fullmatch(base(masks[0]))):
        return None
    photos = Photos(folder, (file for file in folder.pictures if "annotations" not in folder.relative(file).lower()))
    legend_for = legends(folder, options)
    listing = pair(masks, photos, lambda mask: drawer(Path(mask), legend_for(mask)))
    rows = (line.split(maxsplit=1) for file in folder.named("scenecategories.txt") for _, line in read_lines(file))
    scenes = {row[0]: row[1].strip() for row in rows if len(row) == 2}
    return replace(listing, items=[replace(item, label=scenes.get(stem(item.file))) for item in listing.items])


def drawer(mask: Path, legend: Legend | None) -> Draw:
    return partial(draw_mask, mask, legend or _LEGEND)
