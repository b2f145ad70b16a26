import re

from suffice.api.rules import learn_rules
from suffice.report.terminal import render
from suffice.runs.compare import compare_runs
from suffice.runs.findings import find
from tests.report import made


def test_an_explanation_lists_its_sets_with_their_scores():
    text = render(made.explanation(made.bedroom(necessary=(made.found("bed", 0.1, "kitchen"),))))
    assert "\n  bed ∧ wall  bedroom 96%\n" in text
    assert "\n  bed  bedroom 10%; the model says kitchen\n" in text


def test_rules_give_gains_and_name_the_kind_of_match(rooms):
    text = render(learn_rules(rooms))
    assert "bedroom (32 support and 8 validation images)\n  (bed ∧ wall) 75% ∨ (bed) 25%\n" in text
    assert "shed (5 images for which the blank suffices)" in text
    assert "No formula: the model gives this class with everything hidden." in text
    assert "Read as present" in text


def test_small_clauses_are_hidden_and_counted():
    records = [made.bedroom()] * 98 + [made.bedroom(sufficient=(made.found(name),)) for name in ("floor", "wall")]
    text = render(learn_rules(records).classes["bedroom"])
    assert "(floor)" not in text
    assert "Not shown: 2 clauses under 3%." in text


def test_the_scenes_bedroom_formula_starts_as_the_reference_does(shared):
    assert re.search(r"bedroom \(.*\n  \(bed ∧ wall\) 22%", render(learn_rules(shared / "scenes-records.jsonl")))


def test_a_thousand_classes_print_as_a_stated_few():
    text = render(learn_rules(made.bedroom(image=f"{n}.jpg", predicted=f"class {n}") for n in range(1000)))
    assert "the 20 largest of 1,000 classes" in text
    assert len(text.splitlines()) < 200


def test_findings_start_with_the_verdict_and_hold_every_sentence(rooms):
    findings = find(rooms)
    assert findings.findings
    assert render(findings).startswith(f"Verdict: {findings.verdict}.")
    assert all(finding.sentence in render(findings) for finding in findings.findings)


def test_a_comparison_shows_each_reason_before_and_after(tmp_path):
    before, after = (
        made.write_run(
            tmp_path / name, [made.bedroom(image=f"{n}.jpg", sufficient=(made.found(name),)) for n in range(30)]
        )
        for name in ("bed", "wall")
    )
    text = render(compare_runs(before, after))
    assert re.search(r"vanished +bed +100% +0% +-100 \(", text)
    assert re.search(r"appeared +wall +0% +100% +\+100 \(", text)


def test_names_cannot_drive_the_terminal(hostile):
    for result in (
        learn_rules(hostile),
        find(hostile),
        compare_runs(hostile, hostile),
        made.explanation(made.hostile()[-1]),
    ):
        assert "\x1b" not in render(result)
        assert "\\x1b[2J" in render(result)
    assert "[bold]" in render(learn_rules(hostile))
