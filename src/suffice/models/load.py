"""One way in for every kind of model."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from suffice.data.table import read_list
from suffice.errors import InputError, ModelError, cause
from suffice.models import from_onnx, from_python, from_timm, from_torchvision, from_transformers
from suffice.models.from_checkpoint import from_checkpoint
from suffice.models.hub import fetch, is_timm
from suffice.models.identity import probe, require_repeatable
from suffice.models.model import Model, pick_device
from suffice.models.outputs import kind_of
from suffice.models.source import Source, class_names, in_order, preprocessing_of
from suffice.records.model_options import ModelOptions

ModelSource = str | Path | Callable[..., Any]


def load_model(source: ModelSource, **options: Any) -> Model:
    """Load or wrap a classifier. The options are the fields of `ModelOptions`.

    `source` is a Hugging Face name, a timm or transformers folder, an `.onnx` file, `torchvision:NAME`, `timm:ARCH`,
    `file.py:function`, a torch module (given (n, channels, height, width) tensors), or a function (given float32
    (n, height, width, channels) arrays from 0 to 1).

    >>> model = load_model("timm/resnet18.a1_in1k")
    """
    given = ModelOptions(**options)
    device = pick_device(given.device)
    source = source if callable(source) else os.path.expanduser(source)  # noqa: PTH111  (it need not be a path)
    try:
        found = _open(source, given, device)
    except InputError:
        raise
    except Exception as error:
        name = type(source).__name__ if callable(source) else source
        raise ModelError(f"{name} cannot be loaded: {type(error).__name__}: {cause(error)}") from error
    if isinstance(found.network, torch.nn.Module):
        found = _ready(found, found.network, device)
    preprocessing = preprocessing_of(found, given)
    listed = read_list(Path(given.classes).expanduser()) if isinstance(given.classes, str | Path) else given.classes
    names = None if listed is None else in_order(listed)
    if found.classes and found.outputs:
        width, outputs = len(found.classes), given.outputs or found.outputs
    else:
        table = probe(found.network, preprocessing, device, len(names or found.classes or ()) or None)
        require_repeatable(table, probe(found.network, preprocessing, device, table.shape[1]))
        width, outputs = table.shape[1], given.outputs or kind_of(table, found.opaque)
    origin = None if callable(source) else _origin(str(source), given, names)
    classes = class_names(names or (found.classes if len(found.classes or ()) == width else None), width)
    return Model(found.name, classes, preprocessing, outputs, width, device, found.network, found.file, origin)


def _open(source: ModelSource, options: ModelOptions, device: torch.device) -> Source:
    library, _, architecture = str(source).partition(":")
    if options.weights is not None:
        if library not in ("timm", "torchvision"):
            raise ModelError("--weights needs the architecture as the model: timm:ARCH or torchvision:NAME.")
        return from_checkpoint(library, architecture, Path(options.weights).expanduser())
    if callable(source):
        return from_python.from_object(source)
    if library == "torchvision":
        return from_torchvision.pretrained(architecture)
    if library == "timm":
        raise ModelError(f"{source} needs --weights FILE. Pretrained models are named like timm/resnet18.a1_in1k.")
    file, _, attribute = str(source).rpartition(":")
    if file.endswith(".py"):
        return from_python.from_file(Path(file), attribute)
    path = Path(source)
    if path.suffix.lower() == ".onnx":
        return from_onnx.from_file(path, device)
    if path.is_file():
        raise ModelError(
            f"{source} is not a whole model. Give timm:ARCH or torchvision:NAME with --weights, or file.py:function."
        )
    folder = fetch(source, with_code=options.trust_remote_code)
    name = path.resolve().name if path.is_dir() else str(source)
    if not (folder / "config.json").is_file():
        raise ModelError(f"{source} has no config.json, so it is not a timm or transformers folder.")
    if is_timm(folder):
        return from_timm.from_folder(name, folder)
    return from_transformers.from_folder(name, folder, options)


def _ready(found: Source, module: torch.nn.Module, device: torch.device) -> Source:
    with suppress(NotImplementedError):  # An exported program has no modes.
        module.eval()
    module.to(device).float()
    stem = next((layer for layer in module.modules() if isinstance(layer, torch.nn.Conv2d)), None)
    if stem is not None and stem.in_channels == 1:
        return replace(found, preprocessing=found.preprocessing | {"channels": "grey"})
    return found


def _origin(source: str, options: ModelOptions, names: list[str] | None) -> tuple[str, ModelOptions]:
    """The same arguments, made independent of the working directory."""
    local = Path(source).exists() or source.rpartition(":")[0].endswith(".py")
    weights = options.weights and str(Path(options.weights).expanduser().resolve())
    return str(Path(source).absolute()) if local else source, replace(options, weights=weights, classes=names)
