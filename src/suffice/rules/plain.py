"""Results as JSON values."""

from typing import Any, ClassVar


def plain(value: Any) -> Any:
    """A value with its tuples as lists and its results as dictionaries."""
    if isinstance(value, (str, int, float)):
        return value
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    return value.to_json() if hasattr(value, "to_json") else value


class Plain:
    """A dataclass whose JSON is its fields. A field named `class_name` is written as `class`."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def to_json(self) -> dict[str, Any]:
        """This result as JSON values."""
        fields = self.__dataclass_fields__
        return {"class" if name == "class_name" else name: plain(getattr(self, name)) for name in fields}
