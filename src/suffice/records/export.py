"""Records as JSON Lines, or as CSV with one row for each sufficient set."""

import csv
import json
from collections.abc import Iterable
from typing import TextIO

from suffice.records.record import Record

_COLUMNS = ("image", "split", "label", "predicted", "score", "blank_score", "status", "queries", "masks_by")
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_jsonl(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        out.write(json.dumps(record.to_json()) + "\n")


def write_csv(records: Iterable[Record], out: TextIO) -> None:
    """An image whose blank suffices has a set of size 0; one for which nothing was found has an empty size."""
    table = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    table.writerow([*_COLUMNS, "concepts", "set", "set_size", "set_score", "set_top"])
    for record in records:
        image = [*(getattr(record, name) for name in _COLUMNS), "; ".join(record.concepts)]
        sets = [["; ".join(found.concepts), len(found.concepts), found.score, found.top] for found in record.sufficient]
        table.writerows(map(_as_text, [*image, *found]) for found in sets or [[None] * 4])


def _as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA) else cell
