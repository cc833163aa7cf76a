"""What a sweep varies: the values along each axis, and the query at each of them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import BadValue, Invalid, TooBig
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.fields import Field, ListOf, Number, Text, read_all, read_at
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.odds.query import Query
from rulewright.odds.result import Axes
from rulewright.odds.setting import all_sheets, sheet_fields

MAX_CELLS = 2_500

_AXIS = {
    "vary": Text(name="vary", low=1),
    "values": ListOf(name="values", item=Field(), low=1, high=MAX_CELLS, default=None),
    **{name: Number(name=name, default=None) for name in ("from", "to", "by")},
}


def read_axes(over: Sequence[Mapping[str, Any]]) -> Axes:
    axes = dict(_axis(index, axis) for index, axis in enumerate(over))
    if len(axes) < len(over):
        raise Invalid(f"over varies {quoted(next(iter(axes)))} twice. Name two different things.")
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise TooBig(f"A sweep can have at most {MAX_CELLS:,} cells. Use fewer values.")
    return axes


def can_vary(rules: Ruleset, query: Query, name: str) -> bool:
    """Whether these rules have the input, option or sheet field of that name."""
    owner, _, field = name.rpartition(".")
    if owner in (sheets := all_sheets(query)):
        return field in sheet_fields(rules, sheets[owner])
    inputs = {each for step in query.steps for each in rules.action(step.action).inputs}
    options = fields_of(type(rules.options))
    return field in {"": {"repeat", *inputs, *options}, "args": inputs, "options": options}.get(owner, ())


def _axis(index: int, given: Mapping[str, Any]) -> tuple[str, list[Any]]:
    try:
        axis = read_all(_AXIS, given)
        if axis.keys() - {"vary"} not in ({"values"}, {"from", "to"}, {"from", "to", "by"}):
            raise BadValue("needs either values, or from and to.")
        if "values" in axis:
            return axis["vary"], list(axis["values"])
        first, last, by = (Fraction(str(axis.get(name, 1))) for name in ("from", "to", "by"))
        if by <= 0 or last < first:
            raise BadValue("must go upwards: to can't be less than from, and by must be more than 0.")
    except BadValue as error:
        raise error.inside("over", index) from None
    values = (first + by * step for step in range(min((last - first) // by, MAX_CELLS) + 1))
    return axis["vary"], [int(value) if value.denominator == 1 else float(value) for value in values]


def varied(rules: Ruleset, query: Query, name: str, value: Any) -> Query:
    """The question with one thing set."""
    owner, _, field = name.rpartition(".")
    sheets, options = all_sheets(query), fields_of(type(rules.options))
    inputs = [rules.action(step.action).inputs for step in query.steps]
    if owner in sheets:
        sheet = query.sheets.get(owner, {})
        return replace(
            query, sheets=query.sheets | {owner: {**sheet, field: value} if isinstance(sheet, Mapping) else sheet}
        )
    if name == "repeat":
        return replace(query, repeat=read_at(name, fields_of(Query)[name], value))
    if owner in ("", "args") and any(field in takes for takes in inputs):
        steps = (
            replace(step, args=step.args | {field: value}) if field in takes else step
            for step, takes in zip(query.steps, inputs, strict=True)
        )
        return replace(query, steps=tuple(steps))
    if owner in ("", "options") and field in options:
        return replace(query, options=query.options | {field: value})
    if owner not in ("", "args", "options"):
        raise unknown("sheet", owner, sheets)
    stored = [f"{id}.{each}" for id in sheets for kind in rules.sheet_kinds().values() for each in fields_of(kind)]
    known = [*(each for takes in inputs for each in takes), *stored, *options, "repeat"]
    raise Invalid(f"vary: {quoted(name)} is not an input, an option or ID.FIELD. {hint(field, known)}")
