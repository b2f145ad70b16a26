"""Findings about classes that the model gives when it sees no concept at all."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from suffice.records.record import Record
from suffice.records.settings import Settings
from suffice.rules.share import Share
from suffice.runs.findings.result import EXAMPLES, Finding, Kind
from suffice.runs.findings.suspects import is_much


def blank_findings(classes: dict[str, list[Record]], settings: Settings) -> Iterator[Finding]:
    """A finding for each class for much of which the blank suffices.

    A blurred blank keeps the photo's colours. If plain grey gets another class, those colours did the work.
    """
    tops = Counter(record.blank_top for records in classes.values() for record in records if record.blank_top)
    for name, records in classes.items():
        blank = [record for record in records if record.blank_suffices]
        share = Share(len(blank), len(records))
        if not is_much(share):
            continue
        evidence = [f"Images of the class for which the blank suffices: {share}."]
        if tops:
            evidence.append(f"Blanks of all classes that the model calls {name}: {Share(tops[name], tops.total())}.")
        grey = next((record for record in blank if record.plain_top), None)
        if grey:
            evidence.append(f"Plain grey is called {grey.plain_top}; its score for {name} is {grey.plain_score:.2f}.")
        # Where most blanks get the class, whatever their photo showed, it is not the class's own tint that counts.
        others = Share(tops[name] - sum(record.blank_top == name for record in records), tops.total() - len(records))
        by_default = settings.fill == "zero" or not grey or grey.plain_top == name or others.value > 0.5
        kind: Kind = "blank" if by_default else "tint"
        typical = median(record.blank_score for record in blank)
        sentence = (
            f"The model's answer to a blank is {name}: with everything hidden, {share.value:.0%} of the class keeps "
            f"its score (typically {typical:.2f})."
            if by_default
            else f"Colour and brightness are enough for {name}: with everything hidden but its tint, "
            f"{share.value:.0%} of the class keeps its score."
        )
        examples = tuple(record.image for record in blank[:EXAMPLES])
        yield Finding(kind, name, (), sentence, tuple(evidence), examples, share, share.interval[0] / 2)
