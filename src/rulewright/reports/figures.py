"""The single numbers that sum up some odds, such as a mean or one value's chance."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import fraction_text, percent
from rulewright.dice.distribution import in_order
from rulewright.odds.results.odds import Odds
from rulewright.odds.results.result import Result
from rulewright.reports.numbers import change, number, value_text, with_error

_UNSEEN = 0.005
"""Less than rounding a mean for print changes it."""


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
        """An estimate is marked, and a mean has its error, unless that is too small to show: "≈3.142 ± 0.013"."""
        found = self.of(odds)
        if odds is None or found is None:
            return "endless" if odds is None else "—"
        if fractions and odds.exact:
            return fraction_text(found)
        text = chance_text(found, odds) if self.chance else number(found)
        error = None if self.chance else odds.rounds_error if self is ROUNDS else odds.mean_error
        if error is not None and (odds.sampling or error >= _UNSEEN):
            text = with_error(found, error)
        return text if odds.exact or text[0] in "<>" else f"≈{text}"

    def gain(self, old: Odds | None, new: Odds | None) -> Fraction | None:
        was, becomes = self.of(old), self.of(new)
        return None if was is None or becomes is None else becomes - was

    def change(self, old: Odds | None, new: Odds | None, fractions: bool = False) -> str:
        gain = self.gain(old, new)
        if old is None or new is None or gain is None:
            return "—"
        return change_text(gain, chance=self.chance, exact=old.exact and new.exact, fractions=fractions)


MEAN, ROUNDS, TRUE = Figure("Mean"), Figure("Mean rounds"), Figure("Chance", True, True)


def figures(result: Result, among: Iterable[Odds | None] | None = None) -> list[Figure]:
    """The figures that sum up a result, or those of its odds that are given."""
    found = [odds for odds in (result.all_odds() if among is None else among) if odds is not None]
    rounds = [ROUNDS] if any(odds.rounds is not None for odds in found) else []
    values = all_values(found)
    if all(map(yes_or_no, found)):
        # That play stops as it was told to is no news. Any other sure thing is.
        return rounds if values == [True] and result.query.measure == result.query.until else [TRUE, *rounds]
    if all(odds.numeric for odds in found):
        return [MEAN] if result.query.measure == "rounds" else [MEAN, *rounds]
    return [*(Figure(value_text(value), True, value) for value in values), *rounds]


def chance_text(chance: Fraction, odds: Odds) -> str:
    """An estimate can't know that something is impossible, or certain."""
    if odds.exact or 0 < chance < 1:
        return percent(chance)
    bound = min(max(odds.error_bound, 1e-15), 0.99)
    return f">{percent(1 - bound).lstrip('>')}" if chance else f"<{percent(bound)}"


def change_text(gain: Fraction, *, chance: bool, exact: bool, fractions: bool = False) -> str:
    if exact:
        return fraction_text(gain) if fractions else change(gain, chance=chance)
    return f"≈{change(gain, chance=chance)}" if abs(gain) > 1e-9 else "≈0"


def yes_or_no(odds: Odds) -> bool:
    return len(odds) > 0 and all(isinstance(value, bool) for value in odds)


def all_values(several: Sequence[Odds]) -> list[Any]:
    return sorted({value for odds in several for value in odds}, key=in_order)
