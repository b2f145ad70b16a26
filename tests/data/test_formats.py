import base64

import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat, savemat

from suffice.data.formats.pascal_part import part_name
from suffice.data.load import load_dataset, load_sample
from suffice.errors import InputError
from tests.data.files import across, coco, names_of, noise, photo, png, save, stripes

SKY, CAR, CAR_2, WHEEL = (90, 116, 5), (10, 145, 90), (10, 145, 200), (110, 225, 40)


def ade(folder, metadata):
    photo(folder / "a.jpg")
    save(folder / "a_seg.png", stripes(SKY, CAR, CAR, CAR_2, (0, 0, 0)))
    save(folder / "a_parts_1.png", stripes((0, 0, 0), WHEEL, *[(0, 0, 0)] * 3))
    save(folder / "a/instance_000_a.png", stripes(255))
    if metadata == "json":
        objects = '{"name": "car, auto", "name_ndx": 401}, {"name": "sky", "name_ndx": 2420}'
        part = '{"name": "left wheel", "name_ndx": 3041, "raw_name": "caf\xe9"}'
        save(folder / "a.json", f'{{"annotation": {{"object": [{objects}, {part}]}}}}'.encode("latin-1"))
    else:
        rows = [(1, 0, "sky"), (2, 0, "car, auto"), (3, 0, "car, auto"), (1, 1, "left wheel")]
        save(folder / "a_atr.txt", "".join(f'{n:03} # {level} # 0 # {name} # raw # ""\n' for n, level, name in rows))


@pytest.mark.parametrize("metadata", ["json", "atr"])
def test_both_ade20k_releases_give_the_same_objects_and_parts(tmp_path, metadata):
    folder = tmp_path / "images/training/s/street"
    ade(folder, metadata)
    data = load_dataset(tmp_path)
    assert (data.format, len(data), data.problems, data[0].label) == ("ade20k", 1, (), "street")
    assert (
        across(data[0]) == across(load_sample(folder / "a.jpg", folder / "a_seg.png")) == ["sky", "car", "background"]
    )
    assert across(load_dataset(tmp_path, granularity="coarse")[0]) == ["sky", "car wheel", "car", "background"]
    assert across(load_dataset(tmp_path, granularity="fine")[0])[1] == "car left wheel"
    assert across(load_dataset(tmp_path, instances=True)[0]) == ["sky", "car 1", "car 2", "background"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("readme.txt", ""),
        (
            "objectInfo150.txt",
            "Idx\tRatio\tTrain\tVal\tName\n3\t.1\t1\t1\tsky \n137\t.1\t1\t1\ttraffic light, stoplight\n",
        ),
        ("objectInfo150.csv", "Idx,Ratio,Train,Val,Stuff,Name\n3,.1,1,1,1,sky\n137,.1,1,1,0,traffic;light;stoplight\n"),
    ],
)
def test_sceneparsing_counts_from_one_and_ignores_zero(tmp_path, name, content):
    photo(tmp_path / "images/validation/ADE_val_00000001.jpg")
    save(tmp_path / "annotations/validation/ADE_val_00000001.png", stripes(3, 0, 137))
    save(tmp_path / "sceneCategories.txt", "ADE_val_00000001 street\n")
    save(tmp_path / name, content)
    sample = load_dataset(tmp_path)[0]
    assert (across(sample), sample.label) == (["sky", "background", "traffic light"], "street")


def test_voc_palette_masks_and_their_rgb_copies_agree(tmp_path):
    colours = {1: (128, 0, 0), 15: (192, 128, 128), 255: (224, 224, 192)}
    mask = Image.fromarray(stripes(0, 1, 15, 255))
    mask.putpalette([channel for index in range(256) for channel in colours.get(index, (0, 0, 0))])
    for name, content, side in (("a", mask, "train"), ("b", mask.convert("RGB"), "val")):
        photo(tmp_path / f"JPEGImages/{name}.jpg")
        save(tmp_path / f"SegmentationClass/{name}.png", content)
        save(tmp_path / f"SegmentationObject/{name}.png", stripes(0, 0, 1, 1, 1, 2, 3, 3, 255, 255))
        save(tmp_path / f"ImageSets/Segmentation/{side}.txt", f"{name}\n")
    data = load_dataset(tmp_path)
    assert [sample.split for sample in data] == ["support", "validation"]
    for sample in (*data, load_sample(noise(), tmp_path / "SegmentationClass/b.png")):
        assert names_of(sample)[0, ::3].tolist() == ["background", "aeroplane", "person", "background"]
    assert across(load_dataset(tmp_path, instances=True)[0]) == ["background", "aeroplane", "person 2", "person 1"]


def test_cvat_s_label_map_replaces_voc_s_names(tmp_path):
    photo(tmp_path / "JPEGImages/a.jpg")
    save(tmp_path / "SegmentationClass/a.png", stripes((128, 0, 0), (0, 0, 0)))
    save(tmp_path / "labelmap.txt", "# label:color_rgb:parts:actions\nantler:128,0,0::\nbackground:0,0,0::\n")
    assert across(load_dataset(tmp_path)[0]) == ["antler", "background"]


