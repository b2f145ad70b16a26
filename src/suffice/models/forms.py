"""Faster forms of a torch module. Each is a copy; none is used before `engines` has checked it."""

import copy
from collections.abc import Callable
from contextlib import suppress

import torch

from suffice.models.model import Network


def _fold(module: torch.nn.Module) -> torch.nn.Module:
    """A channels-last copy, with each batch norm folded into its convolution where the module can be traced."""
    from torch.fx.experimental.optimization import fuse

    folded = copy.deepcopy(module)
    if _has_batch_norm(module):
        with suppress(Exception):  # Tracing fails in as many ways as there are to branch on a tensor.
            folded = fuse(folded, inplace=True)
    folded.to(memory_format=torch.channels_last)
    return folded


def _has_batch_norm(module: torch.nn.Module) -> bool:
    return any(isinstance(layer, torch.nn.BatchNorm2d) for layer in module.modules())


def _taking(module: torch.nn.Module, dtype: torch.dtype) -> Network:
    module.to(dtype)
    return lambda inputs: module(inputs.to(dtype, memory_format=torch.channels_last))


def _half(module: torch.nn.Module) -> Network:
    """float16 on a GPU, where it is as fast as bfloat16 and eight times as precise."""
    on_gpu = any(parameter.is_cuda for parameter in module.parameters())
    return _taking(_fold(module), torch.float16 if on_gpu else torch.bfloat16)


FORMS: dict[str, Callable[[torch.nn.Module], Network]] = {
    "folded": lambda module: _taking(_fold(module), torch.float32),
    "half": _half,
}


def worth_trying(module: torch.nn.Module, device: torch.device) -> list[str]:
    """The forms that might be faster here. Emulated bfloat16 is many times slower, so it is not even timed."""
    convolutional = sum(isinstance(layer, torch.nn.Conv2d) for layer in module.modules()) > 1
    native = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return [name for name, promising in (("folded", convolutional), ("half", native)) if promising]
