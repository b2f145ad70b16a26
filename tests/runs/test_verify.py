import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import suffice
from suffice.records.record import ScoredSet
from suffice.records.writer import Explained, writing
from tests import toy


@pytest.fixture
def run(tmp_path):
    return suffice.audit(toy.model(), toy.write_data(tmp_path / "data", 6), out=tmp_path / "run", necessary=2)


def test_an_honest_run_passes_also_after_its_data_has_moved(run, tmp_path):
    result = suffice.verify(run, model=toy.model(), sample=2)
    assert (result.passed, result.images, result.requeried) == (True, 6, 2)
    moved = shutil.move(tmp_path / "data", tmp_path / "moved")
    with pytest.raises(suffice.InputError, match="give --data"):
        suffice.verify(run, model=toy.model())
    assert suffice.verify(run, model=toy.model(), data=moved).passed


def test_the_options_that_loaded_the_data_are_remembered(tmp_path):
    data = suffice.load_dataset(toy.write_data(tmp_path / "data", 3), concept_map={"stone": "rock"})
    assert suffice.verify(suffice.audit(toy.model(), data, out=tmp_path / "run"), model=toy.model()).passed


def test_a_changed_model_fails_and_names_the_images(run):
    failures = suffice.verify(run, model=toy.model(lambda images: toy.classify(images)[:, [0, 2, 1]] + 1)).failures
    assert "The model has changed" in failures[0]
    assert "000.png: the model predicts sea, not garden." in failures


def test_a_changed_photo_fails_even_outside_the_sample(run, tmp_path):
    toy.add_photo(tmp_path / "data", "004.png", ["wave"], 9)
    assert suffice.verify(run, model=toy.model(), sample=1).failures == ("004.png: its photo or mask has changed.",)


def test_an_edited_record_fails_even_outside_the_sample(run):
    with writing(run.folder, run.info) as writer, writer._database as database:
        database.execute("UPDATE images SET record = json_remove(record, '$.sufficient[1]') WHERE name = '002.png'")
    assert suffice.verify(run, model=toy.model(), sample=1).failures == (
        "002.png: its record was changed after the audit.",
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sufficient": (ScoredSet(("flower",), 0.99),)}, "flower is not sufficient"),
        (
            {"sufficient": (ScoredSet(("flower", "leaf", "stone"), 0.99),)},
            "not minimal, because flower ∧ leaf suffices",
        ),
        ({"necessary": (ScoredSet(("stone",), 0.01),)}, "stone is not necessary"),
        ({"predicted": "sea"}, "predicts garden, not sea"),
        ({"blank_score": 0.5}, "the blank scores"),
    ],
)
def test_a_false_claim_fails_even_with_a_valid_checksum(run, change, message):
    with writing(run.folder, run.info) as writer:
        writer.save(Explained(replace(run.record("000.png"), **change), run.digests()["000.png"]))
    failures = suffice.verify(run, model=toy.model(), sample=None).failures
    assert any(message in failure for failure in failures)
    assert all(failure.startswith("000.png") for failure in failures)


def test_a_run_alone_never_causes_code_to_run(tmp_path):
    source = toy.write_model(tmp_path)[1]
    run = suffice.audit(toy.model(source), toy.write_data(tmp_path / "data", 3), out=tmp_path / "run")
    with pytest.raises(suffice.InputError, match="name it yourself"):
        suffice.verify(run)
    assert suffice.verify(run, model=source).passed


@pytest.mark.parametrize("by_colour", [False, True])
def test_names_given_as_a_dict_are_remembered(tmp_path, by_colour):
    data = toy.write_data(tmp_path / "data", 3)
    (data / "concepts.txt").unlink()
    colours = np.array(list(toy.COLOURS.values()), np.uint8)
    for file in (data / "masks").iterdir() if by_colour else ():
        Image.fromarray(colours[np.asarray(Image.open(file))]).save(file)
    names = {colour: name for name, colour in toy.COLOURS.items()} if by_colour else dict(enumerate(toy.NAMES))
    run = suffice.audit(toy.model(), data, out=tmp_path / "run", names=names)
    assert "wave" in run.record("001.png").concepts and suffice.verify(run, model=toy.model()).passed
