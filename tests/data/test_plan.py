from collections import Counter
from dataclasses import replace

import pytest

from suffice.data.dataset import Dataset, Entry
from suffice.data.load import load_dataset
from suffice.data.plan import plan
from tests.data.files import noise, save


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    """Planning decodes nothing, so any bytes stand in for a photo."""
    folder = tmp_path_factory.mktemp("photos")
    labels = ["cat"] * 300 + ["dog"] * 150 + ["eel"] * 50
    return [Entry(f"{n}.jpg", None, label, path=save(folder / f"{n}.jpg", str(n))) for n, label in enumerate(labels)]


def planned(entries, **options):
    return plan(Dataset(tuple(entries), "photos"), **options)


def sides(entries, **options):
    return {entry.name: entry.split for entry in planned(entries, **options)}


def test_the_split_is_about_80_20_and_follows_the_seed(entries):
    assert 70 <= Counter(sides(entries).values())["validation"] <= 130
    assert sides(entries) != sides(entries, seed=1)


def test_file_order_changes_nothing_and_new_photos_move_nothing(entries):
    assert planned(entries) == planned(entries[::-1])
    assert sides(entries[::3]).items() <= sides(entries).items()


def test_every_prefix_is_stratified(entries):
    order = planned(entries)
    assert planned(entries, limit=37) == order[:37]
    for size in range(1, 500, 7):
        counts = Counter(entry.label for entry in order[:size])
        assert all(abs(counts[label] - size * share) < 2 for label, share in (("cat", 0.6), ("dog", 0.3), ("eel", 0.1)))


def test_every_prefix_holds_its_share_of_the_data_s_own_sides(entries):
    own = [replace(entry, split="support" if n % 5 else "validation") for n, entry in enumerate(entries)]
    assert sides(own) == {entry.name: entry.split for entry in own}
    assert abs(Counter(sides(own, limit=50).values())["validation"] - 10) <= 2


def test_copies_stay_on_one_side(entries, tmp_path):
    copies = [
        replace(e, name=f"copy {e.name}", path=save(tmp_path / e.name, e.path.read_bytes())) for e in entries[:60]
    ]
    found = sides(entries + copies)
    assert all(found[f"copy {entry.name}"] == found[entry.name] for entry in entries[:60])
    in_memory = plan(load_dataset([noise(seed=n // 2) for n in range(60)]))
    found = [entry.split for entry in sorted(in_memory, key=lambda entry: entry.name)]
    assert found[0::2] == found[1::2] and len(set(found)) == 2


def test_groups_stay_on_one_side_even_when_a_copy_ties_two(entries):
    grouped = [replace(entry, group=f"patient {n // 5}") for n, entry in enumerate(entries)]
    ties = [replace(grouped[n], name=f"tie {n}", group=f"patient {n // 5 + 1}") for n in range(0, 500, 10)]
    found = sides(grouped + ties)
    assert all(len({found[f"{m}.jpg"] for m in range(n, n + 10)} | {found[f"tie {n}"]}) == 1 for n in range(0, 500, 10))
    assert len(set(found.values())) == 2


def test_a_group_follows_its_member_that_has_a_side(entries):
    grouped = [
        replace(entry, group=str(n // 5), split=None if n % 5 else "validation") for n, entry in enumerate(entries)
    ]
    grouped[-5] = replace(grouped[-5], split="support")
    assert list(sides(grouped).values()).count("support") == 5


def test_there_are_always_support_images(entries):
    assert sides([replace(entry, split="validation") for entry in entries]) == sides(entries)
    assert {planned([entry])[0].split for entry in entries[:30]} == {"support"}
