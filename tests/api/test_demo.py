import pytest

import suffice
from suffice.api.demo import demo
from suffice.api.findings import findings
from suffice.errors import InputError
from tests.runs.patches import command


def test_the_demo_exposes_its_shortcut_and_can_be_run_again(tmp_path, monkeypatch, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    run = demo(tmp_path)
    top = findings(run, expected=tmp_path / "expected.csv").findings[0]
    assert (top.class_name, top.concepts, top.transplant.confirmed) == ("wolf", ("snow",), True)
    assert suffice.learn_rules(run).accuracy.value > 0.8
    code, out, _ = command(monkeypatch, capsys, "demo", "--out", tmp_path)
    assert code == 0
    assert "relies on snow for wolf" in out
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_the_demo_leaves_somebody_elses_data_alone(tmp_path):
    (tmp_path / "data").mkdir()
    with pytest.raises(InputError, match="no demo made it"):
        demo(tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == ["data"]
