"""What the values and colours of a mask mean."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

from suffice.data.files import Folder, parent
from suffice.data.overlaps import concept_name
from suffice.data.table import NAME_HEADERS, VALUE_HEADERS, read_lines, read_list, read_rows, titles, under_header
from suffice.data.text import STRUCTURED, read_structured
from suffice.data.vocabularies import SCENE_PARSING
from suffice.errors import InputError
from suffice.records.data_options import DataOptions, Names
from suffice.records.record import BACKGROUND

FILE_NAMES = (
    *("concepts.txt", "concepts.csv", "concepts.json", "names.txt", "names.csv", "names.json", "labelmap.txt"),
    *("_classes.csv", "class_dict.csv", "id2label.json", "colors.csv", "colours.csv", "colors.txt", "colours.txt"),
    *("palette.csv", "palette.txt", "label_colors.txt", "class_names.txt", "classes.txt", "classes.csv"),
    *("classes.json", "obj.names", "objectinfo150.txt", "objectinfo150.csv", "labels.txt"),
)
"""Files that are taken to name the masks near them, best first."""

_COLUMNS = {
    "value": VALUE_HEADERS,
    "name": NAME_HEADERS,
    "colour": ("colour", "color", "rgb", "hex", "colorrgb", "colourrgb"),
    **{channel: (channel, channel[0]) for channel in ("red", "green", "blue")},
}
_GAP = r"""[\s,;:|="'()\[\]]"""
_NUMBER = r"(?:-?\d{1,10}(?:\.0+)?|#[0-9a-fA-F]{6})"
_BEFORE = rf"{_GAP}*((?:{_NUMBER}{_GAP}+){{0,4}})"
_AFTER = rf"""(?:((?:{_GAP}{{1,9}}{_NUMBER}){{1,4}})(?::.*:.*|{_GAP}*)|[\s,;"]*)"""
_LINE = re.compile(f"{_BEFORE}(.+?){_AFTER}")

_Item = tuple[str, str, list[int]]
"""Where it stands, a name, and its numbers: none, a value, a colour, or a value and a colour."""


@dataclass(frozen=True)
class Legend:
    """Names by mask value, and by colour as 0xRRGGBB."""

    source: str
    values: Mapping[int, str]
    colours: Mapping[int, str] = field(default_factory=dict)


def read_legend(names: Names) -> Legend:
    """From a list, a dict, or a file: one name a line, a table of values or colours, JSON or YAML."""
    if not isinstance(names, str | Path):
        return legend_of(names, "names")
    path = Path(names)
    if path.suffix.lower() in STRUCTURED:
        return legend_of(read_structured(path), path.name)
    if path.stem.lower() == "objectinfo150":
        # ADE20K's list gives every synonym. Its CSV also has `;` for spaces, so no name can be told from that.
        if path.suffix.lower() == ".csv":
            return legend_of(SCENE_PARSING, path.name)
        return _legend([(where, name.split(",")[0], value) for where, name, value in _table(path)], path.name)
    return _legend(_table(path) or _numbered_lines(path) or _listed(path), path.name)


def legends(folder: Folder, options: DataOptions) -> Callable[[str], Legend | None]:
    """A function from a mask to its names: those given, or those in the nearest file of a usual name."""
    if options.names is not None:
        given = read_legend(options.names)
        return lambda _: given
    files = folder.named(*FILE_NAMES)
    read = cache(read_legend)

    @cache
    def nearest(home: str) -> Legend | None:
        above = [file for file in files if home.startswith(parent(file))]
        return read(max(above, key=lambda file: len(parent(file))) if above else files[0]) if files else None

    return lambda mask: nearest(parent(mask))


def legend_of(content: Any, source: str) -> Legend:
    """From a list of names, or a dict between names and values or colours, in either direction."""
    if isinstance(content, Mapping):
        inner = (content.get(key) for key in ("names", "id2label", "classes"))
        content = next((value for value in inner if isinstance(value, list | dict)), content)
    if isinstance(content, Mapping):
        for pairs in (list(content.items()), [(value, key) for key, value in content.items()]):
            items = [(source, name, _numbers(key)) for key, name in pairs]
            if items and all(isinstance(name, str) and len(numbers) in (1, 3) for _, name, numbers in items):
                return _legend(items, source)
    elif isinstance(content, Sequence) and content and all(isinstance(name, str) for name in content):
        return _legend([(source, name, []) for name in content], source)
    raise InputError(f"{source} must be a list of names, or map values or colours to names, as in {{1: bed}}.")


def _legend(items: Iterable[_Item], source: str) -> Legend:
    values: dict[int, str] = {}
    colours: dict[int, str] = {}
    for position, (where, name, numbers) in enumerate(items):
        name = concept_name(name)
        keys = [(values, numbers[0] if len(numbers) in (1, 4) else position, "value {0}")]
        if len(numbers) >= 3:
            if not all(0 <= channel <= 255 for channel in numbers[-3:]):
                raise InputError(f"{where}: the colour of {name} must be three numbers from 0 to 255.")
            keys.append((colours, int.from_bytes(bytes(numbers[-3:])), "colour ({1},{2},{3})"))
        for known, key, what in keys:
            if known.setdefault(key, name) != name:
                shared = what.format(key, *numbers[-3:])
                raise InputError(f"{where}: {known[key]} and {name} share the {shared}. Give each its own.")
    return Legend(source, values, colours)


def _table(path: Path) -> list[_Item]:
    """The rows below a header that names the columns."""
    table = under_header(read_rows(path), _COLUMNS)
    if table == []:
        raise InputError(f"{path} has a header but no rows. Add one for each value or colour.")
    items = []
    for line, row in table or ():
        if "name" not in row:
            raise InputError(f"{path} has no column of names. Give that column the header name.")
        name = row.pop("name")
        channels = [row[channel] for channel in ("red", "green", "blue") if channel in row]
        value, colour = _numbers(row.get("value", "")), _numbers(" ".join(channels) or row.get("colour", ""))
        if not name or len(value) != ("value" in row) or len(colour) not in (0, 3) or not value + colour:
            raise InputError(f"{path}, line {line}: each row needs a name, and a whole number or a colour.")
        items.append((f"{path}, line {line}", name, value + colour))
    return items


def _numbered_lines(path: Path) -> list[_Item]:
    """Lines such as `3 sky`, `sky,70,130,180` or CVAT's `sky:70,130,180::`. Nothing if they are plain names."""
    items = []
    for line, text in read_lines(path):
        match = _LINE.fullmatch(text[:1000])
        assert match
        items.append((f"{path}, line {line}", match[2], _numbers(f"{match[1]} {match[3] or ''}")))
    numbered = [item for item in items if len(item[2]) in (1, 3, 4)]
    # In a plain list, numbers that belong to names (`zone 1`, `zone 2`) are few, or follow one word.
    if len(numbered) * 2 <= len(items) or (len(numbered) > 1 and len({name for _, name, _ in numbered}) == 1):
        return []
    above, items = items[: items.index(numbered[0])], items[items.index(numbered[0]) :]
    if not titles(name for _, name, _ in above):
        return []
    for where, name, numbers in items:
        if len(numbers) != len(items[0][2]):
            raise InputError(f"{where}: {name} lacks the value or colour that the other lines have. Add it.")
    return items


def _listed(path: Path) -> list[_Item]:
    names = read_list(path)
    if names[0].lower() in VALUE_HEADERS and all(name.isdigit() for name in names[1:]):
        raise InputError(f"{path} has values but no names. Add a column with the header name.")
    # A title would move every name by one. Lists that have a background start with it, which gives the title away.
    start = next((at for at, name in enumerate(names[:4]) if concept_name(name) == BACKGROUND), names[0].endswith(":"))
    lines = [number for number, _ in read_lines(path)]
    if start and titles(names[:start]):
        names = names[start:]
    elif len(lines) == len(names) > 2 and titles(names[:1]) and lines[1] - lines[0] > 1 == lines[2] - lines[1]:
        raise InputError(
            f"{path}: {names[0]!r} may be a title. If so, start it with #; if not, remove the gap below it."
        )
    if names[:2] == ["__ignore__", "_background_"]:
        del names[0]  # LabelMe's lists count from -1.
    return [(str(path), name, []) for name in names]


def _numbers(value: Any) -> list[int]:
    """The whole numbers in a number, a tuple or text such as `70 130 180` or `#4682b4`. None if there is more."""
    if isinstance(value, list | tuple):
        value = " ".join(str(part) if isinstance(part, Integral | str) else "?" for part in value)
    words = re.sub(_GAP, " ", str(value)).split() if isinstance(value, Integral | str) else []
    if not all(re.fullmatch(_NUMBER, word) for word in words):
        return []
    return [n for word in words for n in (bytes.fromhex(word[1:]) if word[0] == "#" else [int(float(word))])]
