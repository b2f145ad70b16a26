"""Reading text, JSON and YAML files, with errors that name the file."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from suffice.errors import InputError

T = TypeVar("T")

MAX_TEXT_BYTES = 2 * 2**30
MAX_YAML_BYTES = 4 * 2**20
STRUCTURED = (".json", ".yaml", ".yml")


def read_text(path: Path, *, most: int = MAX_TEXT_BYTES, errors: str = "strict") -> str:
    """A UTF-8 file's text, without its byte order mark and with plain line ends."""
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path} is over the limit of {most // 2**20} MiB for such a file. Split it.")
        return path.read_text(encoding="utf-8-sig", errors=errors)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8).") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def parse_json(content: str | msgspec.Raw, kind: type[T], source: Path) -> T:
    """JSON from the file `source`, checked against `kind`. Fields that `kind` lacks are skipped, not built."""
    try:
        return msgspec.json.decode(content, type=kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{source} cannot be used: {cause}. Export it again.") from None


def read_structured(path: Path) -> Any:
    """A JSON or YAML file. YAML's values stay text, so that a class called `no` keeps its name."""
    if path.suffix.lower() == ".json":
        return parse_json(read_text(path), object, path)
    try:
        return yaml.load(read_text(path, most=MAX_YAML_BYTES), yaml.BaseLoader)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a list of names.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def fold(text: str) -> str:
    """The form in which names are compared: one letter case, and accents as macOS and Linux both spell them."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", valid(text)).casefold()


def valid(text: str) -> str:
    """Text that can be stored: bytes of a file name that are not UTF-8 are spelled out."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="backslashreplace")


def some(items: Iterable[object], most: int = 3) -> str:
    """The first few items, and how many are left out."""
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
