"""The geometry of the report's charts, which the templates draw as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

MOST_POINTS = 150
LARGEST_SIZE = 20


@dataclass(frozen=True)
class Axis:
    """Values from 0 to `top`, drawn from `start` to `end`."""

    top: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * value / self.top, 1)

    @property
    def ticks(self) -> range:
        """At most seven round numbers."""
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        return range(0, int(self.top) + 1, next(step for step in steps if self.top / step <= 6))


def line(shares: Sequence[float], x: Axis, y: Axis) -> str:
    """The points of a curve that starts at the origin and has one share for each step."""
    return " ".join(f"{x(step)},{y(100 * share)}" for step, share in enumerate([0, *shares[:MOST_POINTS]]))


def size_bars(sizes: Mapping[int, int]) -> dict[str, int]:
    """The number of sets of each size from 1 up, with the long tail in one last bar."""
    bars = {str(size): sizes.get(size, 0) for size in range(1, min(max(sizes, default=0), LARGEST_SIZE - 1) + 1)}
    tail = sum(number for size, number in sizes.items() if size >= LARGEST_SIZE)
    return bars | ({f"{LARGEST_SIZE}+": tail} if tail else {})
