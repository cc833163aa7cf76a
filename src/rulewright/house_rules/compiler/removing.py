"""Takes what `[remove]` names off the lists of actions, the forms and the sheets."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, at
from rulewright.common.words import unknown
from rulewright.core.clashes import later_names
from rulewright.core.described import actions_of
from rulewright.core.presentation.layout import Movement, Part, Track, TurnOrder, Value, Values
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.sheets import Sheet
from rulewright.house_rules.compiler.sheets import removed_fields
from rulewright.house_rules.format.shape import Definition, one_or_more


def displaced(game: type[Ruleset], definition: Definition) -> frozenset[str]:
    """The game's actions whose names the file has for its own, since it may have had them first."""
    own = [name for name, entry in definition.get("actions", {}).items() if not entry.get("replace")]
    return frozenset(name for name in own if name in actions_of(game) and name.replace("-", "_") in later_names(game))


def without_actions(actions: dict[str, Action], definition: Definition) -> dict[str, Action]:
    """The game's own rules can still take one that is removed."""
    removed = one_or_more(definition.get("remove", {}).get("actions", []))
    known = [name for name, action in actions.items() if not action.common]
    for index, name in enumerate(removed):
        if name not in known:
            raise unknown("action to remove called", name, known).inside("remove", "actions", index)
    return {name: action for name, action in actions.items() if name not in removed}


def without_inputs(actions: dict[str, Action], definition: Definition) -> dict[str, Action]:
    """The rule still has a removed input, at its default, but nobody can give it."""
    whole_actions = dict(actions)
    for index, path in enumerate(one_or_more(definition.get("remove", {}).get("inputs", []))):
        name, _, input = path.partition(".")
        with at("remove", "inputs", index):
            if name not in actions or input not in whole_actions[name].inputs:
                raise unknown("input", path, [f"{it.name}.{each}" for it in actions.values() for each in it.inputs])
            if whole_actions[name].inputs[input].required:
                raise Invalid(f"{path} has no default for the rule to use, so it can't be taken off.")
        old, actions[name] = actions[name], copy(actions[name])
        for described in ("inputs", "parameters"):
            vars(actions[name])[described] = {key: it for key, it in getattr(old, described).items() if key != input}
        for described in ("positional", "sheet_inputs"):
            vars(actions[name])[described] = tuple(key for key in getattr(old, described) if key != input)
    return actions


class Removing(Ruleset):
    """The game's own presentation, less whatever names something that the rules no longer have."""

    _displaced: frozenset[str]

    def layout(self, sheet: Any) -> list[Part]:
        return [kept for part in super().layout(sheet) if (kept := self._without_removed(part, sheet))]

    def glance(self, sheet: Any) -> list[Value]:
        return [value for value in super().glance(sheet) if value.field not in removed_fields(type(sheet))]

    def buttons(self, sheet: Any) -> Sequence[str]:
        return [name for name in super().buttons(sheet) if self._takes(name)]

    def gm_buttons(self) -> Sequence[str]:
        return [name for name in super().gm_buttons() if self._takes(name)]

    def call_buttons(self, sheet: Any) -> Sequence[Any]:
        return [call for call in super().call_buttons(sheet) if self._takes(call.action, *call.args)]

    def token_aims(self, sheet: Any) -> Sequence[Any]:
        return [aim for aim in super().token_aims(sheet) if self._takes(aim.action, *aim.args)]

    def area_actions(self) -> Sequence[str]:
        return [name for name in super().area_actions() if self._takes(name)]

    def token_movement(self, sheet: Any) -> Movement:
        own = super().token_movement(sheet)
        if own.running is not None and not self._takes(own.action, "run"):
            own = replace(own, running=None)
        return own if self._takes(own.action) else Ruleset.token_movement(self, sheet)

    def token_sweeps(self, action: str) -> Mapping[str, Mapping[str, Any]]:
        return {label: args for label, args in super().token_sweeps(action).items() if self._takes(action, *args)}

    def form_values(self, action: str, sheet: Any) -> dict[str, Any]:
        return {name: value for name, value in super().form_values(action, sheet).items() if self._takes(action, name)}

    def available(self, action: str, sheet: Any) -> bool:
        return self._takes(action) and super().available(action, sheet)

    def turn_order(self) -> TurnOrder | None:
        order = super().turn_order()
        return order if order and self._takes(order.action) else None

    def _takes(self, action: str, *inputs: str) -> bool:
        found = None if action in self._displaced else actions_of(self).get(action)
        return found is not None and all(name in found.inputs for name in inputs)

    def _without_removed(self, part: Part, sheet: Sheet) -> Part | None:
        gone = removed_fields(type(sheet))
        if isinstance(part, Values):
            tapped = part.action if self._takes(part.action, part.input) else ""
            values = tuple(value for value in part.values if value.field not in gone)
            return replace(part, values=values, action=tapped) if values else None
        if isinstance(part, Track) and part.rating and part.rating.field in gone:
            return replace(part, rating=None) if part.rows and part.field not in gone else None
        return None if part.field in gone else part
