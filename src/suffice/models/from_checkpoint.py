"""A fine-tuned checkpoint of a timm or torchvision architecture."""

import pickle
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from suffice.errors import ModelError
from suffice.models.source import Source

_CONTAINERS = ("state_dict", "model_state_dict", "model", "net")
_PREFIXES = ("module.", "_orig_mod.", "model.", "net.")
_NOT_THE_NETWORK = ("criterion.", "loss")


def from_checkpoint(library: str, architecture: str, file: Path) -> Source:
    """The architecture with exactly these weights. A checkpoint declares neither preprocessing nor class names."""
    state = _read_state(file)
    module = _build(library, architecture, state)
    expected = module.state_dict()
    problems = (
        [f"lacks {key}" for key in expected if key not in state and not key.endswith("num_batches_tracked")]
        + [f"has an unknown {key}" for key in state if key not in expected]
        + [
            f"has another shape for {key}"
            for key in state
            if key in expected and state[key].shape != expected[key].shape
        ]
    )
    if problems:
        raise ModelError(
            f"{file} does not fit {library}:{architecture}: it {problems[0]} ({len(problems)} keys differ). "
            "Name the architecture that was trained, or wrap the model as file.py:function."
        )
    module.load_state_dict(state)
    return Source(f"{library}:{architecture} ({file.name})", module)


def _read_state(file: Path) -> dict[str, torch.Tensor]:
    from safetensors.torch import load_file

    try:
        with torch.serialization.safe_globals([Namespace]):  # timm's training script saves its arguments.
            state: Any = (
                load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
            )
    except pickle.UnpicklingError as error:
        raise ModelError(
            f"{file} holds more than tensors, and loading it could run code. "
            "Save the weights alone with torch.save(model.state_dict(), ...)."
        ) from error
    if isinstance(state, Mapping):
        state = next((state[key] for key in _CONTAINERS if isinstance(state.get(key), Mapping)), state)
    if not (state and isinstance(state, Mapping) and all(isinstance(value, torch.Tensor) for value in state.values())):
        raise ModelError(f"{file} holds no state dict, neither directly nor under {', '.join(_CONTAINERS)}.")
    # Beside the network, a Lightning module may hold the weights of its loss.
    while prefix := next((p for p in _PREFIXES if sum(key.startswith(p) for key in state) > 0.9 * len(state)), None):
        state = {
            key.removeprefix(prefix): value
            for key, value in state.items()
            if key.startswith(prefix) or not key.startswith(_NOT_THE_NETWORK)
        }
    return dict(state)


def _build(library: str, architecture: str, state: dict[str, torch.Tensor]) -> torch.nn.Module:
    """The network with as many input channels and classes as the checkpoint's first and last layers have."""
    if library == "timm":
        from timm import create_model as create
    else:
        from torchvision.models import get_model as create

        if architecture in ("googlenet", "inception_v3"):
            raise ModelError(
                f"A checkpoint does not say whether {architecture} was trained with transform_input. "
                "Build the model yourself and wrap it as file.py:function."
            )
    layers = [(key, value.ndim) for key, value in create(architecture).state_dict().items() if key.endswith("weight")]
    first = next(key for key, dimensions in layers if dimensions == 4)
    last = next(key for key, dimensions in reversed(layers) if dimensions > 1)
    sizes = {"num_classes": len(state[last])} if last in state else {}
    if library == "timm" and first in state:
        sizes["in_chans"] = state[first].shape[1]
    module: torch.nn.Module = create(architecture, **sizes)
    if first in state and state[first].shape[1] == 1:
        stem: Any = module.get_submodule(first.removesuffix(".weight"))
        stem.in_channels, stem.weight = 1, torch.nn.Parameter(stem.weight[:, :1].clone())
    return module
