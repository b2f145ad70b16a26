"""A classifier behind one interface."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from suffice.errors import InputError, ModelError
from suffice.models.outputs import Scores, as_scores, score_table
from suffice.models.preprocessing import Preprocessing
from suffice.records.model_options import ModelOptions, Outputs
from suffice.records.names import ClassNames, loosely

Network = Callable[[torch.Tensor], Any]

PLAIN_GREY = 0.5


@contextmanager
def full_precision() -> Iterator[None]:
    """No gradients, no autocast, and no TF32, which CUDA would otherwise use for float32 convolutions."""
    switches: list[Any] = [torch.backends.cuda.matmul, torch.backends.cudnn.conv]  # type: ignore[attr-defined]
    switches = switches if torch.cuda.is_initialized() else []
    before = [switch.fp32_precision for switch in switches]
    try:
        for switch in switches:
            switch.fp32_precision = "ieee"
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            yield
    finally:
        for switch, precision in zip(switches, before, strict=True):
            switch.fp32_precision = precision


def pick_device(name: str | None) -> torch.device:
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"The device {name!r} cannot be used here; try --device cpu.") from error


def call(network: Network, inputs: torch.Tensor, width: int | None) -> Scores:
    """A network's raw outputs, a row per input."""
    try:
        with full_precision():
            return score_table(network(inputs), len(inputs), width)
    except (InputError, torch.OutOfMemoryError):
        raise
    except Exception as error:
        raise ModelError(f"The model failed on a batch of shape {tuple(inputs.shape)}: {error!r}") from error


@dataclass(frozen=True, eq=False)
class Model:
    """A network with its preprocessing and class names. Made by `load_model`."""

    name: str
    classes: list[str] = field(repr=False)
    preprocessing: Preprocessing
    outputs: Outputs
    width: int = field(repr=False)
    """The network's outputs: one per class, or a single one for two classes."""
    device: torch.device
    network: Network = field(repr=False)
    file: Path | None = field(repr=False)
    """The file that holds the weights, for a network that is not a torch module."""
    origin: tuple[str, ModelOptions] | None = field(repr=False)
    """The arguments that load it again, in a worker or for `verify`. None for an object that was handed in."""

    def on(self, device: str | None) -> "Model":
        """This model moved to another device, for a worker that was sent its own copy."""
        moved = replace(self, device=pick_device(device))
        if isinstance(self.network, torch.nn.Module):
            self.network.to(moved.device)
        return moved

    def scores(self, pictures: torch.Tensor, kind: str = "probability") -> Scores:
        """(n, 3, height, width) pictures from 0 to 1 -> (n, classes) scores, from the plain float32 network."""
        return self.answer(self.network, self.preprocessing.normalise(pictures.to(self.device)), kind)

    def answer(self, network: Network, inputs: torch.Tensor, kind: str) -> Scores:
        """The scores that `network`, this model's own or a faster form of it, gives to normalised inputs."""
        table = call(network, inputs, self.width)
        if table.shape[1] != self.width:
            raise ModelError(
                f"The model gave {table.shape[1]} scores for a picture, where it should give {self.width}."
            )
        return as_scores(table, self.outputs, kind)

    def plain_scores(self, kind: str) -> Scores:
        """The scores of plain grey: the model's answer to nothing."""
        scores: Scores = as_scores(self._plain, self.outputs, kind)[0]
        return scores

    @cached_property
    def _plain(self) -> Scores:
        grey = torch.full((1, 3, *self.preprocessing.size), PLAIN_GREY, device=self.device)
        return call(self.network, self.preprocessing.normalise(grey), self.width)

    def index_of(self, name: str | int) -> int:
        """The position of a class, given by name (in any letter case, or by one of its synonyms) or by index."""
        wanted = str(name)
        if isinstance(name, str) and (found := ClassNames(self.classes).find(name)):
            return self.classes.index(found)
        if wanted.isdecimal() and int(wanted) < len(self.classes):
            return int(wanted)
        similar = [known for known in self.classes if loosely(wanted) in loosely(known)] or self.classes
        raise InputError(
            f"{name!r} is not one class of {self.name}. Give an index, or a name such as: {'; '.join(similar[:10])}."
        )
