"""The pieces of Markdown that the reference's pages share."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import Field, ListOf, Number, Text, Word

PRACTICALLY_ANY = 100_000


def prose(text: str | None) -> str:
    """Text on one line, with what Markdown would take for markup escaped, except in code spans."""
    parts = " ".join((text or "").split()).split("`")
    return "`".join(part if at % 2 else re.sub(r"([*<\[|])", r"\\\1", part) for at, part in enumerate(parts))


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing, if there are no rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if lines else ""


def fields_table(heading: str, fields: Mapping[str, Field]) -> str:
    rows = ((f"`{name}`", _takes(it), _default(it), prose(it.about.text)) for name, it in fields.items())
    return table((heading, "Takes", "Default", "Meaning"), rows)


def call(name: str, function: Callable[..., Any]) -> str:
    """A function as it is called, without its types."""
    shown = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name not in ("self", "cls")
    ]
    return name + re.sub(r"=<.*?>|=[A-Z]\w+\(.*?\)(?=, \w+=|, \*|\)$)", "=…", str(inspect.Signature(shown)))


def _takes(field: Field) -> str:
    match field:
        case Number(low=low, high=high) if high > PRACTICALLY_ANY:
            return field.expects.partition(" from ")[0] + (f" from {low}" if low > -PRACTICALLY_ANY else "")
        case Text():
            return "text"
        case Word(choices=choices):
            return code(choices)
        case ListOf():
            return "a list"
    return prose(field.expects)


def _default(field: Field) -> str:
    if field.required:
        return "required"
    if isinstance(field.default, tuple | dict):
        return "the game's" if field.default else ""
    return "" if field.default in (None, "") else f"`{json.dumps(as_json(field.default), ensure_ascii=False)}`"
