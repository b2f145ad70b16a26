"""Printing a result as text or as JSON."""

import json
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]


def show(result: Any, as_json: bool) -> None:
    """Print a result that has `to_json` and a text form."""
    print(json.dumps(result.to_json()) if as_json else result)
