"""Results as Matplotlib figures."""

from typing import Any

from matplotlib.figure import Figure

from suffice.report import card, card_figure


def figure(result: Any) -> Figure:
    """The figure of an explanation, rules, findings or a comparison."""
    return card_figure.draw(card.compose(result))
