"""From a run to its findings and verdict."""

from suffice.records.finding_options import FindingOptions
from suffice.records.option import changed
from suffice.records.run import Run
from suffice.rules.cautions import about_records, about_run, listed
from suffice.runs.findings.blanks import blank_findings
from suffice.runs.findings.blind_spots import too_little_named, too_little_seen
from suffice.runs.findings.expected import read_expectations
from suffice.runs.findings.mistakes import mistake_findings
from suffice.runs.findings.reliance import judge, reliance, stands
from suffice.runs.findings.result import Finding, Findings, Verdict
from suffice.runs.findings.suspects import by_class, is_much, suspects


def find(run: Run, options: FindingOptions | None = None) -> Findings:
    """What the model relies on, strongest first. Reads only the run: the audit made the transplants.

    An option that is not given is taken from the audit.
    """
    given = (run.note("expectations") or {}) | changed(options or FindingOptions())
    expectations = read_expectations(FindingOptions(**given), run.info.classes)
    classes = by_class(run.records())
    records = [record for group in classes.values() for record in group]
    trials = {(trial["class"], trial["concept"]): judge(trial) for trial in run.note("transplants") or []}

    found = [*blank_findings(classes, run.info.settings), *mistake_findings(classes, run.info.classes)]
    dismissed = []
    for suspect in suspects(classes):
        trial = trials.get((suspect.class_name, suspect.concept))
        if stands(suspect, trial):
            found.append(reliance(suspect, trial))
        elif is_much(suspect.alone):
            dismissed.append(f"{suspect.concept} for {suspect.class_name}")
    found.sort(key=lambda finding: (-finding.strength, finding.class_name, finding.concepts, finding.label or ""))
    unexpected = tuple(finding for finding in found if not expectations.allow(finding))

    unnamed = too_little_named(records, any(finding.kind == "background" for finding in found))
    blind_spots = (*filter(None, [unnamed]), *too_little_seen(run, classes))
    cautions = [*about_run(run), *about_records(records)]
    if dismissed:
        cautions.append(
            f"Often sufficient alone, but not confirmed by transplant and so not listed: {listed(dismissed)}."
        )
    if strays := expectations.strays({concept for record in records for concept in record.concepts}):
        cautions.append(f"Expected concepts that no image holds, perhaps misspelt: {listed(strays)}.")
    verdict: Verdict = (
        "inconclusive" if unnamed or (blind_spots and not unexpected) else "flagged" if unexpected else "clean"
    )
    return Findings(
        verdict=verdict,
        summary=" ".join([_tally(unexpected, declared=bool(expectations.concepts)), *blind_spots]),
        findings=unexpected,
        expected=tuple(finding for finding in found if expectations.allow(finding)),
        cautions=tuple(cautions),
        blind_spots=blind_spots,
    )


def _tally(unexpected: tuple[Finding, ...], declared: bool) -> str:
    if not unexpected:
        return "Nothing unexpected was found."
    count = f"{len(unexpected):,} finding{'' if len(unexpected) == 1 else 's'}"
    if declared:
        return f"{count} that the expected concepts do not account for."
    return f"{count}. Reliance may be legitimate: list each class's expected concepts to set those aside."
