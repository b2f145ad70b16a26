"""How numbers and lists are written, the same in every view."""

from collections.abc import Sequence

from suffice.records.settings import Settings
from suffice.rules.share import Share

LONGEST_LIST = 8


def percent(share: float) -> str:
    """Whole percent, with a decimal near the ends so that nothing is rounded to "all" or "none"."""
    if share in (0, 1) or 0.01 <= share <= 0.99 or share > 1:
        return f"{share:.0%}"
    if share < 0.001:
        return "<0.1%"
    return ">99.9%" if share > 0.999 else f"{share:.1%}"


def score(value: float, settings: Settings) -> str:
    """A class's score in the run's unit."""
    return f"logit {value:.2f}" if settings.score == "logit" else percent(value)


def count(number: int, singular: str, plural: str | None = None) -> str:
    """`1 image`, `2,010 images`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def series(items: Sequence[str], most: int = LONGEST_LIST) -> str:
    """`a`, `a and b`, `a, b and c`; the tail of a long list is counted."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} and {items[-1]}"


def conjunction(concepts: Sequence[str]) -> str:
    """`bed ∧ wall`."""
    return " ∧ ".join(concepts) or "the blank"


def interval(share: Share) -> str:
    """The 95% interval: `69–78%`."""
    low, high = share.interval
    digits = 0 if high - low > 0.02 else 1
    return f"{low * 100:.{digits}f}–{high:.{digits}%}"


def estimate(share: Share) -> str:
    """`74% (69–78%)`, or a dash where there were no images to measure on."""
    return f"{percent(share.value)} ({interval(share)})" if share.total else "–"


def points(difference: float) -> str:
    """A difference of two shares, in percentage points: `+12`."""
    return f"{round(difference * 100):+d}"
