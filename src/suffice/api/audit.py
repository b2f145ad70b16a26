"""Auditing a model on a data set."""

from pathlib import Path
from typing import Any

from suffice.api.arguments import as_model, require_known
from suffice.data.load import load_dataset
from suffice.models.load import ModelSource
from suffice.models.model import Model
from suffice.records.audit_options import AuditOptions
from suffice.records.data_options import DataOptions
from suffice.records.finding_options import FindingOptions
from suffice.records.mask_options import MaskOptions
from suffice.records.model_options import EngineOptions, ModelOptions
from suffice.records.option import changed, take
from suffice.records.run import Run
from suffice.records.settings import Settings
from suffice.records.writer import require_run_folder
from suffice.report.html import write_report
from suffice.runs.audit import Audit


def audit(model: Model | ModelSource, data: Any, *, out: str | Path, **options: Any) -> Run:
    """Explain every image, store the records in the folder `out`, and write its `report.html`.

    The same call continues a run that was stopped, and explains only new or changed images. The options are the
    fields of `Settings`, `AuditOptions`, `EngineOptions`, `MaskOptions`, `FindingOptions`, `ModelOptions` and
    `DataOptions`.

    >>> run = audit(load_model("scenes-resnet18"), load_dataset("scenes"), out="run", limit=200)
    """
    settings, plan, engine = take(Settings, options), take(AuditOptions, options), take(EngineOptions, options)
    masks, findings = take(MaskOptions, options), take(FindingOptions, options)
    model_options, data_options = take(ModelOptions, options), take(DataOptions, options)
    require_known(options, "audit")
    folder = Path(out).expanduser()
    require_run_folder(folder)
    dataset = load_dataset(data, **changed(data_options))
    run = Audit(as_model(model, model_options), dataset, settings, plan, engine, masks, findings).run(folder)
    write_report(run)
    return run
