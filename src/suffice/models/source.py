"""What a model source hands over, and how the user's options complete it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from suffice.errors import ModelError
from suffice.models.preprocessing import Preprocessing
from suffice.records.model_options import ModelOptions, Outputs


@dataclass(frozen=True)
class Source:
    """A network with whatever its files declare."""

    name: str
    network: Callable[[torch.Tensor], Any]
    preprocessing: dict[str, Any] = field(default_factory=dict)
    """Fields of `Preprocessing`."""
    classes: Sequence[str] | None = None
    outputs: Outputs | None = None
    opaque: bool = False
    """A function, whose scores could be on any scale."""
    file: Path | None = None
    """The file that holds the weights, for a network that is not a torch module."""


def preprocessing_of(source: Source, options: ModelOptions) -> Preprocessing:
    """The declared preprocessing with the user's changes. What neither gives is an error, never a guess."""
    values: dict[str, Any] = {"resize": None} | source.preprocessing
    if options.resize in ("squash", "pad"):
        values.pop("resize_to", None)
    if options.size is not None:
        size = tuple(int(side) for side in _numbers("size", options.size, 2))
        if "resize_to" in values:
            scales = np.divide(values["resize_to"], values["size"])
            values["resize_to"] = tuple(round(side) for side in scales * size)
        values["size"] = size
    if options.resize_to is not None:
        values["resize_to"] = (options.resize_to, options.resize_to)
    for name in ("mean", "std", "resize", "interpolation", "channels"):
        if (value := getattr(options, name)) is not None:
            values[name] = value
    if missing := [f"--{name}" for name in ("size", "mean", "std") if name not in values]:
        raise ModelError(
            f"{source.name} does not declare its preprocessing. Give {', '.join(missing)} and --resize as in "
            "training (--mean 0 --std 1 for pixels from 0 to 1)."
        )
    values |= {name: _numbers(name, values[name], 3) for name in ("mean", "std")}
    return Preprocessing(**{"resize_to": values["size"]} | values)


def _numbers(name: str, value: Any, count: int) -> tuple[float, ...]:
    parts = re.split(r"[\s,;xX×]+", value.strip("()[] ")) if isinstance(value, str) else value
    try:
        return tuple(np.broadcast_to(np.asarray(parts, dtype=float).ravel(), count).tolist())
    except ValueError:
        raise ModelError(f"{name} is {value!r}; give one number or {count}, with points as decimal marks.") from None


def in_order(names: Sequence[str] | Mapping[Any, Any]) -> list[str]:
    """Class names as a list, also from `{0: "cat"}` or `{"cat": 0}`."""
    if not isinstance(names, Mapping):
        return list(names)
    for pairs in (names.items(), [(index, name) for name, index in names.items()]):
        by_index = {str(index): str(name) for index, name in pairs}
        if by_index.keys() == set(map(str, range(len(names)))):
            return [by_index[str(index)] for index in range(len(names))]
    raise ModelError("The class names must be a list, or numbered from 0 with no gap.")


def class_names(names: Sequence[str] | None, width: int) -> list[str]:
    """One distinct name per class, for a network with `width` outputs. A single output stands for two classes."""
    if names is None:
        return ["negative", "positive"] if width == 1 else [f"class {index}" for index in range(width)]
    if width == 1 and len(names) == 1:
        names = [f"not {names[0]}", names[0]]
    if len(names) != max(width, 2):
        raise ModelError(f"There are {len(names)} class names but the model gives {width} scores; check --classes.")
    uses = Counter(names)
    return [f"{name} ({index})" if uses[name] > 1 else str(name) for index, name in enumerate(names)]
