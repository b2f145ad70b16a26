"""The one rule that turns overlapping shapes into concepts: the smaller shape wins."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from suffice.data.sample import MAX_CONCEPTS
from suffice.data.shapes import Shape, Size
from suffice.data.text import fold, valid
from suffice.errors import InputError
from suffice.records.record import BACKGROUND

_NO_CONCEPT = frozenset({"", BACKGROUND, "unlabeled", "unlabelled", "void", "ignore"})


def concept_name(name: str) -> str:
    """A name with tidy spaces and accents. The usual words for no object, such as `__ignore__`, are the background."""
    name = " ".join(unicodedata.normalize("NFC", valid(name)).strip("\0").split())
    return BACKGROUND if fold(name).strip("_") in _NO_CONCEPT else name


def resolve(
    shapes: Iterable[Shape], size: Size, *, renames: Mapping[str, str] | None = None, instances: bool = False
) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    """A sample's `mask` and `concepts`. Pixels outside every shape are the background.

    The result does not depend on the order of the shapes: of two equal areas, the later name wins, as
    `bottle body` must over `bottle`. `renames` maps
    folded names to new ones, after the overlaps are settled. `instances` numbers the shapes that share a name.

    >>> from suffice.data.shapes import from_pixels
    >>> resolve([from_pixels("window", np.array([[0, 1, 0]])), from_pixels("wall", np.array([[1, 1, 0]]))], (1, 3))
    (array([[1, 2, 0]], dtype=uint8), ('background', 'wall', 'window'))
    """
    ordered = sorted(shapes, key=lambda s: (-s.area, s.name, s.starts.tobytes(), s.stops.tobytes()))
    # No shape starts or stops between two neighbouring edges, so each such stretch has one owner.
    edges = np.unique(np.concatenate([[0, size[0] * size[1]], *(e for s in ordered for e in (s.starts, s.stops))]))
    owners = np.zeros(len(edges) - 1, np.intp)
    for number, shape in enumerate(ordered, 1):
        first = np.searchsorted(edges, shape.starts)
        counts = np.searchsorted(edges, shape.stops) - first
        owners[np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())] = number
    lengths = np.diff(edges)
    areas = np.bincount(owners, lengths, len(ordered) + 1)

    names = [BACKGROUND, *(concept_name(shape.name) for shape in ordered)]
    if renames:
        names = [renames.get(fold(name), name) for name in names]
    visible = {int(number): names[number] for number in np.argsort(-areas, kind="stable") if areas[number]}
    if instances:
        visible = _numbered(visible)
    concepts = tuple(sorted(set(visible.values())))
    if len(concepts) > MAX_CONCEPTS:
        raise InputError(
            f"The mask has {len(concepts):,} concepts, over the limit of {MAX_CONCEPTS} for one image."
            " Merge some with --concept-map."
        )
    index = np.zeros(len(names), np.uint8)
    index[list(visible)] = [concepts.index(name) for name in visible.values()]
    return np.ascontiguousarray(np.repeat(index[owners], lengths).reshape(size, order="F")), concepts


def _numbered(names: dict[int, str]) -> dict[int, str]:
    totals, seen = Counter(names.values()), Counter[str]()
    numbered = dict(names)
    for key, name in names.items():
        if totals[name] > 1 and name != BACKGROUND:
            seen[name] += 1
            while f"{name} {seen[name]}" in totals:
                seen[name] += 1
            numbered[key] = f"{name} {seen[name]}"
    return numbered
