"""Matching a name that somebody typed, such as a true label, to one of a model's classes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=2**16)
def loosely(name: str) -> str:
    """The form in which `Living Room`, `living_room` and `living-room` are the same."""
    folded = unicodedata.normalize("NFC", name).casefold()
    return " ".join(re.sub(r"_|(?<=\w)-(?=\w)", " ", folded).split())


class ClassNames:
    """A model's classes, each known by its name and by any synonym in it, as in `tabby, tabby cat`."""

    def __init__(self, classes: Iterable[str]) -> None:
        self._exact = set(classes)
        self._loose = defaultdict(list)
        for name in sorted(self._exact):
            for spelling in {loosely(name), *map(loosely, name.split(", "))}:
                self._loose[spelling].append(name)

    def matches(self, name: str) -> list[str]:
        return [name] if name in self._exact else self._loose.get(loosely(name), [])

    def find(self, name: str | None) -> str | None:
        """The one class that `name` stands for. None if it fits none, or several."""
        found = self.matches(name) if name else []
        return found[0] if len(found) == 1 else None
