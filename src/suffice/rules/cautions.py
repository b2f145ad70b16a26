"""What a reader must know before trusting the figures. The sentences name no file."""

from collections import Counter
from collections.abc import Iterator, Sequence

from suffice.records.record import BACKGROUND, Record
from suffice.records.run import Run
from suffice.rules.result import FEW_IMAGES, Counts

MOSTLY = 0.9
NAMES_LISTED = 8


def listed(names: Sequence[str]) -> str:
    """Names for a sentence, cut short where they are many."""
    if len(names) > NAMES_LISTED:
        return f"{', '.join(names[:NAMES_LISTED])} and {len(names) - NAMES_LISTED} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def images(count: int) -> str:
    return f"{count:,} image{'' if count == 1 else 's'}"


def about_run(run: Run) -> Iterator[str]:
    """What the records alone cannot tell."""
    if run.partial:
        yield f"The run is partial: {run.pending:,} of its {images(run.planned)} are still to be explained."
    if run.planned < run.info.data_size:
        yield f"The run is a sample of {run.planned:,} of the data's {images(run.info.data_size)}."
    if unpaired := run.note("unpaired"):
        yield f"Photos with no annotation, and annotations with no photo, were left out: {unpaired:,} in all."
    if skipped := len(run.skipped):
        yield f"Left out because they could not be explained: {images(skipped)}."


def about_records(records: Sequence[Record]) -> Iterator[str]:
    """What holds for anything that is concluded from these records."""
    if makers := sorted({record.masks_by for record in records if record.masks_by}):
        yield f"The masks were made by a model ({listed(makers)}), so concepts may be misnamed or missed."
    if cut := sum(record.status == "budget" for record in records):
        yield f"The search ran out of queries on {images(cut)}, which may have further sufficient sets."
    if repeats := len(records) - len({record.image for record in records}):
        yield f"Image names repeat in {repeats:,} of the records. Each record counts as an image of its own."


def about_rules(records: Sequence[Record], counts: Counts, few: Sequence[str]) -> Iterator[str]:
    """What limits formulas and lists. `few` names the classes that have too few images."""
    rest = "left out of formulas, cores and fidelity but counted in the lists' agreement"
    if counts.blank:
        yield f"The blank suffices for {images(counts.blank)}, {rest}."
    if counts.nothing_found:
        yield f"No sufficient set was found for {images(counts.nothing_found)}, {rest}."
    if counts.unnamed:
        yield f"Every sufficient set holds an unnamed region in {images(counts.unnamed)}, which no clause can explain."
    if few:
        yield f"Too few images to conclude anything (under {FEW_IMAGES} support images with a set): {listed(few)}."
    held_out = sum(record.split == "validation" for record in records)
    if not held_out:
        yield "There are no validation images, so no rule has been judged on images that it was not learned from."
    elif held_out < 2 * FEW_IMAGES:
        yield f"Validation rests on only {images(held_out)}: read the intervals, not the percentages."
    totals = Counter(record.label or record.predicted for record in records)
    bare = Counter(record.label or record.predicted for record in records if record.concepts == (BACKGROUND,))
    unmasked = sorted(name for name, count in bare.items() if count >= MOSTLY * totals[name])
    if 0 < len(unmasked) < len(totals):
        yield (
            f"Masks exist only for some classes: images of {listed(unmasked)} have none. "
            "Rules read by presence then merely restate the label."
        )
