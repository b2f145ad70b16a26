"""Which side each image is on, and the order in which images are taken."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from suffice.data.dataset import Dataset, Entry
from suffice.data.photo import file_digest
from suffice.errors import InputError
from suffice.records.record import Split

VALIDATION_SHARE = 0.2
STRETCH = 2**14
_COMPRESSED = (".jpg", ".jpeg", ".png", ".webp")


def plan(dataset: Dataset, *, seed: int = 0, limit: int | None = None) -> list[Entry]:
    """The first `limit` entries, each with its split, in a seeded order whose every prefix is a stratified sample.

    The split is the data's own, unless that leaves no support images. Otherwise a photo's side is drawn from the
    seed and its bytes, or from its group, so copies stay together and new photos never move old ones.
    """
    entries: Sequence[Entry] = dataset.entries
    if all(entry.split == "validation" for entry in entries):
        entries = [replace(entry, split=None) for entry in entries]
    side = _sides(entries, seed)
    supported = any(side(entry) == "support" for entry in entries)
    taken = order(entries, seed=seed, limit=limit)
    return [replace(entry, split=side(entry) if supported else "support") for entry in taken]


def order(entries: Sequence[Entry], *, seed: int = 0, limit: int | None = None) -> list[Entry]:
    """The first `limit` entries of a seeded order that is stratified by label, and by split within each label."""
    if limit is not None and limit < 1:
        raise InputError(f"limit is {limit}; it must be at least 1.")
    return _stratified(entries, (lambda entry: entry.label, lambda entry: entry.split), seed)[:limit]


def _chance(seed: int, *keys: object) -> float:
    """A number from 0 to 1 that depends on nothing but its arguments."""
    return int.from_bytes(hashlib.blake2b(ascii((seed, *keys)).encode(), digest_size=6).digest()) / 2**48


def _stratified(entries: Sequence[Entry], keys: Sequence[Callable[[Entry], object]], seed: int) -> list[Entry]:
    """Spread each stratum evenly over the order. Its offset is random, so that rare strata get their fair turn."""
    if not keys:
        return sorted(entries, key=lambda entry: _chance(seed, "order", entry.name))
    strata = defaultdict(list)
    for entry in entries:
        strata[keys[0](entry)].append(entry)
    placed = []
    for members in strata.values():
        offset = _chance(seed, "offset", len(keys), members[0].label, keys[0](members[0]))
        ranked = enumerate(_stratified(members, keys[1:], seed))
        placed += [((rank + offset) / len(members), entry) for rank, entry in ranked]
    return [entry for _, entry in sorted(placed, key=lambda pair: (pair[0], pair[1].name))]


def _sides(entries: Sequence[Entry], seed: int) -> Callable[[Entry], Split]:
    """A function from entry to side. Photos are read only when asked about, unless they may tie groups together."""
    digest = cache(_digest)
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while key in leaders:
            key = leaders[key]
        return key

    def key(entry: Entry) -> str:
        # Groups sort before digests, so a group leads the copies of its photos.
        return f" {entry.group}" if entry.group else digest(entry)

    given: dict[str, Split] = {}
    if not all(entry.split for entry in entries) and any(entry.group or entry.split for entry in entries):
        sizes = [_size(entry) for entry in entries]
        counts = Counter(sizes)
        copies = [entry for entry, size in zip(entries, sizes, strict=True) if counts[size] > 1]
        for entry in copies:
            first, *rest = sorted({leader(key(entry)), leader(digest(entry))})
            leaders.update(dict.fromkeys(rest, first))
        for entry in sorted({*copies, *(entry for entry in entries if entry.group)}, key=lambda entry: entry.name):
            if entry.split:
                given.setdefault(leader(key(entry)), entry.split)

    def side(entry: Entry) -> Split:
        if entry.split:
            return entry.split
        unit = leader(key(entry))
        return given.get(unit, "validation" if _chance(seed, "split", unit) < VALIDATION_SHARE else "support")

    return side


def _digest(entry: Entry) -> str:
    """The same for copies of a photo. Three stretches tell a large compressed file, as any change spreads in it."""
    try:
        if entry.path is None:
            return entry.load().photo_digest
        size = entry.path.stat().st_size
        if size <= 3 * STRETCH or entry.path.suffix.lower() not in _COMPRESSED:
            return file_digest(entry.path)
        hasher = hashlib.sha256(str(size).encode())
        with entry.path.open("rb", buffering=0) as file:
            for start in (0, (size - STRETCH) // 2, size - STRETCH):
                file.seek(start)
                hasher.update(file.read(STRETCH))
        return hasher.hexdigest()
    except (OSError, InputError):
        return f"unreadable {entry.name}"  # It is reported when its turn comes.


def _size(entry: Entry) -> int | None:
    try:
        return entry.path.stat().st_size if entry.path else None
    except OSError:
        return None
