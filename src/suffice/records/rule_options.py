"""How long the learned lists may be."""

from dataclasses import dataclass

from suffice.errors import InputError
from suffice.records.option import option


@dataclass(frozen=True)
class RuleOptions:
    """Options of `learn_rules`."""

    max_rules: int = option(30, "Most rules in the compact list.")
    max_core: int = option(10, "Most core concepts for a class.")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value < 1:
                raise InputError(f"{name} is {value}; it must be at least 1.")
