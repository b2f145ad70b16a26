"""How masks are made for photos that have none."""

from dataclasses import dataclass
from pathlib import Path

from suffice.records.option import option


@dataclass(frozen=True)
class MaskOptions:
    """With neither option, a detector names objects and Segment Anything outlines them."""

    segmenter: str | None = option(None, "A transformers segmentation model that makes the masks.")
    examples: str | Path | None = option(
        None, "A data set with masks, whose names are spread to the other photos.", cli_type=Path | None
    )
