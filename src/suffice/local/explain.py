"""Explaining one image, as a task that can share the model's batches with others."""

from functools import reduce
from operator import or_

from suffice.data.sample import Sample
from suffice.errors import InputError
from suffice.local.batching import Task
from suffice.local.scores import Scores, rounded
from suffice.masking.blend import Blender
from suffice.masking.view import View
from suffice.models.engines import Runner
from suffice.records.record import Record, ScoredSet
from suffice.records.settings import Settings
from suffice.search.necessary import necessary_sets
from suffice.search.sufficient import sufficient_sets


def explaining(
    sample: Sample,
    view: View,
    runner: Runner,
    settings: Settings,
    *,
    target: int | None = None,
    stored: str | None = None,
) -> Task[tuple[Record, Scores]]:
    """The record for class `target` (by default the predicted one), with the scores that were asked for it."""
    model, full = runner.model, view.full
    blender = Blender(view, settings, model.device, model.preprocessing.normalise)
    scores = Scores(blender, full, settings, runner.engine, target, stored)
    whole, blank = yield from scores.ask_exactly([full, 0])
    target = whole.top if target is None else target
    if whole.score == 0:
        raise InputError(f"The model gives {model.classes[target]} a score of 0 here, so there is nothing to explain.")

    confirmed = False
    while not confirmed:
        result = yield from scores.answer(sufficient_sets(view.areas, settings, again=list(scores.asked)))
        sufficient = [sum(1 << index for index in found) for found in result.sets]
        without_them = full ^ reduce(or_, sufficient, 0)
        confirmed = yield from scores.confirm([*sufficient, without_them])

    necessary: list[int] = []
    asked_before = len(scores.asked)
    confirmed = not settings.necessary
    while not confirmed:
        search = necessary_sets(view.areas, sufficient, scores.threshold, settings.necessary or 0)
        necessary = yield from scores.answer(search)
        confirmed = yield from scores.confirm(full ^ hidden for hidden in necessary)

    def scored(named: int, kept: int) -> ScoredSet:
        return ScoredSet(view.names(named), scores.exact[kept].score, model.classes[scores.exact[kept].top])

    plain = model.plain_scores(settings.score) if sufficient == [0] else None
    record = Record(
        image=sample.name,
        split=sample.split,
        label=sample.label,
        predicted=model.classes[whole.top],
        score=whole.score,
        blank_score=blank.score,
        concepts=view.concepts,
        sufficient=tuple(scored(kept, kept) for kept in sufficient),
        queries=result.queries,
        status=result.status,
        explained=None if target == whole.top else model.classes[target],
        areas=tuple(map(rounded, view.areas)),
        blank_top=model.classes[blank.top],
        plain_score=None if plain is None else rounded(plain[target]),
        plain_top=None if plain is None else model.classes[plain.argmax()],
        hidden_score=scores.exact[without_them].score if any(sufficient) else None,
        necessary=tuple(scored(hidden, full ^ hidden) for hidden in necessary) if settings.necessary else None,
        necessary_queries=len(scores.asked) - asked_before if settings.necessary else None,
        cropped=view.cropped,
        grown=view.grown,
        unnamed=tuple(name for name in sample.unnamed if name in view.concepts),
        masks_by=sample.masks_by,
        intensity=sample.intensity,
    )
    return record, scores
