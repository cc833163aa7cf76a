"""Playing one of the game's own actions, from inputs that steps have worked out."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, OutOfRange, at
from rulewright.common.words import unknown
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Done
from rulewright.core.schema.fields import Group, read_all
from rulewright.core.schema.hints import fields_of
from rulewright.expressions.readers import Reader
from rulewright.house_rules.format.shape import Entry
from rulewright.house_rules.steps.retrying import Tape
from rulewright.house_rules.steps.running import METER, REPLACING, RETRIES, RULES, STORY, Frame, Read, Use, spend
from rulewright.house_rules.steps.scope import Scope


class Inputs:
    """Turns an action's keyword arguments into its flat inputs, and back."""

    def __init__(self, action: Action) -> None:
        self._parameters, names = action.parameters, iter(action.inputs)
        self._members = {
            name: {member: next(names) for member in field.fields} if isinstance(field, Group) else next(names)
            for name, field in action.parameters.items()
        }
        self.defaults = {name: field.default for name, field in action.inputs.items() if not field.required}
        self.defaults |= self.flat({name: it.default for name, it in action.parameters.items() if not it.required})

    def flat(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        found = {}
        for name, value in arguments.items():
            if isinstance(members := self._members[name], str):
                found[name] = value
            elif value is not None:
                found |= {flat: getattr(value, member) for member, flat in members.items()}
        return found

    def arguments(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """What has its default is left out, as it would have been by a caller."""
        found: dict[str, Any] = {}
        defaults = self.defaults
        given = {name for name in inputs if name not in defaults or inputs[name] is not defaults[name]}
        for name, members in self._members.items():
            group: Any = self._parameters[name]
            if isinstance(members, str):
                found |= {name: inputs[name]} if name in given else {}
            elif (
                values := {member: inputs[flat] for member, flat in members.items() if flat in given}
            ) or group.required:
                usual = group.default
                found[name] = replace(usual, **values) if isinstance(usual, group.struct) else group.struct(**values)
        return found


def playing(entry: Entry, scope: Scope) -> tuple[Reader, frozenset[Use]]:
    """The `play` step. Among a replacement's own steps, the action that it replaces is the game's."""
    name, game = entry["play"], scope.game
    if name not in game.playable:
        raise unknown("action of the game's own called", name, game.playable).inside("play")
    action: Action = game.playable[name]
    with at("args"):
        reads = arguments_for(action, entry.get("args", {}), scope)
        for field in action.inputs.values():
            if field.required and field.name not in reads:
                raise Invalid(f"It is missing: {name} needs {field.expects}.", field.name)
    inputs = Inputs(action)

    def play(frame: Frame) -> Any:
        try:
            given = {input: it for input, read in reads.items() if (it := read(frame)) is not None}
            arguments = inputs.arguments(read_all(action.inputs, given))
        except Invalid as error:
            raise OutOfRange(f"A house rule can't play {name}: {error}") from None
        tape = Tape(frame[RULES]) if RETRIES in frame else None
        outcome = action.call(_without_hooks(frame, tape), arguments)
        if frame[STORY] is not None:
            frame[STORY].parts.append(outcome.story)
        if tape is not None:
            frame[RETRIES].keep(frame, lambda then: action.call(_without_hooks(then, tape), arguments))
        return outcome

    gives = action.returns if action.outcome else Done
    return Reader(play, Group(struct=gives, fields=fields_of(gives))), frozenset({(REPLACING,)})


def arguments_for(action: Action, args: Entry, scope: Scope) -> dict[str, Read]:
    """The reader of each input that a step or a hook gives an action."""
    reads = {}
    for name, value in args.items():
        with at(name):
            if name not in action.inputs:
                raise unknown(f"input of {action.name} called", name, action.inputs)
            reads[name] = scope.value_for(action.inputs[name], name, value)
    return reads


def _without_hooks(frame: Frame, tape: Tape | None) -> Ruleset:
    """The running rules, with no hook on any action, and the game's own for any whose replacement is under way.

    That is why neither can loop.
    """
    rules: Ruleset = frame[RULES]
    plain, under_way = rules.using(tape), {*vars(rules).get("_replacing", ()), frame[REPLACING]}
    spend(frame, 0)
    vars(plain).update(_running=rules._running, _hooks_off=True, _replacing=under_way, _meter=frame[METER])
    if tape is not None:
        tape.rewind()
        vars(plain).update(choose=tape.choose)
    return plain
