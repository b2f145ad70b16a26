"""Verifying a run."""

from pathlib import Path
from typing import Any

from suffice.api.arguments import as_model, require_known
from suffice.data.dataset import Dataset
from suffice.data.load import load_dataset
from suffice.errors import InputError
from suffice.models.load import ModelSource
from suffice.models.model import Model
from suffice.records.audit_options import VERIFIED_BY_DEFAULT
from suffice.records.data_options import DataOptions
from suffice.records.model_options import ModelOptions
from suffice.records.option import changed, take
from suffice.records.run import Run
from suffice.runs import verify as checks
from suffice.runs.audit import MASKS
from suffice.segment.many import with_stored_mask


def verify(
    run: Run | str | Path,
    *,
    model: Model | ModelSource | None = None,
    data: Any = None,
    sample: int | None = VERIFIED_BY_DEFAULT,
    seed: int | None = None,
    **options: Any,
) -> checks.Verification:
    """Check a run against its photos, and ask the plain model again about `sample` random images (None for all).

    `model` and `data` are needed where they have moved or were objects in memory. They are loaded with the audit's
    options; fields of `ModelOptions` and `DataOptions` that are given here replace those.
    """
    run = Run.of(run)
    given_model, given_data = changed(take(ModelOptions, options)), changed(take(DataOptions, options))
    require_known(options, "verify")
    if sample is not None and sample < 1:
        raise InputError(f"sample is {sample}; it must be at least 1.")
    origin = run.note("origin") or {}
    model, data = _located("model", model, origin), _located("data", data, origin)
    if not isinstance(data, Dataset):
        given_data = origin.get("data_options", {}) | given_data
    if not isinstance(model, Model):
        given_model = (
            origin.get("model_options", {}) | given_model | {"trust_remote_code": "trust_remote_code" in given_model}
        )
    dataset, loaded = load_dataset(data, **given_data), as_model(model, ModelOptions(**given_model))
    entries = {entry.name: entry for entry in dataset.entries}
    if (run.folder / MASKS).is_dir():
        entries = {
            record.image: with_stored_mask(entries[record.image], run.folder / MASKS, record.masks_by or "")
            for record in run.records()
            if record.image in entries
        }
    return checks.verify(run, loaded, entries, sample, seed)


def _located(what: str, given: Any, origin: dict[str, Any]) -> Any:
    if given is not None:
        return given
    stored = origin.get(what)
    if stored is None:
        raise InputError(f"The run does not know where its {what} is; give --{what}.")
    if ".py:" in stored:
        # A run folder may come from somebody else, so its contents alone never cause code to run.
        raise InputError(f"The run's model is code ({stored}). To run it, name it yourself with --model.")
    if Path(stored).is_absolute() and not Path(stored).exists():
        raise InputError(f"The run's {what} is no longer at {stored}; give --{what}.")
    return stored
