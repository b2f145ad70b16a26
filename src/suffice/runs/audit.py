"""An audit: plan the images, explain those that are new or changed, and save each as it ends."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np

from suffice.data.dataset import Dataset, Entry
from suffice.data.plan import plan
from suffice.errors import InputError
from suffice.local.calibration import VIEWS, calibrate
from suffice.models.engines import Engine, Runner, plain_engine, takes_fast_scores
from suffice.models.identity import identify, probes_of, require_repeatable
from suffice.models.model import Model
from suffice.progress import say, track
from suffice.records.audit_options import AuditOptions
from suffice.records.finding_options import FindingOptions
from suffice.records.mask_options import MaskOptions
from suffice.records.model_options import EngineOptions
from suffice.records.run import Run, RunInfo
from suffice.records.settings import Settings
from suffice.records.writer import Explained, Skipped, Writer, writing
from suffice.runs.compatibility import require_same_audit, require_same_scores
from suffice.runs.explainer import Job, Ready, explain_jobs, prepare
from suffice.runs.findings.expected import read_expectations
from suffice.runs.label_check import LabelCheck
from suffice.runs.origin import describe_origin
from suffice.runs.resume import outdated_images
from suffice.runs.transplant import run_transplants

MASKS = "masks"
_LIBRARIES = ("suffice", "torch", "timm", "transformers", "numpy", "pillow")


@dataclass(frozen=True)
class Audit:
    """Everything that an audit is told."""

    model: Model
    data: Dataset
    settings: Settings
    options: AuditOptions
    engine: EngineOptions
    masks: MaskOptions
    findings: FindingOptions

    def run(self, folder: Path) -> Run:
        """Start the run in `folder`, or continue it."""
        if (self.options.workers > 1 or self.options.cluster) and not find_spec("distributed"):
            raise InputError("--workers and --cluster need Dask. Install suffice with its `cluster` extra.")
        info, expectations = self._info(), read_expectations(self.findings, self.model.classes)
        earlier = Run(self.options.reuse) if self.options.reuse else None
        if earlier:
            require_same_scores(earlier, info)
        for problem in self.data.problems:
            say(problem)
        with writing(folder, info) as writer:
            run = Run(folder)
            if run.is_empty:
                writer.note("info", asdict(info))
                writer.note("engine", None)
            else:
                require_same_audit(run, info)
            entries = self._entries(run)
            outdated = outdated_images(run, entries)
            writer.plan([entry.name for entry in entries], outdated)
            writer.note("origin", describe_origin(self.model, self.data))
            writer.note("expectations", (run.note("expectations") or {}) | expectations.to_options())
            writer.note("unpaired", len(self.data.unpaired))
            done = run.digests()
            if todo := [entry for entry in entries if entry.name not in done]:
                if len(todo) < len(entries):
                    say(f"Continuing: {len(entries) - len(todo)} of {len(entries)} images are already explained.")
                engine = self._engine(todo, run, earlier)
                writer.note("engine", asdict(engine))
                check = LabelCheck(self.model.classes, (entry.label for entry in todo))
                with closing(self._explain(_jobs(todo, outdated, run, earlier), len(todo), engine, info)) as outcomes:
                    for outcome in track(outcomes, "Explaining", len(todo)):
                        writer.save(outcome)
                        if isinstance(outcome, Explained):
                            check.see(outcome.record)
                require_repeatable(np.array(info.model_identity["probes"]), probes_of(self.model))
            self._finish(entries, run, writer)
        return Run(folder)

    def _info(self) -> RunInfo:
        return RunInfo(
            settings=replace(self.settings, budget=self.settings.query_cap),
            model=self.model.name,
            classes=self.model.classes,
            model_identity=identify(self.model),
            data=self.data.path.resolve().name if self.data.path else "samples",
            data_format=self.data.format,
            data_size=len(self.data),
            seed=self.options.seed,
            masks_by=None,
            versions={name: version(name) for name in _LIBRARIES},
            created=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def _entries(self, run: Run) -> list[Entry]:
        """The images within the limit, and any others that the run has explained already; each with a mask."""
        done, limit = run.digests(), self.options.limit or len(self.data)
        order = plan(self.data, seed=self.options.seed, limit=None if done else limit)
        entries = [entry for position, entry in enumerate(order) if position < limit or entry.name in done]
        if self.data.masked and self.masks == MaskOptions():
            return entries
        from suffice.segment.many import with_masks

        return with_masks(entries, run.folder / MASKS, self.masks, self.model.device)

    def _engine(self, todo: list[Entry], run: Run, earlier: Run | None) -> Engine:
        """Fast scores only make sense with the margin that was measured for them, so a stored engine is kept."""
        inherits = self.engine.engine == "half" or (self.engine.engine == "auto" and takes_fast_scores(self.settings))
        if stored := run.note("engine") or (earlier.note("engine") if earlier and inherits else None):
            return Engine(**stored).moved_to(self.model, self.engine)
        prepared = (prepare(Job(entry), self.model.preprocessing, self.settings) for entry in todo)
        views = list(islice((ready.view for ready in prepared if isinstance(ready, Ready)), VIEWS))
        if not views:
            return plain_engine(self.model, self.engine)
        return calibrate(self.model, views, len(todo), self.settings, self.engine)

    def _explain(
        self, jobs: Iterator[Job], count: int, engine: Engine, info: RunInfo
    ) -> Generator[Explained | Skipped, None, None]:
        if self.options.workers > 1 or self.options.cluster:
            from suffice.runs.cluster import explain_on_cluster

            yield from explain_on_cluster(jobs, count, self.model, engine, info, self.options, self.engine)
        else:
            yield from explain_jobs(jobs, Runner(self.model, engine, self.settings.score), self.settings)

    def _finish(self, entries: list[Entry], run: Run, writer: Writer) -> None:
        records, by_name = list(run.records()), {entry.name: entry for entry in entries}
        makers = sorted({record.masks_by for record in records if record.masks_by})
        writer.note("info", asdict(replace(run.info, data_size=len(self.data), masks_by="; ".join(makers) or None)))
        engine = self._engine([], run, None)
        runner = Runner(self.model, replace(engine, fast=None), self.settings.score)
        writer.note("transplants", run_transplants(runner, self.settings, records, lambda n: by_name[n].load()))
        writer.note("finished", True)


def _jobs(todo: list[Entry], digests: dict[str, str | None], run: Run, earlier: Run | None) -> Iterator[Job]:
    """Each image with the scores that are known for it: the earlier run's, or this run's if only its label changed."""
    reusable = earlier.digests() if earlier else {}
    for entry in todo:
        source, digest = (run, digests[entry.name]) if entry.name in digests else (earlier, reusable.get(entry.name))
        scores = source.stored_scores(digest) if source and digest else None
        yield Job(entry, (digest, scores) if digest and scores else None)
