"""Masks as pictures or arrays: one for each photo, or one for each concept of a photo."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from suffice.data.canvas import Canvas, Drawing
from suffice.data.files import MASK_WORDS, PHOTO_WORDS, PICTURES, Folder, Photos, in_masks, place, split_of, stem, words
from suffice.data.legend import FILE_NAMES, Legend, legends
from suffice.data.listing import Item, Listing, unclear
from suffice.data.raster import draw_layers, draw_mask
from suffice.data.text import fold
from suffice.records.data_options import DataOptions

_MASK_WORD = "|".join(sorted(MASK_WORDS | {"labelids"}))
_MARKED = re.compile(
    rf"(?P<before>.+)[_. -](?:{_MASK_WORD})|(?:{_MASK_WORD})[_. -]?(?P<after>\d.*|(?<=[_. -]).+)", re.I
)


def find(folder: Folder, options: DataOptions) -> Listing | None:
    masks, others = _sort(folder, options)
    if not masks or not others:
        return None
    photos = Photos(folder, others)
    listing = Listing([], others, class_folders=True)
    claims: dict[str, list[tuple[str | None, str]]] = defaultdict(list)
    for file in masks:
        found, concept = next(((f, c) for f, c in _readings(file, photos) if f), ([], None))
        for photo in found:
            claims[photo] += [(concept, file), *((None, other) for other in found if other != photo)]
        if not found:
            listing.strays.append(folder.relative(file))
    # Photos of faces in a class folder called `mask` pair with nothing, and have no `images` folder beside them.
    places = {folder.folders(file) for file in (*masks, *others)}
    if not claims and not (any(map(in_masks, places)) and any(PHOTO_WORDS & {*map(fold, names)} for names in places)):
        return None

    legend_for = legends(folder, options)
    for photo, files in claims.items():
        whole = [file for concept, file in files if concept is None]
        if len(whole) > 1:
            listing.items.append(Item(photo, unclear(photo, whole)))
        else:
            layers = [(None, whole[0])] if whole else files
            listing.items.append(Item(photo, partial(_draw, layers, legend_for(layers[0][1]))))
            listing.strays += [folder.relative(file) for concept, file in files if whole and concept]
    return listing


def _sort(folder: Folder, options: DataOptions) -> tuple[list[str], list[str]]:
    """The masks, and the photos."""
    files = folder.ending(*PICTURES, ".npy")
    if options.photo_dir is not None and not folder.roots[0].startswith(folder.roots[-1]):
        masks = {file for file in files if not file.startswith(folder.roots[-1])}
    else:
        masks = {file for file in files if file.lower().endswith(".npy") or in_masks(folder.folders(file))}
    if not masks:
        # Masks lie among the photos: as a_mask.png, or as a.png beside a.jpg where there are names for them.
        jpegs = set(folder.ending(".jpg", ".jpeg"))
        masks = {file for file in files if file not in jpegs and _MARKED.fullmatch(stem(file))}
        if options.format or options.names is not None or folder.named(*FILE_NAMES):
            twins = {file.rpartition(".")[0] for file in jpegs}
            masks |= {file for file in files if file not in jpegs and file.rpartition(".")[0] in twins}
    return sorted(masks), [file for file in folder.pictures if file not in masks]


def _readings(file: str, photos: Photos) -> Iterator[tuple[list[str], str | None]]:
    """The photos that a mask may be for, likeliest first, each time with the concept if it holds just one."""
    folders, name = photos.folder.folders(file), stem(file)
    names = [name, stem(name)] if name.lower().endswith(PICTURES) else [name]
    if marked := _MARKED.fullmatch(name):
        name = marked["before"] or marked["after"]
        names += [name, *(f"{word}{gap}{name}" for word in ("image", "img") for gap in ("_", "-", ""))]
        names += [f"{name}_{word}" for word in ("image", "img")]
    for candidate in names:
        if found := photos.find(candidate, folders):
            # masks/CONCEPT/photo.png
            inner = place(folders[-1:])
            extra = inner and not split_of(folders[-1:]) and not {*inner} <= {*place(photos.folder.folders(found[0]))}
            yield found, folders[-1] if extra and MASK_WORDS.isdisjoint(words(folders[-1])) else None
    # masks/PHOTO/concept.png
    if folders:
        yield photos.find(folders[-1], folders[:-1]), name
    # masks/photo_concept.png
    for gap in reversed(list(re.finditer(r"[_. -]+", name))):
        yield photos.find(name[: gap.start()], folders), name[gap.end() :]


def _draw(files: Sequence[tuple[str | None, str]], legend: Legend | None, canvas: Canvas) -> Drawing:
    concept, file = files[0]
    named = legend is not None and fold(concept or "") not in map(fold, legend.values.values())
    if concept is None or (len(files) == 1 and named):
        return draw_mask(Path(file), legend, canvas)
    # `car_1.png` and `car_2.png` are instances of one name.
    layers = [(re.sub(r"(?<=\D)[_ -]\d+$", "", concept or ""), Path(file)) for concept, file in files]
    return draw_layers(layers, canvas)
