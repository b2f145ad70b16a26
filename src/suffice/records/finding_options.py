"""What a user expects of a model, so that findings can set it aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from suffice.records.option import option


@dataclass(frozen=True)
class FindingOptions:
    """Options of `find`. In Python, `expected` may also map each class to its concepts."""

    expected: str | Path | Mapping[str, Sequence[str]] | None = option(
        None, "Table of the concepts that each class is expected to rely on.", cli_type=Path | None
    )
    blank_class: str | Sequence[str] | None = option(
        None, "A class that is the expected answer to nothing, such as normal. Repeatable.", cli_type=list[str] | None
    )
