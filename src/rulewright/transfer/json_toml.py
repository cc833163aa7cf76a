"""Reads sheets from JSON and TOML."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import is_id, quoted
from rulewright.transfer.raw_sheets import RawSheet, SheetReader

_BESIDE_SHEETS = {"id", "op", "outcome", "narration", "event", "warnings"}
"""What a request or a reply may have as well, so that either can be imported."""


def parse_json(text: str, filename: str) -> Any:
    """JSON's data. A key that is given twice is refused, since one of its values would be lost."""

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise Invalid(f"{filename} gives {quoted(twice)} twice in one table. Keep one, or rename the other.")
        return found

    try:
        return json.loads(text, object_pairs_hook=table)
    except RecursionError:
        raise Invalid(f"{filename} is nested too deeply to read.") from None
    except ValueError as error:
        raise Invalid(f"{filename} is not valid JSON. {error}.") from None


def read_structured(data: Any, filename: str, reader: SheetReader) -> Iterator[RawSheet]:
    """One sheet, or a table of them by id, or a list. Several may be under `sheets` or under their kind."""
    if isinstance(data, dict) and "events" in data and "format" in data:
        raise Invalid(f"{filename} is a whole campaign, not a file of sheets. Use restore for it.")
    if isinstance(data, list):
        yield from _several(data, filename, reader, {})
        return
    if not isinstance(data, dict):
        raise Invalid(f"{filename} must hold a table of sheets by id, or a list of sheets, not {quoted(data)}.")
    holders: dict[str, dict[str, str]] = {"sheets": {}, "sheet": {}}
    holders |= {key: {"kind": kind} for kind in reader.kinds for key in (kind, kind + "s")}
    held = {key: value for key, value in data.items() if key.lower() in holders and _holds_sheets(value)}
    if not held and any(reader.name_of(key) and not isinstance(value, dict) for key, value in data.items()):
        yield _raw_sheet(data, filename, reader, {})
        return
    for key, value in data.items():
        if key in held:
            yield from _several(value, filename, reader, holders[key.lower()])
        elif "sheets" not in held or key not in _BESIDE_SHEETS:
            yield from _several({key: value}, filename, reader, {})


def _holds_sheets(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and all(type(each) is dict for each in value.values()))


def _several(sheets: Any, filename: str, reader: SheetReader, implied: dict[str, str]) -> Iterator[RawSheet]:
    if isinstance(sheets, list):
        for number, sheet in enumerate(sheets, start=1):
            yield _raw_sheet(sheet, f"{filename}, {implied.get('kind', 'sheet')} {number}", reader, implied)
        return
    for key, sheet in sheets.items():
        raw = _raw_sheet(sheet, f"{filename}, {quoted(key)}", reader, implied | {"id" if is_id(key) else "name": key})
        if is_id(key) and raw.values["id"] != key:
            raise raw.error("id", f"the sheet has another id inside it, {quoted(raw.values['id'])}. Keep one.")
        yield raw


def _raw_sheet(sheet: Any, where: str, reader: SheetReader, implied: dict[str, str]) -> RawSheet:
    if not isinstance(sheet, dict):
        raise Invalid(f"{where}: A sheet must be a table of fields, not {quoted(sheet)}.")
    values, derived = {}, {}
    for (key, value), name in zip(sheet.items(), reader.names_of(list(sheet)), strict=True):
        if name in values:
            raise Invalid(f"{where}: {quoted(key)} gives {name} a second time. Keep one.")
        if name:
            values[name] = str(value) if name in ("id", "name") and type(value) is int else value
        elif worked_out := reader.derived_name(key):
            derived[worked_out] = value
        elif key != "derived":
            raise Invalid(f"{where}: {reader.unknown(key)}")
    # Like a blank cell, a null where none can stand leaves the default.
    given = {name: value for name, value in values.items() if value is not None or reader.fields[name].nullable}
    return RawSheet(where, implied | given, {}, derived=derived)
