"""Noticing, by content, which of a run's records no longer describe the data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from suffice.data.dataset import Entry
from suffice.errors import InputError
from suffice.progress import track
from suffice.records.run import Run
from suffice.runs.explainer import ahead

_MOST_REPLACED_AT_ONCE = 3


def current_digests(entries: Sequence[Entry]) -> Iterator[tuple[Entry, str | None]]:
    """Each entry, with its label and the digest of its photo and mask as they are now (None if unreadable)."""

    def digest(entry: Entry) -> tuple[Entry, str | None]:
        try:
            sample = entry.load()
        except InputError:
            return entry, None
        return replace(entry, label=sample.label), sample.digest

    return track(ahead(digest, entries), "Checking photos and masks", len(entries))


def outdated_images(run: Run, entries: Sequence[Entry]) -> dict[str, str | None]:
    """The explained images whose photo, mask, label or split has changed, each with its present digest."""
    stored = run.digests()
    current = list(current_digests([entry for entry in entries if entry.name in stored]))
    if len(stored) > _MOST_REPLACED_AT_ONCE and not any(digest == stored[entry.name] for entry, digest in current):
        raise InputError(
            f"{run.folder} was made from other data: none of its {len(stored)} photos is here with the same mask. "
            "Check the data and its options, or give another --out."
        )
    placed = {record.image: (record.label, record.split) for record in run.records()}
    edited = set(run.edited())
    return {
        entry.name: digest
        for entry, digest in current
        if digest != stored[entry.name] or placed.get(entry.name) != (entry.label, entry.split) or entry.name in edited
    }
