"""`suffice verify`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import RunFolder
from suffice.records.audit_options import VERIFIED_BY_DEFAULT
from suffice.records.data_options import DataOptions
from suffice.records.model_options import ModelOptions
from suffice.records.option import changed


def verify(
    run: RunFolder,
    *,
    model: Annotated[str | None, typer.Option(help="The model, if it has moved or is a file.py:function.")] = None,
    data: Annotated[Path | None, typer.Option(help="The data, if it has moved.")] = None,
    sample: Annotated[int, typer.Option(help="How many random images to ask about again.")] = VERIFIED_BY_DEFAULT,
    everything: Annotated[bool, typer.Option("--all", help="Ask about every image again.")] = False,
    seed: Annotated[int | None, typer.Option(help="Draw the same sample each time.")] = None,
    model_options: ModelOptions,
    data_options: DataOptions,
) -> None:
    """Re-check a run's claims with the plain model."""
    from suffice.api.verify import verify

    options = changed(model_options, data_options)
    result = verify(run, model=model, data=data, sample=None if everything else sample, seed=seed, **options)
    print(result)
    raise typer.Exit(0 if result.passed else 1)
