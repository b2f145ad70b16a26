"""Reading records from JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import Any

from suffice.errors import InputError
from suffice.records.record import Record

_NUMBER = (int, float)
_REQUIRED = {
    "image": str,
    "predicted": str,
    "score": _NUMBER,
    "blank_score": _NUMBER,
    "concepts": list,
    "sufficient": list,
    "queries": int,
}
_OPTIONAL = {
    "label": str,
    "explained": str,
    "masks_by": str,
    "hidden_score": _NUMBER,
    "unnamed": list,
    "necessary": list,
}


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a usable number")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


def read_records(path: Path) -> Iterator[Record]:
    """Each line's record. Empty lines are passed over; a faulty one is an `InputError` that gives its number."""
    with path.open(encoding="utf-8-sig") as lines:
        try:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _record(line, f"{path}, line {number}")
        except UnicodeDecodeError as error:
            raise InputError(
                f"{path} is not UTF-8 text. Give a run folder, or what `suffice export` prints."
            ) from error


def _record(line: str, where: str) -> Record:
    try:
        return Record.from_json(_checked(_DECODER.decode(line)))
    except json.JSONDecodeError as error:
        raise InputError(f"{where}: not JSON ({error.msg}). Each line must hold one whole record.") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: {error}. `suffice export` shows what a record looks like.") from error


def _checked(data: Any) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise TypeError("not a record, which is one JSON object on a line")
    for name, kind in (_REQUIRED | _OPTIONAL).items():
        if data.get(name) is None:
            if name in _REQUIRED:
                raise ValueError(f'the record has no "{name}"')
            data.pop(name, None)
        elif not isinstance(data[name], kind):  # type: ignore[arg-type]
            raise TypeError(f'"{name}" cannot be {json.dumps(data[name])[:40]}')
    if data.get("split") not in (None, "support", "validation"):
        raise ValueError(f'"split" is {json.dumps(data["split"])}, and must be "support" or "validation"')
    data["concepts"] = _names(data["concepts"])
    held = set(data["concepts"])
    for found in [*data["sufficient"], *data.get("necessary", ())]:
        if not (isinstance(found, dict) and isinstance(found.get("score"), _NUMBER)):
            raise TypeError('each set needs "concepts" and a "score"')
        found["concepts"] = _names(found.get("concepts"))
        if not held.issuperset(found["concepts"]):
            raise ValueError(f'a set holds {min(set(found["concepts"]) - held)}, which "concepts" lacks')
    return data


def _names(value: Any) -> list[str]:
    """Interned, since a large file repeats a few names millions of times."""
    if not isinstance(value, list) or not all(type(name) is str for name in value):
        raise TypeError('"concepts" must be a list of names')
    return list(map(intern, value))
