"""Builds the subclass of a game that plays a definition."""

import json
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from functools import lru_cache, partial, wraps
from typing import Any, cast

from msgspec import defstruct
from msgspec.structs import asdict

from rulewright.catalog import Blank
from rulewright.common.caching import cached, one_class
from rulewright.common.errors import Invalid, RulewrightError, at
from rulewright.common.plain_data import as_json
from rulewright.common.words import id_from
from rulewright.core.decorators import guarded
from rulewright.core.described import actions_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.stages import Then, as_far_as, records_in
from rulewright.core.schema.fields import MAX_NUMBER
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet
from rulewright.house_rules.compiler import presentation
from rulewright.house_rules.compiler.actions import compile_actions, offered
from rulewright.house_rules.compiler.hooks import with_hooks
from rulewright.house_rules.compiler.removing import Removing, displaced, without_actions, without_inputs
from rulewright.house_rules.compiler.sheets import (
    as_kind,
    basis_in,
    changed_fields,
    is_new_kind,
    kinds_of,
    removed_fields,
)
from rulewright.house_rules.compiler.values import compile_values
from rulewright.house_rules.format.checking import merged, read_definition
from rulewright.house_rules.format.shape import PARTS, Definition, entries, one_or_more
from rulewright.house_rules.steps.scope import Game
from rulewright.house_rules.steps.tables import table
from rulewright.house_rules.steps.types import declared


def ruleset_with(game: type[Ruleset], definition: Definition, title: str = "") -> type[Ruleset]:
    """A game with a definition's rules. The same definition gives the same class. A blank game takes the `title`."""
    return _ruleset_with(game, json.dumps(definition), title if game is Blank else "")


def definition_of(rules: Ruleset) -> Definition:
    """The definition that these rules were made with."""
    return getattr(rules, "_definition", {})


def without_mechanics(rules: Ruleset) -> Ruleset:
    """The game's own rules, with the same options."""
    plain: Ruleset = object.__new__(getattr(rules, "_game", type(rules)))
    plain.__dict__.update(rules.__dict__, _checked={})
    return plain


def extended(rules: Ruleset, base: Definition, document: Mapping[str, Any]) -> Definition:
    """A definition with a document's parts on top, checked against a game's rules with their options."""
    game, more = type(without_mechanics(rules)), read_definition(document)
    was = [old for entry in more.get("kinds", {}).values() for old in one_or_more(entry.get("was", []))]
    if game is Blank and "fields" in base and "kinds" in more and "kinds" not in base and "character" not in was:
        base = {"kinds": {"character": {}}} | base  # which the extended file had without saying so
    definition = merged(base, more)
    try:
        _check(cast(Hashable, game), json.dumps(definition), json.dumps(as_json(rules.options)))
    except RulewrightError as error:
        part, index, *rest = (*error.place, "", "")[: max(2, len(error.place))]
        if not isinstance(index, int):
            raise
        inherited = len(base.get(str(part), ()))  # hooks are numbered as in their own file
        if index < inherited:
            raise type(error)(f"It breaks a hook in the file that it extends. {error}", "extends") from None
        error.place = (part, index - inherited, *rest)
        raise
    return definition


@lru_cache(maxsize=256)
def _check(game: Any, text: str, options: str) -> None:
    """The lab and the protocol send the same rules again and again."""
    known = fields_of(type(game.options))
    _compiled(game, json.loads(text), game(**{name: it for name, it in json.loads(options).items() if name in known}))


@one_class
def _ruleset_with(game: type[Ruleset], text: str, title: str) -> type[Ruleset]:
    definition = json.loads(text)
    base, own = _compiled(game, definition, None)
    if game is Blank:
        own |= {"title": title or Blank.title, "name": id_from(title or "new game").replace("_", "-")}
    own["_displaced"] = gone = displaced(game, definition)
    own["called_by_gm"] = tuple(
        name
        for name, action in own["_actions"].items()
        if name in game.called_by_gm or (name in own["_offered"] and _waits_for_the_gm(action))
    )
    removing: list[type] = [Removing] if gone or "remove" in definition else []
    mixins = (presentation.FromAFile, *removing, presentation.sparing(game, base, gone))
    return type(game.__name__, (*mixins, base), own | {"_definition": definition, "__module__": __name__})


def _waits_for_the_gm(action: Action) -> bool:
    """A player can't start an action that needs an input from the GM."""
    return not action.gm and any(field.required and field.about.gm for field in action.inputs.values())


