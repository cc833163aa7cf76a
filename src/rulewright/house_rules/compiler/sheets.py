"""A file's kinds of sheet and its fields, as subclasses of the game's."""

import json
from collections.abc import Mapping
from typing import Any, cast, get_type_hints

from msgspec import defstruct

from rulewright.catalog import Blank, called
from rulewright.common.caching import one_class
from rulewright.common.errors import Invalid, at
from rulewright.common.words import unknown
from rulewright.core.clashes import later_names
from rulewright.core.described import readable_fields, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Basis
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet, kind_name
from rulewright.house_rules.format.shape import PARTS, TYPES, Definition, Entry, one_or_more, type_of
from rulewright.house_rules.steps.scope import plain_kind
from rulewright.house_rules.steps.types import declared


def kinds_of(game: type[Ruleset], definition: Definition) -> dict[type[Record], type[Record]]:
    """Each kind of record as the game has it, or as the file names it, and the same with the file's fields."""
    named = definition.get("kinds", {"character": {}} if game is Blank else {})
    plain = sheet_kinds(game)
    for name in named:
        if name in ("sheet", *TYPES) or name in map(kind_name, game.kinds):
            raise Invalid(f"{name!r} already means something else. Choose another name.", "kinds", name)
        plain[name] = _new_kind(name)
    changes: dict[type[Sheet], dict[str, Any]] = {kind: {} for kind in plain.values()}
    removed = one_or_more(definition.get("remove", {}).get("fields", []))
    for name, entry in definition.get("fields", {}).items():
        with at("fields", name):
            for kind in _kinds_for(game, plain, name, entry):
                changes[kind] |= {} if name in removed else {name: entry}
    for index, name in enumerate(removed):
        with at("remove", "fields", index):
            for kind in [] if _is_the_files(name, definition, plain) else _kinds_with(name, plain):
                changes[kind][name] = None
    kinds: dict[type[Record], type[Record]] = {}
    for name, kind in plain.items():
        own = {"fields": changes[kind], "about": named.get(name, {}), "basis": basis_in(game)}
        kinds[kind] = (
            _with_fields(name if name in named else kind, json.dumps(own)) if own["fields"] or name in named else kind
        )
    return kinds | {kind: kind for kind in game.kinds if not issubclass(kind, Sheet)}


def basis_in(game: type[Ruleset]) -> Basis:
    """A file that starts from a blank game is its own source text."""
    return "source" if issubclass(game, Blank) else "ruling"


def kinds_named(kinds: Mapping[str, type[Sheet]], entry: Entry) -> list[type[Sheet]]:
    """The kinds of sheet that a field, a value or an action is for."""
    names = one_or_more(entry.get("kinds", [name for name, kind in kinds.items() if kind.in_everyone]))
    for name in names:
        if name not in kinds:
            raise unknown("kind of sheet", name, kinds).inside("kinds")
    return [kind for name, kind in kinds.items() if name in names]


def check_is_free(name: str, game: type[Ruleset], kind: type[Sheet], fix: str = "Choose another name.") -> None:
    own = readable_fields(game, kind)
    if name in ("derived", *own, *(field.about.alias for field in own.values())) or hasattr(kind, name):
        raise Invalid(f"A {kind_name(kind)} in {called(game)} already has {name!r}. {fix}")


def added_fields(kind: type[Record]) -> Mapping[str, Entry]:
    """The entries of the fields that a file has put on a kind of sheet."""
    return {name: it for name, it in changed_fields(kind).items() if name not in fields_of(plain_kind(kind))}


def changed_fields(kind: type[Record]) -> Mapping[str, Entry]:
    """The same, with those of the game's fields that have a new start."""
    return {name: it for name, it in getattr(kind, "_changes", {}).items() if it is not None}


def removed_fields(kind: type[Record]) -> list[str]:
    return [name for name, it in getattr(kind, "_changes", {}).items() if it is None]


def old_names(kind: type[Record]) -> list[str]:
    return getattr(kind, "_was", [])


def is_new_kind(kind: object) -> bool:
    """Whether a kind of sheet, or a sheet, is one that no game in Python knows."""
    return hasattr(kind if isinstance(kind, type) else type(kind), "_from_a_file")


def as_kind(record: Record, kind: type[Record]) -> Any:
    """A record with the file's fields taken off, or with those that it lacks at their start."""
    return kind(id=record.id, **{name: getattr(record, name) for name in fields_of(kind) if hasattr(record, name)})


