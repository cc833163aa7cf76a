"""Checks a file's parts against their shape and their limits. The compiler checks what their names mean."""

import json
import math
from collections.abc import Mapping
from typing import Any

from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import hint, listed, quoted
from rulewright.core.schema.fields import Flag, Text, Whole
from rulewright.house_rules.format.names import MAX_NAME, check_name, check_name_in
from rulewright.house_rules.format.shape import (
    HOOKS,
    INPUT,
    PARTS,
    STEPS,
    Definition,
    Holds,
    Shape,
    in_full,
    one_or_more,
    type_of,
)

MAX_ENTRIES = 100
"""The most entries in a part, steps in a list, rows in a table, and options in a choice."""
MAX_INPUTS = 20
MAX_CHARACTERS = 100_000
MAX_REPEATS, MAX_NESTING = 10, 30
"""Of repeats, and of any tables and lists, one inside another."""

_LINE, _WORDS = Text(low=1, high=200), Text(low=1)
_PLAIN = {"text": Text(), "roll": _WORDS, "template": _WORDS, "number": Whole(), "flag": Flag()}


def read_definition(document: Mapping[str, Any]) -> Definition:
    """The parts in a house-rule document, with their shape checked. Those that are empty are left out."""
    found: Definition = {}
    for part, shape in PARTS.items():
        if part in document:
            with at(part):
                found[part] = _read_part(part, shape, document[part])
                _check_data(found[part], MAX_NESTING)
    return {part: entries for part, entries in found.items() if entries}


def merged(base: Definition, more: Definition) -> Definition:
    """One definition on top of another. A named entry that both have changes only in the keys given."""
    whole = base | more
    for part in base.keys() & more.keys() - {"demo"}:
        old, new = base[part], more[part]
        if PARTS[part].form == "list":
            whole[part] = old + new
        elif part == "remove":
            whole[part] = {key: one_or_more(old.get(key, [])) + one_or_more(new.get(key, [])) for key in old | new}
        else:
            whole[part] = old | {name: _on_top(part, old[name], it) if name in old else it for name, it in new.items()}
        with at(part):
            _at_most(MAX_ENTRIES, whole[part])
    if _size(whole) > MAX_CHARACTERS:
        raise TooBig(f"The rules come to more than {MAX_CHARACTERS:,} characters. Shorten them.")
    return {part: whole[part] for part in PARTS if part in whole}


def _on_top(part: str, old: Any, new: Any) -> Any:
    """`replace` here is of the extended file's entry, which is the game's only if that file said so."""
    old, new = in_full(part, old), dict(in_full(part, new))
    if new.pop("replace", False) and "inputs" in new:
        new["inputs"] = old.get("inputs", {}) | new["inputs"]
    return old | new


def _size(definition: Definition) -> int:
    """A hook is compiled once for each of its actions, so it counts that many times."""
    hooks = [hook for part in HOOKS for hook in definition.get(part, ())]
    again = sum(len(json.dumps(hook, ensure_ascii=False)) * (len(one_or_more(hook["action"])) - 1) for hook in hooks)
    return len(json.dumps(definition, ensure_ascii=False)) + again


def _read_part(part: str, shape: Shape, given: Any) -> Any:
    if shape.form == "one":
        return given if given == {} else _read_keys(given, shape)
    if shape.form == "list":
        for index, entry in enumerate(_list(given, f"Start each with [[{part}]], in double brackets.")):
            with at(index):
                _read_keys(entry, shape)
                if part in HOOKS and not entry.get("steps") and not entry.get("args"):
                    raise Invalid(f"This hook does nothing. Give it {'args or ' if part == 'before' else ''}steps.")
        return given
    found = {}
    for name, entry in _table(given, f"Write each under its name, as [{part}.NAME].").items():
        with at(name[:MAX_NAME]):
            check_name_in(part, name)
            read = _read_keys(in_full(part, entry), shape)
            found[name] = read if isinstance(entry, dict) else entry
    return found


def _read_step(step: Any, depth: int) -> dict[str, Any]:
    kinds = [kind for kind in STEPS if kind in _table(step, 'Write a step as { say = "…" }.')]
    if len(kinds) > 1:
        raise Invalid(f"A step does one thing, and this has {listed(kinds)}. Make a step of each.")
    if not kinds:
        strange = [key for key in step if not any(key in shape.keys for shape in STEPS.values())]
        if strange:
            raise Invalid(f"{quoted(strange[0])} is not a kind of step. {hint(strange[0], STEPS)}")
        raise Invalid(f"A step needs one of {listed(STEPS, 'or')}.")
    return _read_keys(step, STEPS[kinds[0]], depth)


