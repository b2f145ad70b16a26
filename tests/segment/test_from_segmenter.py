import json
import shutil

import numpy as np
import pytest
import torch
import transformers as tf

import suffice
from suffice.records.mask_options import MaskOptions
from suffice.segment.masker import Masker
from tests.segment.painted import NAMES, named, painted, right

CPU = torch.device("cpu")
PHOTO, TRUTH = painted(0, (60, 150))


def mask_with(folder, photo=PHOTO, photos=1):
    return Masker(MaskOptions(segmenter=folder), CPU, photos)(suffice.load_sample(photo))


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.fixture
def copy(segformer, tmp_path):
    return shutil.copytree(segformer, tmp_path / "copy")


@pytest.mark.parametrize("photos", [1, 1000])
def test_a_models_class_0_is_wall_and_its_class_2_is_a_data_sets_3(segformer, photos):
    made = mask_with(segformer, photos=photos)
    drawn = suffice.load_sample(PHOTO, TRUTH + 1, names=["background", *NAMES])
    assert made.concepts == drawn.concepts == ("building", "sky", "wall")
    assert (made.mask == drawn.mask).mean() > 0.95
    assert made.masks_by.startswith("tiny-segformer [")


def test_floats_and_bytes_give_one_mask(segformer):
    assert (mask_with(segformer, PHOTO / 255).mask == mask_with(segformer).mask).all()


def test_a_processor_that_crops_does_not_shift_the_mask(copy):
    processor = tf.SegformerImageProcessor.from_pretrained(copy)
    tf.BeitImageProcessor(
        size=128, do_center_crop=True, crop_size=64, image_mean=processor.image_mean, image_std=processor.image_std
    ).save_pretrained(copy)
    assert right(mask_with(copy), TRUTH) > 0.95


def test_panoptic_segments_merge_by_name_and_car_and_person_stay_distinct(detr_config, tmp_path, monkeypatch):
    tf.DetrForSegmentation(detr_config(["sky", "car", "person"])).save_pretrained(tmp_path)
    tf.DetrImageProcessor(size={"shortest_edge": 64, "longest_edge": 160}).save_pretrained(tmp_path)
    forward = tf.DetrForSegmentation.forward

    def in_stripes(self, inputs):
        output = forward(self, inputs)
        output.logits = 10 * torch.eye(4)[None, [0, 1, 0, 2]]
        output.pred_masks = (20 * torch.eye(5)[:4] - 10)[None, :, None]
        return output

    monkeypatch.setattr(tf.DetrForSegmentation, "forward", in_stripes)
    assert named(mask_with(tmp_path))[30, 15::30].tolist() == ["sky", "car", "sky", "person", "background"]


@pytest.mark.parametrize("photos", [1, 1000])
def test_mask2former_loads_and_runs(tmp_path, photos):
    torch.manual_seed(0)
    backbone = tf.ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_indices=[1, 2, 3, 4])
    config = tf.Mask2FormerConfig(
        backbone_config=backbone, feature_size=32, mask_feature_size=32, hidden_dim=32, encoder_feedforward_dim=8,
        dim_feedforward=8, encoder_layers=1, decoder_layers=2, num_queries=4, id2label=dict(enumerate(NAMES)),
    )  # fmt: skip
    model = tf.Mask2FormerForUniversalSegmentation(config)
    model.class_predictor.bias.data[1] = 20
    model.save_pretrained(tmp_path)
    tf.Mask2FormerImageProcessor(size={"height": 64, "width": 64}).save_pretrained(tmp_path)
    assert set(mask_with(tmp_path, photos=photos).concepts) - {"background"} == {"building"}


def test_one_logit_tells_one_class_from_the_background(copy):
    model = tf.SegformerForSemanticSegmentation.from_pretrained(copy)
    head, model.config.id2label = model.decode_head.classifier, {0: "sky"}
    head.weight.data, head.bias.data = head.weight[2:] - head.weight[:2].mean(0), head.bias[2:] - head.bias[:2].mean()
    model.save_pretrained(copy)
    sample = mask_with(copy)
    assert sample.concepts == ("background", "sky")
    assert np.mean(named(sample)[TRUTH == 2] == "sky") > 0.9


def test_a_model_with_no_segmentation_head_is_refused(copy):
    tf.SegformerForImageClassification(tf.SegformerConfig.from_pretrained(copy)).save_pretrained(copy)
    with pytest.raises(suffice.ModelError, match="not trained to make masks"):
        mask_with(copy)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: tf.ViTConfig().save_pretrained(folder), "is a vit model"),
        (lambda folder: (folder / "preprocessor_config.json").unlink(), "preprocessor_config.json"),
        (lambda folder: (folder / "config.json").unlink(), "cannot be used to make masks"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be used to make masks"),
    ],
)
def test_an_unusable_folder_gets_a_clear_error(copy, damage, message):
    damage(copy)
    with pytest.raises(suffice.ModelError, match=message):
        mask_with(copy)


def test_a_models_own_code_is_never_run(copy):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    edit(copy / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(suffice.ModelError):
        mask_with(copy)
    assert not (copy / "ran").exists()


def test_two_ways_at_once_are_refused():
    with pytest.raises(suffice.InputError, match="Give one"):
        MaskOptions(segmenter="a", examples="b")
