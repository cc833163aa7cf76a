"""How a file's fields, actions, demo and questions are shown."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from math import inf
from typing import Any, cast

from msgspec.structs import replace

from rulewright.core.described import actions_of, readable_fields
from rulewright.core.presentation.demo import Demo
from rulewright.core.presentation.guide import Question
from rulewright.core.presentation.layout import Part, Tags, Value, Values, in_brief
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import ListOf, SheetInput, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import values_of
from rulewright.core.sheets import Sheet
from rulewright.expressions.nodes import paths_in
from rulewright.house_rules.compiler import examples
from rulewright.house_rules.compiler.sheets import added_fields, is_new_kind
from rulewright.house_rules.format.shape import Definition
from rulewright.house_rules.format.terms import expression

_MOST_BUTTONS = 8
_MOST_TO_SHOW = 100
"""A higher limit on a number is only there to have one."""


def sparing(game: type[Ruleset], base: type[Ruleset], displaced: Collection[str]) -> type[Ruleset]:
    """A class to go in front of `base`, which keeps from the game's hooks what they know nothing of."""
    strange: dict[str, Callable[[Any], bool]] = {"action": displaced.__contains__} if displaced else {}
    if any(map(is_new_kind, base.kinds)):
        strange |= {"sheet": is_new_kind, "kind": is_new_kind}
    own: dict[str, Any] = {}
    for name, usual in inspect.getmembers(Ruleset, inspect.isfunction) if strange else ():
        takes = list(inspect.signature(usual).parameters)
        tests = [(at, each, strange[each]) for at, each in enumerate(takes) if each in strange]
        if tests and getattr(game, name) is not usual and not hasattr(usual, "action"):
            own[name] = _sparing(getattr(base, name), usual, tests)
    if game.outlook is not Ruleset.outlook:
        own["outlook"] = _outlook(base.outlook)
    return type("Sparing", (Ruleset,), own)


def _sparing(
    games: Callable[..., Any], usual: Callable[..., Any], tests: Sequence[tuple[int, str, Callable[[Any], bool]]]
) -> Callable[..., Any]:
    """A file's kinds of sheet, and its actions that have a name of the game's, are as in a game that says nothing."""

    def hook(*args: Any, **named: Any) -> Any:
        is_strange = any(test(args[at] if args[at:] else named.get(name)) for at, name, test in tests)
        return (usual if is_strange else games)(*args, **named)

    return hook


def _outlook(games: Callable[..., Any]) -> Callable[..., Any]:
    def outlook(rules: Ruleset, players: Collection[str], dials: Mapping[str, Any]) -> Any:
        found = games(rules, [id for id in players if not is_new_kind(rules.records.find(Sheet, id))], dials)
        scenarios = [*found.scenarios, *filter(None, [found.best_play])] if found else []
        if all(examples.can_ask(rules, each.ask) for each in scenarios):
            return found
        why = "The house rules take out something that this forecast plays."
        return replace(found, scenarios=(), best_play=None, dials=(), assumptions=(why,))

    return outlook


