"""The `suffice` command: parses arguments and calls the library."""

from suffice.cli.app import main

__all__ = ["main"]
