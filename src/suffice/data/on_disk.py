"""From a path to a data set: the steps that follow every format's reader."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from suffice.data import formats, labels
from suffice.data.dataset import Dataset, Entry
from suffice.data.files import MASK_WORDS, MASKS_BY, PICTURES, Folder, in_masks, parent, stem, words
from suffice.data.formats import yolo
from suffice.data.listing import Item, Listing, counted
from suffice.data.reading import Reading
from suffice.data.sample import Sample
from suffice.data.text import read_text, some, valid
from suffice.errors import InputError
from suffice.records.data_options import DataOptions

_ANNOTATIONS = (".json", ".yaml", ".yml", ".mat")


def open_path(source: Path, options: DataOptions) -> Dataset:
    """List a folder, or the data that an annotation file, a table of labels or one photo stands for."""
    path = _existing(source)
    if path.is_file() and path.suffix.lower() in (".csv", ".tsv"):
        options = replace(options, labels=options.labels or path)
    folder = _folder(path, options)
    makers = "; ".join(read_text(Path(file)).strip() for file in folder.named(MASKS_BY))
    reading = replace(Reading.of(options), masks_by=makers or None)
    name, listing = formats.find(
        folder, options, path if path.is_file() and path.suffix.lower() in _ANNOTATIONS else None
    )
    formats.check_options(name, options, source)
    if not listing.items:
        raise InputError(_nothing_pairs(source, name, listing, folder))

    paired = {item.file for item in listing.items}
    bare = _unpaired(listing.photos, paired, folder)
    problems = counted("photos left out for having no annotation", bare)
    problems += counted("annotations with no photo", listing.strays) + listing.problems
    items = labels.from_folders(listing.items, folder, classes=listing.class_folders)
    table = options.labels or next(iter(folder.named(*labels.FILE_NAMES)), None)
    if table:
        items = labels.from_table(items, Path(table), problems)

    start = len(os.path.commonpath({parent(file) for file in paired}).rstrip(os.sep)) + 1
    entries = sorted((_entry(item, item.file[start:], folder, reading) for item in items), key=lambda entry: entry.name)
    unpaired = tuple(map(valid, bare + listing.strays))
    return Dataset(tuple(entries), name, path, name != "photos", tuple(map(valid, problems)), unpaired, options)


def _existing(source: Path) -> Path:
    if not source.exists():
        raise InputError(f"{source} does not exist. Give a data folder or an annotation file.")
    return Path(os.path.abspath(source))  # noqa: PTH100  (a link keeps its own name and neighbours)


def _folder(path: Path, options: DataOptions) -> Folder:
    apart = [] if options.photo_dir is None else [_existing(Path(options.photo_dir))]
    if path.is_dir():
        return Folder.list(path, *apart)
    suffix = path.suffix.lower()
    if suffix in PICTURES:
        return Folder((parent(path.as_posix()),), (path.as_posix(),))
    if suffix not in (*_ANNOTATIONS, ".csv", ".tsv"):
        remedy = "Unpack it first." if suffix in (".zip", ".tar", ".gz", ".tgz") else "Give the data's folder."
        raise InputError(f"{path} is not an annotation file. {remedy}")
    folder = Folder.list(path.parent, *apart, *(yolo.elsewhere(path) if suffix in yolo.YAML else ()))
    if not apart and not MASK_WORDS.isdisjoint(words(path.parent.name)[:1]):
        folder = Folder.list(path.parent.parent)  # The photos of `annotations/x.json` lie beside that folder.
    # Naming one annotation file leaves out the others.
    others = set(folder.ending(*_ANNOTATIONS)) - {path.as_posix()} if suffix in _ANNOTATIONS else set()
    return replace(folder, files=tuple(file for file in folder.files if file not in others))


def _unpaired(pictures: Iterable[str], paired: set[str], folder: Folder) -> list[str]:
    """The photos that have no annotation. A mask of a paired photo, left from another format, is no photo."""
    others = [file for file in pictures if file not in paired]
    stems = {stem(file) for file in paired} if others else set()
    return [folder.relative(file) for file in others if not (stem(file) in stems and in_masks(folder.folders(file)))]


def _nothing_pairs(source: Path, name: str, listing: Listing, folder: Folder) -> str:
    photos = [folder.relative(file) for file in listing.photos]
    return (
        f"{source} is in the {name} format, but no annotation ({some(listing.strays, 2)}) has a photo"
        + (f" of its name ({some(photos, 2)})." if photos else ".")
        + " Name them alike, or give the photos' folder with --photo-dir."
    )


def _entry(item: Item, name: str, folder: Folder, reading: Reading) -> Entry:
    path = Path(item.file) if item.file.lower().endswith(PICTURES) else None
    read = partial(_read, item, reading, folder.roots)
    return Entry(valid(name), read, item.label and valid(item.label), item.split, item.group, path)


def _read(item: Item, reading: Reading, roots: tuple[str, ...]) -> Sample:
    try:
        return reading.sample((item.content and item.content()) or Path(item.file), item.draw, item.file)
    except InputError as error:
        # Messages end up in reports, which must not tell where the data lies.
        message = str(error)
        for root in (*roots, parent(item.file)):
            message = message.replace(root, "").replace(str(Path(root)) + os.sep, "")
        raise InputError(valid(message)) from None
