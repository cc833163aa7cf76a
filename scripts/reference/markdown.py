"""The pieces of Markdown that the reference's pages share."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, get_overloads

from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import Field, ListOf, Number, TableOf, Text, Word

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


def parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """What a caller may give. Of several overloads, the last is the fullest."""
    found = inspect.signature([function, *get_overloads(function)][-1]).parameters.values()
    return [each for each in found if each.name not in ("self", "cls")]


def call(name: str, function: Callable[..., Any]) -> str:
    """A function as it is called, without its types or any default that is long to write."""

    def shown(each: inspect.Parameter) -> inspect.Parameter:
        plain = each.default is each.empty or isinstance(each.default, int | str | tuple | None)
        return each.replace(annotation=each.empty, default=each.default if plain else ...)

    return name + str(inspect.Signature(map(shown, parameters(function)))).replace("=Ellipsis", "=…")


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
        case TableOf():
            return "a table"
    return prose(field.expects)


def _default(field: Field) -> str:
    if field.required:
        return "required"
    if "The default is" in field.about.text:
        return ""
    if isinstance(field.default, tuple | dict):
        return "the game's" if field.default else ""
    return "" if field.default in (None, "") else f"`{json.dumps(as_json(field.default), ensure_ascii=False)}`"
