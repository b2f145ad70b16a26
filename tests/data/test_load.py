import os
import pickle

import numpy as np
import pytest

from suffice.data.load import load_dataset, load_sample
from suffice.errors import InputError
from tests.data.files import across, noise, photo, save, stripes


@pytest.fixture
def folder(tmp_path):
    for seed, name in enumerate("abc"):
        photo(tmp_path / f"images/{name}.jpg", seed=seed)
        save(tmp_path / f"masks/{name}.png", stripes(0, 1))
    save(tmp_path / "concepts.txt", "wall\nbed\n")
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        "image,label,split,group\na.jpg,cat,support,p1\nb.jpg,cat,support,p1\nc.jpg,dog,validation,",
        "\ufeffOur labels;;;\r\n;;;\r\nGroup;File Name;Class;Set\r\nP1;A.JPG;cat;Train\r\n"
        "\r\np1;b;Cat;train\r\n;c;dog;test\r\n",
        'images\\a.jpg\tcat\ttrain\tp1\n"images/b.jpg" \t cat\ttrain\tp1\nc.jpg\tdog\tval\nc.jpg\tdog\tval\n',
    ],
)
def test_labels_read_the_same_however_they_were_saved(folder, text):
    save(folder / "Labels.CSV", text)
    data = load_dataset(folder)
    assert [(e.name, e.label, e.split, e.group) for e in data.entries] == [
        ("a.jpg", "cat", "support", "p1"),
        ("b.jpg", "cat", "support", "p1"),
        ("c.jpg", "dog", "validation", None),
    ]
    assert data.problems == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,label\na.jpg,cat\na.jpg,dog", r"line 3: a\.jpg is also on line 2"),
        ("image,split\na.jpg,holdout", "line 2: the split is 'holdout'"),
        ("image,label\nx.jpg,cat", "names none of the photos"),
        ("picture no,animal\na.jpg,cat", "a header such as image,label"),
        ('image,label\na.jpg,"cat\nb.jpg,cat\nc.jpg,dog\n', "Close its quote"),
    ],
)
def test_unclear_labels_are_refused(folder, text, message):
    save(folder / "labels.csv", text)
    with pytest.raises(InputError, match=message):
        load_dataset(folder)


def test_files_and_rows_with_no_partner_are_counted(folder):
    (folder / "masks/b.png").rename(folder / "masks/z.png")
    save(folder / "labels.csv", "image,label\na.jpg,cat\nq.jpg,cat")
    data = load_dataset(folder)
    assert [entry.name for entry in data.entries] == ["a.jpg", "c.jpg"]
    assert data.problems == (
        "Photos left out for having no annotation: 1 (images/b.jpg)",
        "Annotations with no photo: 1 (masks/z.png)",
        "Rows of labels.csv that match no photo in use: 1 (q.jpg)",
        "Photos with no row in labels.csv: 1 (c.jpg)",
    )


def test_masks_that_match_no_photo_are_not_taken_for_photos(folder):
    for mask in list((folder / "masks").iterdir()):
        mask.rename(mask.with_stem(mask.stem * 2))
    with pytest.raises(InputError, match=r"no annotation \(masks/aa\.png.*has a photo of its name \(images/a\.jpg"):
        load_dataset(folder)


def test_a_bad_image_fails_alone_and_does_not_tell_where_the_data_lies(folder):
    save(folder / "images/a.jpg", b"damaged")
    save(folder / "masks/b.png", stripes(1, height=4))
    data = load_dataset(folder)
    with pytest.raises(InputError, match=r"^images/a\.jpg is not a picture"):
        data[0]
    with pytest.raises(InputError, match=r"^masks/b\.png is for 10×4 pixels, but images/b\.jpg has 10×8"):
        data[1]
    assert across(data[2]) == ["wall", "bed"]


def test_litter_runs_and_link_loops_are_not_data(folder):
    for name in (".DS_Store", "images/._a.jpg", "__MACOSX/a.jpg", "run/run.sqlite", "run/masks/a.png"):
        save(folder / name, b"litter")
    (folder / "images/loop").symlink_to(folder)
    data = load_dataset(folder)
    assert (len(data), data.problems) == (3, ())


def test_entries_can_be_sent_to_a_worker_in_another_directory(folder, monkeypatch):
    monkeypatch.chdir(folder)
    entries = (
        load_dataset(".").entries[0],
        load_dataset([("images/a.jpg", "masks/a.png")], names="concepts.txt").entries[0],
    )
    sent = pickle.dumps(entries)
    monkeypatch.chdir(folder.parent)
    assert [across(entry.load()) for entry in pickle.loads(sent)] == [["wall", "bed"]] * 2


