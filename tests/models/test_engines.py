import pytest
import torch

import suffice
from suffice.models import engines, forms
from suffice.models.engines import Engine, Runner
from suffice.records.model_options import EngineOptions
from tests import toy


def liking_detail():
    """Its second class grows with the strength of the features, so it needs several things in view."""
    module = toy.network(classes=256)
    module.append(torch.nn.Linear(256, 256)).append(torch.nn.Linear(256, 1))
    for layer in module[-3:]:
        layer.weight.data.abs_()
    photo = torch.from_numpy(toy.scene(toy.NAMES[1:])[0]).permute(2, 0, 1)[None] / 255
    module[-1].weight.data *= 10 / module.eval()((photo - 0.5) / 0.25).item()
    module[-1].bias.data.fill_(-8)
    return module


@pytest.mark.parametrize("engine", ["folded", "half"])
def test_faster_engines_report_the_plain_models_sets_and_scores(engine):
    model = suffice.load_model(liking_detail(), **toy.NETWORK_OPTIONS)
    sizes = set()
    for seed in range(6):
        sample = toy.sample(toy.NAMES[1:], seed)
        plain, fast = (
            suffice.explain(model, sample, target=1, search="exact", engine=name) for name in ("plain", engine)
        )
        assert fast.sets == plain.sets
        scores = [[s.score for s in (*e.record.sufficient, *e.record.necessary, e.record)] for e in (fast, plain)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-5)
        sizes |= set(map(len, plain.sets))
    assert max(sizes) > 1


@pytest.mark.parametrize("engine", ["folded", "half"])
def test_an_engine_that_changes_the_scores_is_not_used(monkeypatch, engine):
    monkeypatch.setitem(forms.FORMS, engine, lambda module: toy.network(seed=1).eval())
    with pytest.raises(suffice.ModelError, match="does not reproduce"):
        suffice.explain(toy.network(), toy.sample(["sun", "leaf"]), engine=engine, **toy.NETWORK_OPTIONS)


def test_the_batch_shrinks_when_memory_runs_out():
    def small_memory(images):
        if len(images) > 3:
            raise torch.OutOfMemoryError
        return toy.classify(images)

    runner, pictures = Runner(toy.model(small_memory), Engine(batch_size=16), "probability"), torch.rand(16, 3, 32, 32)
    assert (runner.scores(pictures, exact=True) == toy.model().scores(pictures)).all()
    assert runner.batch_size == 2


@pytest.mark.parametrize(("search", "tried"), [("guided", ["folded", "half"]), ("beam", ["folded"])])
def test_the_beam_is_never_ranked_in_half_precision_unasked(monkeypatch, search, tried):
    built = []
    monkeypatch.setattr(engines, "LEAST_SECONDS", 0)
    monkeypatch.setattr(engines, "has_half_precision", lambda device: True)
    monkeypatch.setattr(engines, "form_of", lambda module, name: built.append(name) or module)
    model, settings = suffice.load_model(toy.network(), **toy.NETWORK_OPTIONS), suffice.Settings(search=search)
    engines.choose_engine(model, EngineOptions(), settings, 10_000, lambda count: torch.rand(count, 3, 32, 32))
    assert built == tried
