"""A whole audit with nothing to download."""

from suffice.api.demo.story import demo

__all__ = ["demo"]
