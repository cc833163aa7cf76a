"""What a solver is asked, and what it gives back."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import DECIMAL_DIGITS


class Stopping(Struct, frozen=True):
    """When runs stop, and how to sort them."""

    label: Callable[[int, int], Hashable]
    """What a run counts as, given its last state and its rounds. It may be `EXCLUDED`."""
    ceiling: int | None
    early: bool
    """Whether a run can stop before the ceiling."""
    timed: bool
    """Whether the label depends on the rounds."""


class Ending(Struct):
    """The weight of each label, and their sum. The means are over the runs that are not `EXCLUDED`."""

    weights: dict[Any, int]
    total: int
    rounds: Fraction
    error: float = 0
    """How far the chances may be from the truth, all added up."""
    rounds_error: float = 0
    reward: Fraction | None = None
    """The mean total of the rewards, where it was asked for."""
    reward_error: float | None = 0
    """What the measure's mean may be off by, beyond what `error` accounts for. None if there is no telling."""


def from_floats(chances: Mapping[Any, float], rounds: float, error: float, rounds_error: float = 0) -> Ending:
    """The chances are scaled to add up to 1, which can double their error."""
    ratios = {label: max(0.0, float(chance)).as_integer_ratio() for label, chance in chances.items()}
    unit = max(bottom for _, bottom in ratios.values())  # all are powers of two
    weights = {label: top * (unit // bottom) for label, (top, bottom) in ratios.items()}
    error = 2 * float(error) + 10.0**-DECIMAL_DIGITS
    return Ending(weights, sum(weights.values()), Fraction(rounds), error, float(rounds_error))