def _kinds_for(game: type[Ruleset], kinds: Mapping[str, type[Sheet]], name: str, entry: Entry) -> list[type[Sheet]]:
    """A field that the game has can only be given a new start, on the kinds that have it."""
    wanted = kinds_named(kinds, entry)
    having = [kind for kind in wanted if name in fields_of(kind) and name not in fields_of(Sheet)]
    having = [kind for kind in having if not fields_of(kind)[name].about.bookkeeping]  # the game resets those itself
    is_a_counter = type(entry.get("start", 0)) is int and type_of(entry) == "number"
    for kind in wanted if is_a_counter and name in later_names(game) else ():
        if kind.in_everyone:  # an earlier file's counter would pass for a new start
            check_is_free(name, game, kind, f"Rename your counter to {name}_count, as a campaign that had it does.")
    if having and "start" in entry and entry.keys() <= {"start", "kinds", "help"}:
        with at("start"):
            for kind in having:
                fields_of(kind)[name].read(entry["start"])
        return having
    for kind in wanted:
        check_is_free(name, game, kind, f"Choose another name{', or give it only a new start' if having else ''}.")
    _declared(entry, basis_in(game))
    return wanted


def _is_the_files(name: str, definition: Definition, kinds: Mapping[str, type[Sheet]]) -> bool:
    return name in definition.get("fields", {}) and not any(name in fields_of(kind) for kind in kinds.values())


def _kinds_with(name: str, kinds: Mapping[str, type[Sheet]]) -> list[type[Sheet]]:
    """Those that lose one of the game's fields."""
    if name in fields_of(Sheet):
        raise Invalid(f"Every sheet has {name}, so it can't be taken off.")
    having = [kind for kind in kinds.values() if name in fields_of(kind)]
    if not having:
        raise unknown("field", name, [each for kind in kinds.values() for each in fields_of(kind)])
    if any(fields_of(kind)[name].required for kind in having):
        raise Invalid(f"{name} has no default for the game's rules to use, so it can't be taken off.")
    return having


def _declared(entry: Entry, basis: Basis) -> tuple[Any, Any]:
    """No step can tell the order of a list of numbers, so the odds needn't keep it."""
    was = one_or_more(entry.get("was", ""))[-1]
    return declared(entry, PARTS["fields"], low=0, basis=basis, alias=was, unordered=type_of(entry) == "numbers")


@one_class
def _new_kind(name: str) -> type[Sheet]:
    own = {"_from_a_file": True}
    return cast(type[Sheet], defstruct(name.title(), [], bases=(Sheet,), namespace=own, tag=name, kw_only=True))


@one_class
def _with_fields(base: type[Sheet] | str, text: str) -> type[Sheet]:
    """The same fields give the same class, so that sheets outlast a change of steps."""
    kind, own = _new_kind(base) if isinstance(base, str) else base, json.loads(text)
    hints, games = get_type_hints(kind, include_extras=True), fields_of(kind)
    fields: list[Any] = [
        (name, hints[name], games[name].read(entry["start"]))
        if name in games
        else (name, *_declared(entry, own["basis"]))
        for name, entry in own["fields"].items()
        if entry is not None
    ]
    removed = [name for name, entry in own["fields"].items() if entry is None]

    def to_json(sheet: Sheet) -> dict[str, Any]:
        return {name: value for name, value in kind.to_json(sheet).items() if name not in removed}

    def set_unless_removed(sheet: Sheet, name: str, value: Any) -> None:
        if name not in removed:
            kind.__setattr__(sheet, name, value)

    def reduce(sheet: Sheet) -> tuple[Any, ...]:  # pickle can't find the class by its name
        return _unpickled, (base, text, {name: getattr(sheet, name) for name in ("id", *fields_of(type(sheet)))})

    namespace = {"__doc__": own["about"].get("help", kind.__doc__), "__reduce__": reduce}
    namespace |= {"to_json": to_json, "__setattr__": set_unless_removed} if removed else {}
    namespace |= {"_plain": kind, "_changes": own["fields"], "_was": one_or_more(own["about"].get("was", []))}
    made = defstruct(kind.__name__, fields, bases=(kind,), namespace=namespace, tag=kind_name(kind), kw_only=True)
    for name in removed:
        setattr(made, name, _at_its_default(kind, name))
    return cast(type[Sheet], made)


def _at_its_default(kind: type[Sheet], name: str) -> property:
    """What the game's rules see of a removed field. Its default may follow from the fields that a sheet must have."""
    needed = [each for each, field in fields_of(kind).items() if field.required]
    return property(lambda sheet: getattr(kind(**{each: getattr(sheet, each) for each in needed}), name))


def _unpickled(base: type[Sheet] | str, text: str, values: dict[str, Any]) -> Sheet:
    return _with_fields(base, text)(**values)
