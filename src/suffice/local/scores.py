"""One image's scores: asked once each, in full precision wherever it matters, and stored for later runs."""

import json
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from suffice.errors import InputError
from suffice.local.batching import Request, Task
from suffice.masking.blend import Blender
from suffice.models.engines import Engine, log_odds
from suffice.models.outputs import Scores as Table
from suffice.records.settings import Settings
from suffice.search.ledger import Asking

T = TypeVar("T")


def rounded(score: float) -> float:
    """Seven digits: all that float32 has. The search sees the same number that the record shows."""
    return float(f"{score:.7g}")


class Answer(NamedTuple):
    score: float
    top: int


class Scores:
    """The explained class's score for subsets of one image. `target` is that class, or None for the predicted one."""

    def __init__(
        self, blender: Blender, full: int, settings: Settings, engine: Engine, target: int | None, stored: str | None
    ) -> None:
        self.blender, self.full, self.settings, self.target = blender, full, settings, target
        self.margin = engine.margin if engine.fast else None
        self.exact: dict[int, Answer] = {}
        self.fast: dict[int, float] = {}
        self.asked: dict[int, None] = {}
        """The subsets that searches have asked for, in order."""
        self._trusted: set[int] = set()
        if stored:
            known = json.loads(stored)
            self.exact = {subset: Answer(score, top) for subset, score, top in known["exact"]}
            self.fast = dict(known["fast"])
            self.target = self.exact[full].top

    def stored(self) -> str:
        exact = [(subset, *answer) for subset, answer in self.exact.items()]
        return json.dumps({"exact": exact, "fast": list(self.fast.items())}, separators=(",", ":"))

    @property
    def threshold(self) -> float:
        return self.settings.tau * self.exact[self.full].score

    def ask_exactly(self, subsets: Iterable[int]) -> Task[list[Answer]]:
        """Full-precision answers. The first subset ever asked must be the full image."""
        subsets = list(subsets)
        if unknown := [subset for subset in dict.fromkeys(subsets) if subset not in self.exact]:
            table = yield Request(self.blender, unknown, exact=True)
            if np.isnan(table).any():
                raise InputError("The model returned NaN for this photo, or for a part of it.")
            if self.target is None:
                self.target = int(table[0].argmax())
            self.exact.update(zip(unknown, map(Answer, self._column(table), table.argmax(1).tolist()), strict=True))
        return [self.exact[subset] for subset in subsets]

    def _column(self, table: Table) -> list[float]:
        return [rounded(score) for score in table[:, self.target].tolist()]

    def ask(self, subsets: list[int]) -> Task[list[float]]:
        """Scores that are on the right side of the threshold: fast ones, except for close calls."""
        self.asked |= dict.fromkeys(subsets)
        rough = [subset for subset in subsets if subset not in (0, self.full)] if self.margin else []
        if unknown := [subset for subset in rough if subset not in self.fast]:
            table = yield Request(self.blender, unknown, exact=False)
            self.fast.update(zip(unknown, self._column(table), strict=True))
        clear = set(rough).difference(self._close(rough))
        self._trusted |= clear
        yield from self.ask_exactly(subset for subset in subsets if subset not in clear)
        return [self.fast[subset] if subset in clear else self.exact[subset].score for subset in subsets]

    def _close(self, subsets: list[int]) -> list[int]:
        if not subsets or self.margin is None:
            return []
        threshold, *odds = log_odds([self.threshold, *map(self.fast.__getitem__, subsets)], self.settings.score)
        return [subset for subset, value in zip(subsets, odds, strict=True) if not abs(value - threshold) > self.margin]

    def answer(self, search: Asking[T]) -> Task[T]:
        """Run a search on these scores."""
        try:
            subsets = next(search)
            while True:
                subsets = search.send((yield from self.ask(subsets)))
        except StopIteration as end:
            result: T = end.value
            return result

    def confirm(self, reported: Iterable[int]) -> Task[bool]:
        """Rescore what will be reported, and say whether the fast scores told the truth.

        Where this image shows a larger error than the margin allows for, its margin widens and the new close calls
        are asked again. After False, the search must go over its subsets again.
        """
        yield from self.ask_exactly(reported)
        while self.margin and (error := self._largest_error()) > self.margin:
            self.margin = 2 * error
            yield from self.ask_exactly(self._close(sorted(self._trusted)))
        checked = self._trusted.intersection(self.exact)
        self._trusted = set()
        return all((self.fast[s] >= self.threshold) == (self.exact[s].score >= self.threshold) for s in checked)

    def _largest_error(self) -> float:
        both = [(self.fast[subset], answer.score) for subset, answer in self.exact.items() if subset in self.fast]
        return float(np.nanmax(np.abs(np.diff(log_odds([(0.5, 0.5), *both], self.settings.score)))))
