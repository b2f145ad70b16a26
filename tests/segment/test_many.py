import pickle
import shutil

import numpy as np
import pytest
import torch

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.many import with_masks
from tests.segment.painted import painted, right, save_photos


@pytest.fixture
def make(tmp_path, segformer):
    save_photos(tmp_path / "photos", ["a.png", "b.png", "c.png"])

    def make(segmenter=segformer):
        entries = suffice.load_dataset(tmp_path / "photos").entries
        return with_masks(entries, tmp_path / "masks", MaskOptions(segmenter=segmenter), torch.device("cpu"))

    return make


def test_entries_load_with_their_masks_after_pickling(make):
    for seed, entry in enumerate(pickle.loads(pickle.dumps(make()))):
        assert right(entry.load(), painted(seed)[1]) > 0.9
        assert entry.load().masks_by.startswith("tiny-segformer")


def test_only_changed_photos_and_damaged_masks_are_done_again(make, tmp_path, masked_photos):
    make()
    save_photos(tmp_path / "photos", ["b.png"], first_seed=9)
    assert right(make()[1].load(), painted(9)[1]) > 0.9
    assert masked_photos == ["a.png", "b.png", "c.png", "b.png"]
    for file in (tmp_path / "masks").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert right(make()[0].load(), painted(0)[1]) > 0.9


def test_masks_of_a_changed_model_are_not_reused(make, segformer, tmp_path):
    model = shutil.copytree(segformer, tmp_path / "model")
    assert "sky" in make(model)[0].load().concepts
    (model / "config.json").write_text((model / "config.json").read_text().replace("sky", "sea"))
    assert "sea" in make(model)[0].load().concepts


def test_a_bad_photo_fails_only_in_its_own_entry(make, tmp_path):
    (tmp_path / "photos/a.png").write_bytes(b"not a picture")
    bad, *good = make()
    with pytest.raises(suffice.InputError, match=r"a\.png is not a picture"):
        bad.load()
    assert all(entry.load().concepts for entry in good)


def test_a_photo_that_changes_later_never_gets_the_old_mask(make, tmp_path):
    entries = make()
    save_photos(tmp_path / "photos", ["a.png"], first_seed=9)
    with pytest.raises(suffice.InputError, match="changed during the audit"):
        entries[0].load()


def test_an_audit_of_plain_photos_finds_a_corner_watermark_and_masks_only_its_sample(
    detector, tmp_path, masked_photos, capsys
):
    detector(sees_cat=False)
    photos = [painted(seed)[0] for seed in range(60)]
    for photo in photos[::2]:
        photo[-11:-3, -14:-3] = 255

    def sees_watermark(pictures):
        marked = 0.02 + 0.96 * (pictures.min(3) > 0.9).any((1, 2))
        return np.column_stack([1 - marked, marked])

    model = suffice.load_model(sees_watermark, classes=["cat", "dog"], size=(48, 64))
    run = suffice.audit(model, photos, out=tmp_path / "run", limit=14)
    assert len(masked_photos) == 14
    assert "Expect the masks to take about" in capsys.readouterr().err
    assert run.info.masks_by == "tiny-detr and tiny-sam"
    assert {record.masks_by for record in run.records()} == {run.info.masks_by}
    [clause] = suffice.learn_rules(run).classes["dog"].clauses
    assert (clause.concepts, clause.gain) == (("bottom right corner",), 1)
