"""What a format's reader finds in a folder: photos, each with a way to draw its annotation later."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from suffice.data.canvas import Draw
from suffice.data.files import Photos, stem
from suffice.data.text import some
from suffice.errors import refuse
from suffice.records.record import Split


@dataclass(frozen=True, slots=True)
class Item:
    """A photo's file and its annotation."""

    file: str
    draw: Draw | None = field(compare=False)
    label: str | None = None
    split: Split | None = None
    group: str | None = None
    content: Callable[[], bytes | None] | None = field(default=None, compare=False)
    """Reads the photo from the annotation, for formats that can hold one."""


@dataclass
class Listing:
    """The photos that have an annotation, and the files that have no partner."""

    items: list[Item]
    photos: Iterable[str] = ()
    """All photos, from which those with no annotation are worked out."""
    strays: list[str] = field(default_factory=list)
    """Annotations with no photo."""
    problems: list[str] = field(default_factory=list)
    class_folders: bool = False
    """Whether people who use this format sort photos into a folder for each class."""


def pair(
    annotations: Iterable[str], photos: Photos, draw: Callable[[str], Draw], name: Callable[[str], str] = stem
) -> Listing:
    """Match each annotation file with the photo whose stem is its `name`."""
    claims: dict[str, list[str]] = defaultdict(list)
    listing = Listing([], photos.files)
    for file in annotations:
        found = photos.find(name(file), photos.folder.folders(file))
        for photo in found:
            claims[photo] += [file] if len(found) == 1 else [file, *(other for other in found if other != photo)]
        if not found:
            listing.strays.append(photos.folder.relative(file))
    for photo, files in claims.items():
        listing.items.append(Item(photo, draw(files[0]) if len(files) == 1 else unclear(photo, files)))
    return listing


def unclear(photo: str, files: Iterable[str]) -> Draw:
    """Stands in for an annotation that cannot be chosen, so that this photo is skipped and the rest go on."""
    return partial(refuse, f"It is unclear which mask goes with {photo}: see {some(files)}. Rename or remove one.")


def counted(what: str, names: Iterable[str]) -> list[str]:
    """One line of `Dataset.problems`, or none if there are no names."""
    found = list(names)
    return [f"{what[0].upper()}{what[1:]}: {len(found):,} ({some(found)})"] if found else []
