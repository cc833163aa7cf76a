"""What a question in the lab can take from the campaign: its sheets, and records such as saved hazards."""

from collections.abc import Iterable, Mapping
from typing import Any

from rulewright.common.plain_data import strings_in
from rulewright.common.words import plain
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.web.pages.controls import default_of


def party(sheets: Iterable[Sheet]) -> dict[str, dict[str, Any]]:
    """A campaign's sheets to copy into a question: their numbers alone, since a URL may be shared."""
    return {sheet.id: {"kind": sheet.kind} | _numbers(sheet) for sheet in sheets}


def other_records(rules: Ruleset) -> dict[str, Any]:
    return {key: record.to_json() for key, record in rules.records.held.items() if not isinstance(record, Sheet)}


def with_named_records(ask: dict[str, Any], records: Mapping[str, Any]) -> dict[str, Any]:
    """A question with a copy of each record that it names, so that its link works at any table."""
    texts = strings_in([ask.get("steps"), ask.get("over")])
    words = {plain(word) for text in texts for word in (text, *text.split("."))}
    named = {
        key: record
        for key, record in records.items()
        if not words.isdisjoint(plain(str(name)) for name in (key.partition("/")[2], record.get("name")) if name)
    }
    own = ask.get("records", {})
    return ask | {"records": named | own} if named and isinstance(own, dict) else ask


def _numbers(sheet: Sheet) -> dict[str, Any]:
    """Without the zeros and blanks that would be there anyway."""
    stored = sheet.to_json()
    own = {name: field for name, field in fields_of(type(sheet)).items() if name not in fields_of(Sheet)}
    return {name: stored[name] for name, field in own.items() if stored[name] or stored[name] != default_of(field)}
