"""An entry of a house rule as the lab's forms hold it: perhaps half made, and never losing what was typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.words import id_from, titled
from rulewright.core.schema.fields import Field, ListOf, TableOf, Text, Word
from rulewright.expressions import Binary
from rulewright.house_rules.format.shape import HOOKS, PARTS, STEPS, Definition, Shape, kind_of, one_or_more
from rulewright.house_rules.format.terms import expression

Typed = dict[str, Any]
"""A file's keys, with text wherever she has typed. Inputs are a list, and a step also has its `kind`.

A `set` step may have `by`, a sign: its `to` is then added to the field, or taken from it.
"""

_TABLE = TableOf(item=Field())
_TABLES = ListOf(item=_TABLE)


class Draft(Struct, frozen=True, omit_defaults=True):
    part: str
    name: str = ""
    """Its name in a file, if that doesn't follow from the label."""
    typed: Typed = {}

    @property
    def shape(self) -> Shape:
        return PARTS[Word(choices=tuple(PARTS)).read(self.part)]

    @property
    def is_hook(self) -> bool:
        return self.part in HOOKS

    @property
    def label(self) -> str:
        return shown(self.typed.get("label", "")).strip()

    @property
    def key(self) -> str:
        """What a file calls a counter or an action."""
        return self.name or name_from(self.label).replace("_", "_" if self.part == "fields" else "-")

    @property
    def actions(self) -> list[str]:
        """The action that it is, or those that it belongs to."""
        return list(self.typed.get("action", ())) if self.is_hook else [self.key] * (self.part == "actions")

    @property
    def steps(self) -> list[Typed]:
        return list(self.typed.get("steps", ()))

    def entry(self) -> dict[str, Any]:
        """The draft as a file has it, without its name."""
        return _entry(self.shape, self.typed | {"label": "" if self.label == titled(self.key) else self.label})


def drafts_of(definition: Definition) -> Iterator[Draft]:
    """The drafts of a checked definition."""
    for part, entries in definition.items():
        for name, entry in (("", each) for each in entries) if part in HOOKS else entries.items():
            yield Draft(part, name, ({"label": titled(name)} if name else {}) | _typed(PARTS[part], entry))


def definition_of(drafts: Sequence[Draft]) -> Definition:
    definition: Definition = {}
    for draft in drafts:
        if draft.is_hook:
            definition.setdefault(draft.part, []).append(draft.entry())
        else:
            definition.setdefault(draft.part, {})[draft.key] = draft.entry()
    return {part: definition[part] for part in PARTS if part in definition}


def _typed(shape: Shape, entry: Mapping[str, Any]) -> Typed:
    typed = dict(entry)
    for key, value in entry.items():
        match shape.keys[key].holds:
            case "kinds" | "actions":
                typed[key] = one_or_more(value)
            case "inputs":
                typed[key] = [
                    {"name": name, "type": it} if isinstance(it, str) else {"name": name, "type": "word", "among": it}
                    for name, it in value.items()
                ]
            case "steps":
                typed[key] = [{"kind": kind_of(step), **_typed(STEPS[kind_of(step)], step)} for step in value]
            case "field":
                to = expression(entry["to"])
                if isinstance(to, Binary) and to.sign in ("+", "-") and to.left == expression(value):
                    typed |= {"by": to.sign, "to": str(to.right)}
    return typed


def _entry(shape: Shape, typed: Typed) -> dict[str, Any]:
    entry = {}
    for name, key in shape.keys.items():
        if not shown(value := typed.get(name, "")).strip() or (key.holds == "flag" and not value):
            continue
        match key.holds:
            case "number" | "value":
                value = _number(value)
            case "new name":
                value = name_from(shown(value))
            case "answers":
                value = options_in(value)
            case "kinds" | "actions":
                names = list(ListOf(item=Text()).read(value))
                value = names[0] if key.holds == "actions" and not names[1:] else names
            case "args":
                value = {input: it for input, it in _TABLE.read(value).items() if it != ""}
            case "inputs":
                value = {
                    name_from(shown(it.get("name", ""))): options_in(it.get("among", ""))
                    if it.get("type") == "word"
                    else it.get("type")
                    for it in _TABLES.read(value)
                }
            case "steps":
                value = [_entry(step_shape(step), step) for step in _TABLES.read(value)]
            case "expression" | "expressions" if typed.get("by"):
                value = f"{typed.get('set')} {typed['by']} {_as_one_term(value)}"
        entry[name] = value
    return {name: value for name, value in entry.items() if value != {}}


def step_shape(step: Typed) -> Shape:
    return STEPS[Word(choices=tuple(STEPS)).read(step.get("kind"))]


def name_from(label: str) -> str:
    """A name as people type it, made fit for an expression: "Fear ticks" is `fear_ticks`."""
    return label if label.isidentifier() and label.islower() else id_from(label) if re.search(r"\w", label) else ""


def options_in(typed: Any) -> Any:
    """Words or numbers with commas between them."""
    if not isinstance(typed, str):
        return typed
    words = [word.strip() for word in typed.split(",") if word.strip()]
    numbers = [_number(word) for word in words]
    return numbers if all(isinstance(number, int) for number in numbers) else words


def shown(value: Any) -> str:
    """A draft's value as the text of its box."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _number(typed: Any) -> Any:
    text = typed.strip().replace("−", "-") if isinstance(typed, str) else ""
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,30}", text) else typed


def _as_one_term(amount: Any) -> str:
    """An amount that can follow a plus or minus sign."""
    text = shown(amount).strip()
    is_simple = re.fullmatch(r"[\w.]+(\([^()]*\))?|\([^()]*\)", text)
    return text if is_simple else f"({text})"
