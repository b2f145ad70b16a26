"""Writing photos, their new masks and their labels as a data set."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from suffice.data.dataset import Entry
from suffice.data.files import MASKS_BY
from suffice.data.sample import Sample
from suffice.data.text import fold
from suffice.errors import InputError
from suffice.segment.labels import in_8_bits
from suffice.segment.layouts import LAYOUTS, png
from suffice.segment.many import masked
from suffice.segment.masker import Masker
from suffice.segment.owned import OwnedFolder, owning

IMAGES = "images/"


def write_data(entries: Sequence[Entry], folder: Path, format: str, masker: Masker) -> list[str]:
    """Write or continue a data set. Returns a line for each photo or file that had to be left out."""
    with owning(folder) as out:
        job = f"the {format} format by {masker.masks_by}"
        if out.notes.get(MASKS_BY, job) != job:
            raise InputError(f"{folder} was begun in {out.notes[MASKS_BY]}, not {job}. Give another folder as --out.")
        layout, files = LAYOUTS[format](out, masker), _file_names(entries, out)
        written: list[Entry] = []
        problems = []
        for entry, outcome in masked(entries, out.private, masker):
            if isinstance(outcome, InputError):
                problems.append(f"Skipped {entry.name}: {outcome}")
                continue
            if not written:
                out.write(MASKS_BY, f"{masker.masks_by}\n".encode(), job)
            file = files[entry.name]
            if not layout.corrected(file):  # A correction is for the photo as it was, even if that has since changed.
                out.write(IMAGES + file, _photo_bytes(entry, outcome), entry.name)
            layout.add(file, outcome)
            written.append(entry)
        if not written:
            raise InputError(f"None of the photos could be used. {problems[0]}")
        layout.finish()
        if table := _label_table(written, files):
            out.write("labels.csv", table)
        kept = "was edited, so it is kept and lacks this run's changes. Move it away to have it written again."
        return problems + [f"{folder / name} {kept}" for name in out.withheld]


def _file_names(entries: Sequence[Entry], out: OwnedFolder) -> dict[str, str]:
    """Each entry's file in the one folder of images. Masks go by stem, so no two share one, and none ever changes."""
    files = {source: name.removeprefix(IMAGES) for name, source in out.notes.items() if name.startswith(IMAGES)}
    taken = {fold(PurePosixPath(file).stem) for file in files.values()}
    repeats = Counter(fold(PurePosixPath(entry.name).stem) for entry in entries)
    for entry in entries:
        if entry.name not in files:
            path = PurePosixPath(entry.name)
            folders = path.parts[:-1] if repeats[fold(path.stem)] > 1 else ()
            # A spreadsheet would run a cell of labels.csv that starts like a formula; a leading dot hides a file.
            wanted = "_".join([*folders, path.stem]).replace("\\", "_").lstrip("=+-@./_ \t\r\n") or "photo"
            stem, number = wanted, 1
            while fold(stem) in taken:
                number += 1
                stem = f"{wanted}-{number}"
            taken.add(fold(stem))
            files[entry.name] = stem + (entry.path.suffix if entry.path else ".png")
    return files


def _photo_bytes(entry: Entry, sample: Sample) -> bytes:
    """The photo's own file, or a PNG of one that has none."""
    if entry.path:
        return entry.path.read_bytes()
    return png(in_8_bits(sample))


def _label_table(entries: Sequence[Entry], files: dict[str, str]) -> bytes | None:
    """labels.csv, with those of its columns that hold anything. None if none does."""
    columns = [key for key in ("label", "split", "group") if any(getattr(entry, key) for entry in entries)]
    text = io.StringIO()
    rows = [[files[entry.name], *(getattr(entry, key) for key in columns)] for entry in entries]
    csv.writer(text, lineterminator="\n").writerows([["image", *columns], *rows])
    return text.getvalue().encode() if columns else None
