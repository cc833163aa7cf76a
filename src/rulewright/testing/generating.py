"""Makes up options, sheets and moves for any ruleset, from its descriptions alone."""

import math
from collections.abc import Mapping
from contextlib import suppress
from random import Random
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import id_from
from rulewright.core.board.actions import PLACE, SET_UP
from rulewright.core.described import sheet_kinds
from rulewright.core.presentation.demo import Move
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, Group, Id, ListOf, Number, SheetInput, TableOf, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet

_WORDS = ("Ash", "Birch", "Cedar Elm", "Fir", "Hazel", "Larch")
_AWKWARD = (*"aZ7 ,;'\"=+-@()[]{}<>*_#\\\n\r\t\0é雪😀\xa0\u2028", "none", "1.0")
_TRIES = 20


class Maker:
    """Values are small, like those at a real table. With `wild`, they reach their limits and text is awkward."""

    def __init__(self, rules: Ruleset, random: Random, *, wild: bool = False) -> None:
        self.rules, self.random, self.wild = rules, random, wild
        self._reach = 3

    def one_in(self, times: int) -> bool:
        return self.random.randrange(times) == times - 1  # Hypothesis shrinks to 0, which must mean "no"

    def option_changes(self) -> dict[str, Any]:
        """Some options with other values."""
        return self.some(fields_of(type(self.rules.options)), None, one_in=5)

    def sheets(self) -> dict[str, dict[str, Any]]:
        """A valid sheet of each kind, and a few more."""
        kinds = list(sheet_kinds(self.rules))
        kinds += [self.random.choice(kinds) for _ in range(self.random.randint(1, 3))]
        made = {f"{kind}_{number}": self._sheet(kind) for number, kind in enumerate(kinds, start=1)}
        return {id: sheet.to_json() for id, sheet in made.items() if sheet}

    def board(self) -> list[Move]:
        """A small board, with most of the sheets that the rules hold on it."""
        ids = [each.id for each in self.rules.records.all(Sheet) if not self.one_in(4)]
        places = ({"sheet": id, "x": self.random.randint(0, 4), "y": self.random.randint(0, 4)} for id in ids)
        return [Move(SET_UP, {"width": 12, "height": 12}), *(Move(PLACE, place) for place in places)]

    def _sheet(self, kind: str) -> Any:
        fields = fields_of(sheet_kinds(self.rules)[kind])
        for _ in range(_TRIES):
            self._reach = self.random.choice((3, 12))
            with suppress(Invalid):
                return self.rules.sheet(kind, kind=kind, **self.some(fields, None, one_in=2))
        return None

    def move(self, action: Action) -> Move:
        """An action with inputs of the right types, naming sheets that the rules hold. They may still refuse it."""
        args: dict[str, Any] = {}
        rarity, self._reach = self.random.choice((8, 3, 1)), self.random.choice((3, 3, 12))
        for name, field in action.inputs.items():
            sheet = self._held(args.get(action.concerns(name) or ""))
            if action.name == "set" and name == "values" and sheet:
                args[name] = self.some(fields_of(type(sheet)), sheet, one_in=5)
            elif field.required or self.one_in(min(rarity, 2) if name in action.positional else rarity):
                args[name] = self.value(field, sheet)
                if isinstance(field, Whole) and args[name] not in (None, field.high) and self.one_in(10):  # 1 more fits
                    args[name] = {"roll": f"1d2{int(args[name]) - 1:+}"}
        return Move(action.name, args)

    def some(self, fields: Mapping[str, Field], sheet: Sheet | None, one_in: int) -> dict[str, Any]:
        """The required fields, and some of the others."""
        return {name: self.value(each, sheet) for name, each in fields.items() if each.required or self.one_in(one_in)}

    def value(self, field: Field, sheet: Sheet | None) -> Any:
        """A JSON value for a field. `sheet` is the one that it concerns."""
        random = self.random
        if field.nullable and self.one_in(8):
            return None
        if field.about.among and (words := self._among(field, sheet)) is not None:
            if isinstance(field, ListOf):
                return [word for word in words if self.one_in(2)]
            if words:
                return random.choice(words)
        match field:
            case Flag():
                return self.one_in(2)
            case Number():
                return self._number(field)
            case Text():
                return self._text(field)
            case Word():
                return random.choice(field.choices)
            case Id():
                return id_from("new", [each.id for each in self.rules.records.all(Sheet)])
            case SheetInput():
                ids = [each.id for each in self.rules.records.all(Sheet) if isinstance(each, field.kinds)]
                return random.choice(ids or ["nobody"])
            case ListOf():
                count = random.randint(int(field.low), int(min(field.high, field.low + 2)))
                return [self.value(field.item, sheet) for _ in range(count)]
            case TableOf():
                return {self._text(Text(low=1)): self.value(field.item, sheet) for _ in range(random.randint(0, 2))}
            case Group():
                return self.some(field.fields, sheet, one_in=2)
        return random.randint(0, 3)

    def _among(self, field: Field, sheet: Sheet | None) -> list[str] | None:
        assert field.about.among
        try:
            return list(field.about.among(self.rules, sheet))
        except AttributeError:
            if sheet is None:  # the words belong to a sheet that this move doesn't name
                return []
            raise

    def _number(self, field: Number) -> float:
        low, high = math.ceil(field.low), math.floor(field.high)
        if low > high or (self.wild and self.one_in(6)):
            return self.random.choice((field.low, field.high))
        usual = field.default if type(field.default) is int else 0
        near = min(max(usual, low), high)
        number = self.random.randint(max(low, near - 2), min(high, near + self._reach))
        return number if isinstance(field, Whole) or number == high else number + self.random.choice((0, 0.5))

    def _text(self, field: Text) -> str:
        text = self.random.choice(_WORDS)
        if self.wild:
            text = "".join(self.random.choice(_AWKWARD) for _ in range(self.random.randint(0, 5)))
        return (text + "x" * int(field.low - len(text.strip())))[: int(field.high)]

    def _held(self, id: Any) -> Sheet | None:
        return self.rules.records.find(Sheet, id) if isinstance(id, str) else None


def limits(field: Field) -> list[Any]:
    """The extreme values of a simple field."""
    values: list[Any] = [None] if field.nullable else []
    if isinstance(field, Number):
        return [*values, field.low, field.high]
    if isinstance(field, Word):
        return [*values, *field.choices]
    return [*values, False, True] if isinstance(field, Flag) else values
