"""House-rule files: a few lines of TOML that change a game's options. They are data, and never run code."""

import textwrap
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rulewright.catalog.choice import RulesChoice
from rulewright.catalog.documents import for_toml
from rulewright.catalog.games import game, games
from rulewright.common.errors import BadValue, Invalid, TooBig
from rulewright.common.text import read_toml
from rulewright.common.words import hint, listed, quoted
from rulewright.core.fields import Field, Group, ListOf, Number, TableOf, Text, Word, read_at, read_some
from rulewright.core.hints import fields_of
from rulewright.core.sheets import as_json
from rulewright.core.typed import NULL, means_null

MAX_BYTES = 5_000_000
MAX_EXTENDS = 50

_KEYS = ("name", "extends", "options")
_TITLE = Text(high=200)


def read_house_rules(path: Path, extending: tuple[Path, ...] = ()) -> RulesChoice:
    """The rules that a file describes, on top of whatever it extends. `extending` are the files that led here."""
    document = read_toml(path, MAX_BYTES)
    base = _extended(path, document, (*extending, path))
    try:
        name = " ".join(unicodedata.normalize("NFC", read_at("name", _TITLE, document.get("name", ""))).split())
        return replace(base.with_options(_changes(base, document)), name=name or path.stem)
    except Invalid as error:
        raise Invalid(f"{path}: {error}") from None


def _extended(path: Path, document: Mapping[str, Any], chain: tuple[Path, ...]) -> RulesChoice:
    name = document.get("extends")
    if not isinstance(name, str) or not name.strip():
        if name is None and (typos := [key for key in document if "'extends'" in hint(key, _KEYS)]):
            raise Invalid(f"{path}: {quoted(typos[0])} is not a known key. Did you mean 'extends'?")
        choices = listed([*games(), "another house-rule file"], "or")
        raise Invalid(f'{path}: extends must name {choices}. Put extends = "…" at the top, above [options].')
    if name in games():
        return RulesChoice.of_game(name)
    if name.lower().endswith(".py"):
        raise Invalid(f"{path}: extends can't name code. Load {quoted(name)} with --load, and extend its ruleset.")
    other = path.parent / name.replace("\\", "/")
    if not Path(other).is_file():
        beside = [each.name for each in path.parent.glob("*.toml") if each.name != path.name]
        near = hint(name, [*games(), *beside])
        raise Invalid(
            f"{path}: extends {quoted(name)}, which is no ruleset or file. {near} A variant needs --load FILE.py."
        )
    if any(other.samefile(each) for each in chain):
        loop = " → ".join(each.name for each in (*chain, other))
        raise Invalid(f"{path}: extends goes round in a loop ({loop}). One of them must extend a ruleset.")
    if len(chain) >= MAX_EXTENDS:
        raise TooBig(f"{path}: extends goes through more than {MAX_EXTENDS} files. Merge some of them.")
    return read_house_rules(other, chain)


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
                raise BadValue("is given twice, once under [options]. Keep one.", key, min(twice))
            changes[key] = inside | beside
        elif key in fields:
            raise BadValue(f"is an option, so it goes under [options] (or is written options.{key}).", key)
        elif key not in _KEYS:
            raise Invalid(f"{quoted(key)} is not a known key. {hint(key, [*_KEYS, *fields])}")
    changes = _with_nulls(Group(struct=type(options), fields=fields), changes)
    for name in tables:
        if isinstance(changes.get(name), dict):
            changes[name] = dict(_entries(fields[name], changes[name], getattr(options, name)))
    return dict(changes)


def _entries(table: Any, given: Mapping[str, Any], known: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """An entry that exists says only what differs. A new one that needs a name is named after its key."""
    for key, entry in given.items():
        if isinstance(table.item, Group) and isinstance(entry, dict):
            if key in known:
                try:
                    entry = replace(known[key], **read_some(table.item.fields, entry))
                except BadValue as error:
                    raise error.inside(table.name, key) from None
            elif "name" in table.item.fields and table.item.fields["name"].required:
                entry = {"name": key.replace("_", " ").title() if key.islower() else key} | entry
        yield key, entry


def _with_nulls(field: Field, value: Any) -> Any:
    if means_null(field, value):
        return None
    if isinstance(field, ListOf) and isinstance(value, list):
        return [_with_nulls(field.item, item) for item in value]
    if isinstance(field, TableOf) and isinstance(value, dict):
        return {key: _with_nulls(field.item, item) for key, item in value.items()}
    if isinstance(field, Group) and isinstance(value, dict):
        known = {each.about.alias: each for each in field.fields.values()} | field.fields
        return {key: _with_nulls(known.get(key, Field()), item) for key, item in value.items()}
    return value


def write_house_rules(choice: RulesChoice) -> str:
    """The shortest file that gives these rules."""
    return _write(choice, starter=False)


def starter_house_rules(choice: RulesChoice) -> str:
    """A file that gives these rules, with every other option explained and ready to change."""
    return _write(choice, starter=True)


def _write(choice: RulesChoice, *, starter: bool) -> str:
    from tomli_w import dumps

    rules = choice.make()
    own, now = as_json(game(choice.game).options), as_json(rules.options)
    settings = []
    for name, field in fields_of(type(rules.options)).items():
        if now[name] != own[name]:
            text = _setting(field, now[name], own[name])
            settings.append((text, f"\n{_explained(field)}\n{text}" if starter else text))
        elif starter:
            text = _setting(field, now[name], None)
            settings.append((text, f"\n{_explained(field)}\n{textwrap.indent(text, '# ', lambda _: True)}"))
    settings.sort(key=lambda pair: pair[0].startswith("["))  # a [table] takes in every key below it
    body = "".join(f"\n{shown}" if shown.startswith("[") else shown for _, shown in settings)
    head = dumps({"name": choice.name or "House rules", "extends": choice.game})
    if choice.variant:
        head = f"## This needs its variant: start with rulewright --load {choice.variant!a}\n{head}"
    if starter:
        head = f"## House rules. To change an option, take the # from its lines and edit the value.\n{head}"
    return f"{head}\n[options]\n{body}".replace("# \n", "#\n")


def _setting(field: Field, value: Any, own: Any) -> str:
    """One option as TOML: a line that belongs under [options], or tables with headings of their own."""
    from tomli_w import dumps

    written = for_toml(field, value)
    if not isinstance(field, TableOf) or value is None:
        return dumps({"options": {field.name: written}}).removeprefix("[options]\n")
    for key, old in (own or {}).items():
        if value[key] == old:
            del written[key]
        elif isinstance(field.item, Group):
            fields = field.item.fields
            written[key] = {name: for_toml(fields[name], new) for name, new in value[key].items() if new != old[name]}
    return dumps({field.name: written})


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
    return textwrap.fill(" ".join(said), 100, initial_indent="## ", subsequent_indent="## ")