def test_photos_may_lie_apart_from_their_annotations(folder):
    data = load_dataset(folder / "masks", photo_dir=folder / "images", names=folder / "concepts.txt")
    assert [across(sample) for sample in data] == [["wall", "bed"]] * 3


def test_masks_that_a_model_made_say_so(folder):
    assert load_dataset(folder)[0].masks_by is None
    save(folder / "masks_by.txt", "some/segmenter\n")
    assert load_dataset(folder)[0].masks_by == "some/segmenter"


def test_a_file_name_that_is_not_utf8_gets_a_name_that_is(tmp_path):
    photo(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    assert load_dataset(tmp_path)[0].name == "caf\\xe9.jpg"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["train/1.jpg", "bus/1.jpg"], [("bus", None), ("train", None)]),
        (["train/1.jpg", "val/1.jpg"], [(None, "support"), (None, "validation")]),
        (["train/cat/1.jpg", "test/dog/x/1.jpg"], [("dog", "validation"), ("cat", "support")]),
        (["train/train/1.jpg", "val/bus/1.jpg"], [("train", "support"), ("bus", "validation")]),
        (["val/cat/1.jpg", "val/dog/1.jpg"], [("cat", None), ("dog", None)]),
        (["holiday/0/1.jpg", "holiday/1/1.jpg"], [("0", None), ("1", None)]),
        (["1.jpg", "2.jpg"], [(None, None)] * 2),
    ],
)
def test_folders_of_plain_photos_give_labels_and_sides(tmp_path, files, expected):
    for name in files:
        photo(tmp_path / name)
    data = load_dataset(tmp_path)
    assert [(entry.label, entry.split) for entry in data.entries] == expected
    assert not data.masked and data[0].mask is None


class Lazy:
    def __len__(self):
        return 1000

    def __getitem__(self, index):
        return noise(seed=index), stripes(0, 1), np.int64(index % 2)


def test_any_sequence_of_samples_is_a_data_set():
    mixed = [
        load_sample(noise(), stripes(1), name="x"),
        {"image": noise(), "mask": {"bed": stripes(1)}, "split": "val"},
    ]
    found = [(sample.name, sample.split, sample.concepts) for sample in load_dataset(mixed)]
    assert found == [("x", None, ("concept 1",)), ("image", "validation", ("bed",))]
    lazy = load_dataset(Lazy(), names=["wall", "bed"])
    assert (lazy[7].name, lazy[7].label, across(lazy[7])) == ("007-image", "1", ["wall", "bed"])
    assert (lazy[7].photo == noise(seed=7)).all()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("missing", {}, "does not exist"),
        ("concepts.txt", {}, "not an annotation file"),
        ("", {"format": "yolo"}, "no data in the yolo format"),
        ("", {"format": "tfrecord"}, "use one of coco"),
        ("", {"granularity": "fine"}, "has no parts"),
        ("", {"colour": 1}, "no data option colour"),
        ("", {"intensity": (5, 1)}, "value of black"),
    ],
)
def test_unusable_sources_and_options_are_refused(folder, source, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(folder / source, **options)


def test_samples_with_no_mask_among_masked_ones_are_counted():
    data = load_dataset([(noise(), stripes(1)), noise()])
    assert (len(data), data.unpaired) == (1, ("1-image",))


def test_annotations_of_an_unknown_format_are_pointed_out(tmp_path):
    photo(tmp_path / "a.jpg")
    save(tmp_path / "a.xml", "<annotation/>")
    assert load_dataset(tmp_path).problems == ("Files that may be annotations, but in no known format: 1 (a.xml)",)


def test_a_row_goes_only_to_the_photo_in_its_folder(tmp_path):
    for name in ("a/1.jpg", "a/2.jpg", "b/2.jpg"):
        photo(tmp_path / name)
    save(tmp_path / "labels.csv", "image,label\na/1.jpg,cat\nb/1.jpg,dog\nb/2.jpg,dog\na/2.jpg,eel")
    assert [entry.label for entry in load_dataset(tmp_path).entries] == ["cat", "eel", "dog"]
    save(tmp_path / "labels.csv", "image,label\n2.jpg,cat")
    with pytest.raises(InputError, match=r"2 photos are called 2\.jpg"):
        load_dataset(tmp_path)
