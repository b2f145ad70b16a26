"""An early word when the model does no better than chance, which usually means that it was set up wrongly."""

import math
from collections.abc import Iterable, Sequence

from suffice.progress import say
from suffice.records.names import ClassNames
from suffice.records.record import Record

_CHECKED_AFTER = 24
_FEWEST = 8


class LabelCheck:
    """Watches the first labelled records of an audit."""

    def __init__(self, classes: Sequence[str], labels: Iterable[str | None]) -> None:
        self._names = ClassNames(classes)
        given = [label for label in labels if label is not None]
        known = sum(self._names.find(label) is not None for label in given)
        # Some formats tell an image's label only when it is loaded.
        self._wanted = min(_CHECKED_AFTER, known or _CHECKED_AFTER)
        self._chance = 1 / len(classes)
        self._right: list[bool] = []
        if given and not known:
            say(
                f"None of the data's labels (such as {given[0]!r}) is a class of the model (such as {classes[0]!r}), "
                "so its accuracy cannot be checked. If they should match, give --classes."
            )

    def see(self, record: Record) -> None:
        label = self._names.find(record.label)
        if label is None or len(self._right) >= self._wanted:
            return
        self._right.append(label == record.predicted)
        count, right = len(self._right), sum(self._right)
        by_luck = count * self._chance + 1.5 * math.sqrt(count * self._chance * (1 - self._chance))
        if count == self._wanted >= _FEWEST and right <= by_luck:
            say(
                f"Warning: the model is right on only {right} of the first {count} labelled images, which is near "
                "chance. Its preprocessing or the order of its class names is probably wrong."
            )
