"""A folder that people edit between our visits, in which only files that are still as we wrote them are replaced."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from suffice.data.photo import file_digest
from suffice.folders import locked, require_own, write_whole

PRIVATE = ".suffice-annotate"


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
    require_own(folder, PRIVATE)
    with locked(folder / PRIVATE / "lock", "`annotate`", folder):
        yield OwnedFolder(folder)
