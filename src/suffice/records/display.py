"""How results show themselves. The only place that reaches up to `report`, and it does so on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Displayed:
    """A result that prints as text, draws itself in a notebook, and offers a figure."""

    def __str__(self) -> str:
        return str(import_module("suffice.report.terminal").render(self))

    def _repr_html_(self) -> str:
        return str(import_module("suffice.report.notebook").html(self))

    def figure(self) -> "Figure":
        """This result as a Matplotlib figure."""
        figure: Figure = import_module("suffice.report.figures").figure(self)
        return figure
