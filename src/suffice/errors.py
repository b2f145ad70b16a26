"""The errors that users are meant to read. Each names the thing at fault, the cause and the way out."""


class InputError(ValueError):
    """A file, option or value that cannot be used. The command exits with 2; an audit skips just that image."""


class ModelError(InputError):
    """A model that cannot be loaded, or whose answers cannot be trusted."""
