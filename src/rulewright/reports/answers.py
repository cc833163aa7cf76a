"""The protocol's replies, read back into numbers."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import fraction_text, read_fraction
from rulewright.dice.distribution import in_order
from rulewright.odds import Distribution
from rulewright.reports.numbers import number, percent, value_text

Json = Mapping[str, Any]


class Figure(Struct, frozen=True):
    """One number that sums up an answer: its mean, its mean rounds, or the chance of one value."""

    name: str
    chance: bool = False
    value: Any = None

    def of(self, answer: "Answer") -> Fraction | None:
        if not answer.chances:
            return None
        if self.chance:
            return answer.chances.chance(self.value)
        found = answer.reply.get("rounds" if self is ROUNDS else "mean")
        return None if found is None else read_fraction(found)

    def text(self, answer: "Answer", fractions: bool = False) -> str:
        found = self.of(answer)
        if found is None:
            return "endless" if "error" in answer.reply else "—"
        if not answer.exact:
            text = answer.percent(found) if self.chance else number(found)
            return text if text[0] in "<>" else f"≈{text}"
        return fraction_text(found) if fractions else percent(found) if self.chance else number(found)


MEAN, ROUNDS, TRUE = Figure("Mean"), Figure("Mean rounds"), Figure("Chance", True, True)


class Answer:
    """One `odds` reply: a whole answer, a side of a comparison or a cell of a sweep."""

    def __init__(self, reply: Json) -> None:
        self.reply = reply
        self.exact = bool(reply.get("exact", True))
        self.chances = _distribution(reply.get("distribution", ()))
        self.yes_or_no = all(isinstance(value, bool) for value in self.chances)
        self.counts = self.chances.numeric and not self.yes_or_no

    def percent(self, chance: Fraction) -> str:
        """An estimate can't know that something is impossible, or certain."""
        if self.exact or 0 < chance < 1:
            return percent(chance)
        bound = max(float(self.reply["error_bound"]), 1e-15)
        return f">{percent(1 - bound).lstrip('>')}" if chance else f"<{percent(bound)}"

    def caveats(self) -> list[str]:
        """What the figures alone would not tell."""
        skipped = self.reply.get("skipped", ())
        said = [f"Step {each['step']} ({each['action']}) can be skipped: {each['why']}" for each in skipped]
        if dropped := self.reply.get("dropped"):
            once = dict.fromkeys(re.sub(r"^field \w+\.", "field ", each) for each in dropped)  # not once a sheet
            said.append(f"These rules have no {', no '.join(once)}.")
        return [*said, *filter(None, [self.reply.get("note")])]


def figures(answers: Sequence[Answer]) -> list[Figure]:
    """The figures that sum up all these answers to one question."""
    rounds = [ROUNDS] * any("rounds" in answer.reply for answer in answers)
    values = all_values(answers)
    if all(answer.yes_or_no for answer in answers):
        return rounds if rounds and values == [True] else [TRUE, *rounds]
    if all(answer.chances.numeric for answer in answers):
        measures_rounds = all(answer.reply.get("mean") == answer.reply.get("rounds") for answer in answers)
        return [MEAN] if measures_rounds else [MEAN, *rounds]
    return [*(Figure(value_text(value), True, value) for value in values), *rounds]


def all_values(answers: Sequence[Answer]) -> list[Any]:
    return sorted({value for answer in answers for value in answer.chances}, key=in_order)


def measured(request: Json) -> str:
    """What a request measures, as its asker wrote it."""
    measure = request.get("measure", "total")
    return measure if isinstance(measure, str) else ", ".join(measure)


def _distribution(pairs: Sequence[Sequence[Any]]) -> Distribution:
    """Over one denominator, so that no long fraction is reduced a second time."""
    parts = [(_hashable(value), *chance.partition("/")[::2]) for value, chance in pairs]
    bottoms = {text: read_fraction(text or "1").numerator for text in {bottom for _, _, bottom in parts}}
    tops = {text: read_fraction(text) for text in {top for _, top, _ in parts}}
    common = lcm(*bottoms.values())
    decimal = lcm(*{top.denominator for top in tops.values()})  # 1, unless this is an estimate
    scales = {text: common // bottom for text, bottom in bottoms.items()}
    whole = {text: top.numerator * (decimal // top.denominator) for text, top in tops.items()}
    return Distribution({value: whole[top] * scales[bottom] for value, top, bottom in parts})


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        value = list(value.values())
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
