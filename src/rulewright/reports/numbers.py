"""Chances and means as people say them. Rounding never turns a possibility into a certainty, either way."""

from fractions import Fraction
from typing import Any

from rulewright.core.run.outcomes import in_words
from rulewright.dice.digits import rounded_up, significant

_TINY = Fraction(1, 1_000_000)
_HUGE = 10**15


def one_in(chance: Fraction | float) -> str:
    """A chance as "1 in 12", or "11 in 12" for what is likelier than not."""
    chance = Fraction(chance)
    if chance in (0, 1):
        return "always" if chance else "never"
    if chance.denominator <= 20:
        return f"{chance.numerator} in {chance.denominator}"
    if chance < Fraction(1, 2):
        return f"1 in {_roughly(1 / chance)}"
    tries = round(1 / (1 - chance))
    if tries >= 20:
        return f"all but 1 in {_roughly(1 / (1 - chance))}"
    near = chance.limit_denominator(20)
    return f"about {near.numerator} in {near.denominator}"


def number(value: Fraction | float) -> str:
    """A mean, to two places, or to two figures if it is small."""
    value = Fraction(value)
    if value.denominator == 1 and abs(value) < _HUGE:
        return f"{value.numerator:,}"
    if abs(value) >= _HUGE or abs(value) < _TINY:
        return f"{significant(value, 3):e}"
    return f"{significant(value, 2):f}" if abs(value) < Fraction(1, 10) else f"{float(value):,.2f}"


def with_error(mean: Fraction, error: float) -> str:
    """A mean and its error, as "3.142 ± 0.013". The error allows for the rounding of the mean too."""
    if not error:
        return f"{number(mean)} ± 0"
    places = max(0, 1 - significant(Fraction(error), 2).adjusted())
    if places > 9 or abs(mean) + error >= _HUGE:
        shown = significant(mean, 12)
        return f"{shown:g} ± {rounded_up(error + float(abs(Fraction(shown) - mean)), 2):.2g}"
    rounded = round(mean, places)
    return f"{float(rounded):,.{places}f} ± {rounded_up(error + float(abs(rounded - mean)), 2):,.{places}f}"


def change(difference: Fraction | float, *, chance: bool) -> str:
    """A difference with its sign. That of two chances is in percentage points."""
    if difference == 0:
        return "same"
    size = number(abs(Fraction(difference)) * (100 if chance else 1))
    return f"{'+' if difference > 0 else '−'}{size}{' pts' if chance else ''}"


def value_text(value: Any) -> str:
    """A measure's value. That of a joint measure is its parts in a row."""
    if isinstance(value, list | tuple) and value:
        return ", ".join(map(in_words, value))
    return in_words(value)


def _roughly(value: Fraction) -> str:
    if value >= 10**10:
        return f"{significant(value, 2):e}"
    return f"{round(value):,}" if value >= 10 or value.denominator == 1 else f"{float(value):.1f}"
