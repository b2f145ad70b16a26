"""With everything kept, a score is the one that the model's own library gives."""

import numpy as np
import pytest
import timm
import torch
import transformers
from PIL import Image

import suffice


@pytest.fixture(params=[(91, 140), (150, 101)])
def photo(request):
    coarse = np.random.default_rng(0).integers(0, 256, (20, 20, 3), dtype=np.uint8)
    return Image.fromarray(coarse).resize(request.param[::-1], Image.Resampling.NEAREST)


def record_of(folder, photo):
    return suffice.explain(suffice.load_model(folder), photo, {"all": np.ones(photo.size[::-1], bool)}).record


def save_timm(folder, names, **config):
    torch.manual_seed(0)
    module = timm.create_model("test_resnet", num_classes=len(names)).eval()
    module.fc.weight.data *= 30
    module.pretrained_cfg.update({"input_size": (3, 48, 48)} | config)
    timm.models.save_for_hf(module, folder, model_config={"label_names": names}, safe_serialization=True)
    return module


@pytest.mark.parametrize("size", [(3, 48, 48), (3, 40, 64)])
@pytest.mark.parametrize("mode", ["center", "squash", "border"])
def test_timm_folder_scores_as_timm_does(tmp_path, photo, mode, size):
    module = save_timm(tmp_path, ["a", "b", "c"], crop_mode=mode, crop_pct=0.9, input_size=size)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module))
    ours = suffice.load_model(tmp_path).preprocessing
    fitted = torch.from_numpy(ours.fit(np.asarray(photo))).permute(2, 0, 1)[None]
    assert torch.allclose(ours.normalise(fitted)[0], transform(photo), atol=1e-5)
    expected = module(transform(photo)[None]).softmax(1)[0]
    record = record_of(tmp_path, photo)
    assert (record.predicted, record.score) == (
        "abc"[expected.argmax()],
        pytest.approx(expected.max().item(), abs=1e-5),
    )


def test_two_classes_of_one_name_get_their_index(tmp_path):
    save_timm(tmp_path, ["crane", "duck", "crane"])
    assert suffice.load_model(tmp_path).classes == ["crane (0)", "duck", "crane (2)"]


def save_transformers(folder, processor, dtype=torch.float32, labels=("a", "b", "c"), **config):
    torch.manual_seed(0)
    shape = {"embedding_size": 8, "hidden_sizes": [8], "depths": [1], "id2label": dict(enumerate(labels))}
    module = transformers.ResNetForImageClassification(transformers.ResNetConfig(**shape, **config))
    module.classifier[1].weight.data *= 5
    module.to(dtype).save_pretrained(folder)
    processor.save_pretrained(folder)


PROCESSORS = {
    "ViT": {"size": {"height": 48, "width": 48}},
    "ConvNext": {"size": {"shortest_edge": 48}, "crop_pct": 0.875},
    "CLIP": {"size": {"shortest_edge": 48}, "crop_size": {"height": 48, "width": 48}},
    "DeiT": {"size": {"height": 57, "width": 57}, "crop_size": {"height": 48, "width": 48}},
    "MobileViT": {"size": {"shortest_edge": 56}, "crop_size": {"height": 48, "width": 48}},
}


@pytest.mark.parametrize("family", PROCESSORS)
def test_transformers_folder_scores_as_its_pipeline_does(tmp_path, photo, family):
    save_transformers(tmp_path, getattr(transformers, f"{family}ImageProcessor")(**PROCESSORS[family]))
    expected = transformers.pipeline("image-classification", str(tmp_path), device="cpu")(photo)[0]
    record = record_of(tmp_path, photo)
    assert (record.predicted, record.score) == (expected["label"], pytest.approx(expected["score"], abs=1e-5))


@pytest.mark.parametrize("config", [{"problem_type": "multi_label_classification"}, {"dtype": torch.float16}])
def test_multi_label_and_half_precision_folders_score_as_a_float32_pipeline_does(tmp_path, photo, config):
    save_transformers(tmp_path, transformers.ViTImageProcessor(**PROCESSORS["ViT"]), **config)
    pipeline = transformers.pipeline("image-classification", str(tmp_path), dtype=torch.float32, device="cpu")
    assert record_of(tmp_path, photo).score == pytest.approx(pipeline(photo)[0]["score"], abs=1e-5)


def test_a_backbone_without_a_trained_head_is_refused(tmp_path):
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1])
    transformers.ResNetModel(config).save_pretrained(tmp_path)
    with pytest.raises(suffice.ModelError, match="not a trained classifier"):
        suffice.load_model(tmp_path)


def test_torchvision_weights_score_as_their_transform_does(tmp_path, monkeypatch, photo):
    from torchvision import models

    weights = models.SqueezeNet1_1_Weights.DEFAULT
    torch.manual_seed(0)
    module = models.squeezenet1_1().eval()
    module.classifier[1].weight.data *= 20
    monkeypatch.setattr(type(weights), "get_state_dict", lambda *_, **__: module.state_dict())
    expected = module(weights.transforms()(photo)[None]).softmax(1)[0]
    record = record_of("torchvision:squeezenet1_1", photo)
    assert record.predicted.startswith(weights.meta["categories"][expected.argmax()])
    assert record.score == pytest.approx(expected.max().item(), rel=1e-4)
