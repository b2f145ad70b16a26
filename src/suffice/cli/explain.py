"""`suffice explain`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import AsJson, ModelName, show
from suffice.progress import say
from suffice.records.data_options import DataOptions
from suffice.records.mask_options import MaskOptions
from suffice.records.model_options import EngineOptions, ModelOptions
from suffice.records.option import changed
from suffice.records.settings import Settings


def explain(
    image: Annotated[Path, typer.Argument(help="The photo.", exists=True, dir_okay=False)],
    *,
    model: ModelName,
    mask: Annotated[Path | None, typer.Option(help="Its mask or annotation. Without one, a mask is made.")] = None,
    target: Annotated[str | None, typer.Option("--class", help="Explain this class, not the predicted one.")] = None,
    out: Annotated[Path | None, typer.Option(help="Also draw a card, as .png or .html.")] = None,
    as_json: AsJson = False,
    settings: Settings,
    model_options: ModelOptions,
    data_options: DataOptions,
    masks: MaskOptions,
    engine_options: EngineOptions,
) -> None:
    """Say what the model needs to see in one photo."""
    from suffice.api.explain import explain

    options = changed(settings, model_options, data_options, masks, engine_options)
    explanation = explain(model, image, mask, target=target, **options)
    show(explanation, as_json)
    if out:
        explanation.save(out)
        say(f"Wrote {out}")
