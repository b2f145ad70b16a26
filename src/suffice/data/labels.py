"""True labels, splits and groups: from a table, or from the folders that photos lie in."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from suffice.data.files import PHOTO_WORDS, PICTURES, SPLIT_WORDS, Folder, base, split_of, stem
from suffice.data.listing import Item, counted
from suffice.data.table import read_rows, under_header
from suffice.data.text import fold
from suffice.errors import InputError
from suffice.records.record import Split

FILE_NAMES = ("labels.csv", "labels.tsv")
_COLUMNS = {
    "image": (
        *("image", "filename", "file", "imagename", "imagepath", "imagefile", "filepath", "path", "photo", "img"),
        *("images", "imageid", "name", "id"),
    ),
    "label": ("label", "class", "classname", "labelname", "truelabel", "category", "scene", "target", "labels"),
    "split": ("split", "set", "subset", "partition"),
    "group": ("group", "groupid", "patient", "patientid", "subject", "subjectid", "lot", "lotid"),
}


def parse_split(word: str | None, where: object) -> Split | None:
    """The side that a word such as `train` or `Test` means."""
    if word and fold(word) not in SPLIT_WORDS:
        raise InputError(f"{where}: the split is {word!r}; use support or validation (or train, val, test).")
    return SPLIT_WORDS[fold(word)] if word else None


def from_folders(items: Sequence[Item], folder: Folder, *, classes: bool) -> list[Item]:
    """Fill in splits from folders such as `train`, and labels from the outermost other folder if `classes`.

    One folder alone says nothing: it takes two sides to make a split, and two names to make classes.
    """
    places = [folder.folders(item.file) for item in items]
    splits = [item.split or split_of(folders) for item, folders in zip(items, places, strict=True)]
    if len(set(splits) - {None}) < 2:
        splits = [None] * len(items)
    labels = _class_folders(set(places)) if classes else {}
    return [
        replace(item, split=split, label=item.label or labels.get(folders))
        for item, split, folders in zip(items, splits, places, strict=True)
    ]


def _class_folders(places: set[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """The names at the first depth where folders differ other than by side. `train` beside `bus` is a class."""
    for depth in range(max(map(len, places))):
        labels = {f: f[depth] for f in places if len(f) > depth and fold(f[depth]) not in PHOTO_WORDS}
        sides = [split_of((name,)) for name in set(labels.values())]
        if len(sides) > 1 and None in sides and len(set(sides)) < 3:
            return labels
    return {}


def from_table(items: Sequence[Item], path: Path, problems: list[str]) -> list[Item]:
    """Give each photo its row. Rows may spell a photo with or without folders and extension, in any letter case."""
    by_stem: dict[str, list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        by_stem[fold(stem(item.file))].append(index)
    homes = {_home(item.file) for item in items}
    rows = _read(path)
    spellings: dict[str, str] = {}
    for label, _ in Counter(row.get("label", "") for _, row in rows).most_common():
        spellings.setdefault(fold(label), label)

    found: dict[int, tuple[int, Item]] = {}
    strays = []
    for line, row in rows:
        where = f"{path}, line {line}"
        name = fold(row["image"]).replace("\\", "/")
        matches = by_stem.get(stem(name) if name.endswith(PICTURES) else base(name), [])
        if (home := _home(name)) in homes:
            # The row of `dog/1.jpg` is never for `cat/1.jpg`, even where that is the only photo of the name.
            matches = [index for index in matches if _home(items[index].file) == home]
        matches = _best(name, matches, items)
        if len(matches) > 1:
            raise InputError(f"{where}: {len(matches)} photos are called {row['image']}. Add its folder to the name.")
        if not matches:
            strays.append(row["image"] or f"line {line}")
            continue
        item = replace(
            items[matches[0]],
            label=spellings[fold(row["label"])] or None if "label" in row else items[matches[0]].label,
            split=parse_split(row.get("split"), where) or items[matches[0]].split,
            group=fold(row.get("group", "")) or None,
        )
        earlier, known = found.setdefault(matches[0], (line, item))
        if known != item:
            raise InputError(f"{where}: {row['image']} is also on line {earlier}, with other values. Keep one row.")
    if not found:
        raise InputError(
            f"{path} names none of the photos. Its image column must hold names like {base(items[0].file)}."
        )
    problems += counted(f"rows of {path.name} that match no photo in use", strays)
    missing = (base(item.file) for index, item in enumerate(items) if index not in found)
    problems += counted(f"photos with no row in {path.name}", missing)
    return [found[index][1] if index in found else item for index, item in enumerate(items)]


def _home(file: str) -> str:
    return fold(base(file.rpartition("/")[0]))


def _best(name: str, candidates: list[int], items: Sequence[Item]) -> list[int]:
    """The photos whose paths end most like `name`."""
    if len(candidates) < 2:
        return candidates
    wanted = name.split("/")[::-1]
    scores = []
    for index in candidates:
        own = fold(items[index].file).split("/")[::-1]
        shared = next((n for n, (a, b) in enumerate(zip(own[1:], wanted[1:], strict=False)) if a != b), len(wanted) - 1)
        scores.append((shared, own[0] == wanted[0]))
    best = max(scores)
    return [index for index, score in zip(candidates, scores, strict=True) if score == best]


def _read(path: Path) -> list[tuple[int, dict[str, str]]]:
    rows = read_rows(path)
    table = under_header(rows, _COLUMNS)
    if table is None:
        # With no header, the photo's extension shows where the rows start, and their order is the documented one.
        rows = [
            row._replace(cells=re.split(r"(?<=\.\w{3})\s+", row.cells[0])) if len(row.cells) == 1 else row
            for row in rows
        ]
        start = next((at for at, row in enumerate(rows) if row.cells[0].lower().endswith(PICTURES)), None)
        if start is not None and start <= 1 and (start == 0 or not any(rows[0].cells[1:])):
            table = [(line, dict(zip(_COLUMNS, cells, strict=False))) for line, cells in rows[start:]]
    if not table or "image" not in table[0][1] or len(table[0][1]) < 2:
        raise InputError(
            f"{path} needs rows under a header such as image,label. The columns split and group may follow."
        )
    return table
