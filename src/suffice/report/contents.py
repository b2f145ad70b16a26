"""What a report shows of a run, chosen so that the page stays bounded however large the run is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from suffice.records.record import Record
from suffice.report import summaries
from suffice.report.examples import Evidence, evidence
from suffice.rules.result import ClassRules, Concepts, Rules
from suffice.runs.findings import Finding, Findings

MOST_CLASS_PAGES = 40
MOST_CLASS_ROWS = 1_000
MOST_AT_A_GLANCE = 15
MOST_FINDINGS = 40
FINDING_EXAMPLES = 2
MOST_EXAMPLES = 600
"""Of the clauses' examples, so many go into the gallery ahead of the browser's sample."""


@dataclass(frozen=True)
class Shown:
    """A finding with the images that illustrate it."""

    finding: Finding
    images: tuple[str, ...]
    alone: bool
    """Whether its concepts suffice in them. Those of a finding that rests on its transplant are merely present."""


@dataclass(frozen=True)
class Contents:
    """The parts of the page. `rules` is None where there was nothing to learn from."""

    records: Sequence[Record]
    findings: Findings
    rules: Rules | None

    @cached_property
    def unexpected(self) -> list[Shown]:
        return self._illustrate(self.findings.findings)

    @cached_property
    def expected(self) -> list[Shown]:
        return self._illustrate(self.findings.expected)

    @property
    def cautions(self) -> list[str]:
        return list(dict.fromkeys((*self.findings.cautions, *(self.rules.cautions if self.rules else ()))))

    @property
    def statuses(self) -> list[tuple[str, int]]:
        return Counter[str](record.status for record in self.records if record.status).most_common()

    @cached_property
    def pages(self) -> dict[str, ClassRules]:
        """The classes that get a page: those of the strongest findings, then the largest."""
        flagged = [finding.class_name for finding in self.findings.findings if finding.class_name in self._classes]
        names = list(dict.fromkeys([*flagged, *self._classes]))
        return {name: self._classes[name] for name in names[:MOST_CLASS_PAGES]}

    @cached_property
    def rows(self) -> list[ClassRules]:
        """The class table: those with a page and then the largest of the others, each in name order."""
        others = [name for name in self._classes if name not in self.pages][: MOST_CLASS_ROWS - len(self.pages)]
        return [self._classes[name] for name in (*sorted(self.pages), *sorted(others))]

    @cached_property
    def glance(self) -> list[tuple[str, Concepts]]:
        """Classes for the overview, each with its most common reason."""
        return sorted(self._reasons[:MOST_AT_A_GLANCE])

    @cached_property
    def proofs(self) -> dict[tuple[str, Concepts], Evidence]:
        """Every class's first clause comes before any class's second, so that a full gallery slights no class."""
        clauses = ([(name, c.concepts) for c in summaries.leading(account)] for name, account in self.pages.items())
        return evidence(self.records, [*self._reasons, *filter(None, chain(*zip_longest(*clauses)))])

    @property
    def examples(self) -> list[str]:
        """The images that the pages show, most wanted first."""
        of_findings = [name for shown in (*self.unexpected, *self.expected) for name in shown.images]
        return of_findings + [name for proof in self.proofs.values() for name in proof.images][:MOST_EXAMPLES]

    @cached_property
    def _classes(self) -> dict[str, ClassRules]:
        """Largest first."""
        return dict(sorted(self.rules.classes.items(), key=lambda item: -item[1].counts.total)) if self.rules else {}

    @property
    def _reasons(self) -> list[tuple[str, Concepts]]:
        reasons = ((name, summaries.commonest(account)) for name, account in self.pages.items())
        return [(name, concepts) for name, concepts in reasons if concepts is not None]

    def _illustrate(self, findings: Sequence[Finding]) -> list[Shown]:
        sets = {record.image: record.sufficient for record in self.records}
        shown = []
        for finding in findings[:MOST_FINDINGS]:
            images = finding.examples[:FINDING_EXAMPLES]
            alone = all(any(found.concepts == finding.concepts for found in sets.get(name, ())) for name in images)
            shown.append(Shown(finding, images, alone))
        return shown
