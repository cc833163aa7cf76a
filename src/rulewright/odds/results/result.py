"""The result of a `Query`: an `Answer` for each side. A plain query has one side with one cell."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rulewright.common.plain_data import as_json
from rulewright.dice.digits import decimal_text, fraction_text, fraction_texts
from rulewright.dice.distribution import in_order
from rulewright.odds.query.parts import Query
from rulewright.odds.results.answer import Answer, Cell
from rulewright.odds.results.odds import Odds

Json = dict[str, Any]
Axes = Mapping[str, Sequence[Any]]
"""The values of each thing that a sweep varies."""


class Result(Struct, frozen=True):
    query: Query
    answers: Sequence[Answer]
    axes: Axes = {}
    target: Fraction | None = None

    @property
    def exact(self) -> bool:
        return all(odds.exact for odds in self.all_odds())

    def all_odds(self) -> list[Odds]:
        return [cell.odds for answer in self.answers for cell in answer.cells if cell.odds is not None]

    def to_json(self) -> Json:
        """The protocol's reply."""
        if not self.query.sides:
            return self._answer_json(self.answers[0])
        sides = [{"label": it.label, "dropped": list(it.dropped)} | self._answer_json(it) for it in self.answers]
        reply = {"exact": self.exact, "sides": sides}
        if self.axes:
            return reply
        first, *others = self.answers
        return reply | {"differences": [{"label": it.label} | _difference(first.odds, it.odds) for it in others]}

    def _answer_json(self, answer: Answer) -> Json:
        if not self.axes:
            return answer.odds.to_json() | (asdict(answer.roll) if answer.roll else {})
        over = [{"vary": name, "values": values} for name, values in self.axes.items()]
        reply = {"exact": self.exact, "over": over, "cells": [_cell_json(cell) for cell in answer.cells]}
        if self.target is None:
            return reply
        return reply | {"nearest": _cell_json(answer.nearest(self.target)), "reached": answer.reaches(self.target)}


def _cell_json(cell: Cell) -> Json:
    found = {} if cell.odds is None else cell.odds.to_json()
    return {"at": list(cell.at)} | found | ({"error": cell.error.to_json()} if cell.error else {})


def _difference(first: Odds, other: Odds) -> Json:
    """The other's chances and means, less the first's."""
    listed = len(first) > 0 and len(other) > 0  # where the values have no end, there is only a mean
    values = sorted(first.keys() | other.keys(), key=in_order) if listed else []
    bottom = first.denominator * other.denominator
    tops = [
        other.weights.get(value, 0) * first.denominator - first.weights.get(value, 0) * other.denominator
        for value in values
    ]
    exact = first.exact and other.exact
    text = fraction_text if exact else decimal_text
    texts = fraction_texts(tops, bottom) if exact and listed else [text(Fraction(top, bottom)) for top in tops]
    reply: Json = {"distribution": list(map(list, zip(as_json(values), texts, strict=True)))} if listed else {}
    if first.numeric and other.numeric:
        reply["mean"] = text(other.mean - first.mean)
    if first.rounds is not None and other.rounds is not None:
        reply["rounds"] = text(other.rounds - first.rounds)
    return reply
