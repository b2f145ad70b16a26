"""The file that renames, merges or drops concepts."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from suffice.data.overlaps import concept_name
from suffice.data.table import read_rows, under_header
from suffice.data.text import STRUCTURED, fold, read_structured
from suffice.errors import InputError

_COLUMNS = {
    "old": ("from", "old", "oldname", "source", "original", "concept", "name"),
    "new": ("to", "new", "newname", "target", "becomes", "rename", "renamed", "merged"),
}
_DROPS = ("-", "~", "null", "drop")
_ARROW = re.compile(r"\s*(?:-+>|=>|→|=|:(?=\s*\S))\s*")


def read_concept_map(source: str | Path | Mapping[str, str | None]) -> dict[str, str]:
    """Folded old names to new names, from a table, JSON, YAML or a dict. No new name means the background."""
    renames: dict[str, str] = {}
    for where, old, new in _pairs(source):
        new = concept_name("" if new in _DROPS else new)
        if renames.setdefault(fold(concept_name(old)), new) != new:
            raise InputError(f"{where}: {old} becomes both {renames[fold(concept_name(old))]} and {new}. Keep one.")
    if not renames and not isinstance(source, Mapping):
        raise InputError(f"{source} maps no concepts. Write an old and a new name on each line: trees,tree")
    # `Trees,Tree` must merge with the data's `tree`, and not stand beside it.
    spellings = {fold(new): new for new in reversed(renames.values())}
    return spellings | {old: spellings[fold(new)] for old, new in renames.items()}


def _pairs(source: str | Path | Mapping[str, str | None]) -> Iterator[tuple[str, str, str]]:
    if not isinstance(source, Mapping) and Path(source).suffix.lower() not in STRUCTURED:
        yield from _typed_pairs(Path(source))
        return
    where, pairs = ("concept_map", source) if isinstance(source, Mapping) else (source, read_structured(Path(source)))
    if not isinstance(pairs, Mapping) or not all(isinstance(new, str | None) for new in pairs.values()):
        raise InputError(f"{where} must map each old name to one new name, as in trees: tree")
    yield from ((str(where), str(old), new or "") for old, new in pairs.items())


def _typed_pairs(path: Path) -> Iterator[tuple[str, str, str]]:
    rows = read_rows(path)
    table = under_header(rows, _COLUMNS)
    started = False
    for line, cells in rows if table is None else [(line, [row["old"], row["new"]]) for line, row in table]:
        if not any(cells[1:]) and _ARROW.search(cells[0]) and table is None:
            cells = _ARROW.split(cells[0], maxsplit=1)
        if len(cells) == 1 and not started:
            continue  # A title.
        if len(cells) == 1 or not cells[0] or any(cells[2:]):
            raise InputError(
                f"{path}, line {line}: write one old name and one new name, as in trees,tree."
                " To drop a concept, give it the new name background."
            )
        started = True
        yield f"{path}, line {line}", cells[0], cells[1]
