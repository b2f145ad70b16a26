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
    sent: int = 0
    answers: list[Scores] = field(default_factory=list)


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

    def take(self, room: int) -> list[tuple[_Waiting[T], list[int]]]:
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


def run_together(tasks: Iterable[Task[T]], runner: Runner) -> Iterator[T]:
    """Each task's result as it ends. A task is started only to fill a batch, which bounds the images in memory."""
    unstarted, lanes = iter(tasks), _Lanes[T]()
    while True:
        while max(lanes.sizes.values()) < runner.batch_size and (task := next(unstarted, None)):
            yield from lanes.advance(task, None)
        if not (batch := lanes.take(runner.batch_size)):
            return
        pictures = [waiting.request.blender.pictures(subsets) for waiting, subsets in batch]
        scores = runner.scores(torch.cat(pictures), batch[0][0].request.exact)
        for waiting, subsets in batch:
            waiting.answers.append(scores[: len(subsets)])
            scores = scores[len(subsets) :]
            if waiting.sent == len(waiting.request.subsets):
                yield from lanes.advance(waiting.task, np.vstack(waiting.answers))
