"""Which reasons appeared, vanished or held between two runs on the same photos."""

from dataclasses import dataclass
from typing import Literal

from suffice.records.display import Displayed
from suffice.rules.plain import Plain
from suffice.rules.result import Concepts
from suffice.rules.share import Share

Change = Literal["appeared", "vanished", "rose", "fell", "held", "unclear"]


@dataclass(frozen=True)
class Reason(Plain):
    """A minimal sufficient set, and how many of a class's images it explains in each run."""

    concepts: Concepts
    """Empty for the blank."""
    change: Change
    before: Share
    after: Share
    difference: float
    """The share after, less the share before."""
    interval: tuple[float, float]
    """The 95% interval of the difference."""


@dataclass(frozen=True)
class ClassChange(Plain):
    """One class in two runs."""

    before: int
    """Common images to which the first run gives the class."""
    after: int
    reasons: tuple[Reason, ...]
    """Changes first, and the largest of them first."""


@dataclass(frozen=True)
class Comparison(Plain, Displayed):
    """Two runs, on the images that both explained."""

    before: str
    """What to call the first run."""
    after: str
    differences: dict[str, tuple[str, str]]
    """The model and settings, where the runs differ in them: each with its two values."""
    agreement: Share
    """The common images to which both runs give the same class."""
    classes: dict[str, ClassChange]
    cautions: tuple[str, ...]
