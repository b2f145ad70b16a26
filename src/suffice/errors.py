"""The errors that users are meant to read. Each names the thing at fault, the cause and the way out."""

from typing import NoReturn


class InputError(ValueError):
    """A file, option or value that cannot be used. The command exits with 2; an audit skips just that image."""


class ModelError(InputError):
    """A model that cannot be loaded, or whose answers cannot be trusted."""


def cause(error: BaseException) -> str:
    """The first line of a library's error, for a message of our own."""
    return str(error).strip().split("\n")[0] or type(error).__name__


def refuse(message: str, *_: object) -> NoReturn:
    """With `partial`, a picklable stand-in for reading one image, so that it is skipped when its turn comes."""
    raise InputError(message)
