"""One reader for each format. Its `find` lists a folder cheaply, or returns None if the folder is something else."""

from collections.abc import Callable
from pathlib import Path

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


def find(folder: Folder, options: DataOptions, chosen: Path | None = None) -> tuple[Format, Listing]:
    """The folder's format and content. `chosen` is the annotation file that the user named, if any."""
    root = folder.roots[0]
    if name := options.format or (chosen and of_file(chosen)):
        if listing := (DISTINCT | GENERAL)[name](folder, options):
            return name, listing
        remedy = "Leave out --format to detect it." if options.format else "Give the data's folder."
        raise InputError(f"{chosen or root} holds no data in the {name} format. {remedy}")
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


def of_file(file: Path) -> Format:
    """The format that one annotation file is in."""
    if ade20k.is_ade(ade20k.objects_mask(file)):
        return "ade20k"
    if file.suffix.lower() == ".json":
        return "labelme" if labelme.is_labelme(str(file)) else "coco"
    if cityscapes.MASK.fullmatch(file.name):
        return "cityscapes"
    if sceneparsing.MASK.fullmatch(file.name):
        return "sceneparsing"
    if file.absolute().parent.name.lower().startswith("segmentationclass"):
        return "voc"
    if file.suffix.lower() in (".txt", *yolo.YAML):
        return "yolo"
    return "pascal-part" if file.suffix.lower() == ".mat" else "masks"


def check_options(name: Format, options: DataOptions, source: object) -> None:
    """Refuse an option that would do nothing in this format."""
    if options.granularity in ("coarse", "fine") and name not in ("pascal-part", "ade20k"):
        raise InputError(f"{source} is in the {name} format, which has no parts. Leave out --granularity.")
    if options.names is not None and name in ("coco", "labelme", "pascal-part", "ade20k"):
        raise InputError(f"{source} is in the {name} format, which has its own names. Change them with --concept-map.")
