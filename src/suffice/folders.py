"""Writing without harm: never into somebody else's folder, never two writers at once, and never half a file."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from suffice.errors import InputError


def require_own(folder: Path, *marks: str) -> None:
    """Refuse a folder that holds something, unless one of the `marks` in it shows that it is ours."""
    names = {path.name for path in folder.iterdir()} - {".DS_Store"} if folder.is_dir() else set()
    if folder.is_file() or (names and names.isdisjoint(marks)):
        raise InputError(f"{folder} holds other files. Give a new or empty folder.")


def locked(lock: Path, writer: str, folder: Path) -> AbstractContextManager[Any]:
    """Take the lock of a folder at once, or refuse. The system drops the lock of a process that dies."""
    from filelock import FileLock, Timeout

    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another {writer} is writing to {folder}. Wait for it, or give another --out.") from None


def write_whole(path: Path, content: bytes) -> Path:
    """Write a file so that a reader or a crash sees the old one or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
