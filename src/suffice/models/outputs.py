"""From whatever a network returns to scores, with softmax or sigmoid applied exactly once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from suffice.errors import ModelError
from suffice.records.model_options import Outputs

Scores = NDArray[np.float64]

_LABELS_ONLY = "The model gives labels, not scores. An explanation needs a score for each class."
_ROUNDING = 0.01


def score_table(output: Any, count: int, width: int | None) -> Scores:
    """The (count, outputs) table in a network's answer. `width` is the number of outputs, where it is known."""
    if isinstance(output, Mapping):
        parts = [output["logits"]] if "logits" in output else list(output.values())
    else:
        several = isinstance(output, tuple) or (isinstance(output, list) and np.ndim(output[0]) > 1)
        parts = list(output) if several else [output]
    # A network that ends in `squeeze()` drops the batch's axis when it is given one picture.
    arrays = [np.atleast_2d(_array(part)) if count == 1 else _array(part) for part in parts]
    if all(array.dtype.kind in "biuUS" for array in arrays):
        raise ModelError(_LABELS_ONLY)
    tables = [
        array.reshape(count, -1)
        for array in arrays
        if array.dtype.kind == "f" and len(array) == count and array.squeeze().ndim <= min(count, 2)
    ]
    tables = [table for table in tables if table.shape[1] == width] or tables
    if not tables:
        shapes = ", ".join(str(array.shape) for array in arrays)
        raise ModelError(f"The model answered {count} pictures with shape {shapes}; it must give a row of scores each.")
    if len({table.shape for table in tables}) > 1:
        raise ModelError("The model has several outputs that could be its scores. Give --classes to tell which.")
    return tables[0].astype(np.float64)


def _array(part: Any) -> NDArray[Any]:
    if isinstance(part, torch.Tensor):
        part = (part.cpu().double() if part.is_floating_point() else part).numpy(force=True)
    return np.atleast_1d(part)


def kind_of(table: Scores, opaque: bool) -> Outputs:
    """What undeclared outputs are, where they leave no doubt."""
    bounded = ((table >= 0) & (table <= 1)).all()
    if bounded and table.shape[1] > 1 and np.allclose(table.sum(1), 1, atol=_ROUNDING):
        if np.isin(table, (0, 1)).all() and opaque:
            raise ModelError(f"{_LABELS_ONLY} If its 0s and 1s are probabilities, give --outputs probabilities.")
        return "probabilities"
    if bounded or opaque:
        raise ModelError("Say what the model returns: --outputs logits, multi-label or probabilities.")
    return "logits"


def as_scores(table: Scores, outputs: Outputs, kind: str) -> Scores:
    """A score per class, as a `probability` or `logit`. A row that holds no usable numbers is NaN."""
    binary = table.shape[1] == 1
    if outputs == "probabilities":
        if kind == "logit":
            raise ModelError("--score logit needs a model that gives logits, and this one gives probabilities.")
        if ((table < -_ROUNDING) | (table > 1 + _ROUNDING)).any():
            raise ModelError("The model's probabilities are not between 0 and 1; check --outputs.")
        return (np.hstack([1 - table, table]) if binary else table).clip(0, 1)
    logits = torch.from_numpy(np.hstack([-table, table]) if binary else table)
    if kind == "logit":
        return logits.numpy()
    return (logits.sigmoid() if binary or outputs == "multi-label" else logits.softmax(1)).numpy()
