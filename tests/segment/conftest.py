"""Tiny transformers models in folders, which take the real loading path. Nothing is downloaded."""

import json
import socket

import numpy as np
import pytest
import torch
import transformers as tf

from suffice.models.forms import FORMS, has_half_precision
from suffice.segment import from_detector, from_examples, networks
from suffice.segment.masker import Masker
from tests.segment.painted import NAMES, painted


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Hugging Face's client hides failed requests, so attempts are recorded too."""
    attempts = []

    def refuse(*address, **_):
        attempts.append(address)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert not attempts


@pytest.fixture
def masked_photos(monkeypatch):
    """The names of the photos for which a mask gets made."""
    names, make = [], Masker.__call__
    monkeypatch.setattr(Masker, "__call__", lambda self, sample: names.append(sample.name) or make(self, sample))
    return names


@pytest.fixture
def in_half_precision(monkeypatch):
    """Forces that form, which would otherwise be passed over in silence if a network could not take it."""
    if not has_half_precision(torch.device("cpu")):
        pytest.skip("this CPU has no bfloat16")
    return lambda: monkeypatch.setattr(networks, "fastest", lambda module, *_: torch.no_grad()(FORMS["half"](module)))


@pytest.fixture(scope="session")
def segformer(tmp_path_factory):
    torch.manual_seed(0)
    config = tf.SegformerConfig(
        num_encoder_blocks=1, depths=[1], sr_ratios=[4], hidden_sizes=[16], patch_sizes=[3], strides=[2],
        num_attention_heads=[1], mlp_ratios=[1], decoder_hidden_size=16, id2label=dict(enumerate(NAMES)),
    )  # fmt: skip
    model, processor = tf.SegformerForSemanticSegmentation(config), tf.SegformerImageProcessor(size=64)
    photos, truths = zip(*(painted(seed, (64, 64)) for seed in range(100, 102)), strict=True)
    inputs, optimiser = processor(list(photos), return_tensors="pt"), torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(40):
        optimiser.zero_grad()
        model(**inputs, labels=torch.tensor(np.stack(truths)).long()).loss.backward()
        optimiser.step()
    folder = tmp_path_factory.mktemp("models") / "tiny-segformer"
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def detr_config():
    def make(names):
        return tf.DetrConfig(
            backbone="test_resnet", d_model=128, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=8,
            decoder_ffn_dim=8, num_queries=4, id2label=dict(enumerate(names)),
        )  # fmt: skip

    return make


@pytest.fixture(scope="session")
def sam(tmp_path_factory):
    torch.manual_seed(0)
    config = tf.SamConfig(
        vision_config={
            "hidden_size": 16, "output_channels": 32, "num_hidden_layers": 2, "num_attention_heads": 1, "mlp_dim": 16,
            "global_attn_indexes": [1], "num_pos_feats": 16, "initializer_range": 0.02,
        },
        prompt_encoder_config={"hidden_size": 32},
        mask_decoder_config={"hidden_size": 32, "mlp_dim": 16, "num_attention_heads": 2, "iou_head_hidden_dim": 8},
    )  # fmt: skip
    folder = tmp_path_factory.mktemp("models") / "tiny-sam"
    tf.SamModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def detector(detr_config, sam, tmp_path, monkeypatch):
    """Sets up a detector that sees a cat in the right half of every photo, or nothing."""

    def use(*, sees_cat):
        model = tf.DetrForObjectDetection(detr_config(["N/A", "dog", "cat"]))
        classes, box = model.class_labels_classifier, model.bbox_predictor.layers[-1]
        with torch.no_grad():
            classes.weight.zero_()
            classes.bias.copy_(torch.tensor([0, 0, 9, 0] if sees_cat else [0, 0, 0, 9]))
            box.weight.zero_()
            box.bias.copy_(torch.tensor([0.75, 0.5, 0.5, 0.5]).logit())
        folder = tmp_path / "tiny-detr"
        model.save_pretrained(folder)
        # As facebook/detr-resnet-50 has it: a bare timm name, which must not be fetched.
        config = json.loads((folder / "config.json").read_text())
        del config["backbone_config"]
        (folder / "config.json").write_text(json.dumps(config | {"backbone": "test_resnet"}))
        monkeypatch.setattr(from_detector, "DETECTOR", str(folder))
        monkeypatch.setattr(from_detector, "SIDE", 64)
        monkeypatch.setattr(from_detector, "OUTLINER", str(sam))
        return folder

    return use


@pytest.fixture
def dino(tmp_path, monkeypatch):
    torch.manual_seed(0)
    config = tf.Dinov2Config(hidden_size=32, num_hidden_layers=2, num_attention_heads=1, patch_size=4, image_size=64)
    tf.Dinov2Model(config).save_pretrained(tmp_path / "tiny-dino")
    monkeypatch.setattr(from_examples, "ENCODER", str(tmp_path / "tiny-dino"))
