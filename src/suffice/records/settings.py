"""The settings that decide what an explanation says. A run stores them and never mixes two."""

from dataclasses import dataclass
from typing import Literal

from suffice.errors import InputError
from suffice.records.option import check_choices, option

GUIDED_BUDGET = 500
NECESSARY_FOR_ONE_IMAGE = 3


@dataclass(frozen=True)
class Settings:
    """How concepts are hidden, what counts as sufficient, and how the sets are searched for."""

    tau: float = option(0.95, "A set is sufficient if it keeps this share of the full image's score.")
    search: Literal["guided", "beam", "exact"] = option(
        "guided", "guided needs the fewest queries; beam is the paper's Algorithm 1; exact proves its answer."
    )
    beam_width: int = option(3, "Sets that the beam search keeps at each depth.")
    successors: int | None = option(None, "Concepts that the beam search adds to each set. Default: all.")
    budget: int | None = option(
        None, f"Most queries for one image. Default: {GUIDED_BUDGET} for guided, no cap for beam and exact."
    )
    fill: Literal["blur", "zero", "mean"] = option(
        "blur", "What replaces a hidden concept: the blurred photo, black, or the photo's mean colour."
    )
    blur: float = option(0.085, "Sigma of the blur, as a fraction of the input's short side.")
    feather: float = option(0.01, "Sigma that softens the masks' edges, as a fraction of the input's short side.")
    score: Literal["probability", "logit"] = option("probability", "What is compared with the threshold.")
    necessary: int | None = option(
        None, f"Necessary sets to look for. Default: {NECESSARY_FOR_ONE_IMAGE} for one image, none in an audit."
    )

    def __post_init__(self) -> None:
        check_choices(self)
        for name, valid, wanted in (
            ("tau", 0 < self.tau <= 1, "above 0 and at most 1"),
            ("beam_width", self.beam_width >= 1, "at least 1"),
            ("successors", self.successors is None or self.successors >= 1, "at least 1"),
            ("budget", self.budget is None or self.budget >= 2, "at least 2, for the full image and the blank"),
            ("blur", 0 < self.blur <= 1, "a fraction of the short side (not pixels), above 0 and at most 1"),
            ("feather", 0 <= self.feather <= 0.1, "a fraction of the short side (not pixels), from 0 to 0.1"),
            ("necessary", self.necessary is None or self.necessary >= 0, "0 or more"),
        ):
            if not valid:
                raise InputError(f"{name} is {getattr(self, name)}; it must be {wanted}.")

    @property
    def query_cap(self) -> int | None:
        """The budget in force."""
        return GUIDED_BUDGET if self.budget is None and self.search == "guided" else self.budget
