"""The card for one image: a few sentences and the pictures that bear them out."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps

from suffice.data.overlay import overlay
from suffice.data.sample import Sample
from suffice.errors import InputError
from suffice.report import files, pages, sentences, words
from suffice.report.palette import INK
from suffice.report.panels import Panel, panels
from suffice.report.privacy import without_folders

if TYPE_CHECKING:
    from suffice.local.explanation import Explanation

SETS_SHOWN = 3
LONGEST_SIDE = 448
NAMED_SIDE = 300
"""The names have a fixed size in pixels, so a smaller picture shows them larger."""


@dataclass(frozen=True)
class Card:
    """What a card says and shows, before it is laid out as a figure or a page."""

    story: list[str]
    tiles: list[tuple[Panel, Image.Image]]
    notes: list[str]


def compose(explanation: Explanation) -> Card:
    """The card of an explanation."""
    record, settings = explanation.record, explanation.settings
    tiles = [(panel, _hatched(explanation, panel.kept)) for panel in panels(record, settings, SETS_SHOWN)]
    view = explanation.view
    named = overlay(Sample(record.image, view.photo, "", view.mask, view.concepts), side=NAMED_SIDE)
    # With a full row of sufficient sets, the named concepts start the row of necessary ones.
    place = SETS_SHOWN + 1 if len(record.sufficient) >= SETS_SHOWN and len(record.necessary or ()) > 1 else 1
    tiles.insert(place, (Panel("concepts", view.concepts, words.count(len(view.concepts), "part"), ""), named))
    notes = sentences.notes(record)
    if len(record.sufficient) > SETS_SHOWN:
        notes.insert(0, f"The {SETS_SHOWN} smallest of {len(record.sufficient)} sufficient sets are shown.")
    notes.append(sentences.method(settings))
    if any(0 < len(panel.kept) < len(view.concepts) for panel, _ in tiles):
        notes.append("Stripes mark what is hidden; the model saw none.")
    notes.append(f"Model: {explanation.model}.")
    return Card(sentences.story(record, settings), tiles, [without_folders(note) for note in notes])


def _hatched(explanation: Explanation, kept: tuple[str, ...]) -> Image.Image:
    """What the model saw, with stripes on the hidden parts: on a plain surface, blur alone is hard to notice."""
    view = explanation.view
    picture = ImageOps.contain(Image.fromarray(explanation.picture(kept)), (LONGEST_SIDE, LONGEST_SIDE))
    if kept:
        hidden = Image.fromarray(~np.isin(view.mask, [view.concepts.index(name) for name in kept]))
        stripes = np.indices(picture.size[::-1]).sum(axis=0) % 16 < 5
        opacity = np.where(np.asarray(hidden.resize(picture.size)), np.where(stripes, 85, 22), 0)
        picture.paste(INK, mask=Image.fromarray(opacity.astype(np.uint8)))
    return picture


def html(explanation: Explanation, template: str = "card.html") -> str:
    """The card as a fragment of a page, with its pictures and styles inside it."""
    return pages.fill(template, card=compose(explanation), source=_data_uri)


def save(explanation: Explanation, path: str | Path) -> Path:
    """Write the card as PNG or HTML, as the name's ending says."""
    path = Path(path)
    if path.suffix.lower() in (".html", ".htm"):
        return files.write(path, html(explanation, "card_page.html").encode())
    if path.suffix.lower() != ".png":
        raise InputError(f"A card cannot be written as {path.name}. End the name with .png or .html.")
    from suffice.report.card_figure import draw

    content = BytesIO()
    draw(compose(explanation)).savefig(content, format="png", metadata={"Software": files.MARK})
    return files.write(path, content.getvalue())


def _data_uri(picture: Image.Image) -> str:
    content = BytesIO()
    picture.save(content, "JPEG", quality=92, subsampling=0)
    return "data:image/jpeg;base64," + b64encode(content.getvalue()).decode()
