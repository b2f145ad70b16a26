import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker
from suffice.segment.outliner import Outliner
from suffice.segment.regions import NUMBERED, POSITIONS, by_outline
from suffice.segment.single import with_mask
from tests.segment.painted import named, painted

CPU = torch.device("cpu")
PHOTO = suffice.load_sample(painted(0, (100, 200))[0])


@pytest.fixture
def encodings(monkeypatch):
    calls, encode = [], Outliner.encode
    monkeypatch.setattr(Outliner, "encode", lambda self, picture: calls.append(picture) or encode(self, picture))
    return calls


def rectangles(boxes, side=40):
    steps = (torch.arange(side) + 0.5) / side
    left, top, right, bottom = torch.as_tensor(boxes).T[..., None, None]
    return ((steps > left) & (steps < right) & (steps[:, None] > top) & (steps[:, None] < bottom)) * 20.0 - 10


def test_with_nothing_detected_an_audit_splits_by_position_and_never_runs_the_outliner(detector, encodings):
    detector(sees_cat=False)
    sample = Masker(MaskOptions(), CPU, 1)(PHOTO)
    assert sample.concepts == tuple(sorted(POSITIONS))
    assert named(sample)[[0, 0, 50, 99, 50], [0, 199, 100, 100, 0]].tolist() == [
        *("top left corner", "top right corner", "centre", "bottom edge", "left edge")
    ]
    assert (sample.unnamed, sample.masks_by, encodings) == ((), "tiny-detr and tiny-sam", [])


def test_an_object_gets_the_detectors_name_where_it_is_outlined(detector, monkeypatch):
    detector(sees_cat=True)
    monkeypatch.setattr(Outliner, "in_boxes", lambda self, encoded, boxes: rectangles(boxes))
    sample = Masker(MaskOptions(), CPU, 1)(PHOTO)
    expected = np.zeros((100, 200), bool)
    expected[25:75, 100:] = True
    assert ((named(sample) == "cat") == expected).mean() > 0.995
    assert set(sample.concepts) == {"cat", *POSITIONS} - {"right edge"}


@pytest.mark.parametrize("sees_cat", [False, True])
def test_one_photo_is_encoded_once_and_its_rest_is_numbered(detector, encodings, sees_cat):
    detector(sees_cat=sees_cat)
    sample = with_mask(PHOTO, MaskOptions(), CPU)
    assert len(encodings) == 1
    assert len(sample.concepts) > 1
    assert set(sample.unnamed) == set(sample.concepts) - {"cat"} <= set(NUMBERED)


def test_regions_follow_good_outlines_and_are_numbered_from_the_largest():
    free = np.ones((80, 80), bool)
    free[:, 60:] = False
    candidates = {
        (0, 0, 0.75, 0.25): 0.9,
        (0, 0.25, 0.75, 0.85): 0.9,
        (0, 0, 0.5, 0.5): 0.3,  # Poor.
        (0.7, 0, 1, 1): 1.0,  # Mostly a named object.
    }
    regions = by_outline(free, rectangles(list(candidates)), torch.tensor(list(candidates.values())))
    assert regions[:, 5].tolist() == [1] * 20 + [0] * 48 + [2] * 12
    assert (regions[:, :60] == regions[:, 5:6]).all()


def test_a_photo_with_no_outlines_is_still_split():
    regions = by_outline(np.ones((50, 50), bool), rectangles([(0, 0, 1, 1)]), torch.ones(1))
    assert np.unique(regions).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("size", [(1, 1), (3, 3000), (1500, 1100)])
def test_a_mask_has_its_photos_size(detector, size):
    detector(sees_cat=True)
    sample = with_mask(suffice.load_sample(np.full((*size, 3), 0.5, np.float32)), MaskOptions(), CPU)
    assert sample.mask.shape == size
    assert len(np.unique(sample.mask)) == len(sample.concepts)


def test_pickled_weights_are_refused(detector):
    folder = detector(sees_cat=True)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(suffice.ModelError, match="safetensors"):
        with_mask(PHOTO, MaskOptions(), CPU)


def test_the_networks_run_in_half_precision(detector, in_half_precision):
    detector(sees_cat=True)
    plain = Masker(MaskOptions(), CPU, 1)(PHOTO)
    in_half_precision()
    assert (named(Masker(MaskOptions(), CPU, 1)(PHOTO)) == named(plain)).mean() > 0.9
