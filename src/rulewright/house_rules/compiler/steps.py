"""Compiles steps into functions of a `Frame`."""

from collections.abc import Callable, Mapping, Sequence
from math import floor
from typing import Any, Literal, get_type_hints

from rulewright.common.errors import Invalid, OutOfRange, at
from rulewright.common.words import hint, listed, quoted, titled, unknown
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Done, in_words
from rulewright.core.schema.fields import Field, Flag, Group, Id, Number, Text, Whole, Word, read_all
from rulewright.core.schema.hints import describe, fields_of
from rulewright.expressions import Path
from rulewright.house_rules.compiler import rolls
from rulewright.house_rules.compiler.retrying import Tape
from rulewright.house_rules.compiler.scope import Frame, Read, Scope, expression, input_places
from rulewright.house_rules.format.shape import kind_of

Step = Callable[[Frame], Any]
Entry = Mapping[str, Any]


class Steps:
    """Compiles the steps of one action or hook. `own` are the game's own actions, which a step may play."""

    def __init__(self, scope: Scope, own: Mapping[str, Action]) -> None:
        self.scope, self.own = scope, own
        self.types: dict[str, Any] = {}
        """The type of each `as` name."""

    def compile(self, entries: Sequence[Entry]) -> list[Step]:
        steps = []
        for index, entry in enumerate(entries):
            with at("steps", index):
                steps.append(self._step(entry))
        return steps

    def _step(self, entry: Entry) -> Step:
        with at("when"):
            when = self.scope.condition(entry["when"]) if "when" in entry else None
        do, gives = getattr(self, f"_{kind_of(entry)}")(entry)
        name = entry.get("as")
        if name is not None:
            with at("as"):
                self.scope.add(name, describe(gives, name))
            self.types[name] = gives

        def step(frame: Frame) -> None:
            if when is None or when(frame):
                value = do(frame)
                if name is not None:
                    frame.names[name] = value

        return step

    # Each kind of step gives its function, and the type of what that returns.

    def _roll(self, entry: Entry) -> tuple[Step, Any]:
        with at("roll"):
            text, who = rolls.notation(entry["roll"], self.scope), self.scope.who
        purpose = titled(entry["as"]) if "as" in entry else self.scope.action.label

        def roll(frame: Frame) -> int | None:
            if (rolled := text(frame)) is None:
                return None
            total = frame.rules.dice.total_of(rolled, who(frame), purpose)
            frame.told.append(lambda: f"{purpose} {total} ({rolls.tidied(rolled)}).")
            return total

        return roll, int

    def _value(self, entry: Entry) -> tuple[Step, Any]:
        with at("value"):
            found = self.scope.reader(entry["value"])
            field = found.field
            if not isinstance(field, Number | Flag | Word | Text | Id):
                raise Invalid(f"{entry['value']} is not a number, a word, or true or false.")

        def value(frame: Frame) -> Any:
            if (result := found.read(frame)) is not None:
                frame.told.append(lambda: f"{titled(entry['as'])} {in_words(result)}.")
            return result

        if isinstance(field, Word):
            return value, Literal[field.choices]
        return value, {Whole: int, Number: float, Flag: bool}.get(type(field), str)

    def _set(self, entry: Entry) -> tuple[Step, Any]:
        with at("set"):
            owner, name, fields = self._stored(entry["set"])
        sheet = self.scope.sheets[owner].read
        with at("to"):
            to = self.scope.value_for(next(iter(fields.values())), entry["set"], entry["to"])
        holds = {kind: holding(field) for kind, field in fields.items()}

        def set_field(frame: Frame) -> None:
            hold = holds.get(type(found := sheet(frame)))
            if hold is None or (value := to(frame)) is None:
                return
            if frame.retries is not None:
                frame.retries.keep(frame, _setting_again(found, name, value, to, hold))
            setattr(found, name, hold(value))

        return set_field, None

    def _stored(self, text: str) -> tuple[str, str, dict[type, Field]]:
        """The sheet and the field that a step sets, with that field on each kind of sheet that has it."""
        scope, path = self.scope, expression(text)
        if not isinstance(path, Path):
            raise Invalid(f"{quoted(text)} is not a field of a sheet. Write SHEET.FIELD.")
        scope.lookup(path)
        if path.owner not in scope.sheets:
            raise Invalid(f"{path} is not a field of a sheet, so it can't be set. {hint(path.owner, scope.sheets)}")
        fields = {kind: field for kind in scope.kinds(path.owner) if (field := fields_of(kind).get(path.field))}
        if not fields:
            stored = {name: each for kind in scope.kinds(path.owner) for name, each in fields_of(kind).items()}
            numbers = listed((name for name, each in stored.items() if isinstance(each, Number)), "or")
            raise Invalid(
                f"{path} is worked out from other fields, so it can't be set. "
                f"Play an action that changes it{f', or set {numbers}' if numbers else ''}."
            )
        if not all(isinstance(field, Number | Flag | Word | Text) for field in fields.values()):
            raise Invalid(f"{path} is not a number, a word or a flag. Play an action that changes it instead.")
        return path.owner, path.field, dict(fields.items())

    def _choose(self, entry: Entry) -> tuple[Step, Any]:
        question, options, who = entry["choose"], tuple(entry["among"]), self.scope.who
        gives = Literal[options] if isinstance(options[0], str) else type(options[0])
        return lambda frame: frame.rules.choose(who(frame), question, options), gives

    def _say(self, entry: Entry) -> tuple[Step, Any]:
        text = entry["say"]
        return lambda frame: frame.rules.tell(text), None

    def _retry(self, entry: Entry) -> tuple[Step, Any]:
        if not self.scope.after:
            raise Invalid("Only an after hook can retry, since nothing has been played before then.", "retry")
        if not entry["retry"]:
            raise Invalid("It must be true. To retry only sometimes, add a when.", "retry")
        return lambda frame: frame.retries.retry(frame), None

    def _play(self, entry: Entry) -> tuple[Step, Any]:
        name = entry["play"]
        with at("play"):
            if name not in self.own:
                raise unknown(f"action of {self.scope.game.name}'s own called", name, self.own)
        action = self.own[name]
        with at("args"):
            reads = arguments_for(action, entry.get("args", {}), self.scope)
            for field in action.inputs.values():
                if field.required and field.name not in reads:
                    raise Invalid(f"It is missing: {name} needs {field.expects}.", field.name)
        places = input_places(action)

        def play(frame: Frame) -> Any:
            arguments = _bound(action, places, {name: read(frame) for name, read in reads.items()})
            tape = None if frame.retries is None else Tape(frame)
            outcome = action.call(_without_hooks(frame.rules, tape), arguments)
            frame.told.append(outcome.story)
            if tape is not None:
                frame.retries.keep(frame, lambda then: action.call(_without_hooks(then.rules, tape), arguments))
            return outcome

        return play, get_type_hints(action.function)["return"] if action.outcome else Done


