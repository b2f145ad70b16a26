"""Loading and running the networks that make masks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from PIL import Image

from suffice.errors import ModelError, cause
from suffice.models.engines import fastest
from suffice.models.hub import fetch
from suffice.models.model import Network

_MEAN = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
_STD = torch.tensor([0.229, 0.224, 0.225])[:, None, None]


def pretrained(kind: Any, name: str, device: torch.device, *, safetensors_only: bool = True) -> Any:
    """The transformers model `name`, in float32. No code of its own is run."""
    from transformers.utils import logging

    folder = fetch(name)
    logging.disable_progress_bar()
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # Its table of unused weights would bury our own messages.
    try:
        module, loading = kind.from_pretrained(
            folder,
            dtype=torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
            use_safetensors=safetensors_only or None,
        )
    except Exception as error:
        raise unusable(name, error) from error
    finally:
        logging.set_verbosity(verbosity)
    if loading["missing_keys"]:
        raise ModelError(f"{name} is not trained to make masks: it has no weights for {min(loading['missing_keys'])}.")
    return module.to(device).eval()


def unusable(name: str, error: Exception) -> ModelError:
    return ModelError(f"{name} cannot be used to make masks: {cause(error)}")


def squashed(picture: Image.Image, side: int) -> torch.Tensor:
    """(1, 3, side, side) with ImageNet's normalisation, which DETR, Segment Anything and DINOv2 share."""
    pixels = torch.from_numpy(np.array(picture.resize((side, side), Image.Resampling.BICUBIC)))
    return ((pixels.permute(2, 0, 1) / 255 - _MEAN) / _STD)[None]


class Fast:
    """Runs a transformers model in the form that proves fastest on its first input.

    `read` takes from the model's outputs the one tensor that is wanted.
    """

    def __init__(self, module: Any, read: Callable[[Any], torch.Tensor], calls: int) -> None:
        self._module, self._calls = _Reading(module, read).eval(), calls
        self._device = next(module.parameters()).device
        self._network: Network | None = None

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs.to(self._device)
        self._network = self._network or fastest(self._module, inputs, self._calls)
        output: torch.Tensor = self._network(inputs)
        return output


class _Reading(torch.nn.Module):
    def __init__(self, module: torch.nn.Module, read: Callable[[Any], torch.Tensor]) -> None:
        super().__init__()
        self.module, self.read = module, read

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        # DETR makes its position codes in the type of its input, which must be that of its bulk in half precision.
        bulk = max(self.parameters(), key=torch.numel)
        return self.read(self.module(inputs.to(bulk.dtype)))
