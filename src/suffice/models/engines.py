"""Choosing, by measurement, the fastest way to run a model that still gives its answers."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike

from suffice.errors import ModelError
from suffice.models.forms import FORMS, form_of, has_half_precision
from suffice.models.identity import agree
from suffice.models.model import Model, Network, call, full_precision
from suffice.models.outputs import Scores, as_scores
from suffice.records.model_options import EngineOptions
from suffice.records.settings import Settings

T = TypeVar("T")

LEAST_QUERIES = {"folded": 40, "half": 200}
"""A shorter job would not win back the cost of checking that form."""
EXAMPLES = {"folded": 4, "half": 16}
LEAST_SECONDS = 2.0
LEAST_GAIN = {"folded": 1.05, "half": 1.3}
"""Half precision must also pay for asking its close calls again."""
MARGIN_IN_ERRORS = 4.0
"""The margin, in root-mean-square errors of the fast form."""
WIDEST_MARGIN = 1.0


@dataclass(frozen=True)
class Engine:
    """How a model is run. An audit stores this and resumes with it."""

    batch_size: int
    exact: str = "plain"
    """The float32 form, from which every reported score and every close call comes."""
    fast: str | None = None
    """The form that guides the search."""
    margin: float = 0.0
    """How near the threshold, in log-odds, a fast score is a close call."""
    device: str = "cpu"
    """The kind of device on which the margin was measured."""

    def moved_to(self, model: Model, options: EngineOptions) -> "Engine":
        """A stored engine for a later run or a worker. The fast form is dropped where its margin would not hold."""
        usable = self.device == model.device.type and (options.engine == "half" or has_half_precision(model.device))
        return replace(self, batch_size=plain_engine(model, options).batch_size, fast=self.fast if usable else None)


def log_odds(scores: ArrayLike, kind: str) -> Scores:
    """The scale on which a fast form's error is about the same for every score."""
    values = np.asarray(scores, dtype=np.float64)
    if kind == "logit":
        return values
    values = values.clip(1e-300, 1 - 1e-5)
    return np.asarray(np.log(values / (1 - values)))


def plain_engine(model: Model, options: EngineOptions) -> Engine:
    """On a CPU a batch should stay within the caches; on a GPU it should be large."""
    pixels = 128 * 224**2 if model.device.type == "cuda" else 8 * 224**2
    fitting = min(256, max(1, pixels // math.prod(model.preprocessing.size)))
    return Engine(options.batch_size or fitting, device=model.device.type)


def takes_fast_scores(settings: Settings) -> bool:
    """Algorithm 1 ranks sets by score, so rounding would change which it keeps, and with that its answer."""
    return settings.search != "beam"


def choose_engine(
    model: Model, options: EngineOptions, settings: Settings, queries: int, examples: Callable[[int], torch.Tensor]
) -> Engine:
    """The engine for a job of about so many queries. `examples` gives so many inputs like the job's."""
    engine, module, forced = plain_engine(model, options), model.network, options.engine != "auto"
    kind, allowed = settings.score, _candidates(model.device) if takes_fast_scores(settings) else ["folded"]
    names = [name for name in allowed if queries >= LEAST_QUERIES[name]]
    if forced:
        names = [name for name in FORMS if name == options.engine]
        if names and not isinstance(module, torch.nn.Module):
            raise ModelError(f"--engine {options.engine} needs a torch model; leave the option out.")
    if not names or not isinstance(module, torch.nn.Module):
        return engine
    # A GPU shows its speed only on large batches.
    inputs = examples(max(EXAMPLES[names[-1]], min(64, queries // 20) if model.device.type == "cuda" else 0))

    def measure(network: Network) -> tuple[Scores, float]:
        """The outputs, and the seconds per input of the quickest batch: the first also builds kernels."""
        batches = inputs.split(max(1, min(engine.batch_size, len(inputs) // 2)))
        tables, seconds = zip(*(_timed(call, network, batch, model.width) for batch in batches), strict=True)
        return np.vstack(tables), min(taken / len(table) for table, taken in zip(tables, seconds, strict=True))

    def watched(table: Scores) -> Scores:
        """The log-odds of the two classes that lead in each picture."""
        leading = np.argsort(as_scores(reference, model.outputs, kind))[:, -2:]
        return log_odds(np.take_along_axis(as_scores(table, model.outputs, kind), leading, 1), kind)

    try:
        reference, best = measure(module)
    except torch.OutOfMemoryError:
        return engine  # No room for copies either; the runner will find a batch that fits.
    if not forced and best * queries < LEAST_SECONDS:
        return engine
    for name in names:
        try:
            table, seconds = measure(form_of(module, name))
        except (ModelError, RuntimeError, TypeError):
            continue  # Not every module can be copied or cast, or takes channels-last input.
        if forced or seconds * LEAST_GAIN[name] < best:
            margin = MARGIN_IN_ERRORS * float(np.sqrt(np.mean((watched(table) - watched(reference)) ** 2)))
            if name == "folded" and agree(reference, table):
                engine, best = replace(engine, exact=name), seconds
            elif name == "half" and margin <= WIDEST_MARGIN:
                engine = replace(engine, fast=name, margin=max(margin, 0.01))
    if forced and options.engine not in (engine.exact, engine.fast):
        raise ModelError(f"--engine {options.engine} does not reproduce the scores of {model.name}; leave it out.")
    return engine


def _candidates(device: torch.device) -> list[str]:
    return ["folded", "half"] if has_half_precision(device) else ["folded"]


def _timed(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def fastest(module: torch.nn.Module, example: torch.Tensor, expected_calls: int) -> Network:
    """The quickest form of a tensor-to-tensor module whose output stays within 5% of the original's.

    For models that make masks, where rounding moves an outline by a pixel and no claim depends on it.
    """

    def run(network: Network) -> torch.Tensor:
        with full_precision():
            output: torch.Tensor = network(example).float().cpu()
            return output

    chosen: Network = module
    if expected_calls >= 8:
        reference, best = _timed(run, module)
        for name in _candidates(example.device):
            try:
                output, seconds = _timed(run, form := FORMS[name](module))
            except RuntimeError:
                continue
            if seconds * LEAST_GAIN[name] < best and (output - reference).norm() <= 0.05 * reference.norm():
                chosen, best = form, seconds
    return lambda inputs: full_precision()(chosen)(inputs).float()


class Runner:
    """A model with its engine's networks built."""

    def __init__(self, model: Model, engine: Engine, kind: str) -> None:
        self.model, self.engine, self.kind = model, engine, kind
        self.batch_size = engine.batch_size
        self._networks = {name: self._build(name) for name in (engine.exact, engine.fast) if name}

    def _build(self, name: str) -> Network:
        module = self.model.network
        return form_of(module, name) if name in FORMS and isinstance(module, torch.nn.Module) else module

    def scores(self, inputs: torch.Tensor, exact: bool) -> Scores:
        """(n, classes) scores of normalised inputs. The batch size halves for good whenever memory runs out."""
        network = self._networks[self.engine.exact if exact else self.engine.fast or self.engine.exact]
        while True:
            try:
                return np.vstack(
                    [self.model.answer(network, part, self.kind) for part in inputs.split(self.batch_size)]
                )
            except torch.OutOfMemoryError:
                if self.batch_size == 1:
                    raise ModelError(f"{self.model.device} has too little free memory for even one picture.") from None
                self.batch_size //= 2
