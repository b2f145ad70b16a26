import json

import numpy as np
import pytest
from pycocotools import mask as reference
from pycocotools.coco import COCO

from suffice.data.canvas import Canvas
from suffice.data.formats import coco as reader
from suffice.data.load import load_dataset, load_sample
from suffice.data.outlines import from_code, from_polygons
from suffice.errors import InputError
from tests.data.files import across, coco, names_of, photo, save, square, stripes

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")


def one(tmp_path, annotations, categories=None, *, height=8, width=10, **options):
    photo(tmp_path / "a.jpg", height, width, orientation=options.pop("orientation", None))
    annotations = [{"category_id": 1, **note} for note in annotations]
    save(tmp_path / "x.json", coco(annotations, categories or {1: "cat"}, height=height, width=width))
    return load_dataset(tmp_path, **options)[0]


@pytest.mark.parametrize("seed", range(20))
def test_polygons_and_runs_equal_pycocotools(seed):
    random = np.random.default_rng(seed)
    size = tuple(random.integers(2, 200, 2).tolist())
    rings = [np.round(random.uniform(-0.1, 1.1, (random.integers(3, 9), 2)) * size[::-1], 1) for _ in range(2)]
    code = reference.merge(reference.frPyObjects([ring.ravel().tolist() for ring in rings], *size))
    expected = reference.decode(code)
    assert (from_polygons("a", rings, size, "").pixels(size) == expected).all()
    assert (from_code("a", code["counts"].decode(), size, "").pixels(size) == expected).all()


@pytest.mark.parametrize(
    "name",
    [
        "cars/annotations.json",
        "formats/coco/annotations/instances_val2017.json",
        "formats/coco/annotations/stuff_val2017.json",
        "formats/roboflow/valid/_annotations.coco.json",
    ],
)
def test_every_real_shape_equals_pycocotools(shared, name):
    library = COCO(shared / "data" / name)
    for image in library.imgs.values():
        size = image["height"], image["width"]
        shapes = reader.drawer(shared / "data" / name, image["file_name"])(Canvas("photo", size)).shapes
        notes = [note for note in library.imgToAnns[image["id"]] if note["category_id"] != 183]
        for shape, note in zip(shapes, notes, strict=True):
            assert shape.name == library.cats[note["category_id"]]["name"]
            assert np.array_equal(shape.pixels(size), library.annToMask(note))


def test_an_unused_parent_category_is_no_concept(tmp_path):
    notes = [{"segmentation": [square(0, 0, 5, 8)]}, {"category_id": 2, "segmentation": [square(5, 0, 10, 8)]}]
    assert one(tmp_path, notes, {0: "animals", 1: "cat", 2: "dog"}).concepts == ("cat", "dog")


@pytest.mark.parametrize("counts", [[3, 2, 1, 2, 4], "32103"])
def test_crowds_are_kept(tmp_path, counts):
    sample = one(tmp_path, [{"iscrowd": 1, "segmentation": {"size": [3, 4], "counts": counts}}], height=3, width=4)
    assert (names_of(sample) == "cat").tolist() == [[0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize("outline", [[], [[]], None, square(1, 1, 5, 5), [[1, 1, 2, 2], square(1, 1, 5, 5)]])
def test_boxes_and_loose_polygons_that_pycocotools_refuses(tmp_path, outline):
    assert (names_of(one(tmp_path, [{"segmentation": outline, "bbox": [1, 1, 4, 4]}])) == "cat").sum() == 16


def test_category_zero_is_a_class_only_where_it_is_listed(tmp_path):
    notes = [{"category_id": 0, "segmentation": [square(0, 0, 10, 8)]}]
    assert one(tmp_path, notes, {0: "cat"}).concepts == ("cat",)
    assert one(tmp_path, notes, {1: "cat"}).concepts == ("background",)


def test_a_portrait_exported_with_swapped_sides_is_reported_and_not_clipped(tmp_path):
    arguments = {"annotations": [{"segmentation": [square(2, 5, 10, 35)]}], "height": 20, "width": 40, "orientation": 6}
    with pytest.raises(InputError, match=r"y=35, outside the 40×20 pixels declared for a\.jpg.*--drawn-on upright"):
        one(tmp_path, **arguments)
    assert (names_of(one(tmp_path, **arguments, drawn_on="upright")) == "cat")[5:35, 2:10].all()


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ({"segmentation": {"size": [8, 10], "counts": [3, 2]}}, "do not add up to 10×8"),
        ({"segmentation": {"size": [8, 10], "counts": "é~~~"}}, "do not add up"),
        ({"segmentation": {"size": [10**6, 10**6], "counts": [1]}}, r"x\.json is for 1000000×1000000 pixels"),
        ({"segmentation": [square(0, 0, 1e12, 5)]}, "outside the 10×8"),
        ({"segmentation": [[1, 1, 5, 1, 5, 5, 1]]}, "an x with no y"),
        ({"segmentation": "text"}, r"x\.json cannot be used"),
        ({"category_id": 7}, "category 7, which is not listed"),
    ],
)
def test_bad_shapes_are_refused(tmp_path, note, message):
    with pytest.raises(InputError, match=message):
        one(tmp_path, [note])