@pytest.mark.parametrize(
    ("kind", "values"), [("labelIds", (7, 26, 1)), ("labelTrainIds", (0, 13, 255)), ("instanceIds", (7, 26001, 1))]
)
def test_each_kind_of_cityscapes_mask_gives_the_same_names(tmp_path, kind, values):
    photo(tmp_path / "leftImg8bit/val/ulm/ulm_0_1_leftImg8bit.png")
    mask = save(tmp_path / f"gtFine/val/ulm/ulm_0_1_gtFine_{kind}.png", stripes(*values, dtype=np.uint16))
    save(tmp_path / "gtFine/val/ulm/ulm_0_1_gtFine_color.png", noise())
    data = load_dataset(tmp_path)
    assert (data.format, data.problems) == ("cityscapes", ())
    assert across(data[0]) == across(load_sample(noise(), mask)) == ["road", "car", "background"]


def structs(*items):
    return np.array([[tuple(item.values()) for item in items]], [(key, object) for key in items[0]])


def test_pascal_part_at_each_granularity(tmp_path):
    masks = {"lear": (1,), "rear": (0, 1), "head": (1, 1, 1)}
    parts = [{"part_name": name, "mask": stripes(*(values + (0,) * 5)[:5])} for name, values in masks.items()]
    cat = {"class": "cat", "class_ind": 8, "mask": stripes(1, 1, 1, 1, 0), "parts": structs(*parts)}
    sofa = {"class": "sofa", "class_ind": 18, "mask": stripes(0, 0, 0, 0, 1), "parts": np.zeros((0, 0))}
    photo(tmp_path / "JPEGImages/a.jpg")
    file = save(tmp_path / "Annotations_Part/a.mat", b"")
    savemat(file, {"anno": {"imname": "a", "objects": structs(sofa, cat)}})
    sample = load_dataset(tmp_path)[0]
    assert (sample.label, across(sample)) == ("cat", ["cat ear", "cat head", "cat", "sofa"])
    assert across(load_sample(noise(), file, granularity="fine"))[:2] == ["cat left ear", "cat right ear"]
    assert across(load_dataset(file, granularity="objects")[0]) == ["cat", "sofa"]


@pytest.mark.parametrize(
    ("raw", "fine", "coarse"),
    [
        ("lleg", "left leg", "leg"),
        ("llleg", "left lower leg", "lower leg"),
        ("rbuleg", "right back upper leg", "upper leg"),
        ("bliplate", "back licence plate", "licence plate"),
        ("beak", "beak", "beak"),
        ("leftmirror", "left mirror", "mirror"),
        ("crightside_10", "coach right side 10", "coach side"),
        ("frontside", "front", "front"),
    ],
)
def test_part_names_in_words(raw, fine, coarse):
    assert (part_name(raw, fine=True), part_name(raw, fine=False)) == (fine, coarse)


def test_a_mat_file_of_another_data_set_names_the_keys(tmp_path):
    savemat(tmp_path / "a.mat", {"LabelMap": stripes(1)})
    with pytest.raises(InputError, match="holds LabelMap, but a PASCAL-Part file holds anno"):
        load_sample(noise(), tmp_path / "a.mat")
    with pytest.raises(InputError, match="cannot be read as a MATLAB file"):
        load_sample(noise(), save(tmp_path / "b.mat", b"damaged"))


def labelme(*shapes, **fields):
    keys = ("label", "shape_type", "points", "group_id", "mask")
    return {"shapes": [dict(zip(keys, shape, strict=False)) for shape in shapes], **fields}


def test_labelme_shapes_cover_the_pixels_of_labelme_s_export(tmp_path):
    patch = base64.b64encode(png(np.eye(3, dtype=np.uint8))).decode()
    content = labelme(
        ("square", None, [[1, 1], [5, 1], [5, 5], [1, 5]]),
        ("box", "rectangle", [[12, 3], [10, 1]]),
        ("line", "line", [[20, 10], [39, 10]]),
        ("patch", "mask", [[2, 30], [4, 32]], None, patch),
        ("disc", "circle", [[25, 30], [25, 38]]),
        ("ignored", "points", [[1, 1]]),
        ("__ignore__", "rectangle", [[2, 2], [3, 3]]),
    )
    names = names_of(load_sample(noise(40, 40), save(tmp_path / "a.json", content)))
    assert [(names == name).sum() for name in ("square", "box", "line", "ignored")] == [25 - 4, 9, 200, 0]
    assert np.argwhere(names == "patch").tolist() == [[30, 2], [31, 3], [32, 4]]
    assert (names == "disc").sum() == pytest.approx(np.pi * 8.5**2, rel=0.05)


def test_labelme_groups_are_one_instance(tmp_path):
    shapes = [("car", "rectangle", [[x, 0], [x + 1, 7]], group) for x, group in ((0, None), (4, 1), (8, 1))]
    sample = load_sample(noise(), save(tmp_path / "a.json", labelme(*shapes)), instances=True)
    assert names_of(sample)[0, ::4].tolist() == ["car 2", "car 1", "car 1"]


