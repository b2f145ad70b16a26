"""Writing cards and reports: all at once, and never over somebody else's file."""

from pathlib import Path

from suffice.errors import InputError
from suffice.folders import write_whole

MARK = "Drawn by suffice"
"""Stands near the start of every card and report."""


def write(path: Path, content: bytes) -> Path:
    """Put `content` at `path`, so that a reader or a crash sees the old file or the new one and never half."""
    path = path.expanduser()
    if path.exists() and not _replaceable(path):
        raise InputError(f"{path} exists and was not made by suffice. Move it away, or choose another --out.")
    return write_whole(path, content)


def _replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(1024)
    return not start or MARK.encode() in start
