"""Dice notation, such as `4d6kh3`. One parse serves the roll, its exact odds and its reading in words."""

from typing import TYPE_CHECKING

from rulewright.dice import rolling
from rulewright.dice.grammar import EXPLODE_LIMIT, read
from rulewright.dice.rollers import Random, Roller
from rulewright.dice.rolling import Rolled

if TYPE_CHECKING:
    from rulewright.odds import Distribution

__all__ = ["distribution", "roll"]


def roll(text: str, dice: Roller | None = None, *, explode_limit: int = EXPLODE_LIMIT) -> Rolled:
    """Roll a text. Whoever gives `dice` calls their `start` and `finish`."""
    notation, explode_limit = read(text, explode_limit)
    return rolling.roll(notation, Random() if dice is None else dice, explode_limit)


def distribution(text: str, *, explode_limit: int = EXPLODE_LIMIT) -> "Distribution":
    """The exact chance of each total."""
    from rulewright.odds import notation as asking  # a roll needn't load the odds

    return asking.distribution(*read(text, explode_limit))
