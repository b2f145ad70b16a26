import re
from dataclasses import replace

import numpy as np
import pytest
import torch

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.labels import without_specks
from suffice.segment.masker import Masker
from tests.segment.painted import NAMES, named, painted, right, sample

pytestmark = pytest.mark.usefixtures("dino")
EXAMPLES = [sample(seed) for seed in range(5)]


def masker(examples):
    return Masker(MaskOptions(examples=examples), torch.device("cpu"), 1)


def held_out(capsys):
    return int(re.search(r"Held-out accuracy: (\d+)%", capsys.readouterr().err)[1])


def test_names_spread_to_a_new_photo_of_another_shape(capsys):
    photo, truth = painted(50, (150, 90))
    made = masker(EXAMPLES)(suffice.load_sample(photo))
    assert right(made, truth) > 0.95
    assert made.masks_by.startswith("tiny-dino from 5 examples [")
    assert held_out(capsys) > 95


def test_the_reported_accuracy_is_on_examples_that_were_not_learned_from(capsys):
    private = [replace(one, concepts=tuple(f"{name} of {one.name}" for name in one.concepts)) for one in EXAMPLES]
    assert len(masker(private).segmenter.names) == 16
    assert held_out(capsys) == 0


def test_one_example_works_and_claims_no_accuracy(capsys):
    photo, truth = painted(50)
    assert right(masker(EXAMPLES[:1])(suffice.load_sample(photo)), truth) > 0.9
    assert "too few to measure" in capsys.readouterr().err


def test_pixels_on_which_the_examples_disagree_are_background():
    photo, truth = painted(0)
    examples = [suffice.load_sample(photo, truth, names=[f"wall {letter}", *NAMES[1:]]) for letter in "abcdefghijkl"]
    made = named(masker(examples)(suffice.load_sample(photo)))
    assert (made[truth == 0] == "background").mean() > 0.9
    assert (made[truth == 2] == "sky").mean() > 0.9


def test_specks_go_and_small_objects_stay():
    clean = np.zeros((100, 100), np.int32)
    clean[50:], clean[10:14, 10:14] = 1, 2
    speckled = clean.copy()
    speckled[30:33, 30:33], speckled[80, 80] = 2, 0
    assert (without_specks(speckled) == clean).all()


def test_a_corrected_example_changes_what_the_masks_are_filed_under():
    corrected = replace(EXAMPLES[0], mask=EXAMPLES[0].mask[::-1])
    assert masker(EXAMPLES).masks_by == masker(EXAMPLES[::-1]).masks_by != masker([corrected, *EXAMPLES[1:]]).masks_by


def test_examples_need_masks_with_names():
    photo, truth = painted(0)
    with pytest.raises(suffice.InputError, match="needs photos with masks"):
        masker([photo])
    with pytest.raises(suffice.InputError, match="has a named concept"):
        masker([suffice.load_sample(photo, truth * 0, names=["background"])])


def test_the_encoder_runs_in_half_precision(in_half_precision):
    in_half_precision()
    photo, truth = painted(50)
    assert right(masker(EXAMPLES[:2])(suffice.load_sample(photo)), truth) > 0.9
