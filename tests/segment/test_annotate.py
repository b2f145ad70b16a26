import json
import shutil

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from typer.testing import CliRunner

import suffice
from suffice.api.annotate import annotate
from suffice.cli.app import app
from suffice.segment.from_segmenter import FromSegmenter
from suffice.segment.owned import owning
from tests.segment.painted import NAMES, named, painted, right, save_photos


@pytest.fixture
def photos(tmp_path):
    return save_photos(tmp_path / "photos", ["cat/a.png", "cat/x.png", "dog/X.jpg"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(photos, out, segformer):
    return lambda **options: annotate(photos, **{"out": out, "segmenter": segformer} | options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", ["masks", "coco"])
def test_the_data_set_loads_with_its_labels_and_says_who_made_its_masks(run, out, format):
    run(format=format)
    data = suffice.load_dataset(out)
    assert (data.format, data.problems) == (format, ())
    assert [(one.name, one.label) for one in data] == [("a.png", "cat"), ("cat_x.png", "cat"), ("dog_X.jpg", "dog")]
    assert all(right(one, painted(seed)[1]) > 0.9 for seed, one in enumerate(data))
    assert data[0].masks_by == (out / "masks_by.txt").read_text().strip()
    assert data[0].masks_by.startswith("tiny-segformer")


def test_mask_values_are_lines_of_the_list_and_photos_are_exact_copies(run, photos, out):
    run()
    assert (out / "concepts.txt").read_text().splitlines() == ["background", *NAMES]
    assert (np.asarray(Image.open(out / "masks/a.png")) == painted(0)[1] + 1).mean() > 0.9
    assert (out / "images/dog_X.jpg").read_bytes() == (photos / "dog/X.jpg").read_bytes()


@pytest.mark.filterwarnings("ignore:__array__")
def test_pycocotools_reads_the_coco_file(run, out):
    data, coco = run(format="coco"), COCO(out / "annotations.json")
    assert coco.dataset["info"]["masks_by"].startswith("tiny-segformer")
    assert len(coco.imgToAnns[1]) == 3
    for note in coco.imgToAnns[1]:
        expected = named(data[0]) == coco.cats[note["category_id"]]["name"]
        assert (coco.annToMask(note) == expected).all()
        assert note["area"] == expected.sum()


def test_a_rotated_photo_keeps_its_mask_upright(run, photos):
    photo, truth = painted(5)
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(photo)).save(photos / "cat/a.png", exif=exif)
    assert right(run()[0], truth) > 0.9


def test_more_than_255_names_survive(run, monkeypatch):
    names = ["background", *(f"thing{number}" for number in range(1, 300))]
    monkeypatch.setattr(FromSegmenter, "__init__", lambda self, *_: setattr(self, "names", names))
    monkeypatch.setattr(FromSegmenter, "__call__", lambda *_: np.tile(np.int32([3, 255, 256, 299]), (48, 16)))
    assert named(run()[0])[0, :4].tolist() == ["thing3", "thing255", "thing256", "thing299"]


@pytest.mark.parametrize("format", ["masks", "coco"])
def test_it_continues_where_it_stopped(run, out, format, masked_photos, monkeypatch):
    segment = FromSegmenter.__call__

    def stop_at_the_third(self, picture):
        if len(masked_photos) == 3:
            raise KeyboardInterrupt
        return segment(self, picture)

    monkeypatch.setattr(FromSegmenter, "__call__", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        run(format=format)
    with (out / ".suffice-annotate/journal.jsonl").open("a") as journal:
        journal.write('["torn')
    assert len(run(format=format)) == 3
    before = contents(out)
    run(format=format)
    assert contents(out) == before
    assert masked_photos == ["cat/a.png", "cat/x.png", "dog/X.jpg", "dog/X.jpg"]


def test_corrections_survive_new_and_changed_photos(run, photos, out):
    run()
    Image.new("L", (64, 48), 4).save(out / "masks/a.png")
    (out / "concepts.txt").write_text("background\nwall\nhouse\nsky\nsnow\n")
    assert run().problems == ()
    save_photos(photos, ["cat/a.png", "cat/x.png", "dog/a.png"], first_seed=20)
    data = run()
    by_name = {one.name: one for one in data}
    assert by_name["a.png"].concepts == ("snow",)
    assert (by_name["a.png"].photo == painted(0)[0]).all()
    assert (by_name["cat_x.png"].photo == painted(21)[0]).all()
    assert (by_name["dog_a.png"].concepts, by_name["dog_a.png"].label) == (("house", "sky", "wall"), "dog")
    [problem] = data.problems
    assert "a.png was edited" in problem


def test_a_corrected_coco_file_is_kept_with_its_photos(run, photos, out):
    run(format="coco")
    corrected = (out / "annotations.json").read_text().replace("building", "house")
    (out / "annotations.json").write_text(corrected)
    save_photos(photos, ["cat/a.png"], first_seed=20)
    data = run(format="coco")
    assert json.loads((out / "annotations.json").read_text()) == json.loads(corrected)
    assert (data[0].photo == painted(0)[0]).all()
    assert "annotations.json was edited" in data.problems[0]


def test_folders_that_are_not_its_own_are_refused_untouched(run, photos, out, tmp_path):
    save_photos(out, ["masks/a.png"])
    before = contents(tmp_path)
    for folder, message in ((out, "holds other files"), (photos, "lies within"), (photos / "new", "lies within")):
        with pytest.raises(suffice.InputError, match=message):
            run(out=folder)
    assert contents(tmp_path) == before


def test_a_folder_never_mixes_models_formats_or_writers(run, out, segformer, tmp_path):
    run()
    for options in ({"format": "coco"}, {"segmenter": shutil.copytree(segformer, tmp_path / "other")}):
        with pytest.raises(suffice.InputError, match="was begun in the masks format by tiny-segformer"):
            run(**options)
    with owning(out), pytest.raises(suffice.InputError, match="Another `annotate`"):
        run()


def test_names_from_python_stay_inside_the_folder_and_start_no_formula(out, segformer):
    items = [{"image": painted(n)[0], "name": name, "label": "a"} for n, name in enumerate(["../../up", "=1+1.jpg"])]
    assert [one.name for one in annotate(items, out=out, segmenter=segformer)] == ["1+1.png", "up.png"]


def test_the_command_goes_on_past_a_bad_photo_and_exits_with_1(photos, out, segformer):
    command = ["annotate", str(photos), "--out", str(out), "--segmenter", str(segformer)]
    assert CliRunner().invoke(app, command).exit_code == 0
    (photos / "cat/bad.jpg").write_bytes(b"")
    result = CliRunner().invoke(app, command)
    assert result.exit_code == 1
    assert "Skipped cat/bad.jpg" in result.stderr
    assert "holds 3 photos" in result.stdout
