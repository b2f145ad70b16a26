"""Messages and progress on stderr, which leaves stdout to results."""

import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

LOG_EVERY_SECONDS = 10.0
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot drive a terminal."""
    return text.translate(_CONTROLS)


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, showing the count and the time left: as a bar on a terminal, as occasional lines in a log."""
    if sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        columns = (description, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total=total)
        return
    start = shown = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - shown >= LOG_EVERY_SECONDS:
            shown = now
            left = timedelta(seconds=round((now - start) / done * (total - done)))
            say(f"{description}: {done}/{total}, {left} left")
