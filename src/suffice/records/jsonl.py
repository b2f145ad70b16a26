"""Reading records from JSON Lines."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from suffice.errors import InputError
from suffice.records.record import Record

_ADVICE = "Each line must hold one record, as `suffice export` prints them."


def read_records(path: Path) -> Iterator[Record]:
    """Each line's record. Empty lines are passed over; a faulty one is an `InputError` that gives its number."""
    with path.open(encoding="utf-8-sig") as lines:
        try:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _record(line, f"{path}, line {number}")
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 text. {_ADVICE}") from error


def _record(line: str, where: str) -> Record:
    try:
        given = {name: value for name, value in msgspec.json.decode(line, type=dict).items() if value is not None}
        record = msgspec.convert({"split": None, "label": None} | given, Record, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{where}: {error}. {_ADVICE}") from error
    held = set(record.concepts)
    for found in record.sufficient:
        if not held.issuperset(found.concepts):
            raise InputError(
                f"{where}: a sufficient set holds {min(set(found.concepts) - held)}, which the image lacks."
            )
    # Sets are compared as tuples, and other programs may not write them in name order.
    in_order = all(list(found.concepts) == sorted(found.concepts) for found in record.sufficient)
    return record if in_order else Record.from_json(record.to_json())
