"""Builds the subclass of a game that plays a definition."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from rulewright.common.caching import cached
from rulewright.common.errors import Invalid, RulewrightError, at
from rulewright.common.words import unknown
from rulewright.core.decorators import guarded
from rulewright.core.described import actions_of, readable_fields
from rulewright.core.presentation.layout import Part, Value, Values, in_brief
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.stages import whole
from rulewright.core.schema.fields import MAX_NUMBER, SheetInput
from rulewright.core.sheets import Record, Sheet
from rulewright.expressions import paths_in
from rulewright.house_rules.compiler.actions import needs_of_sheet, new_action
from rulewright.house_rules.compiler.counters import Counter, as_kind, counters_by_kind, counters_of, with_counters
from rulewright.house_rules.compiler.hooks import compile_hook, hooked, with_function
from rulewright.house_rules.compiler.scope import Scope, expression
from rulewright.house_rules.compiler.steps import Step
from rulewright.house_rules.format.definition import Definition, merged, read_definition
from rulewright.house_rules.format.shape import one_or_more


def ruleset_with(game: type[Ruleset], definition: Definition) -> type[Ruleset]:
    """A game with these mechanics. The same definition gives the same class."""
    return _ruleset_with(game, json.dumps(definition))


def definition_of(rules: Ruleset) -> Definition:
    """The mechanics that these rules were made with."""
    return getattr(rules, "_definition", {})


def without_mechanics(rules: Ruleset) -> Ruleset:
    """The game's own rules, with the same options."""
    game = next(each for each in type(rules).__mro__ if each.__module__ != __name__)
    plain: Ruleset = object.__new__(game)
    plain.__dict__.update(rules.__dict__, _checked={})
    return plain


def extended(rules: Ruleset, base: Definition, document: Mapping[str, Any]) -> Definition:
    """A definition with a document's mechanics on top, checked against a game's rules with their options."""
    definition = merged(base, read_definition(document))
    try:
        compile_actions(sheets_with(type(rules), definition), definition, rules)
    except RulewrightError as error:
        part, index, *rest = error.place
        if not isinstance(index, int):
            raise
        inherited = len(base.get(str(part), ()))  # hooks are numbered as in their own file
        if index < inherited:
            raise type(error)(f"It breaks a hook in the file that it extends. {error}", "extends") from None
        error.place = (part, index - inherited, *rest)
        raise
    return definition


@cached
def _ruleset_with(game: type[Ruleset], text: str) -> type[Ruleset]:
    definition = json.loads(text)
    base = sheets_with(game, definition)
    actions = compile_actions(base, definition, None)
    methods, taken = {}, dir(game())
    for name, action in actions.items():
        attribute = name.replace("-", "_")
        # A new action mustn't replace one of the game's other methods.
        if attribute not in taken or name in actions_of(game):
            methods[attribute] = guarded(action)
    added = definition.get("actions", {})
    needs = {name: needs_of_sheet(base, actions[name], entry) for name, entry in added.items()}
    own = {"_definition": definition, "_actions": actions, "_added": added, "_needs": needs, "__module__": __name__}
    return type(game.__name__, (_WithActions, base), methods | own)


def sheets_with(game: type[Ruleset], definition: Definition) -> type[Ruleset]:
    """The game with a definition's fields, but not yet its actions or hooks."""
    return _sheets_with(game, tuple(counters_by_kind(game, definition.get("fields", {})).items()))


@cached
def _sheets_with(game: type[Ruleset], added: tuple[tuple[type[Sheet], tuple[Counter, ...]], ...]) -> type[Ruleset]:
    if not added:
        return game
    kinds: dict[type[Record], type[Record]] = {kind: with_counters(kind, counters) for kind, counters in added}
    own = {
        "kinds": tuple(kinds.get(kind, kind) for kind in game.kinds),
        "_new_kinds": kinds,
        "__module__": __name__,
    }
    return type(game.__name__, (_WithCounters, game), own)


