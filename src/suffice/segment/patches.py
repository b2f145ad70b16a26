"""Self-supervised patch features, and sharpening patch scores to a photo's own edges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate, normalize, pad, unfold

from suffice.segment.labels import enlarged
from suffice.segment.networks import Fast, pretrained, squashed

GRID = 24
"""Patches a side."""
FINE = 4 * GRID
"""Pixels a side at which outlines are placed."""
_COARSE_GRID = 16
_REACHES = (6, 3, 2, 1)
_COLOUR_SCALE = 0.07


@dataclass(frozen=True)
class Patches:
    features: torch.Tensor
    """(GRID², width), in float16 since all the examples' are held."""
    colours: torch.Tensor
    """The photo as (3, FINE, FINE) uint8."""


class PatchEncoder:
    """DINOv2's last and third-last layers, averaged over two views: the photo, and its mirror image at lower detail."""

    def __init__(self, name: str, device: torch.device, photos: int) -> None:
        from transformers import Dinov2Model

        model = pretrained(Dinov2Model, name, device)
        model.config.output_hidden_states = True
        norm, model.layernorm = model.layernorm, torch.nn.Identity()  # Applied below, always in float32.

        def read(output: Any) -> torch.Tensor:
            layers = output.last_hidden_state, output.hidden_states[-3]
            return torch.cat([normalize(norm(layer[0, 1:].float()), dim=1) for layer in layers], 1)

        self._network, self._patch = Fast(model, read, 2 * photos), model.config.patch_size

    def __call__(self, picture: Image.Image) -> Patches:
        fine = self._network(squashed(picture, GRID * self._patch))
        mirrored = self._network(squashed(picture, _COARSE_GRID * self._patch).flip(3))
        coarse = interpolate(mirrored.T.reshape(1, -1, _COARSE_GRID, _COARSE_GRID).flip(3), GRID, mode="bilinear")
        colours = np.array(picture.resize((FINE, FINE), Image.Resampling.BILINEAR))
        features = (fine + coarse[0].flatten(1).T) / 2
        return Patches(features.half().cpu(), torch.from_numpy(colours).permute(2, 0, 1))


def sharpened(scores: torch.Tensor, colours: torch.Tensor) -> torch.Tensor:
    """(n, GRID, GRID) scores at (n, FINE, FINE), each pixel averaged with those near it that have its colour."""
    scores, colours = enlarged(scores, (FINE, FINE)), colours / 255
    for reach in _REACHES:
        distance = (_around(colours, reach) - colours[:, None]).abs().sum(0)
        scores = (_around(scores, reach) * (-distance / _COLOUR_SCALE).softmax(0)).sum(1)
    return scores


def _around(maps: torch.Tensor, reach: int) -> torch.Tensor:
    """(n, 9, FINE, FINE): each pixel, and the eight that lie `reach` away."""
    return unfold(pad(maps[None], (reach,) * 4, mode="replicate"), 3, dilation=reach).reshape(-1, 9, FINE, FINE)
