"""House-rule files: TOML that changes a game's options and adds mechanics. They are data, and never run code."""

import os
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from msgspec.structs import replace

from rulewright.catalog import Blank, game, games, is_game
from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.text import check_size, decode, parse_toml, read_text
from rulewright.common.words import hint, listed, quoted
from rulewright.core.schema.fields import Field, Group, ListOf, TableOf, Text, Word, read_at
from rulewright.core.schema.from_text import NULL, means_null
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.chosen_rules import RulesChoice
from rulewright.house_rules.format.shape import PARTS

MAX_BYTES = 5_000_000
MAX_EXTENDS = 50

_FILES_KEPT = 8  # since a batch of requests names the same file again and again
_KEYS = ("name", "extends", "options", *PARTS)
_TITLE = Text(high=200)


def read_house_rules(path: Path, extending: tuple[Path, ...] = ()) -> RulesChoice:
    """The rules that a file describes, on top of whatever it extends. `extending` are the files that led here."""
    document, chain = _document(text := read_text(path, MAX_BYTES), path), (*extending, path)
    with at(source=path):
        if is_game(name := _extends(document)):
            return _on_a_game(text, path, game(name))  # type: ignore[arg-type]  # a class is hashable
        other = _extended(path, name, chain)
    base = read_house_rules(other, chain)
    with at(source=path):
        return _on_top(base, document, path.stem)


@lru_cache(maxsize=_FILES_KEPT)
def _document(text: str, path: Path) -> Mapping[str, Any]:
    return parse_toml(text, str(path))


@lru_cache(maxsize=_FILES_KEPT)
def _on_a_game(text: str, path: Path, _: object) -> RulesChoice:
    """The game's class is part of the key, since a variant can be loaded again under its name."""
    return read_document(_document(text, path), path.stem)


def read_upload(data: bytes, filename: str) -> RulesChoice:
    """The rules in a file that was sent without its folder, so that it can extend only a ruleset."""
    check_size(data, filename, MAX_BYTES)
    document = parse_toml(decode(data, filename)[0], filename)
    with at(source=filename):
        return read_document(document, PurePath(filename).stem)


def read_document(document: Mapping[str, Any], default_name: str = "") -> RulesChoice:
    """The rules in a house-rule file that is given as a table. No other file is opened."""
    name = _extends(document)
    if not is_game(name):
        alone = "To bring in a file that extends another, make one of them with: rulewright house-rules --rules FILE."
        advice = alone if name.lower().endswith(".toml") else f"{hint(name, games())} A variant needs --load FILE.py."
        raise Invalid(f"extends {quoted(name)}, which is no ruleset. {advice}")
    return _on_top(RulesChoice.of_game(name), document, default_name)


def is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises for a name that is too long


def _on_top(base: RulesChoice, document: Mapping[str, Any], default_name: str) -> RulesChoice:
    name = " ".join(unicodedata.normalize("NFC", read_at("name", _TITLE, document.get("name", ""))).split())
    try:
        return _with_parts(replace(base, name=name or default_name), document)
    except Invalid as error:
        names_what_a_game_has = error.place[-1:] == ("action",) or error.place[:1] not in [(part,) for part in PARTS]
        if "extends" not in document and names_what_a_game_has:
            error.remedy = 'With no extends = "…" at the top, this file is a new game.'
        raise


def _with_parts(choice: RulesChoice, document: Mapping[str, Any]) -> RulesChoice:
    if "new_options" in document:  # which its own [options] may then set
        choice = choice.with_mechanics({"new_options": document["new_options"]})
    choice = choice.with_options(_changes(choice, document))
    rest = {key: value for key, value in document.items() if key != "new_options"}
    return choice.with_mechanics(rest) if choice.mechanics or document.keys() & PARTS else choice


def _extends(document: Mapping[str, Any]) -> str:
    name = document.get("extends")
    if isinstance(name, str) and name.strip():
        return name
    if name is None and (typos := [key for key in document if "'extends'" in hint(key, _KEYS)]):
        raise Invalid(f"{quoted(typos[0])} is not a known key. Did you mean 'extends'?")
    changes_a_game = document.keys() - {"name", "new_options", "values", "tables", "rules", "demo"}
    if name is None and document and (document.keys() & {"kinds", "fields", "actions"} or not changes_a_game):
        return Blank.name
    choices = listed([*games(), "another house-rule file"], "or")
    raise Invalid(
        f'extends must name {choices}. Put extends = "…" at the top, above [options]. '
        "For a game of your own, leave it out and give some [fields] or [actions]."
    )


def _extended(path: Path, name: str, chain: tuple[Path, ...]) -> Path:
    """The other file that one extends."""
    if name.lower().endswith(".py"):
        raise Invalid(f"extends can't name code. Load {quoted(name)} with --load, and extend its ruleset.")
    if not is_file(other := path.parent / name.replace("\\", "/")):
        near = hint(name, [*games(), *(each.name for each in path.parent.glob("*.toml") if each.name != path.name)])
        raise Invalid(f"extends {quoted(name)}, which is no ruleset or file. {near} A variant needs --load FILE.py.")
    if any(other.samefile(each) for each in chain):
        loop = " → ".join(each.name for each in (*chain, other))
        raise Invalid(f"extends goes round in a loop ({loop}). One of them must extend a ruleset.")
    if len(chain) >= MAX_EXTENDS:
        raise TooBig(f"extends goes through more than {MAX_EXTENDS} files. Merge some of them.")
    return other


def _changes(base: RulesChoice, document: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a file changes: those under [options], and any tables of names beside it."""
    options = base.make().options
    fields = fields_of(type(options))
    tables = [name for name, field in fields.items() if isinstance(field, TableOf)]
    changes = read_at("options", TableOf(item=Field()), document.get("options", {}))
    for key, value in document.items():
        if key in tables:
            inside, beside = (read_at(key, TableOf(item=Field()), each) for each in (changes.get(key, {}), value))
            if twice := inside.keys() & beside.keys():
                raise Invalid("It is given twice, once under [options]. Keep one.", key, min(twice))
            changes[key] = inside | beside
        elif key in fields:
            raise Invalid(f"It is an option, so it goes under [options] (or is written options.{key}).", key)
        elif key not in _KEYS:
            raise Invalid(f"{quoted(key)} is not a known key. {hint(key, [*_KEYS, *fields])}")
    return dict(_with_nulls(Group(struct=type(options), fields=fields), changes))


def _with_nulls(field: Field, value: Any) -> Any:
    if means_null(field, value):
        return None
    if isinstance(field, ListOf) and isinstance(value, list):
        return [_with_nulls(field.item, item) for item in value]
    if isinstance(field, TableOf) and isinstance(value, dict):
        removes = not isinstance(field.item, Text | Word)
        return {key: None if removes and item == NULL else _with_nulls(field.item, item) for key, item in value.items()}
    if isinstance(field, Group) and isinstance(value, dict):
        known = {each.about.alias: each for each in field.fields.values()} | field.fields
        return {key: _with_nulls(known.get(key, Field()), item) for key, item in value.items()}
    return value
