"""Faster forms of a torch module. Each is a copy; none is used before `engines` has checked it."""

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import nn

from suffice.models.model import Network

_LEAST_PACKED_WEIGHTS = 2**16
_TYPICAL_ROWS = 1024


def _folded(module: nn.Module) -> Network:
    """Still float32, so its scores are the model's own."""
    return _finish(_fold(module))


def _half(module: nn.Module) -> Network:
    """bfloat16 on a CPU; float16 on a GPU, where it is as fast and eight times as precise.

    The first and last layers stay in float32. They are a small part of the work and half of the rounding error.
    """
    half = _fold(module)
    dtype = torch.float16 if any(parameter.is_cuda for parameter in half.parameters()) else torch.bfloat16
    layers = [layer for layer in half.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    ends = {layer: copy.deepcopy(layer.state_dict()) for layer in layers[:1] + layers[-1:]}
    half.to(dtype)
    for layer, state in ends.items():
        layer.float().load_state_dict(state)
        layer.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
    if layers:
        layers[0].register_forward_hook(lambda _, __, output: output.to(dtype))
    return _finish(half)


FORMS: dict[str, Callable[[nn.Module], Network]] = {"folded": _folded, "half": _half}
_built: WeakKeyDictionary[nn.Module, dict[str, Network]] = WeakKeyDictionary()


def form_of(module: nn.Module, name: str) -> Network:
    """Built once for as long as the module lives: for a large network that takes seconds."""
    forms = _built.setdefault(module, {})
    if name not in forms:
        forms[name] = FORMS[name](module)
    return forms[name]


def has_half_precision(device: torch.device) -> bool:
    """Emulated bfloat16 is many times slower than float32, so it is not even timed."""
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def _fold(module: nn.Module) -> nn.Module:
    """A copy with each batch norm folded into its convolution, where the module can be traced."""
    from torch.fx.experimental.optimization import fuse

    folded = copy.deepcopy(module)
    if any(isinstance(layer, nn.BatchNorm2d) for layer in folded.modules()):
        with suppress(Exception):  # Tracing fails in as many ways as there are to branch on a tensor.
            folded = fuse(folded, inplace=True)
    return folded


def _finish(module: nn.Module) -> Network:
    """Lay the weights out as the fast kernels want them."""
    module.to(memory_format=torch.channels_last)
    for layer in module.modules():
        if torch.backends.mkldnn.is_available() and (packed := _packed(layer)):
            layer.forward = packed
    return lambda inputs: module(inputs.contiguous(memory_format=torch.channels_last))


def _packed(layer: Any) -> Network | None:
    """A layer on oneDNN with its weights reordered once, not in every call.

    By default torch also sends float32 linear layers to MKL, which is half as fast on AMD processors.
    """
    if type(layer) not in (nn.Linear, nn.Conv2d):
        return None
    onednn, dense = torch.ops.mkldnn, layer.weight.detach()
    if not dense.is_cpu or dense.numel() < _LEAST_PACKED_WEIGHTS:
        return None
    if isinstance(layer, nn.Linear):
        weight = onednn._reorder_linear_weight(dense, _TYPICAL_ROWS)
        return lambda inputs: onednn._linear_pointwise(inputs, weight, layer.bias, "none", [], "")
    if layer.padding_mode == "zeros" and not isinstance(layer.padding, str):
        geometry = (layer.padding, layer.stride, layer.dilation, layer.groups)
        weight = onednn._reorder_convolution_weight(dense, *geometry)
        return lambda inputs: onednn._convolution_pointwise(inputs, weight, layer.bias, *geometry, "none", [], "")
    return None
