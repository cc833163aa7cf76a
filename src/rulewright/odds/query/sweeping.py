"""A sweep's axes, and the query with the value at one of their paths changed."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.described import action_named, record_kinds
from rulewright.core.options import options_with
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, Group, ListOf, Number, TableOf, Text, read_all, read_at
from rulewright.core.schema.hints import fields_of
from rulewright.odds.query.parts import FIELDS, Query, Step, actions_in, read_query, with_actions
from rulewright.odds.query.starting_state import all_sheets, names_of, sheet_fields
from rulewright.odds.results.result import Axes

MAX_CELLS = 2_500

_AXIS = {
    "vary": Text(name="vary", low=1),
    "values": ListOf(name="values", item=Field(), low=1, high=MAX_CELLS, default=None),
    **{name: Number(name=name, default=None) for name in ("from", "to", "by")},
}


def read_axes(over: Sequence[Mapping[str, Any]]) -> Axes:
    axes = dict(_axis(index, axis) for index, axis in enumerate(over))
    if len(axes) < len(over):
        raise Invalid(f"It varies {quoted(next(iter(axes)))} twice. Name two different things.", "over")
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise TooBig(f"A sweep can have at most {MAX_CELLS:,} cells. Use fewer values.")
    return axes


def read_target(query: Query) -> Fraction | None:
    """The mean that the query seeks, if it seeks one."""
    if query.target is None:
        return None
    if not query.over:
        raise Invalid("It needs something to vary, whose values are then searched.", "target")
    if isinstance(query.target, str) and re.fullmatch(r"-?\d{1,15}(/[1-9]\d{0,14})?", query.target):
        return Fraction(query.target)
    return Fraction(str(read_at("target", Number(), query.target)))


def _axis(index: int, given: Mapping[str, Any]) -> tuple[str, list[Any]]:
    try:
        axis = read_all(_AXIS, given)
        if axis.keys() - {"vary"} not in ({"values"}, {"from", "to"}, {"from", "to", "by"}):
            raise Invalid("It has nothing to try.", remedy="Give either {values}, or {from} and {to}.")
        if "values" in axis:
            return axis["vary"], list(axis["values"])
        first, last, by = (Fraction(str(axis.get(name, 1))) for name in ("from", "to", "by"))
        if by <= 0 or last < first:
            raise Invalid("It must go upwards.", remedy="Make {to} at least {from}, and {by} more than 0.")
    except Invalid as error:
        raise error.inside("over", index) from None
    values = (first + by * step for step in range(min((last - first) // by, MAX_CELLS) + 1))
    return axis["vary"], [int(value) if value.denominator == 1 else float(value) for value in values]


def varied(rules: Ruleset, query: Query, name: str, value: Any) -> Query:
    """The query with one thing set. A list's items count from 1, as in `mob.members.1.count` or `steps.2.repeat`."""
    first, *rest = path = name.split(".")
    sheets, options = all_sheets(query), fields_of(type(rules.options))
    inputs = {
        key: it for step in actions_in(query.steps) for key, it in action_named(rules, step.action).inputs.items()
    }
    others = record_kinds(rules)
    if first == "sheets" and first not in sheets and rest[1:]:
        first, *rest = rest
    if first in sheets and rest:
        changed = _set(name, sheet_fields(rules, sheets[first]), sheets[first], rest, value)
        return replace(query, sheets=query.sheets | {first: {**query.sheets.get(first, {}), **changed}})
    if name == "repeat":
        return replace(query, repeat=read_at(name, FIELDS[name], value))
    if first == "steps" and rest:
        steps = _with_step_varied(rules, query.steps, name, rest, value)
        return replace(query, steps=read_query({"steps": to_builtins(steps)}).steps)
    if first in others and rest[1:] and (key := f"{first}/{rest[0]}") in query.records:
        changed = _set(name, fields_of(others[first]), query.records[key], rest[1:], value)
        return replace(query, records=query.records | {key: query.records[key] | changed})
    if first in inputs or (first == "args" and rest and rest[0] in inputs):
        path = path if first in inputs else rest

        def with_input(step: Step) -> Step:
            takes = action_named(rules, step.action).inputs
            changed = _set(name, takes, step.args, path, value) if path[0] in takes else {}
            return replace(step, args=step.args | changed)

        return replace(query, steps=with_actions(query.steps, with_input))
    if first in options or (first == "options" and rest):
        current = as_json(options_with(rules, query.options)) if rest else {}
        changed = _set(name, options, current, path if first in options else rest, value)
        return replace(query, options=query.options | changed)
    if rest and first != "args":
        raise unknown("sheet", first, [*sheets, *options])
    stored = [f"{id}.{each}" for id, sheet in sheets.items() for each in sheet_fields(rules, sheet)]
    known = [*inputs, *stored, *options, "repeat"]
    raise Invalid(f"{quoted(name)} is not an input, an option or ID.FIELD. {hint(path[-1], known)}", "vary")


def _with_step_varied(
    rules: Ruleset, steps: Sequence[Step], name: str, path: Sequence[str], value: Any
) -> tuple[Step, ...]:
    at, (part, *rest) = _index(name, path[0], steps), path[1:] or [""]
    step = steps[at]
    if part in ("repeat", "when") and not rest:
        step = replace(step, **{part: value})
    elif part == "one_of" and rest:
        step = replace(step, one_of=_with_step_varied(rules, step.one_of, name, rest, value))
    elif part == "args" and rest and step.action:
        step = replace(
            step, args=step.args | _set(name, action_named(rules, step.action).inputs, step.args, rest, value)
        )
    else:
        raise Invalid(f"{quoted(name)} must end in a step's repeat, when or args.INPUT, as in steps.1.repeat.", "vary")
    return (*steps[:at], step, *steps[at + 1 :])


def _set(name: str, fields: Mapping[str, Field], data: Any, path: Sequence[str], value: Any) -> dict[str, Any]:
    """The one field of `data` that a path starts at, with the value put at the path's end."""
    key, *rest = path
    if not isinstance(data, Mapping):
        raise Invalid(f"{quoted(name)} has no table to set {quoted(key)} in. Give one in the question.", "vary")
    if key not in (fields if rest else names_of(fields)):
        raise Invalid(f"{quoted(name)} has no field {quoted(key)}. {hint(key, fields)}", "vary")
    if not rest:
        return {key: value}
    field = fields[key]
    return {key: _inside(name, field, data.get(key, None if field.required else as_json(field.default)), rest, value)}


def _inside(name: str, field: Field, current: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    if isinstance(field, ListOf) and isinstance(current, list | tuple):
        at = _index(name, path[0], current)
        return [*current[:at], _inside(name, field.item, current[at], path[1:], value), *current[at + 1 :]]
    if isinstance(field, Group | TableOf) and isinstance(current, Mapping):
        parts = field.fields if isinstance(field, Group) else dict.fromkeys(current, field.item)
        return {**current, **_set(name, parts, current, path, value)}
    raise Invalid(f"{quoted(name)} has no list or table to find {quoted(path[0])} in. End the path before it.", "vary")


def _index(name: str, word: str, items: Sequence[Any]) -> int:
    if word not in map(str, range(1, len(items) + 1)):
        raise Invalid(f"{quoted(name)} has no item {quoted(word)}. That list has {len(items)}, counted from 1.", "vary")
    return int(word) - 1
