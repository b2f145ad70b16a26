"""Which pictures tell one image's story, and their captions. The card, the figure and the report share them."""

from dataclasses import dataclass
from typing import Literal

from suffice.records.record import Record, ScoredSet
from suffice.records.settings import Settings
from suffice.report import sentences, words

Role = Literal["photo", "concepts", "enough", "needed"]
ROLES: dict[Role, str] = {"photo": "Photo", "concepts": "Concepts", "enough": "Enough", "needed": "Needed"}


@dataclass(frozen=True)
class Panel:
    """One picture as the model saw it."""

    role: Role
    kept: tuple[str, ...]
    title: str
    caption: str


def panels(record: Record, settings: Settings, most: int) -> list[Panel]:
    """The photo, then up to `most` sufficient sets kept alone, then up to `most` necessary sets hidden."""

    def panel(role: Role, kept: tuple[str, ...], title: str, found: ScoredSet) -> Panel:
        return Panel(role, kept, title, sentences.outcome(found, record, settings))

    shown = [panel("photo", record.concepts, "The whole photo", ScoredSet((), record.score, record.predicted))]
    for found in record.sufficient[:most]:
        title = f"Only {words.series(found.concepts)}" if found.concepts else "Everything hidden"
        shown.append(panel("enough", found.concepts, title, found))
    for found in (record.necessary or ())[:most]:
        kept = tuple(name for name in record.concepts if name not in found.concepts)
        shown.append(panel("needed", kept, f"Without {words.series(found.concepts)}", found))
    return shown
