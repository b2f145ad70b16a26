"""Find what an image classifier needs to see.

The public names are imported on first use, so that commands which need no model never load torch.
"""

import os
from importlib import import_module
from typing import Any

# These libraries read their switches on import, and would otherwise contact their makers' servers.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")

_HOMES = {
    "InputError": "errors",
    "ModelError": "errors",
    "Record": "records.record",
    "Run": "records.run",
    "Settings": "records.settings",
    "Dataset": "data.dataset",
    "Sample": "data.sample",
    "load_dataset": "data.load",
    "load_sample": "data.load",
    "Model": "models.model",
    "load_model": "models.load",
    "find_sufficient_sets": "search.sufficient",
    "Explanation": "local.explanation",
    "explain": "api.explain",
    "audit": "api.audit",
    "learn_rules": "api.rules",
    "write_report": "api.report",
    "inspect": "api.inspect",
    "annotate": "api.annotate",
    "findings": "api.findings",
    "compare": "api.compare",
    "demo": "api.demo",
    "verify": "api.verify",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'suffice' has no attribute {name!r}")
    return getattr(import_module(f"suffice.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
