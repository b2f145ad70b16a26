"""Turning the loose arguments of the public calls into models and options."""

from typing import Any

from suffice.errors import InputError
from suffice.models.load import ModelSource, load_model
from suffice.models.model import Model
from suffice.records.model_options import ModelOptions
from suffice.records.option import changed


def as_model(model: Model | ModelSource, options: ModelOptions) -> Model:
    if not isinstance(model, Model):
        return load_model(model, **changed(options))
    require_unused(options, "load_model")
    return model


def require_unused(options: Any, loader: str) -> None:
    if given := changed(options):
        raise InputError(f"Give {', '.join(given)} to {loader}; they cannot change what is already loaded.")


def require_known(options: dict[str, Any], call: str) -> None:
    """Called once every options class has taken its own."""
    if options:
        raise TypeError(f"{call}() got an unexpected keyword argument {next(iter(options))!r}")
