import json
import subprocess
import sys

import pytest

from suffice.cli import main
from tests import toy


@pytest.fixture
def suffice(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["suffice", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def data(tmp_path):
    return toy.write_data(tmp_path / "data")


def test_explain_prints_a_record_and_draws_a_card(suffice, data, tmp_path):
    photo = [data / "images/000.png", "--mask", data / "masks/000.png", "--names", data / "concepts.txt"]
    code, out, _ = suffice("explain", *photo, *toy.write_model(tmp_path), "--json", "--out", tmp_path / "why.html")
    assert code == 0 and [found["concepts"] for found in json.loads(out)["sufficient"]] == [["flower", "leaf"]]
    assert "garden" in (tmp_path / "why.html").read_text()


def test_audit_export_rules_and_verify_follow_each_other(suffice, data, tmp_path):
    model, run = toy.write_model(tmp_path), tmp_path / "run"
    assert suffice("audit", data, *model, "--out", run)[0] == 0
    (tmp_path / "records.jsonl").write_text(suffice("export", run)[1])
    classes = [
        json.loads(suffice("rules", source, "--json")[1])["classes"] for source in (run, tmp_path / "records.jsonl")
    ]
    assert classes[0] == classes[1] and classes[0]["sea"]["clauses"][0]["concepts"] == ["wave"]
    assert len(suffice("export", run, "--format", "csv")[1].splitlines()) == 1 + 12 + 4
    assert suffice("verify", run, *model[:2], "--all")[0] == 0

    (data / "images/003.png").write_bytes(b"")
    code, out, _ = suffice("verify", run, *model[:2])
    assert code == 1 and "003.png" in out
    code, _, err = suffice("audit", data, *model, "--out", run)
    assert code == 1 and "Skipped 003.png" in err
    code, out, err = suffice("audit", data, *model, "--out", run, "--fill", "zero")
    assert (code, out) == (2, "") and "fill was blur and is zero" in err and "Traceback" not in err


def test_commands_that_need_no_model_never_import_torch(suffice, data, tmp_path):
    suffice("audit", data, *toy.write_model(tmp_path), "--out", tmp_path / "run")
    commands = [
        ["--help"],
        ["inspect", data],
        *([name, tmp_path / "run"] for name in ("rules", "export", "findings", "report")),
    ]
    for command in commands:
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "suffice", *command], capture_output=True, text=True
        )
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0 and "typer" in imported and "torch" not in imported
        assert command != ["--help"] or "numpy" not in imported
