"""What a solver is asked, and what it gives back."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import DECIMAL_DIGITS

_ONE = 1 << 1074  # every float is a whole number of these parts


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
    """How far any chance may be from the truth."""
    reward: Fraction | None = None
    """The mean total of the rewards, where it was asked for."""
    reward_error: float = 0


def from_floats(chances: dict[Any, float], rounds: float, error: float) -> Ending:
    ratios = {label: max(0.0, float(chance)).as_integer_ratio() for label, chance in chances.items()}
    weights = {label: top * (_ONE // bottom) for label, (top, bottom) in ratios.items()}
    return Ending(weights, _ONE, Fraction(rounds), error + 10.0**-DECIMAL_DIGITS)
