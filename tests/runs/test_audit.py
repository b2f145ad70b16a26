import shutil
import sqlite3

import numpy as np
import pytest

import suffice
from suffice.records.writer import writing
from tests import toy


@pytest.fixture
def data(tmp_path):
    return toy.write_data(tmp_path / "data")


class Counting:
    """The toy model, counting its pictures and stopping the audit after `most`."""

    def __init__(self, most=None):
        self.batches, self.most = [], most

    def __call__(self, images):
        self.batches.append(len(images))
        if self.most and sum(self.batches) > self.most:
            raise KeyboardInterrupt
        return toy.classify(images)


def explained_by(monkeypatch):
    """The list to which every image that an audit explains from now on is added."""
    from suffice.runs import explainer

    names, explaining = [], explainer.explaining
    monkeypatch.setattr(
        explainer, "explaining", lambda sample, *a, **k: names.append(sample.name) or explaining(sample, *a, **k)
    )
    return names


def test_an_audit_gives_each_image_the_record_that_explain_gives(data, tmp_path):
    run = suffice.audit(toy.model(), data, out=tmp_path / "run")
    assert not run.partial and (run.folder / "report.html").is_file()
    for sample in suffice.load_dataset(data):
        record = run.record(sample.name)
        assert record.to_json() | {"split": None} == suffice.explain(toy.model(), sample, necessary=0).to_json()
        assert record.predicted == record.label and record.split in ("support", "validation")


def test_images_share_batches_and_the_batch_size_changes_nothing(data, tmp_path):
    counting = Counting()
    large = suffice.audit(toy.model(counting), data, out=tmp_path / "large", batch_size=20)
    assert counting.batches.count(20) >= 3
    small = suffice.audit(toy.model(), data, out=tmp_path / "small", batch_size=1)
    assert list(large.records()) == list(small.records())


def test_an_interrupted_run_is_readable_and_continues_after_a_move(data, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        suffice.audit(toy.model(Counting(most=70)), data, out=tmp_path / "run", batch_size=2)
    partial = suffice.Run(shutil.move(tmp_path / "run", tmp_path / "moved #1?"))
    pending = partial.pending
    assert partial.partial and 0 < pending == 12 - len(list(partial.records())) < 12
    explained = explained_by(monkeypatch)
    resumed = suffice.audit(toy.model(), data, out=partial.folder)
    assert len(explained) == pending and not resumed.partial
    assert list(resumed.records()) == list(suffice.audit(toy.model(), data, out=tmp_path / "whole").records())


def test_only_new_and_changed_images_are_explained_again(data, tmp_path, monkeypatch):
    suffice.audit(toy.model(), data, out=tmp_path / "run")
    toy.add_photo(data, "000.png", ["wave"], 50)
    toy.add_photo(data, "new.png", ["sun"], 51)
    (data / "images/001.png").touch()
    for part in ("images", "masks"):
        (data / part / "002.png").unlink()
    explained = explained_by(monkeypatch)
    run = suffice.audit(toy.model(), data, out=tmp_path / "run")
    assert sorted(explained) == ["000.png", "new.png"]
    assert list(run.records()) == list(suffice.audit(toy.model(), data, out=tmp_path / "fresh").records())


def test_a_smaller_limit_loses_nothing_and_a_larger_one_extends_the_run(data, tmp_path):
    counts = [len(list(suffice.audit(toy.model(), data, out=tmp_path / "run", limit=n).records())) for n in (6, 2, 9)]
    assert counts == [6, 6, 9]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ({}, {"tau": 0.9}, "tau was 0.95 and is 0.9"),
        ({}, {"seed": 1}, "seed was 0"),
        ({"std": 0.99}, {}, "std was"),
        ({"function": lambda images: toy.classify(images) * 1.1}, {}, "fixed test pictures"),
    ],
)
def test_a_run_never_mixes_models_or_settings(data, tmp_path, model, options, message):
    before = list(suffice.audit(toy.model(), data, out=tmp_path / "run", limit=3).records())
    with pytest.raises(suffice.InputError, match=message):
        suffice.audit(toy.model(**model), data, out=tmp_path / "run", **options)
    assert list(suffice.Run(tmp_path / "run").records()) == before


def test_other_weights_and_other_data_are_refused(data, tmp_path):
    suffice.audit(toy.network(), data, out=tmp_path / "run", **toy.NETWORK_OPTIONS)
    with pytest.raises(suffice.InputError, match="weights differ"):
        suffice.audit(toy.network(seed=1), data, out=tmp_path / "run", **toy.NETWORK_OPTIONS)
    with pytest.raises(suffice.InputError, match="other data"):
        suffice.audit(toy.network(), [toy.sample(["sun"])], out=tmp_path / "run", **toy.NETWORK_OPTIONS)


