"""Writes sheets as CSV, TOML or JSON."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w
from msgspec.structs import asdict

from rulewright.common.words import unknown
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, Flag, Text
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet
from rulewright.house_rules.toml_values import for_toml, without_nulls
from rulewright.transfer.raw_sheets import PLAYER_NOTES
from rulewright.transfer.sheets import FORMATS
from rulewright.transfer.spreadsheets.cells import write_cell

Values = Mapping[str, Any]


def write_sheets(rules: Ruleset | None, sheets: Mapping[str, Values], format: str) -> bytes:
    """A file of sheets that `read_sheets` reads back exactly. Without the rules, the fields are written as given."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    described = {id: _described(rules, id, values, format) for id, values in sheets.items()}
    if format == "json":
        whole = {id: values for id, (values, _) in described.items()}
        return (json.dumps({"sheets": whole}, indent=2, ensure_ascii=False) + "\n").encode()
    spell = for_toml if format == "toml" else write_cell
    tables = {
        id: {name: spell(field, values[name]) for name, field in fields.items()}
        for id, (values, fields) in described.items()
    }
    if format == "toml":
        return tomli_w.dumps({"sheets": without_nulls(tables)}).encode()
    columns = ["id", *_columns(rules, tables.values()), *(name for table in tables.values() for name in table)]
    writer = csv.DictWriter(out := io.StringIO(), list(dict.fromkeys(columns)))
    writer.writeheader()
    writer.writerows({"id": id} | table for id, table in tables.items())
    return out.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to know UTF-8


def _described(rules: Ruleset | None, id: str, given: Values, format: str) -> tuple[Values, dict[str, Field]]:
    """A sheet's values, and the fields that a file has to state: all but those that are empty, and would be anyway."""
    if rules is None:  # each field is judged by its value
        kinds, blank = {str: Text(), bool: Flag()}, (None, "") if format == "csv" else (None,)
        return given, {name: kinds.get(type(it), Field()) for name, it in given.items() if it not in blank}
    beside = {name: it for name, it in given.items() if name == PLAYER_NOTES}
    sheet = read_sheet(rules, id, {name: it for name, it in given.items() if name not in beside})
    values = asdict(sheet)
    defaults = rules.sheet_defaults(type(sheet), values)
    stated = {
        name: field
        for name, field in fields_of(type(sheet)).items()
        if values[name] not in (None, "", ()) or values[name] != defaults.get(name, field.default)
    }
    return sheet.to_json() | beside, {"kind": Text(), **stated, **dict.fromkeys(beside, Text())}


def _columns(rules: Ruleset | None, tables: Iterable[Values]) -> list[str]:
    """Every field of the kinds in a file. With no sheets, those of every kind, as a header to fill in."""
    if rules is None:
        return []
    kinds = [sheet_kinds(rules)[table["kind"]] for table in tables] or sheet_kinds(rules).values()
    own = (name for kind in dict.fromkeys(kinds) for name in fields_of(kind) if name not in fields_of(Sheet))
    return ["kind", "name", *own, "conditions", "notes"]
