"""`format-1` was written by the first release, from six toy photos. It must open for ever, so never regenerate it."""

import json
import shutil
from pathlib import Path

import pytest

import suffice
from tests import toy

FIXTURE = Path(__file__).with_name("format-1")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "copy")


def test_it_opens_whole(folder):
    run = suffice.Run(folder / "run")
    written = [json.loads(line) for line in (folder / "records.jsonl").read_text().splitlines()]
    assert [record.to_json() for record in run.records()] == written and len(written) == 6
    assert (run.info.classes, run.info.settings.necessary, run.partial) == (toy.CLASSES, 2, False)
    assert list(run.skipped) == ["006.png"] and run.preview("000.png").photo.startswith(b"\xff\xd8")
    assert suffice.learn_rules(run).classes["sea"].clauses[0].concepts == ("wave",)
    assert [found.concepts for found in suffice.findings(run).expected] == [("wave",)]
    assert "garden" in suffice.write_report(run).read_text()


def test_it_can_be_verified_and_continued(folder):
    assert suffice.verify(folder / "run", model=toy.model(), data=folder / "data").passed
    toy.add_photo(folder / "data", "006.png", ["sun"], 6)
    run = suffice.audit(toy.model(), folder / "data", out=folder / "run", necessary=2)
    assert len(list(run.records())) == 7
