"""What a user can say about a data set where its files do not."""

from dataclasses import dataclass
from pathlib import Path

from suffice.records.option import check_choices, option


@dataclass(frozen=True)
class DataOptions:
    """Options of `load_dataset`."""

    format: str | None = option(None, "The data's format, where the files leave it open.")
    names: str | Path | None = option(None, "File that names the values or colours of the masks.", cli_type=Path | None)

    def __post_init__(self) -> None:
        check_choices(self)
