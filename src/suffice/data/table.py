"""The one reader for lists and tables that people type, or save from a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from suffice.data.text import fold, read_text
from suffice.errors import InputError

SEPARATORS = "\t;,|"
ROWS_ABOVE_HEADER = 20
NAME_HEADERS = (
    *("name", "names", "classname", "classnames", "conceptname", "labelname", "categoryname"),
    *("concept", "concepts", "class", "classes", "label", "labels", "category", "categories"),
)
VALUE_HEADERS = ("pixelvalue", "value", "idx", "index", "id", "classid", "labelid", "pixel", "number", "code")

Columns = Mapping[str, Sequence[str]]
"""For each column, the headers that it may have, best first: in lower case, with letters and digits only."""

_REMARK = re.compile(r'\s*"?(#(?![0-9a-f]{6}\b)|sep=.\W*$)', re.IGNORECASE)
_NUMBERED = re.compile(r'"?(\d{1,9})"?(?:\s*[,;:|=]\s*|\.?\s+)(.+)')


class Row(NamedTuple):
    """A line of a table: its number in the file, and its cells without the space around them."""

    line: int
    cells: list[str]


def read_lines(path: str | Path) -> list[tuple[int, str]]:
    """Each line that holds something, with its number. Lines that start with `#` are remarks."""
    lines = enumerate(read_text(Path(path)).split("\n"), 1)
    return [(number, line) for number, line in lines if _bare(line) and not _REMARK.match(line)]


def read_rows(path: str | Path) -> list[Row]:
    """The rows that hold something, split at the separator that divides most of them. A title is a row too."""
    lines = read_text(Path(path)).split("\n")
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:1000] if not _REMARK.match(line)]
    separator = max(SEPARATORS, key=lambda mark: sum(mark in line for line in sample))
    kept = ("" if _REMARK.match(line) else line + "\n" for line in lines)
    reader = csv.reader(kept, delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from None
    for row in rows:
        if any(cell.count("\n") > 1 and separator in cell for cell in row.cells):
            raise InputError(f"{path}: a cell runs over several rows, up to line {row.line}. Close its quote.")
    return [row for row in rows if any(row.cells)]


def under_header(rows: Sequence[Row], columns: Columns, least: int = 2) -> list[tuple[int, dict[str, str]]] | None:
    """The line number and cells, by column, of the rows below the first that names `least` of the columns.

    Whatever stands above that header is a title, and a repeat of it is skipped. None if there is no header.
    """
    for position, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        headers = [_header(cell) for cell in row.cells]
        found = {
            column: headers.index(next(word for word in words if word in headers))
            for column, words in columns.items()
            if not set(words).isdisjoint(headers)
        }
        if len(found) >= least:
            return [
                (line, {column: cells[at] if at < len(cells) else "" for column, at in found.items()})
                for line, cells in rows[position + 1 :]
                if cells != row.cells
            ]
    return None


def read_list(path: str | Path) -> list[str]:
    """One name per line, in order. Commas stay in the name, as in ImageNet's `tench, Tinca tinca`.

    A header such as `name`, and a title above it, are skipped. Lines numbered from 0 or 1 lose their numbers.
    """
    if table := under_header(read_rows(path), {"name": NAME_HEADERS, "value": VALUE_HEADERS}):
        for number, row in table:
            if not re.fullmatch(r"\d{1,9}", row["value"]) or not row["name"]:
                raise InputError(f"{path}, line {number}: each row needs a name and a whole number.")
        return [row["name"] for _, row in sorted(table, key=lambda item: int(item[1]["value"]))]
    lines = [_bare(line) for _, line in read_lines(path)]
    for position, line in enumerate(lines[: min(3, len(lines) - 1)]):
        # Below the first line, `label` and `class` may well be names, so it takes a title to make them a header.
        if _header(line) in NAME_HEADERS and titles(lines[:position]):
            lines = lines[position + 1 :]
            break
    if not lines:
        raise InputError(f"{path} holds no names. Write one on each line.")
    numbered = {int(match[1]): _bare(match[2]) for line in lines if (match := _NUMBERED.fullmatch(line))}
    if sorted(numbered) in (list(range(len(lines))), list(range(1, len(lines) + 1))):
        return [numbered[number] for number in sorted(numbered)]
    return lines


def titles(lines: Iterable[str]) -> bool:
    """Whether all these lines read like a title: several words, or a closing colon."""
    return all(" " in line or line.endswith(":") for line in lines)


def _bare(line: str) -> str:
    """A line without the empty cells and quotes that a spreadsheet puts around a lone value."""
    line = line.strip().strip(" " + SEPARATORS)
    if re.fullmatch(r'"([^"]|"")*"', line):
        return line[1:-1].replace('""', '"').strip()
    return line


def _header(cell: str) -> str:
    return re.sub(r"[\W_]", "", fold(cell))
