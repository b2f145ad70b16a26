"""Turns a command's dataclass parameters into one option per field."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from suffice.records.option import take


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that Typer sees each dataclass's fields, and the command gets the dataclass."""
    own = signature(command).parameters.values()
    groups: dict[str, Any] = {item.name: item.annotation for item in own if is_dataclass(item.annotation)}
    parameters = [item for item in own if item.name not in groups]
    for group in groups.values():
        for item in fields(group):
            flag = typer.Option("--" + item.name.replace("_", "-"), help=item.metadata["help"])
            typed = item.metadata["cli_type"] or item.type
            kind = Annotated[typed, flag]  # type: ignore[valid-type]
            parameters.append(Parameter(item.name, Parameter.KEYWORD_ONLY, default=item.default, annotation=kind))

    @wraps(command)
    def call(**options: Any) -> None:
        built = {name: take(group, options) for name, group in groups.items()}
        command(**built, **options)

    call.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {item.name: item.annotation for item in parameters}
    return call
