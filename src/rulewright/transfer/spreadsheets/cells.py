"""Values as spreadsheet cells: easy to read, exact on the way back, and never run as a formula."""

import json
import re
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Text
from rulewright.core.schema.from_text import from_text
from rulewright.house_rules.toml_values import beyond_defaults, for_toml
from rulewright.transfer.spreadsheets.grid import ERROR

_SIGNS = "[-=+@－＝＋＠]"
_FORMULA = re.compile(f"'*{_SIGNS}")
# A spreadsheet that splits on semicolons starts new cells inside ours, and at their line breaks.
_INNER_FORMULA = re.compile(f';(?=[\\s"]*{_SIGNS})')
_FRAGILE = re.compile(f'\\A\\Z|\\A\\s|\\s\\Z|[\\x00-\\x09\\x0b-\\x1f]|[;\\n][\\s"]*(?!- ){_SIGNS}')


def read_cell(field: Field, cell: str) -> Any:
    """The value in a cell that is not blank."""
    if cell.startswith("'") and _FORMULA.match(cell):
        cell = cell[1:]
    if isinstance(field, Text):
        return None if field.nullable and cell == "{}" else _unquoted(cell)
    return from_text(field, cell)


def write_cell(field: Field, value: Any) -> str:
    """A value as a person would type it or, where that would lose something, as JSON."""
    if value is None:
        return str(for_toml(field, None))
    if isinstance(field, Flag):  # a spreadsheet would save true and false in its own language
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return json.dumps(value)
    if isinstance(field, Text):
        return _json(value) if _needs_quotes(value) else _guarded(value)
    cell = _guarded(_plain(field, value))
    try:
        exact = as_json(field.read(read_cell(field, cell))) == value
    except Invalid:
        exact = False
    return cell if exact and not _is_fragile(cell) else _json(value)


def _plain(field: Field, value: Any) -> str:
    if isinstance(field, ListOf) and value is not None:
        return "; ".join(_plain(field.item, item) for item in value)
    if isinstance(field, Group) and value is not None:
        given = beyond_defaults(field, value)
        name = given.pop("name", "")
        details = ", ".join(f"{key}={_plain(field.fields[key], item)}" for key, item in given.items())
        return f"{name} ({details})".lstrip() if details or not name else str(name)
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def _guarded(cell: str) -> str:
    """An apostrophe in front is how spreadsheets mark a cell as text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _json(value: Any) -> str:
    return _INNER_FORMULA.sub(r"\\u003b", json.dumps(value, ensure_ascii=False))


def _needs_quotes(text: str) -> bool:
    return text == "{}" or _is_fragile(text) or _unquoted(text) != text


def _is_fragile(cell: str) -> bool:
    return bool(_FRAGILE.search(cell) or ERROR.fullmatch(cell))


def _unquoted(cell: str) -> str:
    """Quotes are taken off only where `write_cell` would have put them on, so a typed "Nickname" keeps its own."""
    if not cell.startswith('"'):
        return cell
    try:
        text: str = json.loads(cell)
    except ValueError:
        return cell
    return text if _needs_quotes(text) else cell
