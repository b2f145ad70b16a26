"""What `learn_rules` returns.

A set matches an image *as explained* if it is one of the image's minimal sufficient sets, and *as present* if the
image holds its concepts. Everything is learned on support images; every `Share` is of validation images.
"""

from dataclasses import dataclass
from typing import Literal

from suffice.records.display import Displayed
from suffice.rules.plain import Plain
from suffice.rules.share import Share

Concepts = tuple[str, ...]
Match = Literal["explained", "present"]

SHOWN_GAIN = 0.03
"""A printed formula hides the clauses that gain less, as the paper's does."""
FEW_IMAGES = 15
"""Below this many images, a class's figures say little."""


@dataclass(frozen=True, slots=True)
class Quality(Plain):
    """How a clause, formula or rule does on validation images, under one kind of match."""

    coverage: Share
    """Clause or formula: the images that it matches, of its class's. Rule: those that it decides, of all."""
    precision: Share
    """Of the images that it matches or decides, those to which the model gave its class."""


@dataclass(frozen=True, slots=True)
class Clause(Plain):
    """One term of a class's formula."""

    concepts: Concepts
    gain: float
    """The fraction of the class's support images that it explains and no earlier clause does."""
    share: float
    """The fraction of them that it explains: the paper's d_S."""
    support: int
    """The count behind `share`."""
    explained: Quality
    present: Quality


@dataclass(frozen=True, slots=True)
class CoreStep(Plain):
    """A point of the core's curve: the fractions of images with a sufficient set inside the concepts so far."""

    concept: str
    support: float
    validation: float | None


@dataclass(frozen=True, slots=True)
class Counts(Plain):
    """How many images there are, and why some say nothing about concepts."""

    support: int
    """Support images with a sufficient set that is not empty."""
    validation: int
    """Validation images, likewise."""
    blank: int
    """Images whose blank suffices. They count only in a list's agreement."""
    nothing_found: int
    """Images for which the search found no set. They count only in a list's agreement."""
    unnamed: int
    """Of `support` and `validation`, those whose every set holds an unnamed region, so that no rule explains them."""

    @property
    def total(self) -> int:
        return self.support + self.validation + self.blank + self.nothing_found


@dataclass(frozen=True)
class ClassRules(Plain, Displayed):
    """The account of the images to which the model gives one class."""

    class_name: str
    counts: Counts
    too_few: bool
    """Whether it has too few images to conclude anything."""
    clauses: tuple[Clause, ...]
    """Algorithm 2's formula, in the order chosen. May be empty."""
    support_curve: tuple[float, ...]
    """Item i is the fraction of support images that the first i + 1 clauses explain."""
    validation_curve: tuple[float, ...]
    """The same for validation images; empty if there are none."""
    explained: Quality
    """Of the whole formula."""
    present: Quality
    core: Concepts
    """A short list, most needed first, such that most images have a sufficient set inside it."""
    core_coverage: Share
    core_curve: tuple[CoreStep, ...]
    """Starts with `core` and goes on until all support images that can be covered are."""
    core_for_90: int | None
    """How many concepts of the curve cover 90% of validation images, if any number does."""

    @property
    def shown(self) -> tuple[Clause, ...]:
        """The clauses that a printed formula shows."""
        return tuple(clause for clause in self.clauses if clause.gain >= SHOWN_GAIN)


@dataclass(frozen=True, slots=True)
class Rule(Plain):
    """If the concepts match and no earlier rule's do, the model says `predicts`."""

    concepts: Concepts
    predicts: str
    support: int
    """Support images that it decides, under its list's own kind of match."""
    explains: int
    """Support images of its class of which it is a minimal sufficient set."""
    explained: Quality
    present: Quality


@dataclass(frozen=True)
class RuleList(Plain, Displayed):
    """Ordered rules and a default. Agreement is with the model, on all validation images."""

    match: Match
    """How the list is meant to be read."""
    rules: tuple[Rule, ...]
    default: str
    default_quality: Quality
    """Of the default, under `match`."""
    explained: Share
    """Agreement when read as explained."""
    present: Share
    """Agreement when read as present."""
    confusion: dict[str, dict[str, int]]
    """The model's class, then the list's under `match`, then the count. Zeros are left out."""

    @property
    def agreement(self) -> Share:
        """Agreement when read as it is meant to be."""
        return self.present if self.match == "present" else self.explained


@dataclass(frozen=True, slots=True)
class Spread(Plain):
    """The mean and standard deviation of a measure over some images."""

    mean: float
    std: float
    images: int


@dataclass(frozen=True)
class Rules(Plain, Displayed):
    """The global account of a model: a formula and a core for each class, and two rule lists."""

    classes: dict[str, ClassRules]
    """Every class that the model gave, in name order."""
    list: RuleList
    """The compact list, read by presence."""
    paper_list: RuleList
    """Algorithm 3's list, read as explained."""
    majority: str
    """The model's most frequent class on support images."""
    baseline: Share
    """The agreement of always answering `majority`."""
    accuracy: Share
    """The model's own accuracy, on the validation images that have a true label."""
    fidelity_minus: Spread | None
    """Fid-: a set's score kept alone, over the full score. None without validation images."""
    fidelity_plus: Spread | None
    """Fid+: the score with all sets hidden, over the full score. None where the records do not hold it."""
    sizes: dict[int, int]
    """How many minimal sufficient sets have each size, over all images."""
    counts: Counts
    cautions: tuple[str, ...]
    """Plain sentences to show with any of the figures. They name no file."""
