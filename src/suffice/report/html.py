"""The report of an audit: one page that needs nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

from suffice.errors import InputError
from suffice.records.finding_options import FindingOptions
from suffice.records.record import Record
from suffice.records.run import REPORT, Run
from suffice.report import files, pages, summaries
from suffice.report.examples import evidence
from suffice.report.gallery import gallery
from suffice.rules.cautions import about_run
from suffice.rules.learn import learn_rules
from suffice.rules.result import ClassRules, Rules
from suffice.runs.findings import Finding, Findings, find

MOST_CLASS_PAGES = 40
MOST_CLASS_ROWS = 1_000
MOST_AT_A_GLANCE = 15
MOST_FINDINGS = 40
FINDING_EXAMPLES = 2
MOST_EXAMPLES = 600
"""Of the clauses' examples, so many go into the gallery ahead of the browser's sample."""


def write_report(
    run: Run, options: FindingOptions | None = None, *, images: bool = True, out: str | Path | None = None
) -> Path:
    """Write the report to `out`, by default in the run's folder. Without `images` it holds no photo or file name."""
    partial = run.partial
    records = list(run.records())
    findings = find(run, options)
    try:
        rules, no_rules = learn_rules(records, cautions=about_run(run)), None
    except InputError as error:
        # An audit that has just begun, or that skipped everything, still has a method and reasons to show.
        rules, no_rules = None, str(error)

    detailed = _detailed(rules, findings) if rules else []
    # Every class's first clause comes before any class's second, so that a full gallery slights no class.
    ranks = zip_longest(*([(c.class_name, s.concepts) for s in summaries.leading(c)] for c in detailed))
    proofs = evidence(records if images else [], (clause for rank in ranks for clause in rank if clause))
    shown = (*findings.findings[:MOST_FINDINGS], *findings.expected[:MOST_FINDINGS])
    first = [name for finding in shown for name in finding.examples[:FINDING_EXAMPLES]]
    first += [name for proof in proofs.values() for name in proof.images][:MOST_EXAMPLES]

    page = pages.fill(
        "report.html",
        run=run,
        info=run.info,
        settings=asdict(run.info.settings),
        partial=partial,
        explained=len(records),
        statuses=_statuses(records),
        findings=findings,
        most_findings=MOST_FINDINGS,
        finding_examples=FINDING_EXAMPLES,
        only_present=[finding for finding in shown if not _suffices_in_examples(finding, run)],
        cautions=list(dict.fromkeys((*findings.cautions, *(rules.cautions if rules else ())))),
        rules=rules,
        no_rules=no_rules,
        listed=summaries.largest(rules, MOST_CLASS_ROWS) if rules else [],
        detailed={account.class_name: account for account in detailed},
        glance=[account for account in detailed if account.clauses][:MOST_AT_A_GLANCE],
        evidence=proofs,
        images=images,
        gallery=gallery(run, records, first) if images else {},
    )
    return files.write(Path(out or run.folder / REPORT), page.encode(errors="backslashreplace"))


def _detailed(rules: Rules, findings: Findings) -> list[ClassRules]:
    """The classes that get a page, in name order: those of the strongest findings, then the largest."""
    by_size = sorted(rules.classes, key=lambda name: -rules.classes[name].counts.total)
    names = dict.fromkeys([*(finding.class_name for finding in findings.findings), *by_size])
    return [
        rules.classes[name] for name in sorted([name for name in names if name in rules.classes][:MOST_CLASS_PAGES])
    ]


def _suffices_in_examples(finding: Finding, run: Run) -> bool:
    """False for a finding that rests on its transplant, whose examples merely hold the concept."""
    records = map(run.record, finding.examples[:FINDING_EXAMPLES])
    return all(any(found.concepts == finding.concepts for found in record.sufficient) for record in records)


def _statuses(records: Sequence[Record]) -> dict[str, int]:
    return dict(Counter(record.status for record in records if record.status).most_common())
