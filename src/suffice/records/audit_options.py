"""Which images an audit takes, and where it runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from suffice.errors import InputError
from suffice.records.option import option

VERIFIED_BY_DEFAULT = 50


@dataclass(frozen=True)
class AuditOptions:
    """Options of `audit`. In Python, `cluster` may also be a Dask `Client`."""

    limit: int | None = option(None, "Explain only this many images, a fair sample of the classes and splits.")
    seed: int = option(0, "Decides the order of the images, and the split where the data has none.")
    reuse: str | Path | None = option(
        None, "An earlier run whose scores need not be asked again.", cli_type=Path | None
    )
    workers: int = option(1, "Local processes. With GPUs, they are spread over all of them.")
    cluster: Any = option(None, "Address of a Dask scheduler whose workers do the work.", cli_type=str | None)

    def __post_init__(self) -> None:
        for name in ("limit", "workers"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"{name} is {value}; it must be at least 1.")
        if self.workers > 1 and self.cluster is not None:
            raise InputError("Give either --workers or --cluster, not both.")
