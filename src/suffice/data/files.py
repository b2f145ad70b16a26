"""The files of a data folder, listed once, and what their names say."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from suffice.data.text import fold
from suffice.errors import InputError
from suffice.records.record import Split

PICTURES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif", ".jp2"),
    *(".ppm", ".pgm", ".pbm", ".pnm", ".heic", ".heif"),
)
"""HEIC cannot be decoded, but is listed so that such photos are counted as skipped."""
OVERLAYS_MARK = ".suffice-overlays"
MASKS_BY = "masks_by.txt"
"""Names the models that made a data set's masks, where people did not."""
MAX_DEPTH = 32

PHOTO_WORDS = frozenset(
    {"image", "images", "img", "imgs", "jpegimages", "pngimages", "photo", "photos", "pictures", "leftimg8bit"}
)
MASK_WORDS = frozenset(
    {"mask", "masks", "label", "labels", "annotation", "annotations", "ann", "anns", "annot", "gt", "groundtruth"}
    | {"seg", "segs", "segmentation", "segmentations", "segmentationclass", "trimaps", "truth", "gtfine", "gtcoarse"}
)
SPLIT_WORDS: dict[str, Split] = {
    **dict.fromkeys(("support", "train", "training"), "support"),
    **dict.fromkeys(("validation", "validate", "valid", "val", "test", "testing", "dev", "eval"), "validation"),
}
_FILLERS = PHOTO_WORDS | MASK_WORDS | {"dir", "ground", "data", "set"}
_OURS = ("run.sqlite", OVERLAYS_MARK)
_LITTER = ("__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN", "lost+found")


@dataclass(frozen=True)
class Folder:
    """A data folder. Files are absolute paths with forward slashes, kept as text because `Path` is slow in bulk."""

    roots: tuple[str, ...]
    """The folder, and that of the photos if they lie apart. Each ends in a slash."""
    files: tuple[str, ...]

    @classmethod
    def list(cls, *folders: Path) -> "Folder":
        roots = tuple(folder.as_posix().rstrip("/") + "/" for folder in folders)
        return cls(roots, tuple(sorted({file for root in roots for file in _walk(root, ())})))

    @classmethod
    def around(cls, file: Path) -> "Folder":
        """The files beside an annotation, and in the folders above it up to the one that holds `masks` or `labels`."""
        homes = file.absolute().parents[:4]
        inside = [at for at, home in enumerate(homes[:-1]) if MASK_WORDS.intersection(words(home.name))]
        homes = homes[: inside[0] + 2 if inside else 1]
        return cls((parent(f"{homes[-1].as_posix()}/"),), tuple(p.as_posix() for h in homes for p in h.glob("*.*")))

    @cached_property
    def pictures(self) -> tuple[str, ...]:
        return self.ending(*PICTURES)

    def ending(self, *ends: str) -> tuple[str, ...]:
        """The files whose paths end so, in any letter case."""
        return tuple(file for file, lower in zip(self.files, self._lower, strict=True) if lower.endswith(ends))

    @cached_property
    def _lower(self) -> tuple[str, ...]:
        return tuple(file.lower() for file in self.files)

    def named(self, *names: str) -> tuple[str, ...]:
        """The files of these lower-case names: the shallowest first, then in the order of `names`."""
        found = self.ending(*(f"/{name}" for name in names))
        return tuple(sorted(found, key=lambda file: (file.count("/"), names.index(base(file).lower()))))

    def inside(self, name: str, *ends: str) -> tuple[str, ...]:
        """The files that end so, at any depth in a folder of this lower-case name."""
        return tuple(file for file in self.ending(*ends) if name in map(str.lower, self.folders(file)))

    def relative(self, file: str) -> str:
        return next((file[len(root) :] for root in self.roots if file.startswith(root)), base(file))

    def folders(self, file: str) -> tuple[str, ...]:
        """The names of the folders between the root and a file."""
        return _folders(self.roots, parent(file))


