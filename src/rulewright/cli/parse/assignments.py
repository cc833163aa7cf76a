"""Reads `name=value` words. Values go to `core/schema/from_text.py`, and the names in them may be cut short."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import msgspec
from msgspec.structs import replace

from rulewright.cli.parse.names import Aliased, expand, sheet_names, whole_matches
from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.common.words import plain, quoted
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, Group, Id, ListOf, SheetInput, TableOf, Text, Word
from rulewright.core.schema.from_text import from_text
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet


def choices(field: Field, rules: Ruleset, sheet: Sheet | None = None) -> list[str]:
    """The words that a value, or each item of a list, is known to take. `sheet` is the one that it concerns."""
    item = field.item if isinstance(field, ListOf) else field
    if isinstance(item, SheetInput):
        return list(sheet_names(rules, item.kinds))
    if isinstance(item, Word):
        return list(item.choices)
    if among := field.about.among or item.about.among:
        with suppress(AttributeError):  # the choices are on a sheet, and there is none, or one of another kind
            return list(among(rules, sheet))
    return []


def read_value(field: Field, text: str, rules: Ruleset, sheet: Sheet | None = None) -> Any:
    """What a word means for a field. One that means nothing stays text, so that the field's own error names it."""
    known = choices(field, rules, sheet)
    if isinstance(field, SheetInput | Text | Id):
        return _full_name(field, text, rules, known)
    try:
        value = [text] if isinstance(field, ListOf) and plain(text) in map(plain, known) else from_text(field, text)
    except Invalid as error:
        raise error.inside(field.name) from None
    if isinstance(field, ListOf) and isinstance(value, list):
        return [_full_name(field.item, item, rules, known) for item in value]
    return _full_name(field, value, rules, known)


def _full_name(field: Field, value: Any, rules: Ruleset, known: list[str]) -> Any:
    if not isinstance(value, str):
        return value
    if isinstance(field, SheetInput):
        # A sheet of the wrong kind that is named in full gets the rules' own refusal.
        fitting, every = sheet_names(rules, field.kinds), sheet_names(rules)
        in_full = value in every or (whole_matches(value, every) and not whole_matches(value, fitting))
        return expand(value, every if in_full else fitting)
    return expand(value, known)


def read_assignments(
    words: Iterable[str], fields: Mapping[str, Field], rules: Ruleset, current: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Read `name=value` words. `a.b=value` changes a part of a current value, and `+=` and `-=` adjust one."""
    current = current or {}
    values: dict[str, Any] = {}
    for word in words:
        parsed = re.fullmatch(r"([^=]+?)([-+]?)=(.*)", word, re.DOTALL)
        if parsed is None:
            raise Invalid(f"{quoted(word)} must be written as name=value, with no spaces around the =.")
        path, sign, text = parsed.groups()
        first, *deeper = path.strip().split(".")
        name = expand(first, Aliased({name: field.about.alias for name, field in fields.items()}))
        field = fields.get(name, Field())
        values.setdefault(name, deepcopy(current.get(name)))
        holder: Any = values
        key: str | int = name
        for step in deeper:
            if holder[key] is None:
                holder[key] = {}
            holder = holder[key]
            key, field = _step_into(holder, field, step, path)
        value = read_value(field, text, rules)
        holder[key] = _adjusted(holder[key], sign, value, path) if sign and name in fields else value
    return values


def read_new_sheet(words: Sequence[str], kind: str, rules: Ruleset) -> dict[str, Any]:
    """Read `field=value` words for a sheet that is yet to be made. `+=` and `-=` adjust what it would have had."""
    fields = fields_of(sheet_kinds(rules)[kind])
    outright = [word for word in words if not re.match(r"[^=]*(\.|[-+]=)", word)]
    given = read_assignments(outright, fields, rules)
    if len(outright) == len(words):
        return given
    lists: dict[str, Any] = {
        name: [] for name, it in fields.items() if it.required and isinstance(it, ListOf) and name not in given
    }
    start = lists or rules.sheet("new", kind=kind, **given).to_json()
    return read_assignments(words, fields, rules, start)


def read_options(words: Iterable[str], rules: Ruleset) -> dict[str, Any]:
    """Read `option=value` words, as changes to these rules."""
    return read_assignments(words, fields_of(type(rules.options)), rules, as_json(rules.options))


def _step_into(holder: Any, field: Field, step: str, path: str) -> tuple[str | int, Field]:
    """The key and field of one part of a value. A list's items count from 1."""
    if isinstance(field, ListOf) and isinstance(holder, list):
        if step not in map(str, range(1, len(holder) + 1)):
            raise Invalid(f"{path}: that list has items 1 to {len(holder)}, and no {quoted(step)}.")
        return int(step) - 1, field.item
    if not isinstance(holder, dict):
        raise Invalid(f"{path}: only a table or a list has parts. Leave out {quoted('.' + step)}.")
    if isinstance(field, Group):
        step = expand(step, field.fields)
        field = field.fields.get(step, Field())
    else:
        # A table's entry may be given as none, which removes it.
        field = replace(field.item, nullable=True) if isinstance(field, TableOf) else Field()
    holder.setdefault(step, None)
    return step, field


def _adjusted(old: Any, sign: str, change: Any, path: str) -> Any:
    if type(old) in (int, float) and type(change) in (int, float):
        return old + change if sign == "+" else old - change
    if not (isinstance(old, list) and isinstance(change, list)):
        raise Invalid(f"{path}{sign}= needs a number or a list on both sides. Give the new value with = instead.")
    if sign == "+":
        return old + change
    left = list(old)
    for item in change:
        held = _held(item, left)
        if held not in left:
            called = item.get("name", item) if isinstance(item, dict) else item
            raise Invalid(f"{path} has no {quoted(called)} to take away.")
        left.remove(held)
    return left


def _held(item: Any, items: list[Any]) -> Any:
    """The item of a list that was meant. A row needs only enough of its fields to find it, such as its name."""
    if isinstance(item, str):
        return expand(item, (each for each in items if isinstance(each, str)))
    if not (isinstance(item, dict) and item):
        return item
    rows = [each for each in items if isinstance(each, dict)]
    if isinstance(item.get("name"), str):
        item = item | {"name": expand(item["name"], (str(row.get("name")) for row in rows))}
    return next((row for row in rows if item.items() <= row.items()), item)


def as_typed(value: Any) -> str:
    """A JSON value as it would be typed after `name=`."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(as_typed, value))
    if isinstance(value, str) or value is None:
        return "none" if value is None else value
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
