"""Pictures with some concepts kept and the rest hidden."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d

from suffice.masking.view import View
from suffice.models.model import full_precision
from suffice.records.settings import Settings


@lru_cache(maxsize=16)
def _gaussian(side: int, sigma: float, device: torch.device) -> torch.Tensor:
    """The filter along one axis as a matrix, reflected borders included: wide blurs then cost two products."""
    matrix = gaussian_filter1d(np.eye(side), sigma, axis=0) if sigma else np.eye(side)
    return torch.tensor(matrix, dtype=torch.float32, device=device)


def _smooth(planes: torch.Tensor, fraction: float) -> torch.Tensor:
    height, width = planes.shape[-2:]
    sigma = fraction * min(height, width)
    return _gaussian(height, sigma, planes.device) @ planes @ _gaussian(width, sigma, planes.device).T


FILLS: dict[str, Callable[[torch.Tensor, Settings], torch.Tensor]] = {
    "blur": lambda photo, settings: _smooth(photo, settings.blur),
    "zero": lambda photo, settings: torch.zeros_like(photo),
    "mean": lambda photo, settings: photo.mean((-2, -1), keepdim=True).expand_as(photo),
}


class Blender:
    """Fills and feathers once per image. Feathering is linear, so a set's soft mask is the sum of its concepts'."""

    @full_precision()
    def __init__(
        self,
        view: View,
        settings: Settings,
        device: torch.device | str = "cpu",
        normalise: Callable[[torch.Tensor], torch.Tensor] = torch.clone,
    ) -> None:
        photo = torch.from_numpy(view.photo).to(device).permute(2, 0, 1)[None].contiguous()
        self._photo, self._fill = normalise(photo), normalise(FILLS[settings.fill](photo, settings))
        indices = torch.arange(len(view.concepts), device=device, dtype=torch.uint8)
        planes = torch.from_numpy(view.mask).to(device) == indices[:, None, None]
        self._soft = _smooth(planes.float(), settings.feather).flatten(1)

    @full_precision()
    def pictures(self, subsets: Sequence[int]) -> torch.Tensor:
        """(n, channels, height, width): one picture per subset, in which bit j keeps concept j."""
        kept = self._soft.new_tensor([[subset >> bit & 1 for bit in range(len(self._soft))] for subset in subsets])
        opacity = (kept @ self._soft).clamp_(max=1).view(-1, 1, *self._photo.shape[2:])
        return torch.lerp(self._fill, self._photo, opacity)
