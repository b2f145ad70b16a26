"""Photos with no masks, perhaps in a folder for each class."""

from suffice.data.files import Folder
from suffice.data.listing import Item, Listing, counted
from suffice.records.data_options import DataOptions


def find(folder: Folder, options: DataOptions) -> Listing | None:
    if not folder.pictures:
        return None
    unread = map(folder.relative, folder.ending(".json", ".xml", ".mat", ".npy", ".npz"))
    problems = [] if options.format else counted("files that may be annotations, but in no known format", unread)
    return Listing([Item(file, None) for file in folder.pictures], problems=problems, class_folders=True)
