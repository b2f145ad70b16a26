"""Find an image's minimal sufficient sets, with the search that the settings name."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from suffice.errors import InputError, ModelError
from suffice.records.record import Status
from suffice.records.settings import Settings
from suffice.search.beam import beam_add
from suffice.search.exact import MOST_CONCEPTS, exact
from suffice.search.guided import guided
from suffice.search.ledger import Asking, Ledger, OutOfBudget
from suffice.search.subsets import as_bools, members, rank

T = TypeVar("T")
ScoreFunction = Callable[[NDArray[np.bool_]], ArrayLike]
ROUNDING = 1e-4


@dataclass(frozen=True)
class SearchResult:
    """What a search found, and how far it got."""

    sets: list[frozenset[int]]
    """Minimal sufficient sets of concept indices, smallest first. One empty set if the blank suffices."""
    scores: list[float]
    """One for each set."""
    queries: int
    """Distinct subsets scored, the full image and the blank among them."""
    status: Status


Search = Asking[SearchResult]


def find_sufficient_sets(score: ScoreFunction, /, areas: ArrayLike, **settings: Any) -> SearchResult:
    """Find the smallest sets of concepts that keep `tau` of the score that all of them get together.

    `score` takes a boolean array (n, k) of kept concepts and returns n probabilities. `areas` holds each concept's
    share of the image. The settings are `tau`, `search`, `beam_width`, `successors`, `budget` and `score="logit"`.

    >>> find_sufficient_sets(lambda kept: kept[:, 0] & kept[:, 2], [0.5, 0.3, 0.2]).sets
    [frozenset({0, 2})]
    """
    options = Settings(**settings)
    return answer(sufficient_sets(areas, options), lambda subsets: _scores(score, subsets, np.size(areas), options))


def answer(search: Asking[T], score: Callable[[list[int]], list[float]]) -> T:
    """Run one search to its end."""
    try:
        subsets = next(search)
        while True:
            subsets = search.send(score(subsets))
    except StopIteration as end:
        result: T = end.value
        return result


def sufficient_sets(areas: ArrayLike, settings: Settings, *, again: Sequence[int] = (), line_20: bool = True) -> Search:
    """The search as a generator, whose first batch is the full image and the blank.

    `again` holds the subsets of an earlier pass in which a score has since been corrected. They count towards the
    budget, and the guided search then only checks the sets that now suffice.
    `line_20=False` gives the beam's prose reading, a baseline for benchmarks: it returns sets without checking them.
    """
    shares = _shares(areas)
    if settings.search == "exact" and len(shares) > MOST_CONCEPTS:
        raise InputError(
            f"The exact search takes at most {MOST_CONCEPTS} concepts and this image has {len(shares)}; "
            "use the guided search."
        )
    ledger = Ledger(len(shares), settings.tau, settings.query_cap)
    yield from ledger.ask([ledger.full, 0])
    if settings.score == "logit" and ledger.scores[ledger.full] <= 0:
        raise InputError(
            f"The full image's logit is {ledger.scores[ledger.full]:.3g}, and a share of it means nothing unless it "
            "is positive; use the probability as the score."
        )
    if ledger.suffices(0):
        return _result(ledger, [0], "complete")

    yield from ledger.ask(again)
    status: Status = "budget"
    collected: list[int] = []
    with suppress(OutOfBudget):
        if settings.search == "beam":
            yield from beam_add(ledger, settings.beam_width, settings.successors, collected, line_20=line_20)
        elif settings.search == "exact":
            yield from exact(ledger)
        elif again:
            yield from _check_all(ledger)
        else:
            yield from guided(ledger, shares, logits=settings.score == "logit")
        status = "converged"
    found = ledger.checked()
    if settings.search == "beam":
        found = [subset for subset in collected if subset in found or not line_20]
    proved = ledger.is_complete() and set(found) == set(ledger.smallest)
    return _result(ledger, found, "complete" if proved else status)


def _check_all(ledger: Ledger) -> Asking[None]:
    while (subset := ledger.next_to_check()) is not None:
        yield from ledger.ask(ledger.unchecked(subset))
    if len(ledger.scores) == ledger.budget:
        raise OutOfBudget


def _result(ledger: Ledger, found: list[int], status: Status) -> SearchResult:
    found = sorted(found, key=rank)
    sets = [frozenset(members(subset)) for subset in found]
    return SearchResult(sets, [ledger.scores[subset] for subset in found], len(ledger.scores), status)


def _shares(areas: ArrayLike) -> NDArray[np.float64]:
    sizes = np.asarray(areas, dtype=np.float64)
    if sizes.ndim != 1 or not np.isfinite(sizes).all() or (sizes < 0).any() or not sizes.any():
        raise InputError("areas must be a list with each concept's share of the image: none negative, not all zero.")
    return sizes / float(sizes.sum())


def _scores(score: ScoreFunction, subsets: list[int], k: int, settings: Settings) -> list[float]:
    values = np.asarray(score(as_bools(subsets, k)), dtype=np.float64)
    if values.shape not in ((len(subsets),), (len(subsets), 1)):
        raise ModelError(
            f"The score function returned shape {values.shape} for {len(subsets)} subsets; "
            "it must return one number for each, the explained class's."
        )
    if not np.isfinite(values).all():
        raise ModelError("The score function returned NaN or infinity; every score must be a finite number.")
    if settings.score == "probability":
        if (outside := values[(values < -ROUNDING) | (values > 1 + ROUNDING)]).size:
            raise ModelError(
                f"The score function returned {outside[0]:.3g}, which is not a probability; "
                'apply softmax, or pass score="logit".'
            )
        values = values.clip(0, 1)
    return list(map(float, values.ravel()))
