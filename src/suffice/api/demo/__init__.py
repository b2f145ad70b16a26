"""A whole audit with nothing to download."""

from suffice.api.demo.story import EXPECTED, demo

__all__ = ["EXPECTED", "demo"]
