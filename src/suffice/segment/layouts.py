"""The formats that `annotate` writes: index masks, and COCO for a labelling tool."""

import io
import json
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pycocotools import mask as coco_mask

from suffice.data.overlaps import concept_name
from suffice.data.sample import Sample
from suffice.records.record import BACKGROUND
from suffice.segment.masker import Masker
from suffice.segment.owned import OwnedFolder

_COCO_FILE = "annotations.json"
_VOID = 255
"""Tools take this value of a mask for no label, so no name gets it."""


class Layout(Protocol):
    """Is given each photo's file name and masked sample, then finishes."""

    def add(self, file: str, sample: Sample) -> None: ...
    def corrected(self, file: str) -> bool:
        """Whether somebody has edited the file that holds this photo's annotation."""

    def finish(self) -> None: ...


class IndexMasks:
    """A PNG for each photo, whose values are lines of concepts.txt.

    That list holds every name that the models can give, so it never grows, and people can rename and add lines.
    """

    def __init__(self, out: OwnedFolder, masker: Masker) -> None:
        self._out, self._masker = out, masker
        self._values: dict[str, int] = {}

    def add(self, file: str, sample: Sample) -> None:
        assert sample.mask is not None
        name = _mask_file(file)
        if self._out.notes.get(name) == sample.digest and (self._out.folder / name).exists():
            return
        if not self._values:
            names = list(dict.fromkeys(map(concept_name, self._masker.segmenter.names)))
            if len(names) > _VOID:
                names.insert(_VOID, "void")
            self._out.write("concepts.txt", "".join(f"{line}\n" for line in names).encode())
            self._values = {line: value for value, line in enumerate(names)}
        values = np.array([self._values[c] for c in sample.concepts], np.min_scalar_type(len(self._values)))
        self._out.write(name, png(values[sample.mask]), sample.digest)

    def corrected(self, file: str) -> bool:
        return self._out.edited(_mask_file(file))

    def finish(self) -> None:
        """Each mask is already written."""


def _mask_file(file: str) -> str:
    return f"masks/{PurePosixPath(file).stem}.png"


class Coco:
    """One annotations.json, with a run-length mask for each concept of each photo."""

    def __init__(self, out: OwnedFolder, masker: Masker) -> None:
        self._out, self._masks_by = out, masker.masks_by
        self._corrected = out.edited(_COCO_FILE)
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []
        self._categories: dict[str, int] = {}

    def add(self, file: str, sample: Sample) -> None:
        assert sample.mask is not None
        height, width = sample.mask.shape
        self._images.append({"id": len(self._images) + 1, "file_name": file, "height": height, "width": width})
        by_columns = np.asfortranarray(sample.mask)
        for index, name in enumerate(sample.concepts):
            if name != BACKGROUND:
                code = coco_mask.encode((by_columns == index).view(np.uint8))
                self._annotations.append(
                    {
                        "id": len(self._annotations) + 1,
                        "image_id": len(self._images),
                        "category_id": self._categories.setdefault(name, len(self._categories) + 1),
                        "segmentation": {"size": [height, width], "counts": code["counts"].decode()},
                        "area": int(coco_mask.area(code)),
                        "bbox": coco_mask.toBbox(code).tolist(),
                        "iscrowd": 1,  # COCO's mark for runs, and for several instances in one mask.
                    }
                )

    def corrected(self, file: str) -> bool:
        return self._corrected

    def finish(self) -> None:
        content = {
            "info": {"description": "Model-made masks, written by suffice annotate.", "masks_by": self._masks_by},
            "images": self._images,
            "categories": [{"id": number, "name": name} for name, number in self._categories.items()],
            "annotations": self._annotations,
        }
        self._out.write(_COCO_FILE, json.dumps(content).encode())


LAYOUTS: dict[str, Callable[[OwnedFolder, Masker], Layout]] = {"masks": IndexMasks, "coco": Coco}


def png(pixels: NDArray[Any]) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG")
    return content.getvalue()
