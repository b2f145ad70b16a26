"""A proportion that keeps its counts, so that it can always state its uncertainty."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import Any

Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Share:
    """`count` images out of `total`."""

    count: int
    total: int

    @property
    def value(self) -> float:
        """The proportion; 0 where there are no images, which `total` tells."""
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest for few images and near 0 and 1."""
        if not self.total:
            return 0.0, 1.0
        centre = self.count + Z_95**2 / 2
        spread = Z_95 * sqrt(self.count * (1 - self.value) + Z_95**2 / 4)
        weight = self.total + Z_95**2
        return max(0.0, (centre - spread) / weight), min(1.0, (centre + spread) / weight)

    def minus(self, other: "Share") -> tuple[float, float]:
        """Newcombe's 95% interval for this proportion less another."""
        (low, high), (other_low, other_high) = self.interval, other.interval
        difference = self.value - other.value
        return (
            difference - sqrt((self.value - low) ** 2 + (other_high - other.value) ** 2),
            difference + sqrt((high - self.value) ** 2 + (other.value - other_low) ** 2),
        )

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.count} of {self.total} ({self.value:.0%}; 95% interval {low:.0%} to {high:.0%})"

    def to_json(self) -> dict[str, Any]:
        value, *interval = _rounded(self.count, self.total)
        return {"count": self.count, "total": self.total, "value": value if self.total else None, "interval": interval}


@lru_cache(maxsize=4096)
def _rounded(count: int, total: int) -> tuple[float, ...]:
    """Cached, since the clauses of a large run repeat the same few counts a million times."""
    share = Share(count, total)
    return tuple(round(number, 4) for number in (share.value, *share.interval))
