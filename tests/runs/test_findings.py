import json
from dataclasses import replace

import numpy as np
import pytest

import suffice
from suffice.api.findings import findings
from suffice.records.run import Run
from suffice.rules.share import Share
from tests.runs.patches import SUNNY_GARDENS, audited, command, samples, scoring, seen

EXPECTED = {"garden": ["flower"], "sea": ["wave"]}


def claims(found):
    return [(finding.kind, finding.class_name, *finding.concepts) for finding in found.findings]


@pytest.fixture(scope="module")
def shortcut(tmp_path_factory):
    sunny_seas = [replace(one, name=f"sunny_{one.name}") for one in samples([("sea", ["wave", "sun", "leaf"])], 3)]
    return audited(tmp_path_factory.mktemp("run"), scoring("sun", "wave"), samples(SUNNY_GARDENS) + sunny_seas)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return audited(tmp_path_factory.mktemp("run"), scoring("flower", "wave"), samples(SUNNY_GARDENS))


def test_a_shortcut_is_the_top_finding_and_its_transplant_confirms_it(shortcut):
    found = findings(shortcut, expected=EXPECTED)
    assert (found.verdict, claims(found)) == ("flagged", [("concept", "garden", "sun"), ("mistake", "garden", "sun")])
    top = found.findings[0]
    assert (top.share, top.transplant.flipped, top.transplant.control) == (Share(15, 15), Share(12, 12), Share(0, 12))
    assert [finding.concepts for finding in found.expected] == [("wave",)]
    assert all(shortcut.record(image).predicted == "garden" for image in top.examples)
    assert ".png" not in " ".join([top.sentence, *top.evidence, found.summary, *found.cautions])


def test_a_frequent_mistake_comes_with_the_set_that_explains_it(shortcut):
    mistake = findings(shortcut, expected=EXPECTED).findings[1]
    assert (mistake.label, mistake.share) == ("sea", Share(3, 3))
    assert all(image.startswith("sunny_") for image in mistake.examples)


def test_a_cue_that_merely_goes_with_a_class_is_not_reported(sound):
    assert {"class": "garden", "concept": "sun", "photos": 12, "flipped": 0, "control": 0} in sound.note("transplants")
    assert findings(sound, expected=EXPECTED).verdict == "clean"


def test_the_answer_to_a_blank_is_found_and_can_be_declared(tmp_path):
    run = audited(tmp_path, scoring("flower", "wave"), samples([*SUNNY_GARDENS, ("nothing", ["stone", "leaf"])]))
    assert claims(findings(run, expected=EXPECTED)) == [("blank", "nothing")]
    assert findings(run, expected=EXPECTED, blank_class="Nothing").verdict == "clean"


def test_a_tint_is_told_from_the_answer_to_nothing_and_traced_to_its_concept(tmp_path):
    def bluish(images):
        blue = (images[..., 2] - images[..., 0]).mean((1, 2)) > 0.03
        return np.stack([np.full(len(images), 4.0), 9 * seen(images, "flower"), 16.0 * blue], 1)

    data = samples([("garden", ["flower", "stone", "leaf"]), ("sea", ["wave", "wave", "wave"])])
    found = findings(audited(tmp_path, bluish, data), expected={"garden": "flower"})
    assert claims(found) == [("concept", "sea", "wave"), ("tint", "sea")]


def test_a_background_that_carries_a_class_is_confirmed(tmp_path):
    def striped(images):
        rough = np.abs(np.diff(images, axis=1)).mean((1, 2, 3)) > 0.12
        return np.stack([np.full(len(images), 4.0), 16.0 * rough, 10 * seen(images, "wave")], 1)

    data = samples(SUNNY_GARDENS)
    for sample in data[::2]:
        sample.photo[::2][sample.mask[::2] == sample.concepts.index("background")] = 200
    top = findings(audited(tmp_path, striped, data), expected=EXPECTED).findings[0]
    assert (top.kind, top.class_name, top.transplant.confirmed) == ("background", "garden", True)


def test_concepts_that_name_too_little_are_inconclusive_and_fail_the_gate(tmp_path, monkeypatch, capsys):
    bare = [replace(one, mask=np.zeros_like(one.mask), concepts=("background",)) for one in samples(SUNNY_GARDENS)]
    found = findings(audited(tmp_path, scoring("sun", "wave"), bare))
    assert (found.verdict, found.findings) == ("inconclusive", ())
    code, out, err = command(monkeypatch, capsys, "findings", tmp_path, "--json", "--fail-on", "blank")
    assert (code, json.loads(out)) == (1, [])
    assert "inconclusive" in err


def test_too_few_images_or_an_unfinished_audit_are_never_clean(tmp_path, sound, monkeypatch):
    few = audited(tmp_path, scoring("flower", "wave"), samples(SUNNY_GARDENS, 2))
    assert findings(few, expected=EXPECTED).verdict == "inconclusive"
    monkeypatch.setattr(Run, "partial", True)
    assert findings(sound, expected=EXPECTED).verdict == "inconclusive"
    assert "partial" in suffice.learn_rules(sound).cautions[0]


def test_labels_that_are_not_the_models_classes_are_no_mistakes(tmp_path):
    data = samples([(f"photo of a {label}", things) for label, things in SUNNY_GARDENS])
    assert findings(audited(tmp_path, scoring("flower", "wave"), data), expected=EXPECTED).findings == ()


@pytest.mark.parametrize(
    ("kinds", "code"), [([], 0), (["any"], 1), (["blank"], 0), (["blank", "concept"], 1), (["x"], 2)]
)
def test_the_gate_shuts_on_the_chosen_kinds(shortcut, monkeypatch, capsys, kinds, code):
    flags = [f"--fail-on={kind}" for kind in kinds]
    assert command(monkeypatch, capsys, "findings", shortcut.folder, *flags)[0] == code


def test_json_is_a_list_with_the_strongest_first(shortcut, monkeypatch, capsys, tmp_path):
    (tmp_path / "expected.csv").write_text("garden,flower\nsea,wave\n")
    arguments = ("findings", shortcut.folder, "--json", "--expected", tmp_path / "expected.csv")
    first, second = json.loads(command(monkeypatch, capsys, *arguments)[1])
    assert (first["kind"], first["class"], first["concepts"]) == ("concept", "garden", ["sun"])
    assert first["strength"] > second["strength"]
