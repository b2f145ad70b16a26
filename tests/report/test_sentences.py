import pytest

from suffice.records.record import ScoredSet
from suffice.records.settings import Settings
from suffice.report.sentences import notes, story
from tests.report.made import bedroom, found

BLANK = {"sufficient": (found(""),), "blank_score": 0.98, "blank_top": "bedroom"}


def told(settings=None, **changes):
    return " ".join(story(bedroom(**changes), settings or Settings()))


def test_the_usual_story():
    assert told(necessary=(found("bed", 0.1, "living room"),)) == (
        "Classified as bedroom (97%). The bed and the wall are enough on their own. "
        "With the bed hidden, the model says living room."
    )


def test_a_necessary_set_that_leaves_the_top_class_is_not_said_to_change_it():
    assert told(necessary=(found("bed", 0.6),)).endswith("the score falls to 60%, but the model still says bedroom.")


def test_a_necessary_set_that_changes_the_class_is_preferred():
    assert "With the wall hidden" in told(necessary=(found("bed", 0.6), found("wall", 0.2, "kitchen")))


def test_a_sufficient_set_that_loses_the_top_place_says_so():
    assert "for that score (49%), but the model then says kitchen" in told(
        score=0.5, sufficient=(found("bed", 0.49, "kitchen"),)
    )


def test_a_set_that_keeps_the_top_place_is_preferred():
    sets = (found("bed", 0.49, "kitchen"), found("wall", 0.6))
    assert told(score=0.5, sufficient=sets).endswith(
        "The wall is enough on its own. 1 other combination is enough too."
    )


@pytest.mark.parametrize(
    ("fill", "plain", "ending"),
    [
        ("blur", 0.99, "bedroom is the model's answer to nothing."),
        ("blur", 0.10, "the photo's blurred colour and brightness are enough."),
        ("mean", 0.10, "the photo's average colour is enough."),
        ("zero", 0.10, "it is the model's answer to a black picture."),
    ],
)
def test_a_blank_that_suffices_is_told_from_a_tint_that_does(fill, plain, ending):
    text = told(Settings(fill=fill), plain_score=plain, plain_top="bedroom" if plain > 0.5 else "shed", **BLANK)
    assert "With everything hidden, the model says bedroom (98%)" in text
    assert text.endswith(ending)


def test_grey_that_gets_the_class_at_a_lower_score_is_still_the_answer_to_nothing():
    assert told(plain_score=0.6, plain_top="bedroom", **BLANK).endswith("the model's answer to nothing.")


def test_a_blank_that_keeps_only_the_score_is_not_said_to_keep_the_class():
    text = told(**BLANK | {"score": 0.3, "blank_score": 0.3, "blank_top": "shed"})
    assert "says bedroom" not in text
    assert "The model then says shed." in text


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"concepts": ("background",), "sufficient": (found("background"),)}, "only one concept, background"),
        ({"sufficient": ()}, "No sufficient set was found in 8 queries."),
        ({"sufficient": (found("bed floor wall"),)}, "No part was found to be enough"),
        ({"explained": "kitchen", "score": 0.02}, "Classified as bedroom; this explains the score for kitchen (2%)."),
        ({"label": "kitchen"}, "though labelled kitchen"),
        ({"label": "Bedroom"}, "Classified as bedroom (97%). The bed"),
        ({"sufficient": (ScoredSet(("region 3",), 0.96),), "unnamed": ("region 3",)}, "Region 3 is enough on its own."),
    ],
)
def test_unusual_results_are_put_in_words(changes, phrase):
    assert phrase in told(**changes)


def test_a_logit_is_not_a_percentage():
    assert told(Settings(score="logit"), score=7.5).startswith("Classified as bedroom (logit 7.50).")


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"status": "budget"}, "ran out of queries"),
        ({"cropped": ("lamp",)}, "crop removes the lamp"),
        ({"grown": ("bed",)}, "enlarged: bed"),
        ({"masks_by": "segformer"}, "outlined by a model (segformer)"),
        ({"unnamed": ("floor",)}, "Numbered regions"),
        ({"intensity": (0, 4095)}, "0 and 4095"),
        ({"necessary": (found("floor", 0.5),)}, "showing more can lower the score"),
    ],
)
def test_each_limit_gets_one_note(changes, phrase):
    assert notes(bedroom()) == []
    [note] = notes(bedroom(**changes))
    assert phrase in note