def compile_actions(game: type[Ruleset], definition: Definition, strict: Ruleset | None) -> dict[str, Action]:
    """Every action, with its hooks: the game's own, the definition's, and then those that every game has."""
    own = dict(actions_of(game))
    if issubclass(game, _WithCounters):
        own = {name: _giving_counters(action) for name, action in own.items()}
    actions = {name: action for name, action in own.items() if not action.common}
    for name, entry in definition.get("actions", {}).items():
        with at("actions", name):
            actions[name] = new_action(game, name, entry, own, strict)
    actions |= own
    hooks: dict[str, dict[str, list[Step]]] = {}
    retried = set()
    for part in ("before", "after"):
        for index, entry in enumerate(definition.get(part, ())):
            for name in dict.fromkeys(one_or_more(entry["action"])):
                with at(part, index):
                    if name not in actions:
                        with at("action"):
                            raise unknown("action", name, actions)
                    scope = Scope(game, actions[name], after=part == "after", strict=strict)
                    hooks.setdefault(name, {"before": [], "after": []})[part].append(compile_hook(entry, scope, own))
                if any("retry" in step for step in entry.get("steps", ())):
                    retried.add(name)
    return actions | {name: hooked(actions[name], **parts, retries=name in retried) for name, parts in hooks.items()}


def _giving_counters(action: Action) -> Action:
    """A game's rules make sheets of its own classes. Once the action is over, those gain the counters."""
    function = action.function

    def play(rules: Any, /, *args: Any, **arguments: Any) -> Any:
        if "_in_a_rule" in rules.__dict__:  # the rule that called this one may still hold a sheet that it made
            return function(rules, *args, **arguments)
        rules._in_a_rule = True
        try:
            value = whole(function, rules, *args, **arguments)
        finally:
            del rules._in_a_rule
        rules.records.recast(rules._with_counters)
        if type(value) in rules._new_kinds:
            return rules.records.find(Sheet, value.id) or rules._with_counters(value)
        return value

    return with_function(action, play)


class _WithCounters(Ruleset):
    """Shows the counters wherever the game's own layout doesn't."""

    _new_kinds: Mapping[type[Record], type[Record]]

    def layout(self, sheet: Any) -> list[Part]:
        parts = super().layout(sheet)
        values = self._not_among([value for part in parts for value in in_brief(part)], sheet)
        return [*parts, Values("House rules", values)] if values else parts

    def glance(self, sheet: Any) -> list[Value]:
        values = super().glance(sheet)
        return [*values, *self._not_among(values, sheet)[:3]]

    def validate(self, record: Any) -> None:
        if type(record) in self._new_kinds and self._running is None:
            raise Invalid(f"{record.id or 'This sheet'} lacks the house rules' fields. Make it with rules.sheet(…).")
        super().validate(record)

    def _with_counters(self, record: Record) -> Record:
        kind = self._new_kinds.get(type(record))
        return record if kind is None else as_kind(record, kind)

    def _not_among(self, shown: Sequence[Value], sheet: Sheet) -> tuple[Value, ...]:
        fields = {value.field for value in shown}
        return tuple(
            Value(each.label, getattr(sheet, each.name), each.name, f"of {each.high}" if each.high < MAX_NUMBER else "")
            for each in counters_of(type(sheet))
            if each.name not in fields
        )


class _WithActions(Ruleset):
    """Lists the compiled actions, and gives the new ones buttons."""

    _actions: Mapping[str, Action]
    _added: Mapping[str, Any]
    _needs: Mapping[str, Callable[[Ruleset, Sheet], bool]]

    def buttons(self, sheet: Any) -> Sequence[str]:
        own = [name for name in super().buttons(sheet) if name not in self._added]
        return [*own, *[name for name in self._added if self._suits(name, sheet)][:8]]

    def available(self, action: str, sheet: Any) -> bool:
        if action not in self._added:
            return super().available(action, sheet)
        return sheet is None or (self._suits(action, sheet) and self._needs[action](self, sheet))

    def _suits(self, name: str, sheet: Sheet) -> bool:
        """Whether a sheet is of the right kind for a new action, and has the fields that it needs."""
        needed = paths_in(expression(self._added[name].get("needs", True)))
        fields = {"kind", *readable_fields(self, type(sheet))}
        kinds = cast(SheetInput, self._actions[name].inputs["who"]).kinds
        return isinstance(sheet, kinds) and all(path.field in fields for path in needed if path.owner == "who")
