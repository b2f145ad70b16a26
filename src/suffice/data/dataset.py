"""A data set: a cheap list of entries, each decoded only when it is needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import overload

from suffice.data.sample import Sample
from suffice.errors import InputError
from suffice.records.data_options import DataOptions
from suffice.records.record import Split


@dataclass(frozen=True)
class Entry:
    """What is known of an image before it is decoded. Small and picklable, so that it can be sent to a worker."""

    name: str
    """Unique in the data set, and never an absolute path."""
    read: Callable[[], Sample] = field(repr=False, compare=False)
    label: str | None = None
    """PASCAL-Part's labels are known only from the loaded sample."""
    split: Split | None = None
    group: str | None = None
    path: Path | None = None
    """The photo's file, where it has one."""

    def load(self) -> Sample:
        """Decode the photo and its mask. Raises `InputError` for anything wrong with them."""
        try:
            sample = self.read()
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or error}.") from None
        return replace(sample, name=self.name, label=self.label or sample.label, split=self.split)


@dataclass(frozen=True, eq=False)
class Dataset(Sequence[Sample]):
    """A sequence of samples: in name order if they are files, and otherwise as they were given."""

    entries: tuple[Entry, ...] = field(repr=False)
    format: str
    path: Path | None = None
    masked: bool = True
    """False for plain photos, whose samples have no mask."""
    problems: tuple[str, ...] = ()
    """What was noticed while listing the files, such as photos and masks with no partner."""
    unpaired: tuple[str, ...] = field(default=(), repr=False)
    """Every photo that was left out for having no annotation, then every annotation with no photo."""
    options: DataOptions = field(default_factory=DataOptions, repr=False)
    """What it was loaded with, in a form that holds in any working directory."""

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "Sample | Dataset":
        if isinstance(index, slice):
            return replace(self, entries=self.entries[index])
        return self.entries[index].load()
