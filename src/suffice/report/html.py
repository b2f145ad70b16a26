"""The report of an audit: one page that needs nothing else."""

from dataclasses import asdict
from pathlib import Path

from suffice.errors import InputError
from suffice.records.finding_options import FindingOptions
from suffice.records.run import REPORT, Run
from suffice.report import files, pages
from suffice.report.contents import Contents
from suffice.report.gallery import gallery
from suffice.rules.cautions import about_run
from suffice.rules.learn import learn_rules
from suffice.runs.findings import find


def write_report(
    run: Run, options: FindingOptions | None = None, *, images: bool = True, out: str | Path | None = None
) -> Path:
    """Write the report to `out`, by default in the run's folder. Without `images` it holds no photo or file name."""
    partial = run.partial  # Read first: an audit that ends meanwhile must not make a part look like the whole.
    findings = find(run, options)
    records = list(run.records())
    try:
        rules = learn_rules(records, cautions=about_run(run))
    except InputError:
        # An audit that has just begun, or that skipped everything, still has a method and reasons to show.
        rules = None
    contents = Contents(records, findings, rules)
    page = pages.fill(
        "report.html",
        run=run,
        info=run.info,
        settings=asdict(run.info.settings),
        partial=partial,
        explained=len(records),
        findings=findings,
        rules=rules,
        contents=contents,
        images=images,
        gallery=gallery(run, records, contents.examples) if images else {},
    )
    return files.write(Path(out or run.folder / REPORT), page.encode())
