"""One reader for each format. Its `find` lists a folder cheaply, or returns None if the folder is something else."""

from collections.abc import Callable

from suffice.data.files import Folder
from suffice.data.formats import ade20k, cityscapes, coco, labelme, masks, pascal_part, photos, sceneparsing, voc, yolo
from suffice.data.listing import Listing
from suffice.errors import InputError
from suffice.records.data_options import DataOptions, Format

Find = Callable[[Folder, DataOptions], Listing | None]

DISTINCT: dict[Format, Find] = {
    "coco": coco.find,
    "yolo": yolo.find,
    "labelme": labelme.find,
    "pascal-part": pascal_part.find,
    "voc": voc.find,
    "cityscapes": cityscapes.find,
    "ade20k": ade20k.find,
    "sceneparsing": sceneparsing.find,
}
"""Formats with marks of their own. A folder that holds two of them needs `format`."""
GENERAL: dict[Format, Find] = {"masks": masks.find, "photos": photos.find}
"""Tried in turn where there are no such marks."""


def find(folder: Folder, options: DataOptions) -> tuple[Format, Listing]:
    """The folder's format and content."""
    root = folder.roots[0]
    if options.format:
        if listing := (DISTINCT | GENERAL)[options.format](folder, options):
            return options.format, listing
        raise InputError(f"{root} holds no data in the {options.format} format. Leave out --format to detect it.")
    found = {name: listing for name, reader in DISTINCT.items() if (listing := reader(folder, options))}
    if "pascal-part" in found:
        found.pop("voc", None)  # It is unpacked over VOC 2010, for the photos.
    if len(found) > 1:
        raise InputError(f"{root} holds several formats: {', '.join(found)}. Choose one with --format.")
    if found:
        return found.popitem()
    for name, reader in GENERAL.items():
        if listing := reader(folder, options):
            return name, listing
    raise InputError(f"{root} holds no photos. Give the folder that has both the photos and their annotations.")
