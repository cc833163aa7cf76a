"""The single numbers that sum up some odds, such as a mean or one value's chance."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import fraction_text
from rulewright.dice.distribution import in_order
from rulewright.odds.answers import Odds
from rulewright.reports.numbers import change, number, percent, value_text


class Figure(Struct, frozen=True):
    """The mean, the mean rounds, or the chance of one value. Where a sweep's run is endless, the odds are None."""

    name: str
    chance: bool = False
    value: Any = None

    def of(self, odds: Odds | None) -> Fraction | None:
        if odds is None:
            return None
        if self.chance:
            return odds.chance(self.value)
        return odds.rounds if self is ROUNDS else odds.mean if odds.numeric else None

    def text(self, odds: Odds | None, fractions: bool = False) -> str:
        found = self.of(odds)
        if odds is None or found is None:
            return "endless" if odds is None else "—"
        if fractions and odds.exact:
            return fraction_text(found)
        text = chance_text(found, odds) if self.chance else number(found)
        return text if odds.exact or text[0] in "<>" else f"≈{text}"

    def gain(self, old: Odds | None, new: Odds | None) -> Fraction | None:
        was, becomes = self.of(old), self.of(new)
        return None if was is None or becomes is None else becomes - was

    def change(self, old: Odds | None, new: Odds | None) -> str:
        gain = self.gain(old, new)
        return "—" if gain is None else change(gain, chance=self.chance)


MEAN, ROUNDS, TRUE = Figure("Mean"), Figure("Mean rounds"), Figure("Chance", True, True)


def figures(several: Iterable[Odds | None]) -> list[Figure]:
    """The figures that sum up all these answers to one question."""
    found = [odds for odds in several if odds is not None]
    rounds = [ROUNDS] if any(odds.rounds is not None for odds in found) else []
    values = all_values(found)
    if all(map(yes_or_no, found)):
        return rounds if rounds and values == [True] else [TRUE, *rounds]
    if all(odds.numeric for odds in found):
        return [MEAN] if all(odds.mean == odds.rounds for odds in found) else [MEAN, *rounds]
    return [*(Figure(value_text(value), True, value) for value in values), *rounds]


def chance_text(chance: Fraction, odds: Odds) -> str:
    """An estimate can't know that something is impossible, or certain."""
    if odds.exact or 0 < chance < 1:
        return percent(chance)
    bound = max(odds.error_bound, 1e-15)
    return f">{percent(1 - bound).lstrip('>')}" if chance else f"<{percent(bound)}"


def yes_or_no(odds: Odds) -> bool:
    return all(isinstance(value, bool) for value in odds)


def all_values(several: Sequence[Odds]) -> list[Any]:
    return sorted({value for odds in several for value in odds}, key=in_order)
