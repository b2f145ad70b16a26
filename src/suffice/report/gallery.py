"""The images that a report carries, as the JSON that its script draws from."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

from PIL import Image

from suffice.records.names import ClassNames
from suffice.records.record import Record
from suffice.records.run import Preview, Run
from suffice.records.settings import Settings
from suffice.report import sentences, words
from suffice.report.panels import panels
from suffice.report.privacy import without_folders

MOST_BYTES = 12_000_000
"""With the rest of the page, this keeps a report under the 15 MB that mail servers pass."""
MOST_IMAGES = 5_000
MOST_SETS = 40
QUALITY = 72


def gallery(run: Run, records: Sequence[Record], first: Iterable[str]) -> dict[str, dict[str, Any]]:
    """As many images as fit, by name: those named in `first`, then the start of the audit's stratified order."""
    by_name = {record.image: record for record in records}
    entries: dict[str, dict[str, Any]] = {}
    classes = ClassNames(run.info.classes)
    room = MOST_BYTES
    for name in dict.fromkeys([*first, *by_name]):
        if name in by_name and (preview := run.preview(name)):
            entry = _entry(by_name[name], preview, run.info.settings, classes)
            if entry["name"] != name:
                entry["name"] += f" ({len(entries) + 1})"  # Without their folders, two names could be the same.
            room -= len(json.dumps(entry, separators=(",", ":")))
            if room < 0 or len(entries) == MOST_IMAGES:
                break
            entries[name] = entry
    return {name: entries[name] for name in by_name if name in entries}


def _entry(record: Record, preview: Preview, settings: Settings, classes: ClassNames) -> dict[str, Any]:
    """Concepts are given by their place in `concepts`, which is also their value in the mask."""
    place = {name: index for index, name in enumerate(record.concepts)}
    # A label that is none of the model's classes makes its answer neither right nor wrong.
    label = classes.find(record.label)
    answer = None if label is None else "right" if label == record.predicted else "wrong"
    notes = [*sentences.notes(record), sentences.effort(record)]
    if len(record.sufficient) > MOST_SETS:
        notes.append(f"The {MOST_SETS} smallest of {words.count(len(record.sufficient), 'set')} are shown.")
    return {
        "name": without_folders(record.image),
        "predicted": record.predicted,
        "label": record.label,
        "answer": answer,
        "split": record.split or "support",
        "status": record.status,
        "concepts": record.concepts,
        "sets": [[place[name] for name in found.concepts] for found in record.sufficient],
        "story": sentences.story(record, settings),
        "notes": without_folders(" ".join(notes)),
        "panels": [
            (panel.role, [place[name] for name in panel.kept], panel.title, panel.caption)
            for panel in panels(record, settings, MOST_SETS)[1:]
        ],
        "photo": _webp(preview.photo, quality=QUALITY),
        "mask": _webp(preview.mask, lossless=True),
    }


def _webp(stored: bytes, **options: Any) -> str:
    """WebP halves the size of JPEG and PNG, and Pillow writes it without the source's metadata."""
    content = BytesIO()
    Image.open(BytesIO(stored)).convert("RGB").save(content, "WEBP", method=2, **options)
    return b64encode(content.getvalue()).decode()