class FromAFile(Ruleset):
    """Adds the file's own parts to the game's presentation."""

    _definition: Definition
    _offered: Mapping[str, Callable[[Ruleset, Sheet], bool]]
    """For each of the file's actions: whether a sheet could take it now."""

    def layout(self, sheet: Any) -> list[Part]:
        parts = [] if is_new_kind(sheet) else super().layout(sheet)
        shown: list[Any] = [
            *(value for part in parts for value in in_brief(part)),
            *(it for it in parts if isinstance(it, Tags)),
        ]
        own = self._own(sheet, shown)
        lists = [
            Tags(it.label, tuple(map(in_words, getattr(sheet, name))), name) for name, it in self._lists(sheet, shown)
        ]
        stats = [] if parts else self._stats(sheet, own)
        rest = tuple(value for value in own if not any(value.field == it.field for row in stats for it in row.values))
        return [*parts, *stats, *([Values("House rules" if parts else "", rest)] if rest else []), *lists]

    def glance(self, sheet: Any) -> list[Value]:
        if is_new_kind(sheet):
            return Ruleset.glance(self, sheet)
        values = super().glance(sheet)
        return [*values, *self._own(sheet, values)[:3]]

    def buttons(self, sheet: Any) -> Sequence[str]:
        actions, entries = actions_of(self), self._definition.get("actions", {})
        new = [name for name, entry in entries.items() if not entry.get("replace")]
        games = [] if is_new_kind(sheet) else [name for name in super().buttons(sheet) if name not in new]
        own = [name for name in new if name in actions and self._suits(name, sheet)]
        return [*games, *own[:_MOST_BUTTONS]]

    def available(self, action: str, sheet: Any) -> bool:
        """A replacement that plays the game's own needs what that does, too."""
        if action not in self._offered or action not in actions_of(self):
            return super().available(action, sheet)
        entry = self._definition["actions"][action]
        plays_the_games = any(step.get("play") == action and "when" not in step for step in entry["steps"])
        if plays_the_games and not super().available(action, sheet):
            return False
        return sheet is None or (self._suits(action, sheet) and self._offered[action](self, sheet))

    def main_measure(self, action: str, arguments: Mapping[str, Any]) -> str | None:
        return None if action in self._offered else super().main_measure(action, arguments)

    def demo(self) -> Demo | None:
        if "demo" in self._definition:
            return examples.demo_in(self._definition, self.title)
        return (games := super().demo()) and examples.fitted_demo(self, games)

    def questions(self) -> Sequence[Question]:
        games = [each for each in super().questions() if examples.can_ask(self, each.ask)]
        return [*examples.questions_in(self._definition), *games]

    def _own(self, sheet: Sheet, shown: Sequence[Value | Tags]) -> tuple[Value, ...]:
        """The file's fields and values, but for lists, and any that the game shows already."""
        fields, values = readable_fields(self, type(sheet)), values_of(self, sheet)
        stored, taken = added_fields(type(sheet)), {it.field or getattr(it, "label", "") for it in shown}
        worked_out = [name for name, it in self._definition.get("values", {}).items() if not it.get("replace")]
        return tuple(
            Value(
                fields[name].label,
                values[name] if type(values[name]) is int else in_words(values[name]),
                name if name in stored else "",
                f"of {stored[name]['high']}" if stored.get(name, {}).get("high", inf) <= _MOST_TO_SHOW else "",
            )
            for name in (*stored, *worked_out)
            if name in fields and not isinstance(fields[name], ListOf) and taken.isdisjoint({name, fields[name].label})
        )

    def _lists(self, sheet: Sheet, shown: Sequence[Value | Tags]) -> list[tuple[str, ListOf]]:
        own = added_fields(type(sheet)).keys() - {it.field for it in shown}
        return [(name, it) for name, it in fields_of(type(sheet)).items() if name in own and isinstance(it, ListOf)]

    def _stats(self, sheet: Sheet, values: Sequence[Value]) -> list[Values]:
        """The fields that one of an action's inputs chooses among, as a row to tap."""
        by_field = {value.field: replace(value, note="") for value in values}
        for action in (it for name, it in actions_of(self).items() if name in self._offered and not it.gm):
            if action.name in self.called_by_gm:
                continue
            for name, input in action.inputs.items():
                if (
                    isinstance(input, Word)
                    and by_field.keys() >= set(input.choices)
                    and self._suits(action.name, sheet)
                ):
                    return [Values("", tuple(by_field[word] for word in input.choices), action.name, name)]
        return []

    def _suits(self, name: str, sheet: Sheet) -> bool:
        """Whether a sheet is of the right kind for one of the file's actions, and has the fields that it needs."""
        action = actions_of(self)[name]
        if action.subject is None:
            return True
        needed = paths_in(expression(self._definition["actions"][name].get("needs", True)))
        fields = {"kind", *readable_fields(self, type(sheet))}
        kinds = cast(SheetInput, action.inputs[action.subject]).kinds
        return isinstance(sheet, kinds) and all(path.field in fields for path in needed if path.owner == "who")
