"""A model's input geometry and normalisation, applied alike to photos and their masks."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from suffice.errors import InputError, ModelError
from suffice.records.model_options import Channels, Resize

MAX_SIDE = 4096
MAX_SCALED_PIXELS = 50_000_000
LUMA = (0.299, 0.587, 0.114)

Size = tuple[int, int]


@dataclass(frozen=True)
class Placement:
    """Where a photo lands: scaled to `scaled`, with the input's corner at `corner` (negative where it is padded)."""

    scaled: Size
    corner: Size


@dataclass(frozen=True)
class Preprocessing:
    """Scale a photo to `resize_to`, cut `size` from its centre, and normalise. Sizes are (height, width)."""

    size: Size
    resize: Resize | None
    """None where nobody has said, which is enough for photos that already have the input's size."""
    resize_to: Size
    mean: tuple[float, ...]
    std: tuple[float, ...]
    interpolation: str = "bilinear"
    channels: Channels = "rgb"
    like_transformers: bool = False
    """transformers resizes with torch and rounds the crop's corner down; timm and torchvision use Pillow and round."""

    def __post_init__(self) -> None:
        if not all(1 <= side <= MAX_SIDE for side in (*self.size, *self.resize_to)):
            raise ModelError(f"The input's sides must be from 1 to {MAX_SIDE} pixels; check --size and --resize-to.")
        if not (np.isfinite([*self.mean, *self.std]).all() and min(self.std) > 0):
            raise ModelError(f"mean {self.mean} and std {self.std} must be finite, and std above 0.")
        if max(self.mean) > 1:
            raise ModelError(f"mean {self.mean} is for pixels that run from 0 to 1; divide mean and std by 255.")
        if self.channels == "grey" and len({*self.mean}) + len({*self.std}) > 2:
            raise ModelError("This model takes one channel; give one number each for --mean and --std.")

    def place(self, shape: Size) -> Placement:
        if self.resize is None and shape != self.size:
            raise ModelError(
                f"A photo is {shape[1]}x{shape[0]} and the model takes {self.size[1]}x{self.size[0]}. Say how photos "
                "were fitted in training: --resize squash, crop or pad (with --resize-to 256 for a wider crop)."
            )
        scaled = self._scaled(shape)
        if math.prod(scaled) > MAX_SCALED_PIXELS:
            raise InputError(f"The photo is {shape[1]}x{shape[0]}, too long and thin to scale; crop it first.")
        margins = [(have - want) / 2 for have, want in zip(scaled, self.size, strict=True)]
        top, left = (int(margin) if self.like_transformers or margin < 0 else round(margin) for margin in margins)
        return Placement(scaled, (top, left))

    def _scaled(self, shape: Size) -> Size:
        (height, width), (to_height, to_width) = shape, self.resize_to
        if self.resize in ("squash", None):
            return self.resize_to
        if self.resize == "crop" and to_height == to_width:
            return int(to_height * height / min(shape)), int(to_width * width / min(shape))
        ratio = (min if self.resize == "crop" else max)(height / to_height, width / to_width)
        return max(1, round(height / ratio)), max(1, round(width / ratio))

    def fit(self, photo: NDArray[Any]) -> NDArray[np.float32]:
        """A (height, width, 3) photo, uint8 or 0 to 1, as the model's input frames it: float32 from 0 to 1."""
        placement = self.place((photo.shape[0], photo.shape[1]))
        photo = _as_bytes_if_lossless(photo)
        scaled = self._resize(photo, placement.scaled)
        rows, columns = (np.arange(side) + start for side, start in zip(self.size, placement.corner, strict=True))
        framed = scaled.take(rows, 0, mode="clip").take(columns, 1, mode="clip").astype(np.float32)
        if photo.dtype == np.uint8:
            framed /= 255
        padding = np.round(np.multiply(self.mean, 255)) / 255
        framed[(rows < 0) | (rows >= scaled.shape[0])] = padding
        framed[:, (columns < 0) | (columns >= scaled.shape[1])] = padding
        return framed

    def _resize(self, photo: NDArray[Any], size: Size) -> NDArray[Any]:
        method = Image.Resampling[self.interpolation.upper()]
        if photo.shape[:2] == size:
            return photo
        if photo.dtype != np.uint8:
            planes = [Image.fromarray(photo[..., channel]).resize(size[::-1], method) for channel in range(3)]
            return np.dstack([np.asarray(plane) for plane in planes]).clip(0, 1)
        if self.like_transformers and self.interpolation in ("bilinear", "bicubic"):
            pixels = torch.tensor(photo)[None].permute(0, 3, 1, 2)
            pixels = torch.nn.functional.interpolate(pixels, size, mode=self.interpolation, antialias=True)
            return pixels[0].permute(1, 2, 0).numpy()
        return np.asarray(Image.fromarray(photo).resize(size[::-1], method))

    def normalise(self, pictures: torch.Tensor) -> torch.Tensor:
        """(n, 3, height, width) pictures from 0 to 1 as network input. Affine, so it commutes with blending."""
        mean, std, luma = (pictures.new_tensor(values).view(-1, 1, 1) for values in (self.mean, self.std, LUMA))
        inputs = (pictures - mean) / std
        if self.channels == "grey":
            return (inputs * luma).sum(1, keepdim=True)
        return inputs.flip(1) if self.channels == "bgr" else inputs


def _as_bytes_if_lossless(photo: NDArray[Any]) -> NDArray[Any]:
    """Bytes divided by 255 must give the input that the bytes give, and libraries round when they resize bytes."""
    if photo.dtype == np.uint8:
        return photo
    levels = np.round(photo * 255)
    return levels.astype(np.uint8) if np.abs(levels - photo * 255).max() < 1e-4 else photo
