"""Reading a run folder."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from suffice.errors import InputError
from suffice.records.record import Record
from suffice.records.settings import Settings

FORMAT = 1
APPLICATION_ID = 0x53554646
DATABASE = "run.sqlite"
REPORT = "report.html"


@dataclass(frozen=True)
class Preview:
    """An image as the model's input frames it, at most 224 pixels a side."""

    photo: bytes
    """A JPEG with no metadata."""
    mask: bytes
    """A greyscale PNG of the same size, whose values index the record's `concepts`."""


@dataclass(frozen=True)
class RunInfo:
    """What was audited and how. Nothing here holds a path of the machine."""

    settings: Settings
    model: str
    classes: list[str]
    model_identity: dict[str, Any]
    """`preprocessing`, `outputs`, and `weights` (a SHA-256) or `probes` (scores on fixed pictures)."""
    data: str
    data_format: str
    data_size: int
    """Images in the data set, of which `--limit` may have chosen fewer."""
    seed: int
    masks_by: str | None
    versions: dict[str, str]
    created: str


def connect(database: Path, mode: str = "rw") -> sqlite3.Connection:
    """Readers too ask for `rw`: it lets them roll back what a killed writer left, and works on read-only files."""
    return sqlite3.connect(f"{database.resolve().as_uri()}?mode={mode}", uri=True, timeout=60)


def seal(digest: str, record: str) -> str:
    """A checksum that ties a record's text to the photo and mask that it speaks of."""
    return hashlib.sha256(f"{digest}{record}".encode()).hexdigest()


class Run:
    """A finished or partial audit on disk. Records come in the audit's seeded order."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        if not (self.folder / DATABASE).is_file():
            raise InputError(f"{folder} is not a run: it has no {DATABASE}. Give the --out folder of `suffice audit`.")
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise InputError(f"{self.folder / DATABASE} holds no audit. Run `suffice audit` to make one.")
        if (version := self._one("PRAGMA user_version")) > FORMAT:
            raise InputError(f"{folder} has run format {version}; this version reads up to {FORMAT}. Upgrade suffice.")

    @staticmethod
    def of(run: "Run | str | Path") -> "Run":
        """A run that was given as itself or by its folder."""
        return run if isinstance(run, Run) else Run(run)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with closing(connect(self.folder / DATABASE)) as database:
                database.create_function("seal", 2, seal)
                return database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.folder / DATABASE} cannot be read: {error}.") from error

    def _one(self, query: str, *values: object) -> Any:
        rows = self._rows(query, *values)
        return rows[0][0] if rows else None

    def note(self, key: str) -> Any:
        """A JSON value stored about the whole run, such as `engine` or `transplants`, or None."""
        return json.loads(self._one("SELECT value FROM notes WHERE key = ?", key) or "null")

    @cached_property
    def info(self) -> RunInfo:
        stored = self.note("info")
        return RunInfo(**stored | {"settings": Settings(**stored["settings"])})

    def records(self) -> Iterator[Record]:
        """Every finished record, read a page at a time so that a slow reader never holds up a writer."""
        query = "SELECT position, record FROM images WHERE position > ? AND record NOTNULL ORDER BY position LIMIT 1000"
        position = -1
        while page := self._rows(query, position):
            position = page[-1][0]
            yield from (Record.from_json(json.loads(text)) for _, text in page)

    def record(self, image: str) -> Record:
        text = self._one("SELECT record FROM images WHERE name = ?", image)
        if text is None:
            raise InputError(f"{self.folder} has no record of {image}.")
        return Record.from_json(json.loads(text))

    def preview(self, image: str) -> Preview | None:
        rows = self._rows("SELECT photo, mask FROM previews WHERE name = ?", image)
        return Preview(*rows[0]) if rows else None

    def digests(self) -> dict[str, str]:
        """For each finished image, the digest of the photo and mask that were explained."""
        return dict(self._rows("SELECT name, digest FROM images WHERE record NOTNULL"))

    def edited(self) -> list[str]:
        """The images whose records are not the text that the audit wrote."""
        return [
            name
            for (name,) in self._rows(
                "SELECT name FROM images WHERE record NOTNULL AND seal IS NOT seal(digest, record)"
            )
        ]

    def stored_scores(self, digest: str) -> str | None:
        """The queries made of the photo and mask with this digest, as `local.scores.Scores` wrote them."""
        scores: str | None = self._one("SELECT scores FROM scores WHERE digest = ?", digest)
        return scores

    @property
    def skipped(self) -> dict[str, str]:
        """The images that could not be explained, each with the reason."""
        return dict(
            self._rows("SELECT name, skipped FROM images WHERE skipped NOTNULL AND position NOTNULL ORDER BY 1")
        )

    @property
    def planned(self) -> int:
        """How many images the audit set out to explain."""
        return int(self._one("SELECT count(position) FROM images"))

    @property
    def pending(self) -> int:
        """How many of those are neither explained nor skipped."""
        return int(self._one("SELECT count(position) FROM images WHERE record ISNULL AND skipped ISNULL"))

    @property
    def is_empty(self) -> bool:
        """Whether no image was ever explained, so that nothing ties the run to its model and settings."""
        return not self._one("SELECT 1 FROM images WHERE digest NOTNULL LIMIT 1")

    @property
    def partial(self) -> bool:
        """Whether the audit is still going, or was stopped before its end."""
        return not self.note("finished")
