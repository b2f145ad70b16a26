"""How masks are made for photos that have none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from suffice.errors import InputError
from suffice.records.option import option


@dataclass(frozen=True)
class MaskOptions:
    """With neither option, a detector names objects and Segment Anything outlines them."""

    segmenter: str | Path | None = option(
        None, "A transformers segmentation model that makes the masks: its name or folder.", cli_type=str | None
    )
    examples: str | Path | Sequence[Any] | None = option(
        None, "A data set with masks, whose names are spread to the other photos.", cli_type=Path | None
    )

    def __post_init__(self) -> None:
        if self.segmenter is not None and self.examples is not None:
            raise InputError("--segmenter and --examples are two ways to make masks. Give one of them.")
