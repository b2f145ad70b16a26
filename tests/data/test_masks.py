import numpy as np
import pytest
from PIL import Image

from suffice.data.load import load_dataset, load_sample
from suffice.errors import InputError
from tests.data.files import across, names_of, noise, photo, save, stripes

NAMES = "background\nbed\nwall\n"


def paletted(values, colours):
    image = Image.fromarray(values)
    image.putpalette([channel for colour in colours for channel in colour])
    return image


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("images/a.jpg", "masks/a.png"),
        ("images/A.JPG", "Masks/a.PNG"),
        ("images/a.jpg", "masks/a.npy"),
        ("images/a.jpg", "labels/a.jpg.tif"),
        ("a.jpg", "a_mask.png"),
        ("a.jpg", "a.png"),
        ("train/a.jpg", "train_masks/a.png"),
        ("train/a.png", "trainannot/a.png"),
        ("img_dir/val/a.jpg", "ann_dir/val/a.png"),
        ("images/image_01.png", "masks/mask_01.png"),
        ("segmentation/images/a.jpg", "segmentation/masks/a.png"),
        ("images/a.jpg", "masks/v2/a.png"),
        ("images/gt_racer.jpg", "masks/gt_racer.png"),
        ("images/beer_label.jpg", "masks/beer_label.png"),
        ("images/caf\u00e9 1.jpg", "masks/cafe\u0301 1.png"),
    ],
)
def test_masks_find_their_photos(tmp_path, image, mask):
    photo(tmp_path / image)
    save(tmp_path / mask, stripes(2, 1, 0))
    save(tmp_path / "concepts.txt", NAMES)
    data = load_dataset(tmp_path)
    assert (data.format, len(data), data.problems) == ("masks", 1, ())
    assert across(data[0]) == ["wall", "bed", "background"]


@pytest.mark.parametrize("pattern", ["masks/a/{}.png", "masks/{}/a.png", "masks/a_{}.png", "a_{}_mask.png"])
def test_one_binary_file_for_each_concept(tmp_path, pattern):
    photo(tmp_path / "images/a.jpg")
    save(tmp_path / pattern.format("wall"), stripes(255, 255, 255, 0))
    save(tmp_path / pattern.format("desk_lamp"), stripes(0, 1, 0, 0))
    assert across(load_dataset(tmp_path)[0]) == ["wall", "desk_lamp", "background"]


def test_photos_of_one_name_keep_their_own_masks(tmp_path):
    save(tmp_path / "concepts.txt", NAMES)
    for value, folder in enumerate(["train/cat", "val/dog"], 1):
        photo(tmp_path / f"images/{folder}/1.jpg")
        save(tmp_path / f"masks/{folder}/1.png", stripes(value))
    found = [(s.name, s.label, s.split, s.concepts) for s in load_dataset(tmp_path)]
    assert found == [("train/cat/1.jpg", "cat", "support", ("bed",)), ("val/dog/1.jpg", "dog", "validation", ("wall",))]


def test_a_mask_never_goes_to_a_photo_of_another_split(tmp_path):
    for name in ("train/0", "val/1"):
        photo(tmp_path / f"images/{name}.jpg")
    for name in ("train/0", "train/1"):
        save(tmp_path / f"masks/{name}.png", stripes(1))
    assert load_dataset(tmp_path).unpaired == ("images/val/1.jpg", "masks/train/1.png")


def test_classes_called_mask_are_photos(tmp_path):
    for name in ("mask/1.jpg", "no_mask/1.jpg", "hat/2.jpg"):
        photo(tmp_path / name)
    data = load_dataset(tmp_path)
    assert not data.masked
    assert [entry.label for entry in data.entries] == ["hat", "mask", "no_mask"]


def test_every_kind_of_mask_file_gives_the_same_concepts(tmp_path):
    values, colours = stripes(0, 1, 2), [(0, 0, 0), (9, 200, 30), (70, 130, 180)]
    table = save(tmp_path / "table.csv", "name,r,g,b\nbackground,0,0,0\nbed,9,200,30\nwall,70,130,180")
    plain = save(tmp_path / "plain.txt", NAMES)
    for name, content, names in [
        ("index.png", values, plain),
        ("index-by-table.png", values, table),
        ("palette.png", paletted(values, colours), plain),
        ("renumbered.png", paletted(2 - values, colours[::-1]), table),
        ("rgb.png", stripes(*colours), table),
        ("rgba.png", stripes((5, 5, 5, 0), (9, 200, 30, 255), (70, 130, 180, 255)), table),
        ("grey-as-rgb.png", np.dstack([values] * 3), plain),
        ("floats.npy", values[None].astype(float), plain),
    ]:
        assert across(load_sample(noise(), save(tmp_path / name, content), names=names)) == NAMES.split(), name


def test_a_sixteen_bit_mask_keeps_three_ids(tmp_path):
    mask = save(tmp_path / "a.png", stripes(0, 300, 26001, dtype=np.uint16))
    assert across(load_sample(noise(), mask)) == ["background", "concept 300", "concept 26001"]
    assert across(load_sample(noise(), mask, names={300: "a", 26001: "b"})) == ["background", "a", "b"]


def test_white_on_black_is_the_one_concept(tmp_path):
    mask = stripes(0, 255, height=16, width=16)
    assert across(load_sample(noise(16, 16), save(tmp_path / "a.jpg", mask))) == ["background", "foreground"]
    assert across(load_sample(noise(16, 16), mask, names=["background", "defect"])) == ["background", "defect"]


def test_names_are_found_beside_the_masks_of_one_image(tmp_path):
    save(tmp_path / "concepts.txt", NAMES)
    assert across(load_sample(noise(), save(tmp_path / "masks/a.png", stripes(1, 2)))) == ["bed", "wall"]
    save(tmp_path / "loose/classes.txt", "cat\ndog\n")
    assert across(load_sample(noise(), save(tmp_path / "loose/a.png", stripes(1)))) == ["concept 1"]


def test_results_do_not_depend_on_mask_numbering():
    image = noise()
    first = load_sample(image, stripes(0, 1, 2), names=["sky", "bed", "wall"])
    assert first.digest == load_sample(image, stripes(7, 5, 1), names={1: "wall", 5: "bed", 7: "sky"}).digest


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.png", stripes(1, height=4, width=5), r"m\.png is for 5×4 pixels, but .*a\.jpg has 10×8"),
        ("m.png", stripes(1, height=10, width=8), "never stretched"),
        ("m.png", stripes(1, 3), "has the value 3, which names does not name"),
        ("m.png", stripes((1, 2, 3)), r"has the colour \(1,2,3\)"),
        ("m.jpg", stripes(1, 2), "is a JPEG"),
        ("m.npy", np.full((8, 10), 0.5), "fractions"),
        ("m.npy", np.array([{}]), "cannot be read as an array"),
    ],
)
def test_unusable_masks_are_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load_sample(photo(tmp_path / "a.jpg"), save(tmp_path / name, content), names=NAMES.split())


def test_a_mask_drawn_on_stored_pixels_turns_with_its_photo(tmp_path):
    stored = stripes(0, 1)
    quarter = load_sample(photo(tmp_path / "a.jpg", orientation=6), stored, names=["left", "right"])
    assert names_of(quarter)[:, 0].tolist() == ["left"] * 5 + ["right"] * 5
    half = photo(tmp_path / "b.jpg", orientation=3)
    assert across(load_sample(half, stored, names=["left", "right"])) == ["left", "right"]
    assert across(load_sample(half, stored, names=["left", "right"], drawn_on="stored")) == ["right", "left"]
