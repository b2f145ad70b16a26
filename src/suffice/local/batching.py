"""Keeping the model's batches full by explaining several images at once."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
import torch

from suffice.masking.blend import Blender
from suffice.models.engines import Runner
from suffice.models.outputs import Scores

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """Subsets of one image to score, in full precision or with the fast form."""

    blender: Blender
    subsets: list[int]
    exact: bool


Task = Generator[Request, Scores, T]
"""Work on one image: yields requests, and is sent the (subsets, classes) scores of each."""


@dataclass
class _Waiting(Generic[T]):
    task: Task[T]
    request: Request
    sent: int = 0
    answers: list[Scores] = field(default_factory=list)


Batch = list[tuple[_Waiting[T], list[int]]]


class _Lanes(Generic[T]):
    """The queries that wait for a batch: the exact ones in one lane, the fast ones in the other."""

    def __init__(self) -> None:
        self.waiting: dict[bool, deque[_Waiting[T]]] = {True: deque(), False: deque()}
        self.sizes = {True: 0, False: 0}

    def advance(self, task: Task[T], answer: Scores | None) -> Iterator[T]:
        """Queue the task's next request, or yield its result."""
        try:
            request = next(task) if answer is None else task.send(answer)
        except StopIteration as end:
            yield end.value
        else:
            self.waiting[request.exact].append(_Waiting(task, request))
            self.sizes[request.exact] += len(request.subsets)

    def take(self, room: int) -> Batch[T]:
        """A full batch of exact queries goes first: it ends images, which frees their memory and gets them saved."""
        exact = self.sizes[True] >= min(room, max(1, self.sizes[False]))
        lane, batch = self.waiting[exact], []
        while lane and room:
            first = lane[0]
            subsets = first.request.subsets[first.sent : first.sent + room]
            batch.append((first, subsets))
            first.sent += len(subsets)
            self.sizes[exact] -= len(subsets)
            room -= len(subsets)
            if first.sent == len(first.request.subsets):
                lane.popleft()
        return batch


def run_together(tasks: Iterable[Task[T]], runner: Runner, streams: int = 1) -> Iterator[T]:
    """Each task's result as it ends. A task is started only to fill a batch, which bounds the images in memory.

    With several `streams`, that many batches are scored at once on a share of the cores each, while the searches go on.
    """
    unstarted, lanes = iter(tasks), _Lanes[T]()
    flying: deque[tuple[Batch[T], Callable[[], Scores]]] = deque()
    with _scoring(runner, streams) as start:
        while True:
            while max(lanes.sizes.values()) < runner.batch_size and (task := next(unstarted, None)):
                yield from lanes.advance(task, None)
            if len(flying) < 2 * streams - 1 and (batch := lanes.take(runner.batch_size)):
                flying.append((batch, start(batch)))
                continue
            if not flying:
                return
            batch, result = flying.popleft()
            scores = result()
            for waiting, subsets in batch:
                waiting.answers.append(scores[: len(subsets)])
                scores = scores[len(subsets) :]
                if sum(map(len, waiting.answers)) == len(waiting.request.subsets):
                    yield from lanes.advance(waiting.task, np.vstack(waiting.answers))


@contextmanager
def _scoring(runner: Runner, streams: int) -> Iterator[Callable[[Batch[Any]], Callable[[], Scores]]]:
    """A function that starts on a batch, and returns another that waits for its scores."""

    def score(batch: Batch[Any]) -> Scores:
        pictures = [waiting.request.blender.pictures(subsets) for waiting, subsets in batch]
        return runner.scores(torch.cat(pictures), batch[0][0].request.exact)

    if streams == 1:
        yield lambda batch: partial(score, batch)
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // streams))
    try:
        with ThreadPoolExecutor(streams) as pool:
            yield lambda batch: pool.submit(score, batch).result
    finally:
        torch.set_num_threads(threads)
