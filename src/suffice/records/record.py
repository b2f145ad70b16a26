"""The record: everything that is claimed about one image."""

from dataclasses import dataclass
from typing import Any, Literal

BACKGROUND = "background"

Split = Literal["support", "validation"]
Status = Literal["complete", "converged", "budget"]


@dataclass(frozen=True, slots=True)
class ScoredSet:
    """Concepts in name order, the explained class's score in their query, and the class that came top in it."""

    concepts: tuple[str, ...]
    score: float
    top: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"concepts": list(self.concepts), "score": self.score} | ({"top": self.top} if self.top else {})


@dataclass(frozen=True, slots=True)
class Record:
    """One image's result. The fields up to `queries` are all that rules need; scores are the explained class's."""

    image: str
    split: Split | None
    label: str | None
    predicted: str
    score: float
    blank_score: float
    concepts: tuple[str, ...]
    """What the model's input holds, in name order."""
    sufficient: tuple[ScoredSet, ...]
    """Minimal sufficient sets, smallest first. One empty set if the blank suffices."""
    queries: int
    status: Status | None = None
    explained: str | None = None
    """The explained class, where it is not the predicted one."""
    areas: tuple[float, ...] | None = None
    """Each concept's share of the model's input."""
    blank_top: str | None = None
    plain_score: float | None = None
    """Where the blank suffices: the score of plain grey, which holds nothing of the photo."""
    plain_top: str | None = None
    hidden_score: float | None = None
    """The score with the union of the sufficient sets hidden, from which Fid+ comes."""
    necessary: tuple[ScoredSet, ...] | None = None
    """Each with the score and top class when it alone is hidden. None where they were not looked for."""
    necessary_queries: int | None = None
    cropped: tuple[str, ...] = ()
    """Concepts that the model's crop removed."""
    grown: tuple[str, ...] = ()
    """Concepts that were too small to keep or hide, and were enlarged."""
    unnamed: tuple[str, ...] = ()
    """Numbered regions, which mean nothing in another image and never enter a rule."""
    masks_by: str | None = None
    """The models that made the masks, where people did not."""
    intensity: tuple[float, float] | None = None
    """The values taken as black and white, for a photo of more than 8 bits."""

    @property
    def target(self) -> str:
        """The class that the scores and sets are about."""
        return self.explained or self.predicted

    @property
    def blank_suffices(self) -> bool:
        return bool(self.sufficient) and not self.sufficient[0].concepts

    def to_json(self) -> dict[str, Any]:
        """The record as JSON values. Optional fields that are unset are left out."""
        out: dict[str, Any] = {}
        for name, item in self.__dataclass_fields__.items():
            value = getattr(self, name)
            if value != item.default:
                if isinstance(value, tuple):
                    value = [part.to_json() if isinstance(part, ScoredSet) else part for part in value]
                out[name] = value
        return out

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Record":
        """The inverse of `to_json`. Unknown fields are ignored."""
        values: dict[str, Any] = {"split": None, "label": None}
        for name, value in data.items():
            if name in ("sufficient", "necessary") and value is not None:
                values[name] = tuple(ScoredSet(tuple(sorted(s["concepts"])), s["score"], s.get("top")) for s in value)
            elif name in cls.__dataclass_fields__:
                values[name] = tuple(value) if isinstance(value, list) else value
        return cls(**values)
