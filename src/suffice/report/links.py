"""Addresses of the report's views. They hold names, not positions, so they outlive a rebuild."""

from collections.abc import Sequence
from urllib.parse import urlencode


def to_class(name: str) -> str:
    return "#classes?" + urlencode({"class": name})


def to_image(name: str) -> str:
    return "#image?" + urlencode({"name": name})


def to_images(class_name: str | None = None, clause: Sequence[str] = (), **filters: str | None) -> str:
    """The browser, narrowed to a class and to the images that a clause matches."""
    given = {"class": class_name, "clause": list(clause)} | filters
    return "#images?" + urlencode({name: value for name, value in given.items() if value}, doseq=True)
