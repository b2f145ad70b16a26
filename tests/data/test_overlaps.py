import numpy as np
import pytest

from suffice.data.load import load_sample
from suffice.data.overlaps import resolve
from suffice.data.shapes import from_pixels
from suffice.errors import InputError
from tests.data.files import across, names_of, noise, save, stripes


@pytest.mark.parametrize("seed", range(20))
def test_each_pixel_goes_to_its_smallest_shape_in_any_order(seed):
    random = np.random.default_rng(seed)
    size = tuple(random.integers(1, 9, 2))
    layers = [("abcd"[random.integers(4)], random.random(size) < random.random()) for _ in range(6)]
    expected = np.full(size, "background")
    for y, x in np.ndindex(size):
        covering = [(-pixels.sum(), name) for name, pixels in layers if pixels[y, x]]
        expected[y, x] = max(covering)[1] if covering else "background"
    for _ in range(3):
        mask, concepts = resolve([from_pixels(*layers[n]) for n in random.permutation(6)], size)
        assert concepts == tuple(np.unique(expected))
        assert (np.array(concepts)[mask] == expected).all()


def test_a_window_survives_inside_its_wall():
    wall, window = stripes(1, 1, 1, 1, 0) == 1, stripes(0, 1, 0, 0, 0) == 1
    for layers in ({"wall": wall, "window": window}, {"window": window, "wall": wall}):
        row = names_of(load_sample(noise(), layers))[0, ::2]
        assert row.tolist() == ["wall", "window", "wall", "wall", "background"]


def test_more_concepts_than_the_limit_are_refused():
    with pytest.raises(InputError, match="256 concepts, over the limit of 255"):
        load_sample(noise(16, 16), np.arange(256).reshape(16, 16), names=[f"n{n}" for n in range(256)])


def test_pieces_of_an_index_mask_are_numbered_from_the_largest():
    sample = load_sample(noise(), stripes(1, 0, 1, 1, 2), names=["background", "car", "sky"], instances=True)
    assert across(sample) == ["car 2", "background", "car 1", "sky"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.csv", "from,to\ntrees,tree\nlamp,\n"),
        ("map.csv", "\ufeffMy map;\r\n;\r\nNew name;Old name\r\ntree;Trees\r\n\r\nbackground;LAMP\r\n"),
        ("map.txt", "# merges\ntrees -> tree\nlamp -> drop\n"),
        ("map.tsv", "trees\ttree\nlamp\tbackground"),
        ("map.json", '{"trees": "tree", "lamp": null}'),
        ("map.yaml", "trees: tree\nlamp:\n"),
    ],
)
def test_a_concept_map_merges_and_drops(tmp_path, name, content):
    names = ["sky", "tree", "trees", "lamp"]
    sample = load_sample(noise(), stripes(0, 1, 2, 3), names=names, concept_map=save(tmp_path / name, content))
    assert across(sample) == ["sky", "tree", "background"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("a,b\na,c", "line 2: a becomes both b and c"), ("a,b\nc,d,e", "line 2: write one old"), ("a b", "maps no")],
)
def test_an_unclear_concept_map_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load_sample(noise(), stripes(0), concept_map=save(tmp_path / "map.csv", content))
