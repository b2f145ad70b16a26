"""An early word when the model does no better than chance, which usually means that it was set up wrongly."""

import math
import re
from collections.abc import Iterable, Sequence

from suffice.progress import say
from suffice.records.record import Record

_CHECKED_AFTER = 24
_FEWEST = 8


def _spellings(name: str) -> set[str]:
    return {re.sub(r"[\W_]+", "", part.casefold()) for part in (name, *name.split(","))}


class LabelCheck:
    """Watches the first labelled records of an audit."""

    def __init__(self, classes: Sequence[str], labels: Iterable[str | None]) -> None:
        known = set().union(*map(_spellings, classes))
        given = [label for label in labels if label is not None]
        self._labels = {label for label in set(given) if _spellings(label) & known}
        self._wanted = min(_CHECKED_AFTER, sum(label in self._labels for label in given))
        self._chance = 1 / len(classes)
        self._right: list[bool] = []
        if given and not self._labels:
            say(
                f"None of the data's labels (such as {given[0]!r}) is a class of the model (such as {classes[0]!r}), "
                "so its accuracy cannot be checked. If they should match, give --classes."
            )

    def see(self, record: Record) -> None:
        if record.label not in self._labels or len(self._right) >= self._wanted:
            return
        self._right.append(bool(_spellings(record.label) & _spellings(record.predicted)))
        count, right = len(self._right), sum(self._right)
        by_luck = count * self._chance + 1.5 * math.sqrt(count * self._chance * (1 - self._chance))
        if count == self._wanted >= _FEWEST and right <= by_luck:
            say(
                f"Warning: the model is right on only {right} of the first {count} labelled images, which is near "
                "chance. Its preprocessing or the order of its class names is probably wrong."
            )
