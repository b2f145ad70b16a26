"""What `find` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from suffice.errors import InputError
from suffice.records.display import Displayed
from suffice.rules.plain import Plain
from suffice.rules.result import Concepts
from suffice.rules.share import Share

Kind = Literal["blank", "tint", "concept", "background", "mistake"]
Verdict = Literal["clean", "flagged", "inconclusive"]

EXAMPLES = 6


@dataclass(frozen=True)
class Transplant(Plain):
    """What happened when a concept was pasted into photos that the model gives other classes."""

    flipped: Share
    """The photos that then got the concept's class."""
    control: Share
    """The same, for a patch of the same shape cut from a photo of another class."""
    confirmed: bool
    """Whether the concept flips more of them than its control, beyond chance."""


@dataclass(frozen=True)
class Finding(Plain):
    """Something that the model relies on. Its sentences name no file; only `examples` does."""

    kind: Kind
    class_name: str
    """The class that the model gives."""
    concepts: Concepts
    """Empty for a finding about the blank."""
    sentence: str
    evidence: tuple[str, ...]
    """One sentence for each measurement."""
    examples: tuple[str, ...]
    """Names of images in which `concepts` is a minimal sufficient set or, if there are hardly any, is present."""
    share: Share
    """The images that show it, of the class's (for a mistake: of those with that mistake)."""
    strength: float
    """From 0 to 1; findings are ranked by it. Above 0.5 only where a transplant confirms it."""
    transplant: Transplant | None = None
    label: str | None = None
    """For a mistake, the true class."""


@dataclass(frozen=True)
class Findings(Displayed):
    """The verdict on a run, and the findings behind it."""

    verdict: Verdict
    summary: str
    """The reason for the verdict, in a sentence or two."""
    findings: tuple[Finding, ...]
    """Those that were not declared as expected, strongest first."""
    expected: tuple[Finding, ...]
    """Those that were, and are set aside."""
    cautions: tuple[str, ...]
    blind_spots: tuple[str, ...] = ()
    """Why the run cannot show that the model is clean, whatever was found. The summary states them."""

    def fails(self, kinds: Iterable[str] = ("any",)) -> bool:
        """Whether a gate on these kinds of finding shuts. It always does where the run has a blind spot."""
        chosen = {kinds} if isinstance(kinds, str) else set(kinds)
        if unknown := chosen - {"any", *get_args(Kind)}:
            raise InputError(f"{min(unknown)!r} is no kind of finding; use any, {', '.join(get_args(Kind))}.")
        return bool(self.blind_spots) or any(chosen & {"any", finding.kind} for finding in self.findings)

    def to_json(self) -> list[dict[str, Any]]:
        """The findings that were not expected, strongest first."""
        return [finding.to_json() for finding in self.findings]
