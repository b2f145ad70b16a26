"""Where a run's model and data came from, so that `verify` can find them again. No report shows this."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from suffice.data.dataset import Dataset
from suffice.models.model import Model


def describe_origin(model: Model, data: Dataset) -> dict[str, Any]:
    """JSON values. A source is None where it was an object in memory."""
    origin = {
        "model": model.origin and model.origin[0],
        "model_options": asdict(model.origin[1]) | {"device": None} if model.origin else {},
        "data": data.path,
        "data_options": asdict(data.options) if data.path else {},
    }
    return dict(_plain(origin))


def _plain(value: Any) -> Any:
    """A key that is a colour becomes `R,G,B`, as a names file would spell it."""
    if isinstance(value, Mapping):
        return {
            ",".join(map(str, key)) if isinstance(key, tuple) else str(key): _plain(item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Path):
        return str(value.absolute())
    return value.tolist() if hasattr(value, "tolist") else value
