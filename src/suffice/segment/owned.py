"""A folder that people edit between our visits, in which only files that are still as we wrote them are replaced."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from suffice.data.photo import file_digest
from suffice.errors import InputError

PRIVATE = ".suffice-annotate"


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a stop midway leaves the old one or none, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:100]}.partial")
    partial.write_bytes(content)
    partial.replace(path)


class OwnedFolder:
    """Keeps a journal of the digest of everything that it writes, each with a note of where it came from."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.private = folder, folder / PRIVATE
        self._journal = self.private / "journal.jsonl"
        self._written: dict[str, set[str]] = defaultdict(set)
        self.notes: dict[str, str] = {}
        """For each file that was ever written, its latest note."""
        self.withheld: list[str] = []
        """The edited files for which there was something new to write."""
        self._journal.touch()
        with self._journal.open("r+b") as journal:
            *lines, torn = journal.read().split(b"\n")
            journal.truncate(journal.tell() - len(torn))
        for name, digest, note in map(json.loads, lines):
            self._written[name].add(digest)
            self.notes[name] = note

    def edited(self, name: str) -> bool:
        """Whether somebody else wrote or changed this file."""
        path = self.folder / name
        return path.exists() and file_digest(path) not in self._written[name]

    def write(self, name: str, content: bytes, note: str = "") -> None:
        """Write a file, unless somebody else wrote or changed it."""
        path, digest = self.folder / name, hashlib.sha256(content).hexdigest()
        present = file_digest(path) if path.exists() else None
        if present not in (None, digest, *self._written[name]):
            if digest not in self._written[name]:
                self.withheld.append(name)
            return
        if digest not in self._written[name] or note != self.notes[name]:
            with self._journal.open("a") as journal:  # First, so that a file of ours is never missing from it.
                journal.write(json.dumps([name, digest, note]) + "\n")
            self._written[name].add(digest)
            self.notes[name] = note
        if present != digest:
            write_whole(path, content)


@contextmanager
def owning(folder: Path) -> Iterator[OwnedFolder]:
    """Lock a folder that is new, empty or ours."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (PRIVATE not in names and names - {".DS_Store"}):
        raise InputError(f"{folder} holds files that `annotate` did not write. Give a new or empty folder as --out.")
    (folder / PRIVATE).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / PRIVATE / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another `annotate` is writing to {folder}. Wait for it, or give another --out.") from None
    with lock:
        yield OwnedFolder(folder)
