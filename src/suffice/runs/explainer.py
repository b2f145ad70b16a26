"""Explaining a stream of images in one process. A single process and a cluster's workers run this same code."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from io import BytesIO
from typing import TypeVar

import numpy as np
from PIL import Image

from suffice.data.dataset import Entry
from suffice.data.sample import Sample
from suffice.errors import InputError, ModelError
from suffice.local.batching import Task, run_together
from suffice.local.explain import explaining
from suffice.masking.view import View, frame
from suffice.models.engines import Runner
from suffice.models.preprocessing import Preprocessing
from suffice.records.run import Preview
from suffice.records.settings import Settings
from suffice.records.writer import Explained, Skipped

T = TypeVar("T")
R = TypeVar("R")

PREVIEW_SIDE = 224
DECODED_AHEAD = 4


@dataclass(frozen=True)
class Job:
    entry: Entry
    stored: tuple[str, str] | None = None
    """From an earlier run: the digest of the photo and mask that it explained, and their scores."""


@dataclass(frozen=True)
class Ready:
    """A decoded image. It holds no pixels at the photo's own size, so many can wait for a batch."""

    sample: Sample
    digest: str
    view: View
    preview: Preview
    stored: str | None


def explain_jobs(jobs: Iterable[Job], runner: Runner, settings: Settings) -> Iterator[Explained | Skipped]:
    """Each job's outcome, as it ends. What is wrong with one image skips it; what is wrong with the model raises."""

    def task(ready: Ready | Skipped) -> Task[Explained | Skipped]:
        if isinstance(ready, Skipped):
            return ready
        try:
            record, scores = yield from explaining(ready.sample, ready.view, runner, settings, stored=ready.stored)
        except InputError as error:
            return Skipped(ready.sample.name, str(error))
        return Explained(record, ready.digest, ready.preview, scores.stored())

    decoded = ahead(lambda job: prepare(job, runner.model.preprocessing, settings), jobs)
    return run_together(map(task, decoded), runner)


def prepare(job: Job, preprocessing: Preprocessing, settings: Settings) -> Ready | Skipped:
    try:
        sample = job.entry.load()
        view = frame(sample, preprocessing, settings)
    except ModelError:
        raise
    except InputError as error:
        return Skipped(job.entry.name, str(error))
    stored = job.stored[1] if job.stored and job.stored[0] == sample.digest else None
    return Ready(replace(sample, photo=view.photo, mask=view.mask), sample.digest, view, _preview(view), stored)


def ahead(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, a few items ahead on other threads: decoding releases the interpreter's lock."""
    with ThreadPoolExecutor(2) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > DECODED_AHEAD:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _preview(view: View) -> Preview:
    photo = Image.fromarray(np.round(view.photo * 255).astype(np.uint8))
    photo.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    jpeg, png = BytesIO(), BytesIO()
    photo.save(jpeg, "JPEG", quality=85)
    Image.fromarray(view.mask).resize(photo.size, Image.Resampling.NEAREST).save(png, "PNG")
    return Preview(jpeg.getvalue(), png.getvalue())
