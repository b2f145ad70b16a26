import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from suffice.api.inspect import inspect
from suffice.data.load import load_dataset, load_sample
from suffice.data.overlay import overlay
from suffice.errors import InputError
from tests.data.files import photo, save, stripes


@pytest.fixture
def folder(tmp_path):
    for name, values in (("a", (1, 2, 2, 2, 2)), ("b", (3,))):
        photo(tmp_path / f"images/{name}.jpg")
        save(tmp_path / f"masks/{name}.png", stripes(*values))
    save(tmp_path / "concepts.txt", "background\nbed\ntree\nTrees\n")
    save(tmp_path / "labels.csv", "image,label,split\na.jpg,room\x1b[2J,train\nb.jpg,park,val")
    return tmp_path


def test_json_has_a_line_for_each_good_image_and_needs_no_torch(folder):
    save(folder / "images/b.jpg", b"damaged")
    command = [sys.executable, "-X", "importtime", "-m", "suffice", "inspect", folder, "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"image": "a.jpg", "label": "room\x1b[2J", "concepts": {"bed": 0.2, "tree": 0.8}, "split": "support"}
    ]
    assert done.returncode == 1
    assert "images/b.jpg is not a picture" in done.stderr
    assert " torch\n" not in done.stderr


def test_the_summary_shows_counts_and_problems_as_plain_text(folder):
    text = str(inspect(folder))
    for expected in (
        "Format: masks",
        "Images: 2 (1 support, 1 validation)",
        "room\\x1b[2J",
        "80.0%",
        "Images with one concept, which leaves nothing to choose: 1 (b.jpg)",
        "Names that --concept-map might merge: 1 (Trees/tree)",
        "Identical photos on both sides: 1",
    ):
        assert expected in text
    assert "Read: a fair sample of 1" in str(inspect(folder, limit=1))


def test_overlays_are_never_read_as_data_and_replace_nothing_else(folder):
    for _ in range(2):
        inspect(folder, overlays=folder / "look")
    assert Image.open(folder / "look/a.jpg.png").size == (900, 720)
    assert load_dataset(folder).problems == ()
    with pytest.raises(InputError, match="holds other files"):
        inspect(folder, overlays=folder / "masks")


def test_an_overlay_tints_each_concept_differently_and_leaves_the_background():
    grey = np.full((8, 10, 3), 100, np.uint8)
    picture = overlay(load_sample(grey, stripes(0, 1, 2), names=["background", "bed", "café"]), side=200)
    background, first, second = (picture.getpixel((x, 150)) for x in (10, 100, 190))
    assert background == (100, 100, 100)
    assert len({background, first, second}) == 3