def test_out_never_touches_other_files_and_has_one_writer(data, tmp_path):
    before = sorted(data.rglob("*"))
    with pytest.raises(suffice.InputError, match="holds other files"):
        suffice.audit(toy.model(), data, out=data)
    assert sorted(data.rglob("*")) == before
    run = suffice.audit(toy.model(), data, out=tmp_path / "run", limit=2)
    with writing(run.folder, run.info), pytest.raises(suffice.InputError, match="Another audit"):
        suffice.audit(toy.model(), data, out=run.folder)


def test_a_bad_photo_and_a_nan_skip_one_image_each(data, tmp_path):
    (data / "images/003.png").write_bytes(b"not a photo")
    toy.add_photo(data, "004.png", ["stone"] * 9, 0)

    def nan_for_stones(images):
        stony = (np.abs(images - 160 / 255).max(-1) < 0.05).mean((1, 2)) > 0.5
        return np.where(stony[:, None], np.nan, toy.classify(images))

    run = suffice.audit(toy.model(nan_for_stones), data, out=tmp_path / "run")
    assert list(run.skipped) == ["003.png", "004.png"] and "NaN" in run.skipped["004.png"]
    assert len(list(run.records())) == 10


def test_stored_scores_spare_the_queries_of_another_tau(data, tmp_path):
    first = suffice.audit(toy.model(), data, out=tmp_path / "first", search="exact", tau=0.99)
    fresh, reusing = Counting(), Counting()
    expected = suffice.audit(toy.model(fresh), data, out=tmp_path / "fresh", tau=0.9)
    run = suffice.audit(toy.model(reusing), data, out=tmp_path / "second", tau=0.9, reuse=first.folder)
    assert list(run.records()) == list(expected.records())
    assert sum(fresh.batches) - sum(reusing.batches) > 0.8 * sum(record.queries for record in run.records())
    with pytest.raises(suffice.InputError, match="fill was blur"):
        suffice.audit(toy.model(), data, out=tmp_path / "third", fill="zero", reuse=first.folder)


@pytest.mark.parametrize(("classes", "warned"), [(toy.CLASSES, False), (["nothing", "sea", "garden"], True)])
def test_accuracy_near_chance_is_pointed_out(data, tmp_path, capsys, classes, warned):
    suffice.audit(toy.model(classes=classes), data, out=tmp_path / "run")
    assert ("near chance" in capsys.readouterr().err) == warned


def test_a_run_of_a_later_format_is_refused(data, tmp_path):
    run = suffice.audit(toy.model(), data, out=tmp_path / "run", limit=1)
    sqlite3.connect(run.folder / "run.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(suffice.InputError, match="Upgrade suffice"):
        suffice.audit(toy.model(), data, out=run.folder)


def test_expectations_are_checked_first_and_stay_with_the_run(data, tmp_path):
    with pytest.raises(suffice.InputError, match="not one class"):
        suffice.audit(toy.model(), data, out=tmp_path / "run", expected={"forest": ["leaf"]})
    assert not (tmp_path / "run").exists()
    run = suffice.audit(toy.model(), data, out=tmp_path / "run", expected={"Sea": ["wave"]})
    assert [found.concepts for found in suffice.findings(run).expected] == [("wave",)]
    assert suffice.findings(run, expected={}).expected == ()


def test_photos_with_no_mask_are_counted(data, tmp_path, capsys):
    (data / "masks/003.png").unlink()
    rules = suffice.learn_rules(suffice.audit(toy.model(), data, out=tmp_path / "run"))
    assert "003.png" in capsys.readouterr().err
    assert any("no annotation" in caution and "1 in all" in caution for caution in rules.cautions)


def test_labels_count_as_right_in_any_spelling_of_their_class(data, tmp_path):
    labels = (data / "labels.csv").read_text().replace("garden", "Flower-Bed")
    (data / "labels.csv").write_text(labels)
    model = toy.model(classes=["nothing", "flower_bed", "ocean, sea"])
    accuracy = suffice.learn_rules(suffice.audit(model, data, out=tmp_path / "run")).accuracy
    assert accuracy.count == accuracy.total > 0


def test_a_first_attempt_that_explained_nothing_does_not_block_the_corrected_one(data, tmp_path):
    with pytest.raises(suffice.ModelError, match="--resize"):
        suffice.audit(toy.model(size=64), data, out=tmp_path / "run")
    run = suffice.audit(toy.model(size=64, resize="squash"), data, out=tmp_path / "run")
    assert run.info.model_identity["preprocessing"]["resize"] == "squash" and not run.partial
