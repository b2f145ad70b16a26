"""What a user can say about a data set where its files do not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Any, Literal

from suffice.errors import InputError
from suffice.records.option import check_choices, option

Format = Literal[
    "coco", "yolo", "labelme", "pascal-part", "voc", "cityscapes", "ade20k", "sceneparsing", "masks", "photos"
]
Granularity = Literal["objects", "coarse", "fine"]
Names = str | Path | Sequence[str] | Mapping[Any, Any]


@dataclass(frozen=True)
class DataOptions:
    """Options of `load_dataset` and `load_sample`."""

    format: Format | None = option(None, "The data's format, where the files leave it open.")
    names: Names | None = option(None, "File that names the values or colours of the masks.", cli_type=Path | None)
    labels: str | Path | None = option(
        None, "Table of image, label, split and group. Default: labels.csv in the data.", cli_type=Path | None
    )
    photo_dir: str | Path | None = option(
        None, "Folder of the photos, where they lie apart from their annotations.", cli_type=Path | None
    )
    concept_map: str | Path | Mapping[str, str | None] | None = option(
        None, "Table of old and new names that renames, merges or drops concepts.", cli_type=Path | None
    )
    granularity: Granularity | None = option(
        None, "Whole objects, or their parts. Default: coarse for PASCAL-Part, objects for ADE20K."
    )
    instances: bool = option(False, "Keep the instances of a name apart, numbered from the largest: car 1, car 2.")
    intensity: tuple[float, float] | None = option(
        None, "The values of black and white in photos of more than 8 bits. Default: from each photo's bit depth."
    )
    drawn_on: Literal["upright", "stored"] | None = option(
        None, "Whether masks of EXIF-rotated photos were drawn after or before rotating. Default: as their size says."
    )

    def __post_init__(self) -> None:
        check_choices(self)
        given = self.intensity
        if given is not None and not (len(given) == 2 and isfinite(given[1] - given[0]) and given[0] < given[1]):
            raise InputError(f"intensity is {given}; it must be the value of black, then the higher one of white.")
