"""Writes a choice of rules as a house-rule file."""

import textwrap
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Array, Comment, Table, Trivia

from rulewright.catalog import Blank
from rulewright.common.plain_data import as_json
from rulewright.common.words import listed
from rulewright.core.schema.fields import Field, Group, ListOf, Number, TableOf, Word
from rulewright.core.schema.from_text import NULL
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.chosen_rules import RulesChoice
from rulewright.house_rules.toml_values import for_toml


def write_house_rules(choice: RulesChoice) -> str:
    """The shortest file that gives these rules."""
    return _write(choice, starter=False)


def starter_house_rules(choice: RulesChoice) -> str:
    """A file that gives these rules, with every other option explained and ready to change."""
    return _write(choice, starter=True)


def spelled(value: Any) -> str:
    """One value in TOML."""
    return str(tomlkit.item(_value(value)).as_string())


def _write(choice: RulesChoice, *, starter: bool) -> str:
    rules, document, options = choice.make(), tomlkit.document(), tomlkit.table()
    own, now = as_json(type(rules).options), as_json(rules.options)
    if starter:
        _explain(document, "House rules. To change an option, take the # from its lines and edit the value.")
    if choice.variant:
        _explain(document, f"This needs its variant: start with rulewright --load {choice.variant!a}")
    document.update(name=choice.name or "House rules", extends=choice.game)
    fields = fields_of(type(rules.options)).values()
    shown = [field for field in fields if starter or now[field.name] != own[field.name]]
    tables = [field for field in shown if isinstance(field, TableOf) and now[field.name] is not None]
    if choice.game == Blank.name and choice.mechanics.keys() & {"kinds", "fields", "actions"}:
        del document["extends"]
    if shown or not choice.mechanics:
        document["options"] = options
    for field in sorted(shown, key=lambda it: it in tables):  # a [table] takes in every key below it
        name, changed = field.name, now[field.name] != own[field.name]
        value = _beyond(field, now[name], own[name] if changed else None)
        setting = {name: _sections(value) if field in tables else _value(value)}
        holder = document if field in tables else options
        if starter:
            _explain(holder, _explained(field), spaced=True)
        if changed:
            holder.update(setting)
        else:
            _comment_out(holder, tomlkit.dumps(setting), "#")
    for part, entries in choice.mechanics.items():
        if part == "demo":
            document[part] = _section({key: value for key, value in entries.items() if key != "sheets"})
            document[part]["sheets"] = _section(entries["sheets"])
        else:
            document[part] = _sections(entries) if isinstance(entries, dict) else [_section(each) for each in entries]
    return tomlkit.dumps(document)


def _beyond(field: Field, value: Any, own: Any) -> Any:
    """An option as TOML spells it. A table of names says only how it differs from the game's own."""
    written = for_toml(field, value)
    if not isinstance(field, TableOf) or value is None:
        return written
    for key, old in (own or {}).items():
        if key not in value:
            written[key] = NULL
        elif value[key] == old:
            del written[key]
        elif isinstance(field.item, Group):
            fields = field.item.fields
            written[key] = {name: for_toml(fields[name], new) for name, new in value[key].items() if new != old[name]}
    return written


def _explained(field: Field) -> str:
    said = [field.about.text or f"{field.label}."]
    item = field.item if isinstance(field, ListOf | TableOf) else None
    if isinstance(field, Number | Word):
        or_null = f", or {NULL!r}" if field.nullable else ""
        said.append(f"{field.expects[0].upper()}{field.expects[1:]}{or_null}.")
    if isinstance(item, Group):
        said.append(f"Each may have {listed(item.fields)}.")
    if isinstance(field, TableOf):
        said.append("Add your own, or change these.")
    return textwrap.fill(" ".join(said), 97)


def _explain(holder: tomlkit.TOMLDocument | Table, words: str, *, spaced: bool = False) -> None:
    """Explanations start with ##, so that they are still comments when a whole passage loses a #."""
    if spaced:
        holder.add(tomlkit.nl())
    _comment_out(holder, words, "##")


def _comment_out(holder: tomlkit.TOMLDocument | Table, text: str, mark: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        holder.add(Comment(Trivia(comment=f"{mark} {line}".rstrip())))


def _sections(entries: Mapping[str, Any]) -> Table:
    """A table of names, each under a heading of its own."""
    table = tomlkit.table()
    mixed = not all(isinstance(entry, dict) for entry in entries.values())  # a heading would take in the keys below it
    for name, entry in entries.items():
        table[name] = _value(entry) if mixed else _section(entry)
    return table


def _section(entry: Mapping[str, Any]) -> Table:
    table = tomlkit.table()
    table.update({key: _value(value) for key, value in entry.items()})
    return table


def _value(value: Any) -> Any:
    """A value laid out as people write it: on one line, but for a list of rows or steps, which has one on each."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return _array(value).multiline(True)
    return _inline(value)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return _array(value) if isinstance(value, list) else value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _array(items: list[Any]) -> Array:
    array = tomlkit.array()
    array.extend(map(_inline, items))
    return array
