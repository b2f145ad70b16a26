"""The result for one image."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suffice.masking.blend import Blender
from suffice.masking.view import View
from suffice.records.display import Displayed
from suffice.records.record import Record
from suffice.records.settings import Settings


@dataclass(frozen=True, eq=False)
class Explanation(Displayed):
    """What a model needs to see in one image. Prints as a formula, and draws itself in a notebook."""

    record: Record
    settings: Settings = field(repr=False)
    model: str
    view: View = field(repr=False)

    @property
    def sets(self) -> list[frozenset[str]]:
        """The minimal sufficient sets, smallest first. One empty set if the blank suffices."""
        return [frozenset(found.concepts) for found in self.record.sufficient]

    def to_json(self) -> dict[str, Any]:
        return self.record.to_json()

    def picture(self, concepts: Iterable[str]) -> NDArray[np.uint8]:
        """(height, width, 3): what the model saw with only these concepts kept."""
        picture = self._blender.pictures([self.view.subset(concepts)])[0]
        return (picture.permute(1, 2, 0) * 255).round().byte().numpy()

    def save(self, path: str | Path) -> None:
        """Draw the card, as `.png` or `.html`."""
        import_module("suffice.report.card").save(self, Path(path))

    @cached_property
    def _blender(self) -> Blender:
        return Blender(self.view, self.settings)
