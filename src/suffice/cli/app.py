"""The list of commands, and how their errors end."""

import sys
from importlib import import_module
from io import TextIOWrapper

import typer

from suffice.cli.groups import with_option_groups
from suffice.errors import InputError
from suffice.progress import say

COMMANDS = (
    *("demo", "explain", "audit", "inspect", "annotate"),
    *("rules", "findings", "report", "compare", "verify", "export"),
)

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def _suffice() -> None:
    """Find what an image classifier needs to see."""


for _name in COMMANDS:
    app.command(_name)(with_option_groups(getattr(import_module(f"suffice.cli.{_name}"), _name)))


def main() -> None:
    """Run the command. Unusable input ends in one message and exit code 2, with no traceback."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="suffice")
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2)
