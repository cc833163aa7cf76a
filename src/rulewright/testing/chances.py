"""Checks that a move, played many times with seeded dice, comes out as its exact odds say."""

import math
from collections import Counter
from fractions import Fraction
from typing import Any

from rulewright.common.errors import NotAllowed, RulewrightError, TooBig
from rulewright.core.fields import Flag, Text, Whole, Word
from rulewright.core.outcomes import Outcome
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Random
from rulewright.protocol import odds
from rulewright.testing.playing import Nonconforming, Played, copies, replay, require

ROLLS = 400
_SURPRISE = 18
"""Chance alone passes this less than once in 30 million comparisons (a Chernoff bound of 2 / e^18)."""
_MEASURABLE = Flag | Whole | Word | Text


def check_odds(rules: Ruleset, played: Played) -> bool:
    """Compare every value that the move gives or changes. False if its exact odds are too big to work out."""
    start = rules.using(records=Records(copies(played.before)))
    dice = Random(0)
    samples = [_sample(start, played, dice) for _ in range(ROLLS if played.faces else 1)]
    before = _values(start, None, played)
    paths = [path for path in samples[0] if all(path in sample for sample in samples)]
    paths = [path for path in paths if any(sample[path] != before.get(path) for sample in samples)] or paths[:1]
    if not paths:
        return False
    move = played.move
    try:
        reply = odds.odds({"steps": [{"action": move.action, "args": move.args}], "measure": paths}, start, files=False)
    except TooBig:
        return False
    except RulewrightError as error:
        raise Nonconforming(f"{move} can be played, but its odds are refused: {error}") from error
    exact = {tuple(values): Fraction(chance) for values, chance in reply["distribution"]}
    require(sum(exact.values()) == 1, f"The odds of {move} don't add up to 1.")
    for sample in samples:
        came = {path: sample[path] for path in paths}
        require(tuple(came.values()) in exact, f"{move} gave {came} in play, which the odds say is impossible.")
    for index, path in enumerate(paths):
        chances: dict[Any, Fraction] = {}
        for values, chance in exact.items():
            chances[values[index]] = chances.get(values[index], 0) + chance
        seen = Counter(sample[path] for sample in samples)
        for value, chance in chances.items():
            told = (
                f"{move} gave {path} = {value!r} in {seen[value]} of {len(samples)} plays, but the odds say {chance}."
            )
            require(_surprise(seen[value], len(samples), chance) < _SURPRISE, told)
    return True


def _sample(start: Ruleset, played: Played, dice: Random) -> dict[str, Any]:
    try:
        outcome, after = replay(start, played, dice)
    except NotAllowed:  # refused on these dice, which odds count as a skipped step
        return _values(start, None, played)
    return _values(after, outcome, played)


def _values(rules: Ruleset, outcome: Outcome | None, played: Played) -> dict[str, Any]:
    """Whatever odds can measure, by path: the outcome's fields, and those of sheets that were there before."""
    fields = rules.action(played.move.action).outcome
    found = {
        f"outcome.{name}": getattr(outcome, name, None) for name, it in fields.items() if isinstance(it, _MEASURABLE)
    }
    for old in played.before:
        if isinstance(sheet := rules.records.held.get(old.key), Sheet):
            values, readable = rules.values(sheet), rules.readable(type(sheet))
            found |= {f"{sheet.id}.{name}": values[name] for name in values if isinstance(readable[name], _MEASURABLE)}
    return found


def _surprise(seen: int, tries: int, chance: Fraction) -> float:
    """Minus the logarithm of a bound on the chance of a count this far from its mean."""
    return sum(
        count * (math.log(count * expected.denominator) - math.log(tries * expected.numerator))
        for count, expected in ((seen, chance), (tries - seen, 1 - chance))
        if count
    )
