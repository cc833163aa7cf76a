"""Dice notation, such as `4d6kh3`. One parse serves the roll, its exact odds and its reading in words."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rulewright.common.errors import Invalid
from rulewright.core.run.outcomes import Outcome
from rulewright.dice.notation import rolling
from rulewright.dice.notation.grammar import EXPLODE_LIMIT, read
from rulewright.dice.notation.listed_words import listed_words
from rulewright.dice.rollers import Random, Roller
from rulewright.dice.source import Dice

if TYPE_CHECKING:
    from rulewright.dice.distribution import Distribution

__all__ = ["check", "distribution", "roll"]


class Rolled(Outcome):
    """A free roll."""

    total: int
    comment: str

    def story(self) -> str:
        return str(self.__dict__["told"])


class Picked(Outcome):
    """A free roll on a list of words."""

    words: tuple[str, ...]
    comment: str

    def story(self) -> str:
        return str(self.__dict__["told"])


def roll_words(text: str, dice: Dice) -> Picked | None:
    """Roll a list of words, such as `1d{teddy,torch,key}`. None if the text is any other roll."""
    if (asked := listed_words(text)) is None:
        return None
    notation = f"{asked.picks}d{{{','.join(asked.words)}}}"
    picked = Picked(tuple(dice.draw(asked.words, None, "Roll") for _ in range(asked.picks)), asked.comment)
    picked.__dict__["told"] = f"{asked.comment}{': ' * bool(asked.comment)}{notation} → {', '.join(picked.words)}."
    return picked


def roll(
    text: str,
    dice: Dice | None = None,
    *,
    explode_limit: int = EXPLODE_LIMIT,
    values: Mapping[str, object] | None = None,
    quick: bool = False,
) -> Rolled:
    """Roll a text. Whoever gives `dice` calls their `start` and `finish`.

    `values` are what each `@name` stands for. A `quick` roll is refused if it would take over about 0.1 s.
    """
    notation, explode_limit = read(text, explode_limit, values)
    if dice is None or isinstance(dice, Roller):
        total, told = rolling.roll(notation, (dice or Random()).roll, explode_limit, quick)
    elif values and "@" in notation.text:
        raise Invalid('In a rule, put the numbers in the text: self.dice.total_of(f"1d6+{kid.feet}", kid, "Run").')
    else:  # a rule has passed on the dice of the odds, which know totals and no faces
        total = dice.handful(("total_of", text, explode_limit), None, notation.text)
        told = f"{notation.text} → {total}."
    rolled = Rolled(total, notation.comment)
    rolled.__dict__["told"] = told
    return rolled


def check(text: str) -> None:
    """Raise `Invalid`, with the spelling that works, unless the text is a roll. No dice are rolled."""
    read(text)


def distribution(text: str, *, explode_limit: int = EXPLODE_LIMIT) -> "Distribution":
    """The exact chance of each total."""
    from rulewright.odds.engine import dice_notation as asking  # a roll needn't load the odds

    return asking.distribution(*read(text, explode_limit))
