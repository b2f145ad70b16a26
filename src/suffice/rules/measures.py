"""The paper's measures of single explanations, and the count of images."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, pstdev

from suffice.records.names import ClassNames
from suffice.records.record import Record
from suffice.rules.result import Counts, Spread
from suffice.rules.share import Share


def has_sets(record: Record) -> bool:
    """Whether the image says anything about concepts: something was found, and the blank does not suffice."""
    return bool(record.sufficient) and not record.blank_suffices


def only_unnamed(record: Record) -> bool:
    """Whether each of the image's sets holds an unnamed region."""
    return has_sets(record) and all(
        any(name in found.concepts for name in record.unnamed) for found in record.sufficient
    )


def count_images(records: Sequence[Record]) -> Counts:
    """Images with no split are support images."""
    held_out = [record.split == "validation" for record in records if has_sets(record)]
    return Counts(
        support=held_out.count(False),
        validation=held_out.count(True),
        blank=sum(record.blank_suffices for record in records),
        nothing_found=sum(not record.sufficient for record in records),
        unnamed=sum(only_unnamed(record) for record in records if record.unnamed),
    )


def fidelity(records: Sequence[Record]) -> tuple[Spread | None, Spread | None]:
    """Fid- (each set kept alone, averaged within an image) and Fid+ (all its sets hidden), over the full score."""
    usable = [record for record in records if has_sets(record) and record.score > 0]
    kept = [fmean(found.score for found in record.sufficient) / record.score for record in usable]
    hidden = [record.hidden_score / record.score for record in usable if record.hidden_score is not None]
    return _spread(kept), _spread(hidden)


def accuracy(records: Sequence[Record], classes: Iterable[str]) -> Share:
    """The model's accuracy on the labelled images. Labels of which none is one of its classes say nothing about it."""
    names = ClassNames(classes)
    pairs = [(names.find(record.label), record.predicted) for record in records if record.label]
    if not any(label for label, _ in pairs):
        return Share(0, 0)
    return Share(sum(label == predicted for label, predicted in pairs), len(pairs))


def set_sizes(records: Sequence[Record]) -> dict[int, int]:
    """The histogram of the paper's Figure 2."""
    sizes = Counter(len(found.concepts) for record in records if has_sets(record) for found in record.sufficient)
    return dict(sorted(sizes.items()))


def _spread(values: list[float]) -> Spread | None:
    return Spread(fmean(values), pstdev(values), len(values)) if values else None
