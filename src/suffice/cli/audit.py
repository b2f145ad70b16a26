"""`suffice audit`."""

from pathlib import Path
from typing import Annotated

import typer

from suffice.cli.shared import ModelName
from suffice.progress import printable, say
from suffice.records.audit_options import AuditOptions
from suffice.records.data_options import DataOptions
from suffice.records.finding_options import FindingOptions
from suffice.records.mask_options import MaskOptions
from suffice.records.model_options import EngineOptions, ModelOptions
from suffice.records.option import changed
from suffice.records.run import REPORT
from suffice.records.settings import Settings

_SKIPS_SHOWN = 10


def audit(
    data: Annotated[Path, typer.Argument(help="A folder or annotation file.", exists=True)],
    *,
    model: ModelName,
    out: Annotated[Path, typer.Option(help="The run's folder. An unfinished run there is continued.")],
    plan: AuditOptions,
    settings: Settings,
    model_options: ModelOptions,
    data_options: DataOptions,
    masks: MaskOptions,
    findings: FindingOptions,
    engine_options: EngineOptions,
) -> None:
    """Explain every image, learn rules and write a report."""
    from suffice.api.audit import audit
    from suffice.runs.findings import find

    options = changed(plan, settings, model_options, data_options, masks, findings, engine_options)
    try:
        run = audit(model, data, out=out, **options)
    except KeyboardInterrupt:
        say("Stopped. What is finished is saved, and the same command continues from there.")
        raise
    print(find(run), end="\n\n")
    skipped = run.skipped
    for image, reason in list(skipped.items())[:_SKIPS_SHOWN]:
        say(f"Skipped {image}: {reason}")
    print(printable(f"Explained {run.planned - len(skipped)} of {run.planned} images. Open {out / REPORT}"))
    raise typer.Exit(1 if skipped else 0)