def test_labelme_photos_lie_beside_elsewhere_or_inside(tmp_path):
    shape = ("cat", "rectangle", [[0, 0], [9, 7]])
    photo(tmp_path / "data/a.jpg")
    photo(tmp_path / "photos/other.jpg")
    save(tmp_path / "data/a.json", labelme(shape, imagePath="renamed.jpg"))
    save(tmp_path / "data/b.json", labelme(shape, imagePath="..\\photos\\other.jpg"))
    save(tmp_path / "data/c.json", labelme(shape, imagePath="c.png", imageData=base64.b64encode(png(noise())).decode()))
    save(tmp_path / "data/d.json", labelme(shape, imagePath="gone.jpg"))
    data = load_dataset(tmp_path / "data")
    assert [sample.concepts for sample in data] == [("cat",)] * 3
    assert (data[1].photo == noise()).all()
    assert data.unpaired == ("d.json",)


def yolo(folder, rows, config="names: [no, on]"):
    photo(folder / "images/train/a.jpg", 10, 10)
    save(folder / "labels/train/a.txt", rows)
    return save(folder / "data.yaml", config)


def test_each_yolo_row_is_judged_as_a_box_or_a_polygon(tmp_path):
    config = yolo(tmp_path, "0 .5 .5 .2 .2\n1 0 0 .3 0 .3 1 0 1\n")
    alone = load_sample(noise(10, 10), tmp_path / "labels/train/a.txt")
    for sample in (load_dataset(tmp_path)[0], load_dataset(config)[0], alone):
        assert np.argwhere(names_of(sample) == "no").tolist() == [[4, 4], [4, 5], [5, 4], [5, 5]]
        assert (names_of(sample) == "on").sum() == 30


def test_yolo_sides_come_from_the_yaml_file_and_bare_photos_stay(tmp_path):
    save(tmp_path / "data.yaml", "train: ../spring/images\nval: ../autumn/images\nnames:\n  3: leaf")
    for name in ("spring/images/a.jpg", "autumn/images/a.jpg"):
        photo(tmp_path / name)
    save(tmp_path / "spring/labels/a.txt", "3 0 0 1 0 1 1 0 1")
    found = [(sample.split, sample.concepts) for sample in load_dataset(tmp_path)]
    assert found == [("validation", ("background",)), ("support", ("leaf",))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0 .5 .5 .2 .2 .9", "line 1: a row is a class"),
        ("0 1 1 8 1 8 8", "not pixels"),
        ("\n2 .5 .5 .2 .2", r"line 2: class 2 is not among the names of data\.yaml"),
        ("0 0,5 0,5 0,2 0,2", "numbers between spaces"),
    ],
)
def test_bad_yolo_rows_are_refused(tmp_path, rows, message):
    yolo(tmp_path, rows)
    with pytest.raises(InputError, match=message):
        load_dataset(tmp_path)[0]


def test_two_formats_in_one_folder_need_a_choice(tmp_path):
    yolo(tmp_path, "0 .5 .5 1 1")
    save(tmp_path / "x.json", coco([], {1: "cat"}, height=10))
    with pytest.raises(InputError, match=r"several formats: coco, yolo\. Choose one with --format"):
        load_dataset(tmp_path)
    assert load_dataset(tmp_path, format="yolo")[0].concepts == ("no",)
    assert load_dataset(tmp_path / "x.json").format == "coco"


@pytest.mark.parametrize(
    ("name", "format", "count", "concept"),
    [
        ("scenes", "masks", 2010, "toilet"),
        ("cars", "coco", 100, "wheel"),
        ("formats/ADE20K_2021_17_01", "ade20k", 2, "sidewalk"),
        ("formats/ADEChallengeData2016", "sceneparsing", 25, "building"),
        ("formats/VOC2012", "voc", 8, "cow"),
        ("formats/cityscapes", "cityscapes", 1, "traffic sign"),
        ("formats/coco", "coco", 10, "curtain"),
        ("formats/coco-panoptic", "coco", 2, "sports ball"),
        ("formats/labelme", "labelme", 4, "bottle"),
        ("formats/pascal-part", "pascal-part", 17, "horse hoof"),
        ("formats/roboflow", "coco", 4, "window"),
        ("formats/yolo-seg", "yolo", 8, "broccoli"),
    ],
)
def test_real_data_loads_by_its_path_alone(shared, name, format, count, concept):
    data = load_dataset(shared / "data" / name)
    assert (data.format, len(data), data.problems) == (format, count, ())
    assert concept in next(iter(list(data[:25]))).concepts


def test_real_pascal_parts_cover_what_scipy_reads(shared):
    for entry in load_dataset(shared / "data/formats/pascal-part", granularity="fine").entries:
        file = entry.path.parents[1] / "Annotations_Part" / f"{entry.path.stem}.mat"
        objects = np.atleast_1d(loadmat(file, simplify_cells=True)["anno"]["objects"])
        expected = np.any([item["mask"] for item in objects], axis=0)
        assert np.array_equal(names_of(entry.load()) != "background", expected)
