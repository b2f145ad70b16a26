"""What the user expects of a model: each class's legitimate concepts, and the classes that nothing should give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from suffice.errors import InputError
from suffice.records.finding_options import FindingOptions
from suffice.rules.cautions import listed
from suffice.runs.findings.result import Finding

EVERY_CLASS = "*"


@dataclass(frozen=True)
class Expectations:
    """Cells are kept as typed, since a comma in one may part two concepts or belong to one name."""

    concepts: dict[str, list[str]]
    blank_classes: frozenset[str]

    def allow(self, finding: Finding) -> bool:
        """Whether the finding is only what was expected."""
        if not finding.concepts:
            return finding.kind != "mistake" and finding.class_name in self.blank_classes
        cells = [*self.concepts.get(finding.class_name, ()), *self.concepts.get(EVERY_CLASS, ())]
        allowed = {_key(name) for cell in cells for name in (cell, *_parts(cell))}
        return allowed.issuperset(map(_key, finding.concepts))

    def strays(self, seen: set[str]) -> list[str]:
        """The expected concepts that are none of those seen."""
        known = set(map(_key, seen))
        cells = {cell for cells in self.concepts.values() for cell in cells if _key(cell) not in known}
        return sorted({name for cell in cells for name in _parts(cell) if _key(name) not in known})


def read_expectations(options: FindingOptions, classes: Sequence[str]) -> Expectations:
    """Read the options against the model's classes. A class that the model lacks is an `InputError`."""
    by_key = defaultdict(list)
    for name in classes:
        for key in {_key(name), *map(_key, name.split(", "))}:
            by_key[key].append(name)

    def resolve(name: str, where: str) -> str:
        matches = [name] if name in classes else by_key.get(_key(name), [])
        if len(matches) == 1:
            return matches[0]
        close = matches or get_close_matches(name.casefold(), classes)
        hint = f"Did you mean {' or '.join(close)}?" if close else f"Its classes are {listed(classes)}."
        raise InputError(f"{where}: {name!r} is not one class of the model. {hint}")

    concepts = defaultdict(list)
    for where, name, cells in _rows(options.expected):
        concepts[name if name == EVERY_CLASS else resolve(name, where)] += cells
    blank = [options.blank_class] if isinstance(options.blank_class, str) else options.blank_class or ()
    return Expectations(dict(concepts), frozenset(resolve(name, "blank_class") for name in blank))


def _rows(expected: str | Path | Mapping[str, Sequence[str]] | None) -> Iterator[tuple[str, str, list[str]]]:
    """Where each class is named, its name, and the cells that hold its concepts."""
    if not isinstance(expected, str | Path):
        for name, concepts in (expected or {}).items():
            yield "expected", str(name), [concepts] if isinstance(concepts, str) else list(concepts)
        return
    raise NotImplementedError


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[,;|\n]", cell) if part.strip()]


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())