def _compiled(
    game: type[Ruleset], definition: Definition, strict: Ruleset | None
) -> tuple[type[Ruleset], dict[str, Any]]:
    """The game with the file's sheets and options, and the attributes of the class that has the rest too."""
    options = json.dumps(definition.get("new_options", {}))
    base = _with_sheets(game, tuple(kinds_of(game, definition).items()), options)
    context = Game(base, strict)
    gone = displaced(game, definition)
    games = {name: action for name, action in actions_of(game).items() if name not in gone}
    context.originals = {name: _giving_fields(it) if base._gaining else it for name, it in games.items()}
    context.playable = dict(context.originals)
    values = compile_values(context, definition)
    for name, entry in definition.get("tables", {}).items():
        with at("tables", name):
            context.tables[name] = table(entry)
    added = compile_actions(context, definition)
    common = {name: action for name, action in context.originals.items() if action.common}
    actions = {name: action for name, action in context.originals.items() if name not in common} | added | common
    actions = without_inputs(with_hooks(context, definition, actions), definition)
    taken = {*dir(game()), *values}
    methods = {
        attribute: guarded(action)
        for name, action in actions.items()
        if (attribute := name.replace("-", "_")) not in taken or name in context.originals
    }
    for name in gone:
        attribute = name.replace("-", "_")
        methods[attribute] = _for_callers(guarded(actions[name]), getattr(game, attribute))
    tests = {name: offered(context, action, definition["actions"][name]) for name, action in added.items()}
    return base, values | methods | {"_actions": without_actions(actions, definition), "_offered": tests}


def _for_callers(files: Callable[..., Any], games: Callable[..., Any]) -> Callable[..., Any]:
    """The method is the file's action, but the game's own rules still take the one that it has displaced."""
    return wraps(files)(lambda rules, /, *args, **named: (games if rules._running else files)(rules, *args, **named))


@one_class
def _with_sheets(game: type[Ruleset], pairs: tuple[tuple[type[Record], type[Record]], ...], options: str) -> Any:
    kinds = dict(pairs)
    gaining = {plain: kind for plain, kind in pairs if plain is not kind and not is_new_kind(kind)}
    own = {"kinds": tuple(kinds.values()), "options": _with_options(game, options), "_gaining": gaining, "_game": game}
    bases = (_WithFields, game) if own["_gaining"] else (game,)
    return type(game.__name__, bases, own | {"__module__": __name__})


@cached
def _with_options(game: type[Ruleset], text: str) -> Any:
    fields: list[Any] = []
    for part, name, entry in entries({"new_options": json.loads(text)}):
        with at(part, name):
            if hasattr(game.options, str(name)):
                raise Invalid(f"{game.name} already has the option {name!r}. To change it, put it under [options].")
            fields.append((name, *declared(entry, PARTS[part], low=-MAX_NUMBER, basis=basis_in(game))))
    if not fields:
        return game.options
    base = type(game.options)
    return defstruct(base.__name__, fields, bases=(base,), frozen=True, kw_only=True)(**asdict(game.options))


def _giving_fields(action: Action) -> Action:
    """A game's rules make sheets of its own classes. Once the action is over, those gain the file's fields."""
    stages: dict[Callable[..., Any], Callable[..., Any]] = {}

    def giving(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def play(rules: Any, /, *args: Any, **arguments: Any) -> Any:
            if "_in_a_rule" in rules.__dict__:  # the rule that called this one may still hold a sheet that it made
                return function(rules, *args, **arguments)
            rules._in_a_rule = True
            try:
                rule = partial(function, rules, *args, **arguments)
                value = as_far_as(partial(_passes_no_new_sheet, rules), rule, rules)
            finally:
                del rules._in_a_rule
            rules.records.recast(rules._with_fields)
            if type(value) is Then:
                stage = stages.get(value.function) or stages.setdefault(value.function, giving(value.function))
                value = rules._running.then = Then(stage, value.args)
            elif type(value) in rules._gaining:
                return rules.records.find(Sheet, value.id) or rules._with_fields(value)
            return value

        return play

    other = copy(action)
    other.function = giving(action.function)
    return other


def _passes_no_new_sheet(rules: Any, then: Then) -> bool:
    return not any(type(each) in rules._gaining for each in records_in(then.args))


class _WithFields(Ruleset):
    """A game whose own kinds of sheet have gained or lost fields."""

    _gaining: Mapping[type[Record], type[Record]]

    def sheet(self, id: str, /, **fields: Any) -> Any:
        gone = [name for kind in self.kinds for name in removed_fields(kind)] if self._running else []
        return super().sheet(id, **{name: value for name, value in fields.items() if name not in gone})

    def sheet_defaults(self, kind: type[Record], given: Mapping[str, Any]) -> dict[str, Any]:
        own = {*changed_fields(kind), *removed_fields(kind)}
        return {name: value for name, value in super().sheet_defaults(kind, given).items() if name not in own}

    def validate(self, record: Any) -> None:
        if type(record) in self._gaining and self._running is None:
            raise Invalid(f"{record.id or 'This sheet'} lacks the house rules' fields. Make it with rules.sheet(…).")
        super().validate(record)

    def _with_fields(self, record: Record) -> Record:
        kind = self._gaining.get(type(record))
        return record if kind is None else as_kind(record, kind)
