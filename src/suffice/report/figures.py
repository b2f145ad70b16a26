"""Results as Matplotlib figures. They are not pyplot's, so they open no window and need no closing."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from suffice.progress import printable
from suffice.report import card, card_figure, summaries, words
from suffice.report.palette import BLUE, MUTED, ORANGE
from suffice.rules.result import ClassRules, RuleList, Rules
from suffice.rules.share import Share
from suffice.runs.compare import Comparison
from suffice.runs.findings import Findings

if TYPE_CHECKING:
    from suffice.report.terminal import Result

MOST_CLASSES, MOST_ROWS, LONGEST_LABEL = 11, 30, 60

Row = tuple[str, float, tuple[float, float]]
"""A label, a value and its interval."""


def figure(result: Result) -> Figure:
    """The card of an explanation, the curves of rules, or the estimates of a list, findings or a comparison."""
    match result:
        case Rules():
            return _rules(result)
        case ClassRules():
            drawn = Figure((4.8, 3.4), layout="constrained")
            _coverage(drawn.subplots(), result)
            return drawn
        case RuleList():
            return _list(result)
        case Findings():
            return _findings(result)
        case Comparison():
            return _comparison(result)
        case _:
            return card_figure.draw(card.compose(result))


def _rules(rules: Rules) -> Figure:
    """The paper's Figure 3 for each of the largest classes, then its Figure 2."""
    accounts = summaries.largest(rules, MOST_CLASSES)
    columns = min(4, len(accounts) + 1)
    rows = ceil((len(accounts) + 1) / columns)
    drawn = Figure((3.2 * columns, 2.6 * rows + 0.3), layout="constrained")
    for place, account in enumerate(accounts, 1):
        _coverage(drawn.add_subplot(rows, columns, place), account)
    axes = drawn.add_subplot(rows, columns, len(accounts) + 1)
    axes.bar(list(rules.sizes), list(rules.sizes.values()), color=BLUE)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set_ylabel("minimal sufficient sets")
    _finish(axes, "Set sizes", "concepts in the set")
    if len(rules.classes) > len(accounts):
        drawn.suptitle(f"The {len(accounts)} largest of {len(rules.classes):,} classes")
    return drawn


def _coverage(axes: Axes, account: ClassRules) -> None:
    axes.plot([0, *account.support_curve], color=BLUE, label="support")
    if account.validation_curve:
        axes.plot([0, *account.validation_curve], color=ORANGE, linestyle="--", label="validation")
    if account.clauses:
        axes.legend(frameon=False, loc="best", fontsize="small")
    else:
        axes.text(0.5, 0.5, "no formula", color=MUTED, ha="center", transform=axes.transAxes)
    axes.set(xlim=(0, max(1, len(account.clauses))), ylim=(0, 1.03), ylabel="images explained")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(axes, account.class_name, "clauses")


def _list(rule_list: RuleList) -> Figure:
    rows = [
        _row(f"{words.conjunction(rule.concepts)} → {rule.predicts}", getattr(rule, rule_list.match).precision)
        for rule in rule_list.rules
    ]
    rows.append(_row(f"otherwise → {rule_list.default}", rule_list.default_quality.precision))
    return _estimates(rows, f"Rules, read as {rule_list.match}", "validation precision")


def _findings(findings: Findings) -> Figure:
    rows = [
        _row(f"{words.conjunction(f.concepts)} → {f.class_name}{f', labelled {f.label}' if f.label else ''}", f.share)
        for f in findings.findings
    ]
    return _estimates(rows, f"Findings: {findings.verdict}", "images for which it is enough")


def _comparison(comparison: Comparison) -> Figure:
    rows = [
        (f"{words.conjunction(reason.concepts)} → {name}", reason.difference, reason.interval)
        for name, change in comparison.classes.items()
        for reason in change.reasons
    ]
    rows.sort(key=lambda row: -abs(row[1]))
    return _estimates(rows, f"{comparison.before} → {comparison.after}", "change in images explained", low=-1)


def _row(label: str, share: Share) -> Row:
    return label, share.value if share.total else float("nan"), share.interval


def _estimates(rows: Sequence[Row], title: str, measure: str, low: float = 0) -> Figure:
    """A dot for each value, on a line for its interval."""
    shown = rows[:MOST_ROWS]
    drawn = Figure((8.5, 1.4 + 0.26 * len(shown)), layout="constrained")
    axes = drawn.subplots()
    for place, (_, value, interval) in enumerate(shown):
        axes.plot(interval, (place, place), color=BLUE, alpha=0.45, linewidth=2.5, solid_capstyle="butt")
        axes.plot(value, place, "o", color=BLUE, clip_on=False)
    axes.set_yticks(range(len(shown)), [_label(label) for label, _, _ in shown], parse_math=False)
    axes.set(xlim=(low, 1), ylim=(len(shown) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x", alpha=0.3)
    cut = f" (the first {len(shown)} of {len(rows):,})" if len(rows) > len(shown) else ""
    _finish(axes, title, f"{measure}, with 95% intervals{cut}")
    return drawn


def _finish(axes: Axes, title: str, measure: str) -> None:
    axes.set_title(_label(title), loc="left", weight="bold", size="medium", parse_math=False)
    axes.set_xlabel(measure)
    axes.spines[["top", "right"]].set_visible(False)


def _label(text: str) -> str:
    """The middle of a long label is cut, since its end names the class."""
    text, half = printable(text), LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[:half]}…{text[-half:]}"
