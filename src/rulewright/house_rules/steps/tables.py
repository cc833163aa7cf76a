"""Tables of rows, and the `look_up` step."""

from bisect import bisect_left
from itertools import accumulate
from math import ceil, inf
from typing import Any

from msgspec import Struct, defstruct

from rulewright.common.errors import Invalid, at
from rulewright.common.words import quoted, unknown
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.expressions import functions
from rulewright.expressions.readers import Reader
from rulewright.house_rules.format.names import check_name
from rulewright.house_rules.format.shape import Entry
from rulewright.house_rules.steps.running import Frame
from rulewright.house_rules.steps.scope import Scope
from rulewright.house_rules.steps.types import hint_of


class Table(Struct, frozen=True):
    rows: list[Any]
    ends: list[float]
    """The highest number that each row, or an earlier one, takes."""


def table(entry: Entry) -> Table:
    """An entry under `[tables]`. A row with no `upto` takes the next number, from 1."""
    if not (rows := entry.get("rows")):
        raise Invalid("It is missing. A table needs at least one row.", "rows")
    columns: dict[str, Field] = {}
    ends: list[float] = [0]
    for index, row in enumerate(rows):
        for name, cell in row.items():
            with at("rows", index, name):
                field = _cell(Number().read(cell) if check_name(name, of_column=True) == "upto" else cell)
                columns[name] = functions.either(name, columns.get(name, field), field)
        ends.append(row.get("upto", ends[-1] + 1))
    struct = defstruct("Row", [(name, hint_of(field), None) for name, field in columns.items()], frozen=True)
    return Table([struct(**row) for row in rows], [*accumulate(ends[1:-1], max), inf])


def _cell(cell: Any) -> Field:
    if isinstance(cell, str):
        return Word(choices=(Text().read(cell),))
    if not isinstance(cell, int | float):
        raise Invalid(f"It must be text, a number, true or false, not {quoted(cell)}.")
    return Flag() if isinstance(cell, bool) else Whole() if isinstance(cell, int) else Number()


def looking_up(entry: Entry, scope: Scope) -> Reader:
    """The row for a number. In one of the game's own tables, such as `options.fear_table`, rows count from 1."""
    with at("look_up"):
        number = scope.value_for(Number(), "look_up", entry["look_up"])
    name, own = entry["in"], scope.game.tables
    if name in own:
        rows, ends, struct = own[name].rows, own[name].ends, type(own[name].rows[0])
        return Reader(
            lambda frame: None if (it := number(frame)) is None else rows[bisect_left(ends, it)],
            Group(struct=struct, fields=fields_of(struct)),
        )
    lists = {f"options.{each}": it.item for each, it in scope.fields("options").items() if isinstance(it, ListOf)}
    if name not in lists:
        raise unknown("table", name, [*own, *lists]).inside("in")
    read = scope.reader(name).read

    def row(frame: Frame) -> Any:
        if (it := number(frame)) is None or not (rows := read(frame)):
            return None
        return rows[min(max(ceil(it), 1), len(rows)) - 1]

    return Reader(row, lists[name])