def _read_keys(entry: Any, shape: Shape, depth: int = MAX_REPEATS + 1) -> dict[str, Any]:
    read = dict(_table(entry, f"It may have {listed(shape.keys)}."))
    for name, value in entry.items():
        if name in shape.keys:
            with at(name):
                read[name] = _read_value(shape.keys[name].holds, value, depth)
        elif not shape.open:
            raise Invalid(f"{quoted(name)} is not a known key here. {hint(name, shape.keys)}")
    for name, key in shape.keys.items():
        if key.needed and name not in read:
            raise Invalid("It is missing.", name)
    return read


def check_keys_suit(entry: Mapping[str, Any], shape: Shape) -> None:
    """Refuse a key that is for another type. An entry's type is known only once its files are merged."""
    for name in entry:
        if (types := shape.keys[name].types) and type_of(entry) not in types:
            raise Invalid(f"It is only for the type {listed(types, 'or')}, and this is {type_of(entry)}.", name)


def _read_value(holds: Holds, value: Any, depth: int) -> Any:
    match holds:
        case "steps":
            if not depth:
                raise TooBig(f"It is inside more than {MAX_REPEATS} repeats. Simplify them.")
            for index, step in enumerate(_list(value, 'Write steps = [{ say = "…" }].')):
                with at(index):
                    _read_step(step, depth - 1)
        case "kinds" | "actions" | "names" | "old names":
            names = _list(one_or_more(value), "")
            if not all(isinstance(name, str) for name in names) or not (names or holds == "names"):
                raise Invalid(f"It must be a name or a list of names, not {quoted(value)}.")
            for name in names if holds == "old names" else ():
                check_name(name)
        case "inputs":
            _at_most(MAX_INPUTS, _table(value, 'Write inputs = { target = "sheet" }.'))
            for name, given in value.items():
                with at(name[:MAX_NAME]):
                    check_name(name, of_input=True)
                    if isinstance(given, dict):
                        _read_keys(given, INPUT)
                    elif not isinstance(given, str):
                        _read_value("words", given, depth)
        case "args":
            for name, given in _table(value, 'Write args = { boxes = "2" }.').items():
                with at(name[:MAX_NAME]):
                    _read_value("expressions", given, depth)
        case "rows" | "moves":
            for index, row in enumerate(_list(value, "Write a list of tables: [{ … }, { … }].")):
                with at(index):
                    _table(row, "Write it as { … }.")
        case "sheets":
            _table(value, "Write each under its id, as [demo.sheets.ID].")
        case "answers" | "words":
            _check_options(value)
            if holds == "words" and not isinstance(value[0], str):
                raise Invalid('A list here is of words. For a number or a flag, write "number" or "flag".')
        case "new name":
            check_name(value)
        case "expression" | "expressions" | "condition":
            for each in _list(one_or_more(value), "") if holds == "expressions" else [value]:
                _check_expression(each)
        case "value":
            pass  # its type says what it may be
        case _:
            return _PLAIN.get(holds, _LINE).read(value)
    return value


def _check_expression(value: Any) -> None:
    if not isinstance(value, str | int | float) or (not isinstance(value, str) and not abs(value) < 1e15):
        raise Invalid(f"It must be an expression in quotes, a number, true or false, not {quoted(value)}.")


def _check_options(options: Any) -> None:
    _list(options, 'Write ["no", "yes"].')
    if len({type(option) for option in options}) != 1 or type(options[0]) not in (str, int, bool):
        raise Invalid("It must list some words, or some whole numbers, or true and false.")
    for option in options:
        {str: _LINE, int: Whole(), bool: Flag()}[type(option)].read(option)
        if options.count(option) > 1:
            raise Invalid(f"It lists {quoted(option)} twice. Keep one.")


def _check_data(value: Any, depth: int) -> None:
    """Only what both JSON and TOML can hold, since a campaign stores it and the lab writes it back."""
    if not depth:
        raise TooBig(f"It is nested more than {MAX_NESTING} deep. Simplify it.")
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict):
                _LINE.read(key)
            try:
                _check_data(item, depth - 1)
            except Invalid as error:
                raise error.inside(key) from None
    elif isinstance(value, str):
        Text(high=math.inf).read(value)
    elif not isinstance(value, int | float) or not abs(value) < 1e15:
        raise Invalid(f"It must be text, a number, true or false, not {quoted(value)}.")


def _table(value: Any, fix: str) -> dict[str, Any]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value):
        raise Invalid(f"It must be a table, not {quoted(value)}. {fix}")
    _at_most(MAX_ENTRIES, value)
    return value


def _list(value: Any, fix: str) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(f"It must be a list, not {quoted(value)}. {fix}")
    _at_most(MAX_ENTRIES, value)
    return value


def _at_most(limit: int, entries: Any) -> None:
    if len(entries) > limit:
        raise TooBig(f"There are {len(entries):,} here, and the most is {limit:,}.")
