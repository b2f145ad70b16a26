"""Keeping the model's batches full by explaining several images at once."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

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
    answers: list[Scores] = field(default_factory=list)
    answered: int = 0

    @property
    def unanswered(self) -> int:
        return len(self.request.subsets) - self.answered


def run_together(tasks: Iterable[Task[T]], runner: Runner) -> Iterator[T]:
    """Each task's result as it ends. A task is started only to fill a batch, which bounds the images in memory."""
    unstarted = iter(tasks)
    lanes: dict[bool, deque[_Waiting[T]]] = {True: deque(), False: deque()}
    queued = {True: 0, False: 0}

    def advance(task: Task[T], answer: Scores | None) -> Iterator[T]:
        try:
            request = next(task) if answer is None else task.send(answer)
        except StopIteration as end:
            yield end.value
        else:
            lanes[request.exact].append(_Waiting(task, request))
            queued[request.exact] += len(request.subsets)

    while True:
        while max(queued.values()) < runner.batch_size and (task := next(unstarted, None)):
            yield from advance(task, None)
        if not any(queued.values()):
            return
        # A full batch of exact queries goes first: it ends images, which frees their memory and gets them saved.
        exact = queued[True] >= min(runner.batch_size, queued[False])
        lane = lanes[exact]
        queued[exact] -= _answer_one_batch(lane, runner, exact)
        while lane and not lane[0].unanswered:
            waiting = lane.popleft()
            yield from advance(waiting.task, np.vstack(waiting.answers))


def _answer_one_batch(lane: deque[_Waiting[T]], runner: Runner, exact: bool) -> int:
    parts: list[torch.Tensor] = []
    room = runner.batch_size
    for waiting in lane:
        if room:
            parts.append(waiting.request.blender.pictures(waiting.request.subsets[waiting.answered :][:room]))
            room -= len(parts[-1])
    scores = runner.scores(torch.cat(parts), exact)
    for waiting, answer in zip(lane, np.split(scores, np.cumsum([len(part) for part in parts])[:-1]), strict=False):
        waiting.answers.append(answer)
        waiting.answered += len(answer)
    return len(scores)
