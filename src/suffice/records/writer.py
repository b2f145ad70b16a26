"""Writing a run folder: one writer at a time, and one transaction per image, so that a crash loses nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from suffice.folders import locked, require_own
from suffice.records.record import Record
from suffice.records.run import APPLICATION_ID, DATABASE, FORMAT, Preview, RunInfo, connect, seal

LOCK = "run.lock"
_SCHEMA = (
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE images (name TEXT PRIMARY KEY, position INTEGER, digest TEXT, record TEXT, seal TEXT, skipped TEXT)",
    "CREATE INDEX in_order ON images (position)",
    "CREATE TABLE previews (name TEXT PRIMARY KEY, photo BLOB, mask BLOB)",
    "CREATE TABLE scores (digest TEXT PRIMARY KEY, scores TEXT)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(frozen=True)
class Explained:
    """All that a run keeps of one image."""

    record: Record
    digest: str
    preview: Preview | None = None
    scores: str | None = None


@dataclass(frozen=True)
class Skipped:
    image: str
    reason: str


def require_run_folder(folder: Path) -> None:
    """Refuse a folder that holds anything but a run."""
    require_own(folder, DATABASE, LOCK)


@contextmanager
def writing(folder: Path, info: RunInfo) -> Iterator["Writer"]:
    """Lock the run in `folder`, and create it with `info` if it is new."""
    require_run_folder(folder)
    try:
        with locked(folder / LOCK, "audit", folder), closing(connect(folder / DATABASE, "rwc")) as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                with database:
                    for statement in ("BEGIN", *_SCHEMA):
                        database.execute(statement)
                    database.execute("INSERT INTO notes VALUES ('info', ?)", [json.dumps(asdict(info))])
            yield Writer(database)
    except sqlite3.DatabaseError as error:
        raise OSError(
            f"{folder / DATABASE} cannot be written: {error}. Nothing saved so far is lost; "
            "if the disk is full, make room and run the same command again."
        ) from error


class Writer:
    """Made by `writing`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def note(self, key: str, value: Any) -> None:
        with self._database:
            self._database.execute("REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])

    def plan(self, names: Sequence[str], outdated: Iterable[str] = ()) -> None:
        """Set the images and their order. The record of an image that has left the data is kept, but not shown."""
        with self._database as database:
            database.execute("REPLACE INTO notes VALUES ('finished', 'false')")
            database.execute("UPDATE images SET position = NULL, skipped = NULL")
            database.executemany("UPDATE images SET record = NULL WHERE name = ?", [[name] for name in outdated])
            database.executemany(
                "INSERT INTO images (position, name) VALUES (?, ?) "
                "ON CONFLICT (name) DO UPDATE SET position = excluded.position",
                enumerate(names),
            )

    def save(self, outcome: Explained | Skipped) -> None:
        with self._database as database:
            if isinstance(outcome, Skipped):
                database.execute("UPDATE images SET skipped = ? WHERE name = ?", [outcome.reason, outcome.image])
                return
            name, record = outcome.record.image, json.dumps(outcome.record.to_json())
            values = [outcome.digest, record, seal(outcome.digest, record), name]
            database.execute("UPDATE images SET digest = ?, record = ?, seal = ? WHERE name = ?", values)
            if preview := outcome.preview:
                database.execute("REPLACE INTO previews VALUES (?, ?, ?)", [name, preview.photo, preview.mask])
            database.execute("REPLACE INTO scores VALUES (?, ?)", [outcome.digest, outcome.scores])
