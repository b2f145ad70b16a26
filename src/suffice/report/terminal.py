"""Results as plain text. There is no markup, and control characters in users' names are spelled out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from suffice.progress import printable
from suffice.records.record import ScoredSet
from suffice.report import sentences, words

if TYPE_CHECKING:
    from suffice.local.explanation import Explanation

SETS_SHOWN = 12


def render(result: Any) -> str:
    """The text of an explanation, rules, findings or a comparison."""
    return "\n".join(printable(line).rstrip() for line in _explanation(result))


def _explanation(explanation: Explanation) -> Iterator[str]:
    record, settings = explanation.record, explanation.settings

    def listed(sets: Sequence[ScoredSet], joined: Any) -> Iterator[str]:
        names = [joined(found.concepts) for found in sets[:SETS_SHOWN]]
        for name, found in zip(names, sets, strict=False):
            yield f"  {name:{max(map(len, names))}}  {sentences.outcome(found, record, settings)}"
        if len(sets) > SETS_SHOWN:
            yield f"  and {len(sets) - SETS_SHOWN} more"

    yield from sentences.story(record, settings)
    if record.sufficient and not record.blank_suffices:
        yield from ("", f"Minimal sufficient sets (each alone keeps {settings.tau:.4g} of the score):")
        yield from listed(record.sufficient, words.conjunction)
    if record.necessary:
        yield from ("", "Necessary sets (the score with each one hidden):")
        yield from listed(record.necessary, ", ".join)
    yield ""
    yield from sentences.notes(record)
    yield sentences.effort(record)
