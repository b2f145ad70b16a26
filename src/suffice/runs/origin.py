"""Where a run's model and data came from, so that `verify` can find them again. No report shows this."""

import json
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
    return dict(json.loads(json.dumps(origin, default=_plain)))


def _plain(value: Any) -> Any:
    return str(value.absolute()) if isinstance(value, Path) else value.tolist()
