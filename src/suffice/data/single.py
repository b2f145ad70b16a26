"""One image's mask, in whatever form it is given."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from suffice.data.canvas import Draw
from suffice.data.formats import coco
from suffice.data.legend import read_legend
from suffice.data.raster import draw_layers, draw_mask
from suffice.records.data_options import DataOptions


def drawer(mask: Any, image: Any, options: DataOptions) -> Draw:
    if isinstance(mask, Mapping):
        return partial(draw_layers, [(str(name), layer) for name, layer in mask.items()])
    if isinstance(mask, Path) and mask.suffix.lower() == ".json":
        return coco.drawer(mask, image.as_posix() if isinstance(image, Path) else None)
    return partial(draw_mask, mask, None if options.names is None else read_legend(options.names))
