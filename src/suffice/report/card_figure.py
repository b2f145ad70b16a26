"""Lays a card out as a Matplotlib figure. Lengths are in inches, from the top left corner."""

from __future__ import annotations

import textwrap
from math import ceil
from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from suffice.progress import printable
from suffice.report.palette import BLUE, INK, MUTED, ORANGE
from suffice.report.panels import ROLES

if TYPE_CHECKING:
    from suffice.report.card import Card

MARGIN, GAP, WIDTH = 0.45, 0.22, 10.0
LINE = 1.35 / 72
LETTER = 0.55 / 72
"""A line's height and a letter's mean width, per point of type."""
_COLOURS = {"enough": BLUE, "needed": ORANGE}


def draw(card: Card) -> Figure:
    """The card, as tall as its text and pictures need."""
    figure = Figure(dpi=150, facecolor="white")
    # The height is known only at the end, so places are measured up from the top edge, which is moved last.
    top_edge = Affine2D()
    inches = top_edge + figure.dpi_scale_trans

    def write(text: str, x: float, y: float, width: float, size: float, colour: str, bold: bool = False) -> float:
        letters = int(width / (size * LETTER * (1.15 if bold else 1)))
        for line in textwrap.wrap(printable(text), letters):
            y += size * LINE
            weight = "bold" if bold else "normal"
            figure.text(x, -y, line, size=size, color=colour, weight=weight, transform=inches, parse_math=False)
        return y

    inner = WIDTH - 2 * MARGIN
    y = write(card.story[0], MARGIN, MARGIN - 0.15, inner, 17, INK, bold=True)
    y = write(" ".join(card.story[1:]), MARGIN, y + 0.08, inner, 12.5, INK)

    columns = 3 if len(card.tiles) in (1, 2, 3, 5, 6) else 4
    width = (inner - GAP * (columns - 1)) / columns
    first = card.tiles[0][1]
    height = width * min(1, first.height / first.width)
    places = []
    for row in range(ceil(len(card.tiles) / columns)):
        top = y + 0.2
        for column, (panel, picture) in enumerate(card.tiles[row * columns : (row + 1) * columns]):
            x = MARGIN + column * (width + GAP)
            below = (
                write(ROLES[panel.role].upper(), x, top, width, 8, _COLOURS.get(panel.role, MUTED), bold=True) + 0.08
            )
            places.append((Bbox.from_bounds(x, -below - height, width, height), picture))
            below = write(panel.title, x, below + height + 0.02, width, 10, INK, bold=True)
            y = max(y, write(panel.caption, x, below, width, 9.5, MUTED))

    y = write(" ".join(card.notes), MARGIN, y + 0.22, inner, 8.5, MUTED) + MARGIN - 0.1
    figure.set_size_inches(WIDTH, y)
    top_edge.translate(0, y)
    for place, picture in places:
        axes = figure.add_axes(TransformedBbox(place, inches - figure.transFigure).bounds, anchor="NW")
        axes.imshow(picture, interpolation="lanczos")
        axes.set_axis_off()
    return figure
