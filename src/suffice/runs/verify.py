"""Asking the plain, full-precision model again about what a run claims."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from suffice.data.dataset import Entry
from suffice.local.batching import Request, Task, run_together
from suffice.masking.blend import Blender
from suffice.masking.view import View, frame
from suffice.models.engines import Runner, plain_engine
from suffice.models.identity import TOLERANCE, differences, identify
from suffice.models.model import Model
from suffice.models.outputs import Scores
from suffice.progress import printable, track
from suffice.records.model_options import EngineOptions
from suffice.records.record import Record
from suffice.records.run import Run
from suffice.records.settings import Settings
from suffice.runs.resume import current_digests
from suffice.search.subsets import one_fewer

_SHOWN = 50


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It passes only if some image was asked about again and nothing failed."""

    images: int
    """Records in the run. Each was checked against its checksum, photo and mask."""
    requeried: int
    failures: tuple[str, ...]
    partial: bool

    @property
    def passed(self) -> bool:
        return self.requeried > 0 and not self.failures

    def __str__(self) -> str:
        lines = [printable(failure) for failure in self.failures[:_SHOWN]]
        if len(self.failures) > _SHOWN:
            lines.append(f"... and {len(self.failures) - _SHOWN} more")
        summary = (
            f"{'Verified' if self.passed else 'Failed'}: {self.images} records checked against their photos and masks, "
            f"and the claims of {self.requeried} asked again.{' The run is partial.' if self.partial else ''}"
        )
        return "\n".join([*lines, summary])


def verify(run: Run, model: Model, entries: Mapping[str, Entry], sample: int | None, seed: int | None) -> Verification:
    """Check every record's inputs, and re-query the claims of `sample` images (None for all)."""
    failures = [f"The model has changed: {change}." for change in differences(run.info.model_identity, identify(model))]
    faults = dict.fromkeys(run.edited(), "its record was changed after the audit")
    records, stored = {record.image: record for record in run.records()}, run.digests()
    faults |= {name: "it is not in the data" for name in records if name not in entries}
    for entry, digest in current_digests([entries[name] for name in records if name not in faults]):
        if digest != stored[entry.name]:
            faults[entry.name] = "its photo or mask has changed" if digest else "its photo or mask cannot be read"
    failures += [f"{name}: {fault}." for name, fault in faults.items()]

    sound = [name for name in records if name not in faults]
    chosen = random.Random(seed).sample(sound, min(sample or len(sound), len(sound)))
    settings = run.info.settings
    runner = Runner(model, plain_engine(model, EngineOptions()), settings.score)
    tasks = (_requery(records[name], entries[name], model, settings) for name in chosen)
    for found in track(run_together(tasks, runner), "Verifying", len(chosen)):
        failures += found
    return Verification(len(records), len(chosen), tuple(failures), run.partial)


def _requery(record: Record, entry: Entry, model: Model, settings: Settings) -> Task[list[str]]:
    view = frame(entry.load(), model.preprocessing, settings)
    named = {name for found in (*record.sufficient, *(record.necessary or ())) for name in found.concepts}
    if view.concepts != record.concepts or named - {*view.concepts} or record.predicted not in model.classes:
        return [f"{record.image}: its concepts or class are not those of the record."]
    sets = [view.subset(found.concepts) for found in record.sufficient]
    hidden = [view.full ^ view.subset(found.concepts) for found in record.necessary or ()]
    subsets = list({view.full, 0, *sets, *hidden, *(fewer for subset in sets for fewer in one_fewer(subset))})
    table = yield Request(Blender(view, settings, model.device, model.preprocessing.normalise), subsets, exact=True)
    claims = _false_claims(record, view, dict(zip(subsets, table, strict=True)), model.classes, settings.tau)
    return [f"{record.image}: {claim}." for claim in claims]


def _false_claims(record: Record, view: View, rows: dict[int, Scores], classes: list[str], tau: float) -> Iterator[str]:
    """Each comparison is written so that NaN fails it."""
    whole = rows[view.full]
    score = {subset: row[classes.index(record.predicted)] for subset, row in rows.items()}
    threshold, slack = tau * score[view.full], TOLERANCE * max(1, abs(record.score))

    def words(subset: int) -> str:
        return "the full image" if subset == view.full else " ∧ ".join(view.names(subset)) or "the blank"

    if not score[view.full] >= whole.max() - slack:
        yield f"the model predicts {classes[whole.argmax()]}, not {record.predicted}"
    recorded = {view.full: record.score, 0: record.blank_score}
    for found in record.sufficient:
        subset = view.subset(found.concepts)
        recorded[subset] = found.score
        if not score[subset] >= threshold - slack:
            yield f"{words(subset)} is not sufficient"
        for fewer in one_fewer(subset):
            if not score[fewer] < threshold + slack:
                yield f"{words(subset)} is not minimal, because {words(fewer)} suffices"
    for found in record.necessary or ():
        hidden = view.subset(found.concepts)
        recorded[view.full ^ hidden] = found.score
        if not score[view.full ^ hidden] < threshold + slack:
            yield f"{words(hidden)} is not necessary"
    for subset, value in recorded.items():
        if not abs(score[subset] - value) <= slack:
            yield f"{words(subset)} scores {score[subset]:.5f}, not {value:.5f}"
