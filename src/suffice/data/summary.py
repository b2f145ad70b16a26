"""What the reader sees in a data set, and what looks wrong in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from suffice.data.dataset import Dataset, Entry
from suffice.data.listing import counted
from suffice.data.photo import Intensity
from suffice.data.sample import Sample
from suffice.data.text import fold, some
from suffice.progress import printable
from suffice.records.record import BACKGROUND, Split

ROWS_SHOWN = 40
ERRORS_SHOWN = 10


@dataclass(frozen=True)
class Seen:
    """What is kept of one decoded image."""

    image: str
    label: str | None
    concepts: dict[str, float]
    """Each concept's share of the upright photo."""
    split: Split | None
    group: str | None
    intensity: Intensity | None
    notes: tuple[str, ...]
    digest: str

    @classmethod
    def of(cls, entry: Entry, sample: Sample) -> "Seen":
        shares = {}
        if sample.mask is not None:
            counts = sum(np.bincount(rows.ravel(), minlength=256) for rows in np.array_split(sample.mask, 16))
            shares = dict(zip(sample.concepts, np.divide(counts, sample.mask.size).tolist(), strict=False))
        about = sample.split, entry.group, sample.intensity, sample.notes, sample.photo_digest
        return cls(sample.name, sample.label, shares, *about)

    def to_json(self) -> dict[str, Any]:
        optional = {"split": self.split, "group": self.group, "intensity": self.intensity, "notes": self.notes}
        always = {"image": self.image, "label": self.label, "concepts": self.concepts}
        return always | {key: value for key, value in optional.items() if value}


@dataclass(frozen=True)
class Summary:
    """The result of `inspect`. Prints as a page of counts and problems."""

    dataset: Dataset
    images: Sequence[Seen] = field(repr=False)
    errors: dict[str, str] = field(repr=False)
    """Why each image that an audit would skip cannot be read."""

    @property
    def problems(self) -> list[str]:
        """Everything that is worth a look before an audit, a line each."""
        lines = list(self.dataset.problems)
        lines += counted("images that cannot be read, which an audit skips", self.errors)
        lines += [f"  {message}" for message in list(self.errors.values())[:ERRORS_SHOWN]]
        lone = (seen.image for seen in self.images if len(seen.concepts) == 1)
        lines += counted("images with one concept, which leaves nothing to choose", lone)
        for note in sorted({note for seen in self.images for note in seen.notes}):
            lines += counted(f"images where {note}", (seen.image for seen in self.images if note in seen.notes))
        names = sorted({name for seen in self.images for name in seen.concepts})
        numbers = (name for name in names if re.fullmatch(r"concept \d+|#[0-9a-f]{6}", name))
        lines += counted("concepts with no name, which --names gives", numbers)
        lines += counted("names that --concept-map might merge", _alike(names))
        lines += counted("identical photos on both sides", _on_both_sides((s.digest, s.image, s) for s in self.images))
        lines += counted("groups on both sides", _on_both_sides((s.group, s.group, s) for s in self.images))
        if len(self._intensities) > 1:
            lines.append("Photos are scaled from different ranges. State the one true range with --intensity.")
        return lines

    @property
    def _intensities(self) -> list[Intensity]:
        return sorted({seen.intensity for seen in self.images if seen.intensity})

    def __str__(self) -> str:
        read, total = len(self.images) + len(self.errors), len(self.dataset)
        sides = Counter(entry.split or "to be split 80/20" for entry in self.dataset.entries)
        lines = [
            f"Format: {self.dataset.format}" + ("" if self.dataset.masked else " (no masks)"),
            f"Images: {total:,} ({', '.join(f'{count:,} {side}' for side, count in sorted(sides.items()))})",
        ]
        if read < total:
            lines.append(f"Read: a fair sample of {read:,}")
        if self._intensities:
            lines.append(f"Black to white: {some(f'{black:g} to {white:g}' for black, white in self._intensities)}")
        labels = Counter(seen.label for seen in self.images if seen.label)
        lines += ["", *_table("Classes", "images", [(name, count, "") for name, count in labels.items()])]
        if self.dataset.masked:
            shares = defaultdict(list)
            for seen in self.images:
                for name, share in seen.concepts.items():
                    shares[name].append(share)
            rows = [(name, len(values), f"{np.mean(values):11.1%}") for name, values in shares.items()]
            lines += ["", *_table("Concepts", "images  mean area", rows)]
        problems = self.problems
        lines += ["", "Problems" if problems else "Problems: none", *(f"  {line}" for line in problems)]
        return "\n".join(map(printable, lines))


def _table(title: str, heading: str, rows: list[tuple[str, int, str]]) -> list[str]:
    """The commonest names in rows, and the rest run together, so that a rare misspelling is still seen."""
    if not rows:
        return [f"{title}: none"]
    rows = sorted(rows, key=lambda row: (-row[1], row[0]))
    title = f"{title}: {len(rows):,}"
    width = max(len(title), *(len(name) + 2 for name, _, _ in rows[:ROWS_SHOWN]))
    lines = [f"{title:{width}}  {heading}"]
    lines += [f"  {name:{width - 2}} {count:7,}{more}" for name, count, more in rows[:ROWS_SHOWN]]
    if rows[ROWS_SHOWN:]:
        lines.append(f"  and {some((f'{name} ({count:,})' for name, count, _ in rows[ROWS_SHOWN:]), 200)}")
    return lines


def _alike(names: Iterable[str]) -> list[str]:
    """Names that differ only in letter case, spacing or a plural."""
    groups = defaultdict(list)
    for name in names:
        groups[re.sub(r"[\W_]|((?<=[xh])e)?s$", "", fold(name))].append(name)
    return ["/".join(group) for group in groups.values() if len(group) > 1 and BACKGROUND not in group]


def _on_both_sides(keyed: Iterable[tuple[str | None, str | None, Seen]]) -> list[str]:
    sides, names = defaultdict(set), {}
    for key, name, seen in keyed:
        if key and name and seen.split:
            sides[key].add(seen.split)
            names[key] = name
    return [names[key] for key, found in sides.items() if len(found) > 1]
