"""Checks a file's mechanics against their shape and their limits. The compiler checks what their names mean."""

import json
import keyword
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import hint, id_from, listed, quoted
from rulewright.core.schema.fields import Flag, Text, Whole
from rulewright.house_rules.format.shape import HOOKS, PARTS, STEPS, Holds, Shape, one_or_more

MAX_ENTRIES = 100
"""The most fields, actions, hooks of each kind, steps in one of them, and options in a choice."""
MAX_INPUTS = 20
MAX_CHARACTERS = 100_000
MAX_NAME = 40

Definition = dict[str, Any]
"""Any of `PARTS`, as JSON."""

_LINE = Text(low=1, high=200)
_PLAIN = {"text": Text(), "roll": Text(low=1), "number": Whole(), "flag": Flag()}
_RESERVED = re.compile(r"and|or|not|has|true|false|outcome|options|d\d+.*|df")


def read_definition(document: Mapping[str, Any]) -> Definition:
    """The mechanics in a house-rule document, with their shape checked. Parts that are empty are left out."""
    found: Definition = {}
    for part in PARTS:
        with at(part):
            if part in HOOKS:
                found[part] = _read_hooks(part, document.get(part, []))
            else:
                found[part] = dict(_read_named(part, document.get(part, {})))
    return {part: entries for part, entries in found.items() if entries}


def merged(base: Definition, more: Definition) -> Definition:
    """One definition on top of another. A field or action that both have changes only in the keys given."""
    whole = dict(base)
    for part, entries in more.items():
        if part in HOOKS:
            whole[part] = [*base.get(part, []), *entries]
        else:
            old = base.get(part, {})
            whole[part] = old | {name: old.get(name, {}) | entry for name, entry in entries.items()}
        with at(part):
            _at_most(MAX_ENTRIES, whole[part])
    if _size(whole) > MAX_CHARACTERS:
        raise TooBig(f"The fields, actions and hooks come to more than {MAX_CHARACTERS:,} characters. Shorten them.")
    return whole


def _size(definition: Definition) -> int:
    """A hook is compiled once for each of its actions, so it counts that many times."""
    hooks = [hook for part in HOOKS for hook in definition.get(part, ())]
    again = sum(len(json.dumps(hook, ensure_ascii=False)) * (len(one_or_more(hook["action"])) - 1) for hook in hooks)
    return len(json.dumps(definition, ensure_ascii=False)) + again


def check_name(name: Any, *, of_input: bool = False) -> str:
    """A name that the file makes up, which has to work in expressions, commands and Python."""
    if not isinstance(name, str):
        raise Invalid(f"A name must be text, not {quoted(name)}.")
    tidy = unicodedata.normalize("NFKC", name).lower()
    if name != tidy or len(name) > MAX_NAME or not name.isidentifier() or not re.fullmatch(r"[^\W_]\w*", name):
        offer = id_from(name[:MAX_NAME]).lstrip("0123456789_") if re.search(r"[^\W\d_]", name) else "luck"
        raise Invalid(
            f"{quoted(name)} can't be a name. Use up to {MAX_NAME} small letters, digits or _, such as {offer!r}."
        )
    if _RESERVED.fullmatch(name) or (of_input and keyword.iskeyword(name)):
        raise Invalid(f"{name!r} already means something else. Choose another name.")
    return name


