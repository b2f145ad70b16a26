"""The templates, with everything escaped, and the styles and scripts that they inline."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from suffice.report import charts, links, sentences, summaries, words
from suffice.report.files import MARK
from suffice.report.panels import ROLES
from suffice.report.privacy import without_folders


def fill(template: str, **values: Any) -> str:
    """The text of one template."""
    return _environment().get_template(template).render(values)


def _inline(name: str) -> Markup:
    return Markup(files("suffice.report").joinpath("static", name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("suffice.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(charts=charts, links=links, sentences=sentences, summaries=summaries, words=words)
    environment.globals.update(inline=_inline, mark=MARK, roles=ROLES)
    environment.filters.update(percent=words.percent, counted=words.count, number="{:,}".format, public=without_folders)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
