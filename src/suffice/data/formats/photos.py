"""Photos with no masks, perhaps in a folder for each class."""

from suffice.data.files import Folder
from suffice.data.listing import Item, Listing
from suffice.records.data_options import DataOptions


def find(folder: Folder, options: DataOptions) -> Listing | None:
    return Listing([Item(file, None) for file in folder.pictures], class_folders=True) if folder.pictures else None
