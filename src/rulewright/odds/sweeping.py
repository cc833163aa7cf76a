"""One question for every value of one or two inputs, sheet fields or options."""

from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import BadValue, Endless, Invalid, TooBig
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.fields import Field, ListOf, Number, Text, read_all, read_at
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.odds.draft import Draft
from rulewright.odds.query import Query

MAX_CELLS = 2_500

_AXIS = {
    "vary": Text(name="vary", low=1),
    "values": ListOf(name="values", item=Field(), low=1, high=MAX_CELLS, default=None),
    **{name: Number(name=name, default=None) for name in ("from", "to", "by")},
}

Axes = Mapping[str, Sequence[Any]]
"""The values of each thing to vary."""


def read_axes(over: Sequence[Mapping[str, Any]]) -> Axes:
    axes = dict(_axis(index, axis) for index, axis in enumerate(over))
    if len(axes) < len(over):
        raise Invalid(f"over varies {quoted(next(iter(axes)))} twice. Name two different things.")
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise TooBig(f"A sweep can have at most {MAX_CELLS:,} cells. Use fewer values.")
    return axes


def sweep(
    rules: Ruleset, draft: Draft, axes: Axes, budget: Budget, *, fixed: Container[str] = (), lenient: bool = False
) -> dict[str, Any]:
    """The protocol's reply. All the cells share one budget, and are the same along any `fixed` axis."""
    cells: list[dict[str, Any]] = []
    combinations, later = list(product(*axes.values())), budget.questions_left - 1
    for values in combinations:
        varied, budget.questions_left = draft, (later + 1) * len(combinations) - len(cells)
        for name, value in zip(axes, values, strict=True):
            varied = varied if name in fixed else _varied(rules, varied, name, value)
        try:
            cells.append({"at": list(values)} | varied.answer(rules, budget, lenient=lenient).to_json())
        except Endless as error:
            cells.append({"at": list(values), "error": error.to_json()})
    described = [{"vary": name, "values": values} for name, values in axes.items()]
    return {"exact": draft.scenario.method == "exact", "over": described, "cells": cells}


def can_vary(rules: Ruleset, draft: Draft, name: str) -> bool:
    """Whether these rules have the input, option or sheet field of that name."""
    owner, _, field = name.rpartition(".")
    if owner in draft.sheets:
        return field in fields_of(type(rules.read_sheet(owner, draft.sheets[owner])))
    inputs = {each for step in draft.scenario.steps for each in rules.action(step.action).inputs}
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


def _varied(rules: Ruleset, draft: Draft, name: str, value: Any) -> Draft:
    """The question with one thing set."""
    owner, _, field = name.rpartition(".")
    scenario, sheets, options = draft.scenario, draft.sheets, fields_of(type(rules.options))
    inputs = [rules.action(step.action).inputs for step in scenario.steps]
    if owner in sheets:
        sheet = sheets[owner]
        return replace(draft, sheets=sheets | {owner: {**sheet, field: value} if isinstance(sheet, Mapping) else sheet})
    if name == "repeat":
        return replace(draft, scenario=replace(scenario, repeat=read_at(name, fields_of(Query)[name], value)))
    if owner in ("", "args") and any(field in takes for takes in inputs):
        steps = (
            replace(step, args=step.args | {field: value}) if field in takes else step
            for step, takes in zip(scenario.steps, inputs, strict=True)
        )
        return replace(draft, scenario=replace(scenario, steps=tuple(steps)))
    if owner in ("", "options") and field in options:
        return replace(draft, options=draft.options | {field: value})
    if owner not in ("", "args", "options"):
        raise unknown("sheet", owner, sheets)
    stored = [f"{id}.{each}" for id in sheets for kind in rules.sheet_kinds().values() for each in fields_of(kind)]
    known = [*(each for takes in inputs for each in takes), *stored, *options, "repeat"]
    raise Invalid(f"vary: {quoted(name)} is not an input, an option or ID.FIELD. {hint(field, known)}")
