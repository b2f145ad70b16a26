"""Results as plain text. There is no markup, and control characters in users' names are spelled out."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from suffice.progress import printable
from suffice.records.record import ScoredSet
from suffice.report import sentences, summaries, words
from suffice.rules.result import ClassRules, RuleList, Rules
from suffice.runs.compare import Comparison
from suffice.runs.findings import Findings

if TYPE_CHECKING:
    from suffice.local.explanation import Explanation

    Result = Explanation | Rules | ClassRules | RuleList | Findings | Comparison

WIDTH = 100
MOST_SETS, MOST_CLASSES, MOST_RULES, MOST_FINDINGS, MOST_REASONS = 12, 20, 30, 15, 6

Lines = Iterator[str]


def render(result: Result) -> str:
    """The text of any result. Long ones are cut, and say by how much."""
    match result:
        case Rules():
            lines = _rules(result)
        case ClassRules():
            lines = _class(result)
        case RuleList():
            lines = _list(result)
        case Findings():
            lines = _findings(result)
        case Comparison():
            lines = _comparison(result)
        case _:
            lines = _explanation(result)
    return "\n".join(printable(line).rstrip() for line in lines)


def _explanation(explanation: Explanation) -> Lines:
    record, settings = explanation.record, explanation.settings

    def listed(sets: Sequence[ScoredSet], join: Callable[[Sequence[str]], str]) -> Lines:
        yield from _table([(join(s.concepts), sentences.outcome(s, record, settings)) for s in sets[:MOST_SETS]], "<<")
        yield from _rest(len(sets) - MOST_SETS, "set")

    yield from sentences.story(record, settings)
    if record.sufficient and not record.blank_suffices:
        yield from ("", f"Minimal sufficient sets (each alone keeps {settings.tau * 100:g}% of the score):")
        yield from listed(record.sufficient, words.conjunction)
    if record.necessary:
        yield from ("", "Necessary sets (the score with just that set hidden):")
        yield from listed(record.necessary, ", ".join)
    yield from ("", *sentences.notes(record), sentences.effort(record))


def _rules(rules: Rules) -> Lines:
    for account in summaries.largest(rules, MOST_CLASSES):
        yield from (*_class(account), "")
    if len(rules.classes) > MOST_CLASSES:
        yield from (f"These are the {MOST_CLASSES} largest of {len(rules.classes):,} classes; --json has all.", "")
    yield from (*_list(rules.list), *_wrap(summaries.baseline(rules)), "")
    yield from _wrap(f"The paper's list (Algorithm 3): {summaries.agreement(rules.paper_list)}")
    yield from _wrap(summaries.fidelity(rules))
    yield from _wrap(f"{summaries.GAIN} Ranges are 95% intervals.")
    yield from _cautions(rules.cautions)


def _class(account: ClassRules) -> Lines:
    yield f"{account.class_name} ({summaries.census(account)})"
    line = ""
    for place, clause in enumerate(summaries.leading(account)):
        term = f" {'∨ ' if place else ' '}({words.conjunction(clause.concepts)}) {words.percent(clause.gain)}"
        if line and len(line + term) > WIDTH:
            yield line
            line = " "
        line += term
    if line:
        yield line
    yield from _wrap(summaries.formula(account), "  ")
    if account.core:
        yield from _wrap(f"Core: {', '.join(account.core)}", "  ")
        yield from _wrap(summaries.core(account), "  ")


def _list(rule_list: RuleList) -> Lines:
    yield f"Rule list (the first match decides; {summaries.READINGS[rule_list.match]})"
    rows = [("", "if", "then", "support", "validation precision")]
    for place, rule in enumerate(rule_list.rules[:MOST_RULES], 1):
        precision = words.estimate(getattr(rule, rule_list.match).precision)
        rows.append((f"{place}.", words.conjunction(rule.concepts), rule.predicts, f"{rule.support:,}", precision))
    if (more := len(rule_list.rules) - MOST_RULES) > 0:
        rows.append(("", f"({words.count(more, 'more rule')})", "", "", ""))
    rows.append(("", "otherwise", rule_list.default, "", words.estimate(rule_list.default_quality.precision)))
    yield from _table(rows, "><<><")
    yield from _wrap(summaries.agreement(rule_list))


def _findings(findings: Findings) -> Lines:
    yield from _wrap(f"Verdict: {findings.verdict}. {findings.summary}")
    for place, finding in enumerate(findings.findings[:MOST_FINDINGS], 1):
        yield from ("", f"{place:>2}. {finding.sentence}")
        for evidence in finding.evidence:
            yield from _wrap(evidence, "    ")
        if finding.examples:
            yield f"    For example: {', '.join(finding.examples[:3])}"
    yield from _rest(len(findings.findings) - MOST_FINDINGS, "weaker finding")
    if findings.expected:
        aside = [f"{words.conjunction(found.concepts)} for {found.class_name}" for found in findings.expected]
        yield from ("", *_wrap(f"Set aside as expected: {words.series(aside)}."))
    yield from _cautions(findings.cautions)


def _comparison(comparison: Comparison) -> Lines:
    yield from (f"Before: {comparison.before}", f"After:  {comparison.after}", *summaries.compared(comparison))
    for name, change in summaries.most_changed(comparison, MOST_CLASSES).items():
        yield from ("", f"{name} ({words.count(change.before, 'image')} before, {change.after:,} after)")
        rows = [
            (
                reason.change,
                words.conjunction(reason.concepts),
                *(words.percent(share.value) if share.total else "–" for share in (reason.before, reason.after)),
                f"{words.points(reason.difference)} ({' to '.join(map(words.points, reason.interval))})",
            )
            for reason in change.reasons[:MOST_REASONS]
        ]
        if rows:
            yield from _table([("", "reason", "before", "after", "change in points (95% interval)"), *rows], "<<>><")
        else:
            yield "  No reason is frequent enough to compare."
        yield from _rest(len(change.reasons) - MOST_REASONS, "reason")
    if len(comparison.classes) > MOST_CLASSES:
        yield from ("", f"These are the {MOST_CLASSES} most changed of {len(comparison.classes):,} classes.")
    yield from _cautions(comparison.cautions)


def _cautions(cautions: Sequence[str]) -> Lines:
    if cautions:
        yield ""
    for caution in cautions:
        yield from _wrap(f"Note: {caution}")


def _rest(number: int, noun: str) -> Lines:
    if number > 0:
        yield f"  and {words.count(number, f'more {noun}')}; --json has all"


def _wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(rows: Sequence[Sequence[str]], alignments: str) -> Lines:
    """Columns padded to the width that a terminal gives them, which for Chinese or Japanese is not their length."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = zip(row, alignments, widths, strict=True)
        yield "".join(f"  {cell:{align}{width - cell_len(cell) + len(cell)}}" for cell, align, width in padded)