def test_a_damaged_file_is_not_taken_for_plain_photos(tmp_path):
    photo(tmp_path / "a.jpg")
    save(tmp_path / "x.json", json.dumps(coco([], {1: "cat"}))[:-20])
    with pytest.raises(InputError, match=r"x\.json cannot be used: Input data was truncated"):
        load_dataset(tmp_path)
    save(tmp_path / "x.json", '{"images": [], "deep": ' + "[" * 200_000)
    with pytest.raises(InputError, match="nested too deeply"):
        load_dataset(tmp_path)


def test_files_over_the_same_photos_combine_and_one_can_be_chosen(tmp_path):
    for side in ("train2017", "val2017"):
        photo(tmp_path / side / "a.jpg")
        things = coco([{"category_id": 1, "segmentation": [square(0, 0, 5, 8)]}], {1: side})
        save(tmp_path / f"annotations/instances_{side}.json", things)
    stuff = [
        {"category_id": n, "segmentation": [square(*box)]} for n, box in ((92, (5, 0, 10, 8)), (183, (0, 0, 4, 8)))
    ]
    save(tmp_path / "annotations/stuff_val2017.json", coco(stuff, {92: "sky", 183: "other"}))
    save(
        tmp_path / "annotations/captions_val2017.json", {"images": [], "annotations": [{"image_id": 0, "caption": "x"}]}
    )
    assert [(s.name, s.split, across(s)) for s in load_dataset(tmp_path)] == [
        ("train2017/a.jpg", "support", ["train2017", "background"]),
        ("val2017/a.jpg", "validation", ["val2017", "sky"]),
    ]
    assert [across(s) for s in load_dataset(tmp_path / "annotations/stuff_val2017.json")] == [["background", "sky"]]


def test_roboflow_files_take_the_photos_beside_them(tmp_path):
    for side in ("train", "valid", "test"):
        photo(tmp_path / side / "a.jpg")
        note = {"category_id": 1, "segmentation": [square(0, 0, 10, 8)]}
        save(tmp_path / side / "_annotations.coco.json", coco([note], {1: side}))
    found = [(s.concepts, s.split) for s in load_dataset(tmp_path)]
    assert found == [(("test",), "validation"), (("train",), "support"), (("valid",), "validation")]


def test_panoptic_segments_are_named_and_their_pictures_are_no_photos(tmp_path):
    photo(tmp_path / "images/a.jpg")
    save(tmp_path / "panoptic/a.png", stripes((1, 2, 3), (0, 0, 0), (255, 0, 0), (7, 0, 0), (7, 0, 0)))
    segments = [{"id": n, "category_id": kind} for n, kind in ((1 + 2 * 256 + 3 * 65536, 2), (255, 1), (7, 1))]
    save(tmp_path / "panoptic.json", coco([{"file_name": "a.png", "segments_info": segments}], {1: "car", 2: "sky"}))
    data = load_dataset(tmp_path)
    assert (across(data[0]), data.problems) == (["sky", "background", "car"], ())
    assert across(load_dataset(tmp_path, instances=True)[0]) == ["sky", "background", "car 2", "car 1"]


def test_one_photo_is_found_in_a_file_of_many(tmp_path):
    note = {"image_id": 1, "category_id": 1, "segmentation": [square(0, 0, 10, 8)]}
    file = save(tmp_path / "x.json", coco([note], {1: "cat"}, images=["a.jpg", "C:\\photos\\b.jpg"]))
    assert load_sample(photo(tmp_path / "b.jpg"), file).concepts == ("cat",)
    with pytest.raises(InputError, match="lists 0 images"):
        load_sample(photo(tmp_path / "c.jpg"), file)


def test_a_missing_photo_is_not_replaced_by_its_mask_or_its_namesake(tmp_path):
    for name in ("train/b.jpg", "val/a.jpg", "train/masks/a.png"):
        photo(tmp_path / name)
    save(tmp_path / "train.json", coco([], {1: "cat"}, images=["a.jpg", "b.jpg"]))
    assert load_dataset(tmp_path).unpaired == ("train/masks/a.png", "val/a.jpg", "a.jpg in train.json")


def test_a_file_may_be_named_as_its_photo_and_needs_no_names(tmp_path):
    photo(tmp_path / "a.jpg")
    save(tmp_path / "a.json", coco([], {1: "cat"}))
    assert load_dataset(tmp_path).format == "coco"
    with pytest.raises(InputError, match="has its own names"):
        load_dataset(tmp_path, names=["dog"])
