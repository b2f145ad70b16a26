"""Torch modules and plain functions, handed in or named as `file.py:function`."""

import copy
import runpy
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from suffice.errors import ModelError
from suffice.models import from_timm, from_transformers
from suffice.models.source import Source


def from_object(model: Callable[..., Any], name: str | None = None) -> Source:
    """A module is copied, so that the caller's keeps its mode, device and precision.

    Its head may have been replaced since its library described it, so what it returns is left to be measured.
    """
    name = name or getattr(model, "__name__", type(model).__name__)
    if not isinstance(model, torch.nn.Module):
        return Source(name, partial(_on_arrays, model), {"mean": 0, "std": 1}, opaque=True)
    module = copy.deepcopy(model)
    if hasattr(module, "pretrained_cfg"):
        return Source(name, module, *from_timm.declared_by(module))
    if hasattr(getattr(module, "config", None), "id2label"):
        outputs = from_transformers.outputs_of(module)
        return Source(name, module, {}, from_transformers.labels_of(module), None if outputs == "logits" else outputs)
    return Source(name, module)


def _on_arrays(function: Callable[..., Any], inputs: torch.Tensor) -> Any:
    return function(inputs.permute(0, 2, 3, 1).contiguous().numpy(force=True))


def from_file(file: Path, attribute: str) -> Source:
    """Runs the file, which can import its neighbours as a script can."""
    sys.path.append(str(file.resolve().parent))
    found = runpy.run_path(str(file)).get(attribute)
    if not callable(found):
        raise ModelError(f"{file} defines no function called {attribute}.")
    return from_object(found, f"{file.name}:{attribute}")
