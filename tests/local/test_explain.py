import json

import numpy as np
import pytest

import suffice
from suffice.local.batching import run_together
from suffice.local.explain import explaining
from suffice.masking.view import frame
from suffice.models.engines import Engine, Runner
from tests import toy

GARDEN = ["flower", "leaf", "sun", "stone"]


@pytest.mark.parametrize("fill", ["blur", "zero", "mean"])
@pytest.mark.parametrize("search", ["guided", "beam", "exact"])
def test_the_planted_reasons_are_found(search, fill):
    record = suffice.explain(toy.model(), toy.sample(GARDEN), search=search, fill=fill).record
    assert record.predicted == "garden"
    assert [(found.concepts, found.top) for found in record.sufficient] == [
        (("sun",), "garden"),
        (("flower", "leaf"), "garden"),
    ]
    assert {(found.concepts, found.top) for found in record.necessary} == {
        (("flower", "sun"), "nothing"),
        (("leaf", "sun"), "nothing"),
    }
    assert record.hidden_score == record.blank_score < 0.05
    assert suffice.Record.from_json(json.loads(json.dumps(record.to_json()))) == record


def test_no_picture_is_asked_twice_and_the_record_counts_them_all():
    asked = []
    model = toy.model(lambda images: asked.extend(image.tobytes() for image in images) or toy.classify(images))
    asked.clear()
    record = suffice.explain(model, toy.sample(GARDEN), search="beam").record
    assert len(asked) == len(set(asked))
    assert len(asked) - record.queries - record.necessary_queries in (0, 1)  # Fid+ may need one more.


def test_results_do_not_depend_on_batch_size_or_mask_numbering():
    photo, mask = toy.scene(GARDEN)
    expected = suffice.explain(toy.model(), photo, mask, names=toy.NAMES).record
    for batch_size in (1, 3, 64):
        assert (
            suffice.explain(toy.model(), photo, 5 - mask, names=toy.NAMES[::-1], batch_size=batch_size).record
            == expected
        )


def test_any_class_can_be_explained():
    explanation = suffice.explain(toy.model(), toy.sample(["sun", "wave"]), target="SEA")
    assert (explanation.record.predicted, explanation.record.explained, explanation.sets) == (
        "garden",
        "sea",
        [{"wave"}],
    )
    with pytest.raises(suffice.InputError, match="nothing; garden; sea"):
        suffice.explain(toy.model(), toy.sample(["sun"]), target="moon")


def test_the_answer_to_nothing_is_told_from_a_tint():
    nothing = suffice.explain(toy.model(), toy.sample(["stone"])).record
    assert nothing.blank_suffices and nothing.plain_top == nothing.predicted == "nothing"

    darkness = toy.model(lambda images: 90 * (0.45 - images.mean((1, 2, 3))), classes=["day", "night"])
    tint = suffice.explain(darkness, toy.sample(["stone"])).record
    assert tint.blank_suffices and (tint.predicted, tint.plain_top) == ("night", "day")


def test_logits_must_be_positive_to_be_the_score():
    assert suffice.explain(toy.model(), toy.sample(["sun"]), score="logit").record.score == 9
    with pytest.raises(suffice.InputError, match="logit is -1"):
        suffice.explain(toy.model(lambda images: toy.classify(images) - 10), toy.sample(["sun"]), score="logit")


def graded(images):
    return 40 * images.std((1, 2)).sum(1) - 25


@pytest.mark.parametrize("error", [0.3, 3.0])
def test_a_fast_form_that_errs_never_reaches_the_record(error):
    """The margin covers the smaller error. The larger must be noticed from this image's own rescored sets."""
    model, sample = toy.model(graded, classes=["busy"]), toy.sample(toy.NAMES[1:])
    settings = suffice.Settings(search="exact", tau=0.8, necessary=2)
    view = frame(sample, model.preprocessing, settings)
    expected = suffice.explain(model, sample, search="exact", tau=0.8, necessary=2, target="busy").record
    assert len(expected.sufficient) > 1

    runner = Runner(model, Engine(8, fast="half", margin=0.5), "probability")
    runner._networks["half"] = lambda inputs: model.network(inputs) + error
    [(record, scores)] = run_together([explaining(sample, view, runner, settings, target=1)], runner)
    assert np.ptp(list(scores.fast.values())) > 0
    assert (record.sufficient, record.necessary) == (expected.sufficient, expected.necessary)


@pytest.mark.parametrize("budget", [20, 500])
def test_correcting_a_fast_form_keeps_the_budget_and_every_claim(budget):
    model, sample = toy.model(graded, classes=["busy"]), toy.sample(toy.NAMES[1:])
    settings = suffice.Settings(tau=0.8, budget=budget)
    view = frame(sample, model.preprocessing, settings)
    runner = Runner(model, Engine(8, fast="half", margin=0.5), "probability")
    runner._networks["half"] = lambda inputs: model.network(inputs) + 3
    [(record, scores)] = run_together([explaining(sample, view, runner, settings, target=1)], runner)
    assert scores.margin > 3 and len(scores.fast) + 2 == record.queries <= budget
    assert record.sufficient or record.status == "budget"
    truth = suffice.explain(model, sample, search="exact", tau=0.8, target="busy").sets
    assert all(frozenset(found.concepts) in truth for found in record.sufficient)
