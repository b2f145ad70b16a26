"""What the user expects of a model: each class's legitimate concepts, and the classes that nothing should give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from suffice.data.table import read_rows
from suffice.data.text import STRUCTURED, read_structured
from suffice.errors import InputError
from suffice.records.finding_options import FindingOptions
from suffice.records.names import ClassNames, loosely
from suffice.rules.cautions import listed
from suffice.runs.findings.result import Finding

EVERY_CLASS = "*"
_HEADERS = (
    re.compile(r"(class(es)?|labels?|category)[ _]?(names?)?", re.IGNORECASE),
    re.compile(r"(expected|(expected[ _]?)?concepts?)[ _]?\d*", re.IGNORECASE),
)


class _Line(NamedTuple):
    where: str
    class_name: str
    cells: list[str]


@dataclass(frozen=True)
class Expectations:
    """Cells are kept as typed, since a comma in one may part two concepts or belong to one name."""

    concepts: dict[str, list[str]]
    blank_classes: frozenset[str]

    def to_options(self) -> dict[str, Any]:
        """What was declared, as fields of `FindingOptions` that need no file."""
        options = {"expected": self.concepts, "blank_class": sorted(self.blank_classes)}
        return {name: value for name, value in options.items() if value}

    def allow(self, finding: Finding) -> bool:
        """Whether the finding is only what was expected."""
        # Where any background does as well as the class's own, that too is the answer to nothing.
        any_background = finding.kind == "background" and finding.transplant and not finding.transplant.confirmed
        if (finding.kind in ("blank", "tint") or any_background) and finding.class_name in self.blank_classes:
            return True
        cells = [*self.concepts.get(finding.class_name, ()), *self.concepts.get(EVERY_CLASS, ())]
        allowed = {loosely(name) for cell in cells for name in (cell, *_parts(cell))}
        return bool(finding.concepts) and allowed.issuperset(map(loosely, finding.concepts))

    def strays(self, seen: set[str]) -> list[str]:
        """The expected concepts that are none of those seen."""
        known = set(map(loosely, seen))
        cells = {cell for cells in self.concepts.values() for cell in cells if loosely(cell) not in known}
        return sorted({name for cell in cells for name in _parts(cell) if loosely(name) not in known})


def read_expectations(options: FindingOptions, classes: Sequence[str]) -> Expectations:
    """Read the options against the model's classes. A class that the model lacks is an `InputError`."""
    names = ClassNames(classes)

    def resolve(name: str, where: str) -> str:
        matches = names.matches(name)
        if len(matches) == 1:
            return matches[0]
        close = matches or get_close_matches(name.casefold(), classes)
        hint = f"Did you mean {' or '.join(close)}?" if close else f"Its classes are {listed(classes)}."
        raise InputError(f"{where}: {name!r} is not one class of the model. {hint}")

    concepts: defaultdict[str, list[str]] = defaultdict(list)
    for where, name, cells in _lines(options.expected):
        concepts[name if name == EVERY_CLASS else resolve(name, where)] += cells
    if isinstance(options.expected, str | Path) and not concepts:
        raise InputError(f"{options.expected} names no class. Write a class and its concepts on each line.")
    blank = [options.blank_class] if isinstance(options.blank_class, str) else options.blank_class or ()
    return Expectations(dict(concepts), frozenset(resolve(name, "blank_class") for name in blank))


def _lines(expected: str | Path | Mapping[str, Sequence[str]] | None) -> Iterator[_Line]:
    if not isinstance(expected, str | Path):
        return _from_mapping(expected or {}, "expected")
    path = Path(expected)
    return _from_mapping(read_structured(path), str(path)) if path.suffix.lower() in STRUCTURED else _from_table(path)


def _from_mapping(mapping: Any, where: str) -> Iterator[_Line]:
    if not isinstance(mapping, Mapping):
        raise InputError(f"{where} must map each class to its concepts, as in `bedroom: [bed, lamp]`.")
    for name, concepts in mapping.items():
        cells = concepts if isinstance(concepts, list | tuple | set) else [concepts]
        if not all(isinstance(cell, str) for cell in cells):
            raise InputError(f"{where}: the concepts of {name} must be a list of names.")
        yield _Line(where, str(name), list(cells))


def _from_table(path: Path) -> Iterator[_Line]:
    """A row is a class and then its concepts. Under a header, columns of another name, such as notes, are ignored."""
    rows = read_rows(path)
    header = next((row for row in rows if all(any(map(word.fullmatch, row.cells)) for word in _HEADERS)), None)
    if header is None:
        for line, cells in rows:
            yield _led_by_class(f"{path}, line {line}", cells)
        return
    column = next(at for at, cell in enumerate(header.cells) if _HEADERS[0].fullmatch(cell))
    ignored = {at for at, cell in enumerate(header.cells) if cell and not _HEADERS[1].fullmatch(cell)}
    for line, cells in rows:
        if line > header.line and cells != header.cells:
            name = cells[column] if column < len(cells) else ""
            yield _Line(f"{path}, line {line}", name, [cell for at, cell in enumerate(cells) if at not in ignored])


def _led_by_class(where: str, cells: list[str]) -> _Line:
    """Typed lines may also read `bedroom: bed, lamp`."""
    name, *first = re.split(r":\s+", cells[0], maxsplit=1)
    return _Line(where, name, [*first, *cells[1:]])


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[,;|\n]", cell) if part.strip()]