class Photos:
    """Finds the photo that an annotation is for, by name and by the folders that both lie in."""

    def __init__(self, folder: Folder, files: Iterable[str]) -> None:
        self.folder = folder
        self.files = tuple(files)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            self._by_stem[fold(stem(file))].append(file)
        self._places = {place(folders) for folders in {folder.folders(file) for file in self.files}}

    def called(self, name: str) -> list[str]:
        """The photos whose file has this name, but for its extension."""
        return self._by_stem.get(fold(name), [])

    def find(self, name: str, folders: tuple[str, ...]) -> list[str]:
        """The photos of this stem that suit an annotation in these folders best. More than one is a tie."""
        found, wanted = self.called(name), place(folders)
        if wanted in self._places and (wanted or len(found) > 1):
            # `masks/train` is the twin of `images/train`, so its files are never for photos in `images/val`.
            found = [file for file in found if place(self.folder.folders(file)) == wanted]
        return self.closest(found, "/".join(folders))

    def closest(self, files: list[str], hint: str) -> list[str]:
        """Those of the files whose folders share the most words with `hint`."""
        if len(files) < 2:
            return files
        wanted = set(words(hint))
        shared = [len(wanted.intersection(words("/".join(self.folder.folders(file))))) for file in files]
        most = max(shared)
        return [file for file, count in zip(files, shared, strict=True) if count == most]


def base(file: str) -> str:
    return file[file.rfind("/") + 1 :]


def stem(file: str) -> str:
    name = base(file)
    return name.rpartition(".")[0] or name


def parent(file: str) -> str:
    """The folder of a file, with its last slash."""
    return file[: file.rfind("/") + 1]


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`instances_Val2017` is `instances`, `val` and `2017`."""
    return tuple(re.findall(r"leftimg8bit|(?:train|val|test)(?=annot)|[^\W\d_]+|\d+", fold(name)))


@lru_cache(maxsize=4096)
def place(folders: tuple[str, ...]) -> tuple[str, ...]:
    """What folders say once words like `images` and `masks` are gone: the same for a photo and its annotation."""
    return tuple(word for name in folders for word in words(name) if word not in _FILLERS)


@lru_cache(maxsize=4096)
def split_of(folders: tuple[str, ...]) -> Split | None:
    """The side that the outermost folder such as `train`, `val2017` or `test_images` puts a file on."""
    for name in folders:
        rest = [word for word in place((name,)) if not word.isdigit()]
        if rest and all(word in SPLIT_WORDS for word in rest):
            return SPLIT_WORDS[rest[0]]
    return None


@lru_cache(maxsize=4096)
def in_masks(folders: tuple[str, ...]) -> bool:
    """Whether folders hold masks. The innermost that tells decides, since `segmentation/images/a.jpg` is a photo."""
    for name in reversed(folders):
        if fold(name) in PHOTO_WORDS:
            return False
        if MASK_WORDS.intersection(words(name)):
            return True
    return False


def head(file: str) -> bytes:
    """The start of a file, which is enough to tell its format."""
    try:
        with open(file, "rb") as stream:  # noqa: PTH123
            return stream.read(16384)
    except OSError:
        return b""


@lru_cache(maxsize=4096)
def _folders(roots: tuple[str, ...], home: str) -> tuple[str, ...]:
    return next((tuple(home[len(root) :].split("/")[:-1]) for root in roots if home.startswith(root)), ())


def _walk(folder: str, above: tuple[tuple[int, int], ...]) -> Iterator[str]:
    """Follows links, except round a loop. Skips hidden files, and the runs and overlays that were written here."""
    if len(above) > MAX_DEPTH:
        raise InputError(f"{folder} lies over {MAX_DEPTH} folders deep. Give a folder nearer to the photos.")
    try:
        status = os.stat(folder)  # noqa: PTH116
        items = list(os.scandir(folder))
    except OSError as error:
        raise InputError(f"{folder} cannot be listed: {error.strerror}.") from None
    identity = status.st_dev, status.st_ino
    if identity in above or (above and any(item.name in _OURS for item in items)):
        return
    for item in items:
        if item.name.startswith(".") or item.name in _LITTER:
            continue
        if item.is_dir():
            yield from _walk(f"{folder}{item.name}/", (*above, identity))
        elif item.is_file() or item.is_symlink():
            yield folder + item.name
