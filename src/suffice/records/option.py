"""Options are fields of frozen dataclasses. Each is defined once, and reaches Python, the command and the run."""

from dataclasses import field, fields
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from suffice.errors import InputError

T = TypeVar("T")


def option(default: T, help: str, *, cli_type: Any = None) -> T:
    """A field with its help text. `cli_type` is its type on the command line, where Python accepts more."""
    return field(default=default, metadata={"help": help, "cli_type": cli_type})


def check_choices(options: Any) -> None:
    """Refuse a value that is not among the choices of its `Literal` type."""
    for item in fields(options):
        value = getattr(options, item.name)
        for kind in (item.type, *get_args(item.type)):
            if get_origin(kind) is Literal and value not in (*get_args(kind), item.default):
                raise InputError(f"{item.name} is {value!r}; use one of {', '.join(get_args(kind))}.")


def take(kind: type[T], options: dict[str, Any]) -> T:
    """Build the dataclass `kind` from the keyword arguments that it knows, removing them from `options`."""
    return kind(**{item.name: options.pop(item.name) for item in fields(cast(Any, kind)) if item.name in options})


def changed(*groups: Any) -> dict[str, Any]:
    """The fields that are not at their default, as keyword arguments."""
    values = {item: getattr(group, item.name) for group in groups for item in fields(group)}
    return {
        item.name: value
        for item, value in values.items()
        if type(value) is not type(item.default) or value != item.default
    }
