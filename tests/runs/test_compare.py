import json

import pytest

from suffice.api.compare import compare
from suffice.errors import InputError
from suffice.rules.share import Share
from tests.runs.patches import SUNNY_GARDENS, audited, command, samples, scoring


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return audited(tmp_path_factory.mktemp("before"), scoring("sun", "wave"), samples(SUNNY_GARDENS))


def changes(comparison):
    return {
        name: {reason.concepts: reason.change for reason in one.reasons} for name, one in comparison.classes.items()
    }


def test_a_mended_model_shows_what_vanished_appeared_and_held(before, tmp_path):
    after = audited(tmp_path, scoring("flower", "wave"), samples(SUNNY_GARDENS, 10))
    comparison = compare(before, after)
    assert changes(comparison) == {
        "garden": {("flower",): "appeared", ("sun",): "vanished"},
        "sea": {("wave",): "held"},
    }
    flower = comparison.classes["garden"].reasons[0]
    assert (flower.before, flower.after, flower.difference) == (Share(0, 10), Share(10, 10), 1)
    assert 0 < flower.interval[0] < 1
    assert comparison.agreement == Share(20, 20)
    assert "only one run explained them: 4 images" in " ".join(comparison.cautions)


def test_another_fill_is_named_and_the_command_prints_json(before, tmp_path, monkeypatch, capsys):
    audited(tmp_path, scoring("sun", "wave"), samples(SUNNY_GARDENS), fill="zero")
    code, out, _ = command(monkeypatch, capsys, "compare", before.folder, tmp_path, "--json")
    assert (code, json.loads(out)["differences"]) == (0, {"fill": ["blur", "zero"]})
    assert json.loads(out)["classes"]["garden"]["reasons"][0]["change"] == "held"


def test_other_photos_under_the_same_names_are_pointed_out(before, tmp_path):
    after = audited(tmp_path, scoring("sun", "wave"), samples(SUNNY_GARDENS[::-1]))
    assert "differs between the runs for 24 images" in " ".join(compare(before, after).cautions)


def test_runs_with_no_image_in_common_are_refused(before, tmp_path):
    after = audited(tmp_path, scoring("sun", "wave"), samples(SUNNY_GARDENS, 14)[24:])
    with pytest.raises(InputError, match="no image in common"):
        compare(before, after)
