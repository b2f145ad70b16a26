"""Figures and notebook cells, for every kind of result."""

from io import BytesIO

import pytest
from markupsafe import escape
from matplotlib.text import Text

from suffice.api.rules import learn_rules
from suffice.report import figures, notebook
from suffice.runs.compare import compare_runs
from suffice.runs.findings import find
from tests.report import made

MARKUP, MATHS = made.HOSTILE[:2]
RESULTS = {
    "explanation": lambda run, name: made.explanation(run.record(f"{name}0.jpg")),
    "rules": lambda run, name: learn_rules(run),
    "formula": lambda run, name: learn_rules(run).classes[name],
    "list": lambda run, name: learn_rules(run).paper_list,
    "findings": lambda run, name: find(run),
    "comparison": lambda run, name: compare_runs(run, run),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_figure_draws_dollar_signs_as_text(hostile, kind):
    figure = figures.figure(RESULTS[kind](hostile, MATHS))
    figure.savefig(BytesIO(), format="png", dpi=20)
    assert any(MATHS in text.get_text() for text in figure.findobj(Text))


@pytest.mark.parametrize("kind", RESULTS)
def test_a_notebook_cell_holds_markup_as_text(hostile, kind):
    cell = notebook.html(RESULTS[kind](hostile, MARKUP))
    assert str(escape(MARKUP)) in cell
    assert "script>" not in cell


def test_the_coverage_curves_are_those_of_the_formula(rooms):
    [axes] = figures.figure(learn_rules(rooms).classes["bedroom"]).axes
    assert {line.get_label(): list(line.get_ydata()) for line in axes.lines} == {
        "support": [0, 24 / 32, 1],
        "validation": [0, 6 / 8, 1],
    }