def _read_named(part: str, entries: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    _at_most(MAX_ENTRIES, _table(entries, f"Write each under its name, as [{part}.NAME]."))
    for name, entry in entries.items():
        with at(name[:MAX_NAME]):
            (check_name if part == "fields" else _check_action_name)(name)
            read = _read_keys(entry, PARTS[part])
        yield name, read


def _check_action_name(name: str) -> None:
    if "_" in name:
        raise Invalid(f"An action's name has hyphens: write {quoted(name.replace('_', '-'))}.")
    if not re.fullmatch(r"[^\W\d_][\w-]*", name) or name != name.lower() or len(name) > MAX_NAME:
        offer = id_from(name[:MAX_NAME]).lstrip("0123456789_").replace("_", "-") or "rest"
        raise Invalid(
            f"{quoted(name)} can't be a name. Use up to {MAX_NAME} small letters, digits or -, such as {offer!r}."
        )


def _read_hooks(part: str, hooks: Any) -> list[dict[str, Any]]:
    _at_most(MAX_ENTRIES, _list(hooks, f"Start each hook with [[{part}]], in double brackets."))
    found = []
    for index, hook in enumerate(hooks):
        with at(index):
            found.append(_read_keys(hook, PARTS[part]))
            if not hook.get("steps") and not hook.get("args"):
                raise Invalid(f"This hook does nothing. Give it {'args or ' if part == 'before' else ''}steps.")
    return found


def _read_step(step: Any) -> dict[str, Any]:
    kinds = [kind for kind in STEPS if kind in _table(step, 'Write a step as { say = "…" }.')]
    if len(kinds) > 1:
        raise Invalid(f"A step does one thing, and this has {listed(kinds)}. Make a step of each.")
    if not kinds:
        strange = [key for key in step if not any(key in shape.keys for shape in STEPS.values())]
        if strange:
            raise Invalid(f"{quoted(strange[0])} is not a kind of step. {hint(strange[0], STEPS)}")
        raise Invalid(f"A step needs one of {listed(STEPS, 'or')}.")
    return _read_keys(step, STEPS[kinds[0]])


def _read_keys(entry: Any, shape: Shape) -> dict[str, Any]:
    read = {}
    for name, value in _table(entry, f"It may have {listed(shape.keys)}.").items():
        if name not in shape.keys:
            raise Invalid(f"{quoted(name)} is not a known key here. {hint(name, shape.keys)}")
        with at(name):
            read[name] = _read_value(shape.keys[name].holds, value)
    for name, key in shape.keys.items():
        if key.needed and name not in read:
            raise Invalid("It is missing.", name)
    return read


def _read_value(holds: Holds, value: Any) -> Any:
    match holds:
        case "steps":
            _at_most(MAX_ENTRIES, _list(value, 'Write steps = [{ say = "…" }].'))
            steps = []
            for index, step in enumerate(value):
                with at(index):
                    steps.append(_read_step(step))
            return steps
        case "kinds" | "actions":
            names = one_or_more(value)
            if not isinstance(names, list) or not names or not all(isinstance(name, str) for name in names):
                raise Invalid(f"It must be a name or a list of names, not {quoted(value)}.")
            _at_most(MAX_ENTRIES, names)
        case "inputs":
            _at_most(MAX_INPUTS, _table(value, 'Write inputs = { target = "sheet" }.'))
            for name, kind in value.items():
                with at(name[:MAX_NAME]):
                    check_name(name, of_input=True)
                    if not isinstance(kind, str):
                        _check_options(kind)
        case "args":
            for name, given in _table(value, 'Write args = { boxes = "2" }.').items():
                with at(name[:MAX_NAME]):
                    _at_most(MAX_ENTRIES, items := given if isinstance(given, list) else [given])
                    for item in items:
                        _check_expression(item)
        case "answers":
            _check_options(value)
        case "new name":
            check_name(value)
        case "expression" | "condition":
            _check_expression(value)
        case _:
            return _PLAIN.get(holds, _LINE).read(value)
    return value


def _check_expression(value: Any) -> None:
    if not isinstance(value, str | int | float) or (not isinstance(value, str) and not abs(value) < 1e15):
        raise Invalid(f"It must be an expression in quotes, a number, true or false, not {quoted(value)}.")
    if isinstance(value, str):
        Text(high=len(value)).read(value)


def _check_options(options: Any) -> None:
    _at_most(MAX_ENTRIES, _list(options, 'Write ["no", "yes"].'))
    if len({type(option) for option in options}) != 1 or type(options[0]) not in (str, int, bool):
        raise Invalid("It must list some words, or some whole numbers, or true and false.")
    for option in options:
        {str: _LINE, int: Whole(), bool: Flag()}[type(option)].read(option)
        if options.count(option) > 1:
            raise Invalid(f"It lists {quoted(option)} twice. Keep one.")


def _table(value: Any, fix: str) -> dict[str, Any]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value):
        raise Invalid(f"It must be a table, not {quoted(value)}. {fix}")
    return value


def _list(value: Any, fix: str) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(f"It must be a list, not {quoted(value)}. {fix}")
    return value


def _at_most(limit: int, entries: Any) -> None:
    if len(entries) > limit:
        raise TooBig(f"There are {len(entries):,} here, and the most is {limit:,}.")
