import io
import json
import threading
from argparse import Namespace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import timm
import torch
import torchvision
from torch import nn

import suffice
from tests import toy

PICTURES = torch.rand(5, 3, toy.SIDE, toy.SIDE, generator=torch.Generator().manual_seed(0))
INPUTS = (PICTURES - 0.5) / 0.25


class Wrapped(nn.Module):
    def __init__(self, inner, before=lambda x: x, after=lambda y: y):
        super().__init__()
        self.inner, self.before, self.after = inner, before, after

    def forward(self, inputs):
        return self.after(self.inner(self.before(inputs)))


def expected(module, inputs=INPUTS):
    return module.eval()(inputs).softmax(1).detach().numpy()


def load(source, **options):
    return suffice.load_model(source, **toy.NETWORK_OPTIONS | options)


def export(module, path, shape, fixed_batch=False):
    free = None if fixed_batch else {"pixels": {0: "n"}}
    torch.onnx.export(
        module.eval(), (torch.zeros(shape),), path, input_names=["pixels"], dynamic_axes=free, dynamo=False
    )
    return path


def test_a_module_in_training_mode_scores_as_in_eval_mode_and_is_left_alone():
    module = toy.network().half()
    before = {key: value.clone() for key, value in module.state_dict().items()}
    scores = load(module).scores(PICTURES)
    assert all(layer.training for layer in module.modules())
    assert all(
        value.dtype == before[key].dtype and value.equal(before[key]) for key, value in module.state_dict().items()
    )
    assert scores == pytest.approx(expected(module.float()), abs=1e-6)


@pytest.mark.parametrize(
    "after",
    [
        lambda y: y.softmax(1),
        lambda y: y.log_softmax(1),
        lambda y: (y, y * 0.3),
        lambda y: {"features": y.repeat(1, 4), "logits": y},
        lambda y: (y.argmax(1), y.repeat(1, 4), y),
        lambda y: y[..., None, None],
        lambda y: y.squeeze(),
    ],
)
def test_other_kinds_of_output_give_the_same_probabilities(after):
    model = load(Wrapped(toy.network(), after=after), classes=toy.CLASSES)
    assert model.scores(PICTURES) == pytest.approx(expected(toy.network()), abs=1e-6)
    assert model.scores(PICTURES[:1]) == pytest.approx(expected(toy.network())[:1], abs=1e-6)


def test_a_timm_module_whose_head_was_replaced_is_measured_not_believed():
    module = timm.create_model("test_resnet")
    module.fc = nn.Sequential(nn.Linear(module.fc.in_features, 2), nn.Softmax(1))
    model = load(module)
    assert (model.classes, model.preprocessing.resize_to) == (["class 0", "class 1"], (toy.SIDE, toy.SIDE))
    assert model.scores(PICTURES) == pytest.approx(module.eval()(INPUTS).detach().numpy(), abs=1e-6)


@pytest.mark.parametrize("classes", [{"2": "c", "0": "a", "1": "b"}, {"c": 2, "a": 0, "b": 1}])
def test_class_names_may_be_numbered_either_way(classes):
    assert toy.model(classes=classes).classes == ["a", "b", "c"]


@pytest.mark.filterwarnings("ignore")
def test_onnx_whose_every_axis_is_free(tmp_path):
    free = {"pixels": dict(enumerate("nchw"))}
    module, file = toy.network().eval(), tmp_path / "m.onnx"
    torch.onnx.export(module, (INPUTS,), file, input_names=["pixels"], dynamic_axes=free, dynamo=False)
    assert load(file).scores(PICTURES) == pytest.approx(expected(module), abs=1e-5)


def test_one_logit_of_minus_three_explains_the_negative_class():
    model = toy.model(lambda images: np.full(len(images), -3.0), classes=["defect"])
    record = suffice.explain(model, toy.sample(["sun"])).record
    assert (record.predicted, record.score) == ("not defect", pytest.approx(0.9526, abs=1e-4))


def test_a_multi_label_head_gets_a_sigmoid():
    scores = load(toy.network(), outputs="multi-label").scores(PICTURES)
    assert scores == pytest.approx(toy.network().eval()(INPUTS).sigmoid().detach().numpy(), abs=1e-6)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("fixed_batch", [False, True])
@pytest.mark.parametrize("channels", [1, 3])
def test_onnx_with_channels_last_and_a_final_softmax(tmp_path, channels, fixed_batch):
    module = toy.network(channels=channels)
    wrapped = Wrapped(module, lambda x: x.permute(0, 3, 1, 2), lambda y: y.softmax(1))
    file = export(wrapped, tmp_path / "m.onnx", (2, toy.SIDE, toy.SIDE, channels), fixed_batch)
    inputs = INPUTS if channels == 3 else (INPUTS * torch.tensor([0.299, 0.587, 0.114]).view(3, 1, 1)).sum(1, True)
    scores = suffice.load_model(file, mean=0.5, std=0.25).scores(PICTURES)
    assert scores == pytest.approx(expected(module, inputs), abs=1e-5)
    assert load(module).scores(PICTURES) == pytest.approx(scores, abs=1e-5)


