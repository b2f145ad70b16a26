"""What a user can say about a model where its files do not, and how it is run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from suffice.errors import InputError
from suffice.records.option import check_choices, option

Outputs = Literal["logits", "multi-label", "probabilities"]
Resize = Literal["squash", "crop", "pad"]
Channels = Literal["rgb", "bgr", "grey"]


@dataclass(frozen=True)
class ModelOptions:
    """Options of `load_model`. Each one that is given replaces what the model declares."""

    weights: str | Path | None = option(None, "Checkpoint for timm:ARCH or torchvision:NAME.", cli_type=Path | None)
    classes: str | Path | Sequence[str] | Mapping[Any, Any] | None = option(
        None, "File of class names, one a line, in the order of the model's outputs.", cli_type=Path | None
    )
    size: int | str | Sequence[int] | None = option(
        None, "The model's input in pixels: 224, or height and width as 224x320.", cli_type=str | None
    )
    resize: Resize | None = option(
        None, "How a photo gets to that size: stretch it, scale and crop the centre, or scale and pad."
    )
    resize_to: int | None = option(None, "The side that a photo is scaled to before the crop, such as 256.")
    interpolation: Literal["nearest", "bilinear", "bicubic", "lanczos"] | None = option(
        None, "The resize filter, for a model that declares none. Default: bilinear."
    )
    mean: float | str | Sequence[float] | None = option(
        None, "Subtracted from pixels that run from 0 to 1: one number, or R,G,B.", cli_type=str | None
    )
    std: float | str | Sequence[float] | None = option(
        None, "Pixels are then divided by this: one number, or R,G,B.", cli_type=str | None
    )
    channels: Channels | None = option(None, "The input's channels. Default: rgb, or grey for a one-channel network.")
    outputs: Outputs | None = option(
        None, "What the model returns: logits (softmax), multi-label logits (sigmoid), or probabilities."
    )
    trust_remote_code: bool = option(False, "Run the Python code that comes with a Hugging Face model.")
    device: str | None = option(None, "cpu, cuda, cuda:1 and so on. Default: cuda where there is one.")

    def __post_init__(self) -> None:
        check_choices(self)


@dataclass(frozen=True)
class EngineOptions:
    """How the model is run. Neither changes what a record claims."""

    engine: Literal["auto", "plain", "folded", "half"] = option(
        "auto", "How the network is run. auto measures the others and takes the fastest."
    )
    batch_size: int | None = option(None, "Pictures in one call of the model. Default: chosen for the device.")

    def __post_init__(self) -> None:
        check_choices(self)
        if self.batch_size is not None and self.batch_size < 1:
            raise InputError(f"batch_size is {self.batch_size}; it must be at least 1.")