def arguments_for(action: Action, args: Entry, scope: Scope) -> dict[str, Read]:
    """The reader of each input that a step or a hook gives an action."""
    reads = {}
    for name, value in args.items():
        with at(name):
            if name not in action.inputs:
                raise unknown(f"input of {action.name} called", name, action.inputs)
            reads[name] = scope.value_for(action.inputs[name], name, value)
    return reads


def holding(field: Field) -> Callable[[Any], Any]:
    """The function that fits a value to a field: a number is held within its range, and anything else checked."""
    if isinstance(field, Number):
        low, high, whole = field.low, field.high, isinstance(field, Whole)
        return lambda value: low if value < low else high if value > high else floor(value) if whole else +value

    def checked(value: Any) -> Any:
        try:
            return field.read(value)
        except Invalid as error:
            raise OutOfRange(f"A house rule can't be played: {error.inside(field.name)}") from None

    return checked


def _setting_again(sheet: Any, name: str, value: Any, to: Read, hold: Callable[[Any], Any]) -> Step:
    """A `set` after a retry gives the same value, unless it built on a change that has now been taken back."""
    before = getattr(sheet, name)

    def set_again(then: Frame) -> None:
        new = value if getattr(sheet, name) == before else to(then)
        if new is not None:
            setattr(sheet, name, hold(new))

    return set_again


def _bound(action: Action, places: Mapping[str, tuple[str, str]], given: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments for a `play` step. A null input is left out."""
    try:
        values = read_all(action.inputs, {name: value for name, value in given.items() if value is not None})
    except Invalid as error:
        raise OutOfRange(f"A house rule can't play {action.name}: {error}") from None
    arguments = {}
    for name, parameter in action.parameters.items():
        if isinstance(parameter, Group):
            members = {member: values[flat] for flat, (of, member) in places.items() if of == name and flat in values}
            if members or parameter.required:
                arguments[name] = parameter.struct(**members)
        elif name in values:
            arguments[name] = values[name]
    return arguments


def _without_hooks(rules: Ruleset, tape: Tape | None) -> Ruleset:
    """The running rules, with no hook on any action that the played one calls. That is why hooks can't loop."""
    plain = rules.using(tape)
    vars(plain).update(_running=rules._running, _hooks_off=True)
    if tape is not None:
        tape.rewind()
        vars(plain).update(choose=tape.choose)
    return plain