@pytest.mark.filterwarnings("ignore")
def test_one_network_as_timm_onnx_and_a_function_gives_the_same_sets(tmp_path):
    torch.manual_seed(3)
    module = timm.create_model("test_resnet", num_classes=3)
    module(INPUTS)
    module.eval().fc.weight.data *= 60
    module.pretrained_cfg.update(input_size=(3, 32, 32), crop_pct=1.0, mean=(0.5,) * 3, std=(0.25,) * 3)
    timm.models.save_for_hf(module, tmp_path / "timm", safe_serialization=True)
    models = [
        suffice.load_model(tmp_path / "timm"),
        load(export(module, tmp_path / "m.onnx", (1, 3, 32, 32))),
        load(lambda images: module(torch.from_numpy(images).permute(0, 3, 1, 2)), outputs="logits"),
    ]
    samples = [toy.sample(toy.NAMES[1:], seed) for seed in range(4)]
    found = [[suffice.explain(model, sample, tau=0.999).sets for sample in samples] for model in models]
    assert any(any(sets) for sets in found[0])
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda state: state,
        lambda state: {"args": Namespace(lr=0.1), "state_dict": state},
        lambda state: {"state_dict": {f"model.{k}": v for k, v in state.items()} | {"criterion.weight": torch.ones(3)}},
        lambda state: {"epoch": 3, "state_dict": {f"module.{key}": value for key, value in state.items()}},
        lambda state: {"model": {key: value.half() for key, value in state.items()}},
    ],
)
@pytest.mark.parametrize("source", ["timm:test_resnet", "torchvision:squeezenet1_1"])
def test_a_checkpoint_loads_through_the_usual_wrappers(tmp_path, source, wrap):
    library, name = source.split(":")
    module = (timm.create_model if library == "timm" else torchvision.models.get_model)(name, num_classes=3)
    torch.save(wrap(module.half().float().state_dict()), tmp_path / "w.pt")
    (tmp_path / "classes.txt").write_bytes("\ufeffcat\r\ndog\r\nfox\r\n\r\n".encode())
    model = load(source, weights=tmp_path / "w.pt", classes=tmp_path / "classes.txt", outputs="logits")
    assert model.classes == ["cat", "dog", "fox"]
    assert model.scores(PICTURES) == pytest.approx(expected(module), abs=1e-5)


def test_a_checkpoint_must_fit_and_must_not_hold_code(tmp_path):
    module = timm.create_model("test_resnet", num_classes=3)
    torch.save({key: value for key, value in module.state_dict().items() if key != "bn1.bias"}, tmp_path / "part.pt")
    torch.save(module, tmp_path / "whole.pt")
    torch.save(module.state_dict(), tmp_path / "good.pt")
    with pytest.raises(suffice.ModelError, match=r"lacks bn1\.bias"):
        load("timm:test_resnet", weights=tmp_path / "part.pt")
    with pytest.raises(suffice.ModelError, match="could run code"):
        load("timm:test_resnet", weights=tmp_path / "whole.pt")
    with pytest.raises(suffice.ModelError, match="--size, --mean, --std"):
        suffice.load_model("timm:test_resnet", weights=tmp_path / "good.pt")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda images: toy.classify(images).argmax(1), {}, "labels, not scores"),
        (lambda images: ["garden"] * len(images), {}, "labels, not scores"),
        (lambda images: np.eye(3)[toy.classify(images).argmax(1)], {"outputs": None}, "labels, not scores"),
        (toy.classify, {"outputs": None}, "Say what the model returns"),
        (lambda images: toy.classify(images)[:1], {}, "a row of scores each"),
        (lambda images: images, {}, "a row of scores each"),
        (lambda images: toy.classify(images) * np.nan, {}, "NaN"),
        (
            lambda images: toy.classify(images) + np.random.default_rng().random((len(images), 3)),
            {},
            "different scores",
        ),
        (toy.classify, {"classes": ["a", "b"]}, "2 class names but the model gives 3"),
        (toy.classify, {"size": None}, "--size"),
        (toy.classify, {"size": 100_000}, "from 1 to 4096"),
        (toy.classify, {"mean": "123.7,116.3,103.5"}, "divide mean and std by 255"),
        (toy.classify, {"mean": "0,5"}, "one number or 3"),
        (lambda images: 1 / 0, {}, "ZeroDivisionError"),
    ],
)
def test_a_model_that_cannot_be_trusted_is_refused(function, options, message):
    with pytest.raises(suffice.ModelError, match=message):
        toy.model(function, **options)


def test_how_to_fit_a_photo_is_never_guessed():
    with pytest.raises(suffice.ModelError, match="--resize"):
        suffice.explain(toy.model(size=16), toy.sample(["sun"]))


def test_a_model_behind_an_endpoint_on_loopback(tmp_path):
    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            images = np.load(io.BytesIO(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(toy.classify(images).tolist()).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        (tmp_path / "endpoint.py").write_text(f"""
import io, json, urllib.request
import numpy as np

def scores(images):
    body = io.BytesIO()
    np.save(body, images)
    with urllib.request.urlopen("http://127.0.0.1:{server.server_port}/", body.getvalue()) as answer:
        return json.load(answer)
""")
        explanation = suffice.explain(toy.model(f"{tmp_path}/endpoint.py:scores"), toy.sample(["flower", "leaf"]))
        server.shutdown()
    assert explanation.sets == [{"flower", "leaf"}]


def test_a_model_that_cannot_be_fetched_gets_a_clear_message(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(suffice.ModelError, match="not a folder here, and could not be fetched"):
        suffice.load_model("no-such-owner/no-such-model")
