"""Rules and comparisons in plain sentences. Each names the kind of match that its figure is about."""

from collections.abc import Iterable, Mapping

from suffice.report import words
from suffice.rules.result import SHOWN_GAIN, ClassRules, Clause, Concepts, RuleList, Rules
from suffice.rules.share import Share
from suffice.runs.compare import ClassChange, Comparison

VERDICTS = {"clean": "Clean", "flagged": "Needs a look", "inconclusive": "Inconclusive"}
READINGS = {
    "present": "a rule matches an image that holds its concepts",
    "explained": "a rule matches an image of which it is a minimal sufficient set",
}
GAIN = "A clause's percentage is its gain: the class's support images that it explains and no earlier clause does."


def largest(rules: Rules, most: int) -> list[ClassRules]:
    """The `most` classes that the model gives most often, in name order."""
    chosen = sorted(rules.classes.values(), key=lambda account: -account.counts.total)[:most]
    return sorted(chosen, key=lambda account: account.class_name)


def leading(account: ClassRules) -> tuple[Clause, ...]:
    """The clauses of a printed formula: those that gain enough or, where none does, the first."""
    return account.shown or account.clauses[:1]


def commonest(account: ClassRules) -> Concepts | None:
    """The set that explains most of a class: its first clause, or the blank if that suffices for more images."""
    counts = account.counts
    first = account.clauses[0] if account.clauses else None
    if counts.blank > (first.share * (counts.support + counts.validation) if first else 0):
        return ()
    return first.concepts if first else None


def pooled(shares: Iterable[Share]) -> Share:
    """One share over the images of several classes."""
    parts = list(shares)
    return Share(sum(part.count for part in parts), sum(part.total for part in parts))


def census(account: ClassRules) -> str:
    """How many images a class's account rests on, and how many are left out."""
    counts = account.counts
    with_sets = f"{counts.support:,} support and {words.count(counts.validation, 'validation image')}"
    parts = [with_sets] if counts.support or counts.validation else []
    for number, why in ((counts.blank, "for which the blank suffices"), (counts.nothing_found, "with no set found")):
        if number:
            parts.append(f"{words.count(number, 'more image' if parts else 'image')} {why}")
    return "; ".join(parts) + ("; too few to conclude anything" if account.too_few and account.clauses else "")


def formula(account: ClassRules) -> str:
    """What a printed formula leaves out and how well the whole holds, or why there is none."""
    if not account.clauses:
        if 2 * account.counts.blank > account.counts.total:
            return "No formula: the model gives this class with everything hidden."
        return "No formula: no support image has a sufficient set of named concepts."
    said = []
    if hidden := len(account.clauses) - len(leading(account)):
        said.append(f"Not shown: {words.count(hidden, 'clause')} under {SHOWN_GAIN:.0%}.")
    if account.explained.coverage.total:
        said.append(f"The whole formula explains {words.estimate(account.explained.coverage)} of validation images.")
    return " ".join(said)


def core(account: ClassRules) -> str:
    """How much of the class its core concepts cover."""
    if not account.core_coverage.total:
        return "There are no validation images to judge the core on."
    said = f"{words.estimate(account.core_coverage)} of validation images have a sufficient set inside the core"
    if account.core_for_90 is None:
        return f"{said}; no longer list reaches 90%."
    return f"{said}; 90% takes {words.count(account.core_for_90, 'concept')}."


def agreement(rule_list: RuleList) -> str:
    """How often a list gives the model's class."""
    size, share = words.count(len(rule_list.rules), "rule"), rule_list.agreement
    if not share.total:
        return f"The list has {size}, and no validation images to be judged on."
    return (
        f"Read as {rule_list.match}, the list of {size} agrees with the model on {words.estimate(share)} "
        f"of {words.count(share.total, 'validation image')}."
    )


def baseline(rules: Rules) -> str:
    """The figure that a list has to beat."""
    if not rules.baseline.total:
        return ""
    return f"Always answering {rules.majority} agrees on {words.estimate(rules.baseline)}."


def fidelity(rules: Rules) -> str:
    """The paper's two measures, where the records hold them."""
    measures = (
        ("Fid− (a set alone)", rules.fidelity_minus),
        ("Fid+ (all sets hidden)", rules.fidelity_plus),
    )
    said = [f"{name} {spread.mean:.2f} ± {spread.std:.2f}" for name, spread in measures if spread]
    return f"Score over the full image's, on validation images: {', '.join(said)}." if said else ""


def compared(comparison: Comparison) -> list[str]:
    """How two runs differ, and how often they give the same class."""
    said = [f"{name}: {before} → {after}" for name, (before, after) in comparison.differences.items()]
    common = words.count(comparison.agreement.total, "common image")
    return [*said, f"The runs give the same class to {words.estimate(comparison.agreement)} of {common}."]


def most_changed(comparison: Comparison, most: int) -> dict[str, ClassChange]:
    """The `most` classes whose reasons moved furthest, in name order."""

    def moved(name: str) -> float:
        reasons = comparison.classes[name].reasons
        return max((max(reason.interval[0], -reason.interval[1]) for reason in reasons), default=-1)

    return {name: comparison.classes[name] for name in sorted(sorted(comparison.classes, key=moved)[::-1][:most])}


def confused(confusion: Mapping[str, Mapping[str, int]]) -> list[str]:
    """Every class of a confusion table, in name order."""
    return sorted({*confusion, *(name for row in confusion.values() for name in row)})


def disagreements(confusion: Mapping[str, Mapping[str, int]]) -> list[tuple[int, str, str]]:
    """The count, the model's class and the list's, most frequent first."""
    cells = [(number, given, name) for given, row in confusion.items() for name, number in row.items() if name != given]
    return sorted(cells, key=lambda cell: (-cell[0], cell))
