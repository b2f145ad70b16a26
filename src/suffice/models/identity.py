"""Telling whether a model is the same one, and whether it answers the same way twice."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from suffice.errors import ModelError
from suffice.models.model import Model, Network, call
from suffice.models.outputs import Scores
from suffice.models.preprocessing import Preprocessing

TOLERANCE = 1e-4
"""How far two full-precision answers to one picture may differ, as a share of the largest output (at least 1)."""


def probe(network: Network, preprocessing: Preprocessing, device: torch.device, width: int | None) -> Scores:
    """Raw outputs for three fixed pictures of coloured waves. Stored runs hold these, so they must never change."""
    rows, columns = np.meshgrid(*(np.linspace(0, 1, side) for side in preprocessing.size), indexing="ij")
    waves = [np.sin(n * n * rows + n) * np.cos((2 * n + 1) * columns + n * n) for n in range(1, 10)]
    pictures = torch.tensor(0.5 + 0.5 * np.reshape(waves, (3, 3, *rows.shape)), dtype=torch.float32, device=device)
    table = call(network, preprocessing.normalise(pictures), width)
    if np.isnan(table).any() or np.isposinf(table).any():
        raise ModelError("The model returns NaN or infinity for plain test pictures; check its weights and input.")
    return table.clip(-1e4)


def agree(first: Scores, second: Scores) -> bool:
    allowed = TOLERANCE * max(1.0, np.abs(first).max())
    return first.shape == second.shape and bool(np.abs(first - second).max() <= allowed)


def require_repeatable(first: Scores, second: Scores) -> None:
    if not agree(first, second):
        raise ModelError(
            f"The model gave different scores for the same picture (the tolerance is {TOLERANCE:g}). "
            "Turn off dropout, augmentation and anything else that is random."
        )


def probes_of(model: Model) -> Scores:
    return probe(model.network, model.preprocessing, model.device, model.width)


def identify(model: Model) -> dict[str, Any]:
    """What a run stores of its model, as JSON values."""
    identity = {
        "weights": _weights_digest(model),
        "preprocessing": asdict(model.preprocessing),
        "outputs": model.outputs,
        "classes": model.classes,
        "probes": probes_of(model).tolist(),
    }
    return dict(json.loads(json.dumps(identity)))


def _weights_digest(model: Model) -> str | None:
    if model.file:
        with model.file.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if not isinstance(model.network, torch.nn.Module):
        return None
    digest = hashlib.sha256()
    for tensor in (*model.network.parameters(), *model.network.buffers()):
        digest.update(hashlib.sha256(tensor.numpy(force=True).ravel().data).digest())
    return digest.hexdigest()


def differences(stored: dict[str, Any], current: dict[str, Any]) -> list[str]:
    """In words, how the `current` identity differs from the `stored` one."""
    found = [
        f"{name} was {value} and is {current['preprocessing'].get(name)}"
        for name, value in stored["preprocessing"].items()
        if value != current["preprocessing"].get(name)
    ]
    found += [
        f"the model's {name} differ" for name in ("weights", "outputs", "classes") if stored[name] != current[name]
    ]
    if not found and not agree(np.array(stored["probes"]), np.array(current["probes"])):
        found.append("the model's scores on fixed test pictures differ")
    return found
