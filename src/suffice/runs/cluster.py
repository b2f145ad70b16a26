"""Spreading an audit's images over Dask workers. They only compute; the process that started the audit writes."""

import logging
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from threading import Lock
from typing import Any

import torch
from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin, as_completed, get_worker

from suffice.errors import InputError, ModelError
from suffice.models.engines import Engine, Runner
from suffice.models.identity import differences, identify
from suffice.models.load import load_model
from suffice.models.model import Model
from suffice.progress import say
from suffice.records.audit_options import AuditOptions
from suffice.records.model_options import EngineOptions
from suffice.records.run import RunInfo
from suffice.records.writer import Explained, Skipped
from suffice.runs.explainer import Job, explain_jobs

TASKS_PER_WORKER = 2
IMAGES_PER_TASK = 16
_LOADING = Lock()


def local_cluster(workers: int) -> Any:
    """Every address is spelled out: by default Dask opens HTTP ports to the network and looks up a public address."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.ERROR,
    )


class _Explainer(WorkerPlugin):  # type: ignore[misc]
    """Reaches every worker, also one that joins or restarts later, and loads the model there once."""

    def __init__(
        self, model: Model, engine: Engine, info: RunInfo, running: EngineOptions, threads: int | None
    ) -> None:
        self.name = f"suffice-{uuid.uuid4().hex}"
        self.source = model.origin or model
        # A device that the user named holds everywhere. Otherwise local workers share out this machine's GPUs.
        named = model.origin[1].device if model.origin else None
        self.device = named or ((str(model.device) if model.device.index else model.device.type) if threads else None)
        self.engine, self.info, self.running, self.threads = engine, info, running, threads
        self.runner: Runner | None = None

    def explain(self, jobs: list[Job], worker: Any) -> list[Explained | Skipped]:
        with _LOADING:
            self.runner = self.runner or self._load(worker)
        return list(explain_jobs(jobs, self.runner, self.info.settings))

    def _load(self, worker: Any) -> Runner:
        torch.set_num_threads(self.threads or torch.get_num_threads())
        in_turn = self.device == "cuda" and self.threads
        device = f"cuda:{worker.name % torch.cuda.device_count()}" if in_turn else self.device
        if isinstance(self.source, Model):
            model = self.source.on(device)
        else:
            model = load_model(self.source[0], **asdict(self.source[1]) | {"device": device})
        if changes := differences(self.info.model_identity, identify(model)):
            raise ModelError(f"The worker at {worker.address} has another model: {'; '.join(changes)}.")
        return Runner(model, self.engine.moved_to(model, self.running), self.info.settings.score)


def _explain(plugin: str, jobs: list[Job]) -> list[Explained | Skipped]:
    worker = get_worker()
    explainer: _Explainer = worker.plugins[plugin]
    return explainer.explain(jobs, worker)


def explain_on_cluster(
    jobs: Iterable[Job],
    count: int,
    model: Model,
    engine: Engine,
    info: RunInfo,
    options: AuditOptions,
    running: EngineOptions,
) -> Iterator[Explained | Skipped]:
    """Each of `count` jobs' outcome. A dead worker's images go to another, and few are ever in flight."""
    with ExitStack() as stack:
        local = options.cluster is None
        target = stack.enter_context(local_cluster(options.workers)) if local else options.cluster
        client = stack.enter_context(_connected(target))
        threads = max(1, torch.get_num_threads() // options.workers) if local else None
        plugin = _Explainer(model, engine, info, running, threads)
        if not client.nthreads():
            say("The scheduler has no workers yet; waiting for one.")
        client.register_plugin(plugin)
        waiting, ended = map(_portable, jobs), as_completed(loop=client.loop)
        sent: dict[Any, list[Job]] = {}
        alone: list[Job] = []
        stack.callback(_leave, client, plugin.name, sent)
        while True:
            slots = TASKS_PER_WORKER * max(1, sum(client.nthreads().values()))
            size = max(1, min(IMAGES_PER_TASK, count // (2 * slots)))
            while len(sent) < slots and (chunk := [alone.pop()] if alone else list(islice(waiting, size))):
                future = client.submit(_explain, plugin.name, chunk, pure=False)
                sent[future] = chunk
                ended.add(future)
            if not sent:
                return
            future = next(ended)
            chunk = sent.pop(future)
            try:
                yield from future.result()
            except KilledWorker:
                if len(chunk) > 1:
                    alone += chunk
                else:
                    yield Skipped(chunk[0].entry.name, "Its worker died several times.")
            except CancelledError as error:
                raise OSError(
                    "The scheduler is gone. What is finished is saved, and the same command continues."
                ) from error


def _portable(job: Job) -> Job:
    """An image in memory is sent alone, not with the whole sequence that it belongs to."""
    if job.entry.path is None:
        with suppress(InputError):
            return replace(job, entry=replace(job.entry, read=partial(replace, job.entry.load())))
    return job


def _leave(client: Any, plugin: str, sent: Iterable[Any]) -> None:
    """Free the model and drop unfinished work on a cluster that outlives the audit."""
    if client.status == "running":
        client.cancel(list(sent))
        client.unregister_worker_plugin(plugin)


def _connected(target: Any) -> AbstractContextManager[Any]:
    return nullcontext(target) if isinstance(target, Client) else Client(target, set_as_default=False)
