"""Writes sheets whose ruleset is not at hand, judging each field by its value."""

import csv
import io
import json
from collections.abc import Mapping
from typing import Any

from rulewright.core.schema.fields import Field, Flag, Text
from rulewright.house_rules.toml_values import without_nulls
from rulewright.transfer.spreadsheets.cells import write_cell


def write_stored(sheets: Mapping[str, Mapping[str, Any]], format: str) -> bytes:
    """CSV and TOML have no null, so they leave such a field to its default."""
    if format == "json":
        return (json.dumps({"sheets": sheets}, indent=2, ensure_ascii=False) + "\n").encode()
    if format == "toml":
        from tomli_w import dumps

        return dumps({"sheets": without_nulls(sheets)}).encode()
    rows = [{"id": id} | {name: _cell(value) for name, value in sheet.items()} for id, sheet in sheets.items()]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(["id", *(name for row in rows for name in row)])))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> str:
    if value is None or value == "":
        return ""
    return write_cell(Text() if isinstance(value, str) else Flag() if isinstance(value, bool) else Field(), value)
