"""Writes a `Query` as a scenario file, for `--save`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w
from msgspec import to_builtins
from msgspec.structs import replace

from rulewright.catalog import games
from rulewright.common.errors import Invalid
from rulewright.house_rules import RulesChoice
from rulewright.house_rules.toml_values import without_nulls
from rulewright.odds.query.parts import Query, Rules
from rulewright.odds.query.starting_state import all_sheets, made, sheet_fields
from rulewright.protocol.queries import look_up


def as_toml(query: Query, folder: Path, *, as_it_stands: bool) -> bytes:
    """A question about the campaign `as_it_stands` is saved without it, to be asked of it again on another day."""
    query = replace(query, rules=None, records={}) if as_it_stands else _self_contained(query)
    sides = tuple(replace(side, rules=_seen_from(folder, side.rules)) for side in query.sides)
    method = "exact" if query.method == "auto" else query.method  # which is left out, so the terminal chooses again
    data = to_builtins(replace(query, rules=_seen_from(folder, query.rules), sides=sides, method=method))
    if _has_null([data.get(name, ()) for name in ("options", "sides", "over")]):
        raise Invalid("A scenario file can't hold none as a value. Put that option in a house-rule file.")
    return tomli_w.dumps(without_nulls(data)).encode()


def _self_contained(query: Query) -> Query:
    """The query with the campaign's options, sheets and other records written out, but not its private notes."""
    found = look_up(query)
    versions = [made(each.rules) for each in found.sides or [found]]
    sheets = {}
    for id, sheet in all_sheets(query).items():
        known = {"kind", *(name for rules in versions for name in sheet_fields(rules, sheet))} - {"notes"}
        sheets[id] = {name: value for name, value in sheet.items() if name in known or name in query.sheets.get(id, ())}
    others = {key: record for key, record in query.records.items() if not key.startswith("sheet/")}
    query = replace(query, sheets=sheets, records=others)
    if not isinstance(choice := query.rules, RulesChoice):
        return query
    if choice.mechanics:
        return replace(query, rules=choice.document())
    own = {name: value for name, value in choice.options.items() if name not in query.options}
    sides = tuple(side if side.rules else replace(side, options=own | side.options) for side in query.sides)
    return replace(query, rules=choice.game, sides=sides, options=query.options if sides else own | query.options)


def _seen_from(folder: Path, rules: Rules) -> Rules:
    with suppress(ValueError):  # there is no way from one drive to another
        if isinstance(rules, str) and rules not in games():
            return Path(os.path.relpath(rules, folder)).as_posix()
    return rules


def _has_null(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_has_null, value.values() if isinstance(value, dict) else value))
    return value is None
