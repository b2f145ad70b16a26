"""What the report's file holds, and what it must not."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from suffice.api.report import write_report
from suffice.errors import InputError
from suffice.report import contents, gallery
from suffice.report.examples import evidence
from tests.report import made


def text_of(run, folder, **options):
    return write_report(run, out=folder / "out.html", **options).read_text(encoding="utf-8")


def images_in(text):
    return json.loads(re.search(r'id="data">(.*?)</script>', text)[1])["images"]


def test_without_images_there_is_no_photo_and_no_file_name(tmp_path):
    run = made.write_run(tmp_path / "run", made.rooms(), skipped={"secret_bad.jpg": "masks/secret mask.png is empty"})
    assert "secret mask.png" in text_of(run, tmp_path)
    text = text_of(run, tmp_path, images=False)
    assert "secret" not in text
    assert "<canvas" not in text
    assert images_in(text) == []
    assert "1 image could not be explained" in text
    assert "<bdi>stove</bdi>" in text


def test_no_absolute_path_is_shown(tmp_path):
    place = f"{tmp_path}/ann lee"
    records = [replace(r, image=f"{place}/{n}/a.jpg", masks_by=f"{place}/outliner") for n, r in enumerate(made.rooms())]
    skipped = {f"{place}/b.jpg": f"cannot identify '{place}/b.jpg'"}
    run = made.write_run(
        tmp_path / "run", records, skipped=skipped, model=f"{place}/net.onnx", masks_by=f"{place}/outliner"
    )
    text = text_of(run, tmp_path)
    assert tmp_path.name not in text
    assert "ann lee" not in text
    assert "net.onnx" in text
    assert len({image["name"] for image in images_in(text)}) == len(records)


def test_thumbnails_carry_no_exif(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "the photographer"
    run = made.write_run(tmp_path / "run", [made.bedroom()], jpeg={"exif": exif})
    assert b"photographer" in run.preview("a.jpg").photo
    photo = b64decode(images_in(text_of(run, tmp_path))[0]["photo"])
    assert b"photographer" not in photo
    assert not Image.open(BytesIO(photo)).getexif()


def test_a_partial_run_is_marked(rooms, tmp_path):
    assert "Partial run" not in text_of(rooms, tmp_path)
    assert "Partial run.</b> 65 of 70 images" in text_of(
        made.write_run(tmp_path / "run", made.rooms(), pending=5), tmp_path
    )


@pytest.mark.parametrize("records", [[], [made.bedroom(split="validation")], [made.bedroom(sufficient=())]])
def test_a_run_with_nothing_to_learn_from_still_says_what_was_skipped(tmp_path, records):
    text = text_of(made.write_run(tmp_path / "run", records, skipped={"b.jpg": "is cut short"}), tmp_path)
    assert "is cut short" in text
    assert "Inconclusive" in text


def test_expected_concepts_are_set_aside(rooms, tmp_path):
    assert "set aside as expected" not in text_of(rooms, tmp_path)
    before, after = text_of(rooms, tmp_path, expected={"kitchen": ["stove"]}).split("set aside as expected")
    assert "stove for kitchen" not in before
    assert "stove for kitchen" in after


def test_a_large_run_shows_a_stated_sample_that_starts_with_the_examples(rooms, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "MOST_BYTES", 30_000)
    monkeypatch.setattr(contents, "MOST_CLASS_PAGES", 2)
    text = text_of(rooms, tmp_path)
    images = images_in(text)
    assert len(json.dumps(images, separators=(",", ":"))) < 30_100
    assert f"a sample of {len(images)} of the 65 images" in text
    assert {image["predicted"] for image in images} == {"bedroom", "kitchen", "shed"}
    assert text.count('<section class="class"') == 2
    assert "2 have a page" in text


def test_a_label_that_is_no_class_of_the_model_is_no_mistake(tmp_path):
    labels = ["Bedroom", "kitchen", "indoors", None]
    records = [made.bedroom(image=f"{n}.jpg", label=label) for n, label in enumerate(labels)]
    run = made.write_run(tmp_path / "run", records, classes=["bedroom", "kitchen"])
    assert [image["answer"] for image in images_in(text_of(run, tmp_path))] == ["right", "wrong", None, None]


def test_counter_examples_that_the_clause_explains_come_before_those_that_only_hold_it():
    own, mistaken = made.bedroom(image="own"), made.bedroom(image="mistaken", label="kitchen")
    holds = made.bedroom(image="holds", predicted="kitchen", sufficient=(made.found("floor"),))
    lacks = replace(holds, image="lacks", concepts=("bed", "floor"))
    rival = made.bedroom(image="rival", predicted="kitchen")
    [proof] = evidence([lacks, holds, rival, mistaken, own], [("bedroom", ("bed", "wall"))]).values()
    assert proof.examples == [own, mistaken]
    assert proof.counter == [(rival, True), (holds, False)]


def test_the_runs_own_files_are_never_overwritten(rooms):
    with pytest.raises(InputError, match="not made by suffice"):
        write_report(rooms.folder, out=rooms.folder / "run.sqlite")
    assert len(list(rooms.records())) == 65


def test_the_command_prints_the_path_and_loads_no_heavy_library(rooms, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "suffice", "report", rooms.folder, "--no-images"]
    done = subprocess.run([*command, "--out", tmp_path / "r.html"], capture_output=True, text=True, check=True)
    assert done.stdout == f"{tmp_path / 'r.html'}\n"
    assert "secret" not in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert not re.search(r"\| +(torch|matplotlib)$", done.stderr, re.MULTILINE)
