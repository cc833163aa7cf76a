"""Sheets and inputs to try an action with, when nobody has chosen any."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.core.described import sheet_kinds
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, ListOf, Number, SheetInput, Word
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet


def with_example_sheets(rules: Ruleset, changes: Mapping[str, Mapping[str, Any]] = {}) -> Ruleset:
    """The rules with the demo's sheets, and two of any kind that it lacks. Of the changes, those that fit are made."""
    demo, kinds = rules.demo(), list(sheet_kinds(rules))
    given = dict(demo.sheets) if demo else {}
    for kind in kinds:
        if not any(sheet.get("kind", kinds[0]) == kind for sheet in given.values()):
            given |= {id: {"kind": kind} for id in (kind, f"{kind}_2") if id not in given}
    sheets = {}
    for id, data in given.items():
        for change in [{}, *({name: value} for name, value in changes.get(id, {}).items())]:
            with suppress(Invalid):
                sheets[id], data = read_sheet(rules, id, data | change), data | change
    return rules.using(records=Records(sheets.values()))


def example_args(rules: Ruleset, action: Action) -> dict[str, Any]:
    """A first value for each input that an action needs, with a different sheet for each where there are enough."""
    args: dict[str, Any] = {}
    for name, field in action.inputs.items():
        if not field.required:
            continue
        if ids := [sheet.id for sheet in fitting(rules, field)]:
            id = next((each for each in ids if each not in args.values()), ids[0])
            args[name] = [id] if isinstance(field, ListOf) else id
        elif isinstance(field, Word):
            args[name] = field.choices[0]
        elif isinstance(field, Number):
            args[name] = int(min(max(1, field.low), field.high))
    return args


def fitting(rules: Ruleset, field: Field) -> list[Sheet]:
    item = field.item if isinstance(field, ListOf) else field
    return [it for it in rules.records.all(Sheet) if isinstance(item, SheetInput) and isinstance(it, item.kinds)]
