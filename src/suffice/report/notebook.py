"""Results as HTML for a notebook's output cell."""

from typing import Any

from suffice.report import card


def html(result: Any) -> str:
    """A fragment with its own styles and no script."""
    return card.html(result)
