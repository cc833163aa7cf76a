"""What the names in a house rule's expressions mean, and where their values are while it runs."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from rulewright import expressions
from rulewright.common.caching import cached
from rulewright.common.errors import Invalid
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.described import derived_of, readable_fields, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Group, Id, ListOf, SheetInput, TableOf, Text, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet, kind_name
from rulewright.expressions import Call, Node, Path, Reader
from rulewright.expressions.readers import operand
from rulewright.house_rules.compiler.counters import without_counters


class Frame:
    """One run of an action that has house rules."""

    __slots__ = ("arguments", "names", "outcome", "position", "retries", "rules", "told")

    def __init__(self, rules: Ruleset, arguments: dict[str, Any]) -> None:
        self.rules = rules
        self.arguments = arguments
        self.names: dict[str, Any] = {}
        """The `as` names of the steps that have run in this action or hook."""
        self.outcome: Any = None
        self.retries: Any = None
        self.told: list[Callable[[], str]] = []
        """What the steps add to the story. It is put into words only if someone reads it."""
        self.position = 0
        """Where the action's own story comes in `told`."""


Read = Callable[[Frame], Any]


def expression(value: Any) -> Node:
    """An expression as a file gives it: text, or a plain number or flag."""
    if isinstance(value, bool):
        return Path("", "true" if value else "false")
    return expressions.parse(value) if isinstance(value, str) else expressions.Literal(value)


def input_places(action: Action) -> dict[str, tuple[str, str]]:
    """For each input, the parameter that holds it, and its name in that parameter if it is a group."""
    members = [
        (name, member)
        for name, parameter in action.parameters.items()
        for member in (parameter.fields if isinstance(parameter, Group) else [""])
    ]
    return dict(zip(action.inputs, members, strict=True))


def put_input(action: Action, arguments: dict[str, Any], place: tuple[str, str], value: Any) -> None:
    """Change one input among an action's keyword arguments."""
    name, member = place
    if member:
        group: Any = action.parameters[name]
        held = arguments.get(name, group.default)
        value = replace(held, **{member: value}) if isinstance(held, group.struct) else group.struct(**{member: value})
    arguments[name] = value


class Scope:
    """The names that one action or hook can use. Each `as` adds one.

    With `strict` rules, a word is also checked against those that a field can be under their options.
    """

    def __init__(self, game: type[Ruleset], action: Action, *, after: bool, strict: Ruleset | None) -> None:
        self.game, self.action, self.after, self.strict = game, action, after, strict
        self.made: dict[str, Field] = {}
        """The `as` names so far."""
        self.inputs = {name: self._input(name, place) for name, place in input_places(action).items()}
        self.sheets = {name: found for name, found in self.inputs.items() if isinstance(found.field, SheetInput)}
        for name, found in self.inputs.items():
            if after and found.field.about.new:
                self.sheets[name] = Reader(_made_sheet(found.read), SheetInput(kinds=(Sheet,)))
        first = next(iter(self.sheets.values()), None)
        if first is not None and "who" not in self.inputs:
            self.sheets["who"] = first
        self.who: Read = first.read if first else lambda _: None
        """Reads the action's first sheet, which rolls and chooses."""

    def add(self, name: str, field: Field) -> None:
        if name in self.inputs or name in self.made:
            raise Invalid(
                f"{name!r} is already {'an input' if name in self.inputs else 'in use'}. Choose another name."
            )
        self.sheets.pop(name, None)
        self.made[name] = field

    def names(self) -> list[str]:
        """Every name that can start a path."""
        outcome = ["outcome"] if self.after else []
        return list(dict.fromkeys([*self.sheets, *self.inputs, *self.made, *outcome, "options"]))

    def fields(self, owner: str) -> Mapping[str, Field]:
        """What can follow a name and a dot."""
        if owner in self.sheets:
            return _readable(self.game, self.kinds(owner))
        if owner == "options":
            return fields_of(type(self.game.options))
        if owner == "outcome" and self.after:
            return self.action.outcome
        made = self.made.get(owner)
        return made.fields if isinstance(made, Group) else {}

    def kinds(self, sheet: str) -> tuple[type[Sheet], ...]:
        """The kinds of sheet that a name can be."""
        wanted: Any = self.sheets[sheet].field
        return _kinds(self.game, wanted.kinds)

    def reader(self, value: Any) -> Reader:
        return expressions.reader(expression(value), self.lookup)

    def condition(self, value: Any) -> Read:
        return expressions.condition(expression(value), self.lookup)

    def value_for(self, field: Field, name: str, value: Any) -> Read:
        """The reader of something to put in a field or an input, checked against its type."""
        if isinstance(field, ListOf):
            return self._list_for(field, name, value)
        if isinstance(value, list):
            raise Invalid(f"{name} takes one value, not a list.")
        if isinstance(field, SheetInput):
            return self._sheet_for(field, name, value)
        try:
            node = expression(value)
        except Invalid as error:
            advice = f""" For text with spaces, write "'{value}'".""" if isinstance(field, Text) else ""
            raise Invalid(f"{error}{advice if len(value) < 60 else ''}") from None
        if isinstance(field, Group | TableOf):
            raise Invalid(f"{name} is a table, which a house rule can't give.")
        found = operand(node, self.lookup, field, name, setting=True)
        return found.read if isinstance(found, Reader) else lambda _: found

    def lookup(self, term: Path | Call) -> Reader | None:
        if isinstance(term, Call):
            return None
        if not term.owner:
            return self._name(term.field)
        owner, name, fields = term.owner, term.field, self.fields(term.owner)
        if owner == "outcome" and not self.after:
            raise Invalid(f"{term} can't be read here: only an after hook has an outcome.")
        if owner not in self.names():
            raise unknown("name", owner, self.names())
        if name not in fields:
            of = (
                f"option of {self.game.name}"
                if owner == "options"
                else "field"
                if owner == "who"
                else f"field of {owner}"
            )
            raise unknown(f"{of} called", name, fields)
        field = fields[name]
        if self.strict is not None and isinstance(field, Text) and field.about.among is not None:
            field = Word(choices=tuple(field.about.among(self.strict, None)))
        if owner in self.sheets:
            return Reader(self._sheet_field(owner, name), field)
        if owner == "options":
            return Reader(lambda frame: getattr(frame.rules.options, name), field)
        if owner == "outcome":
            return Reader(lambda frame: getattr(frame.outcome, name), field)
        return Reader(lambda frame: None if (it := frame.names.get(owner)) is None else getattr(it, name), field)

    def _name(self, name: str) -> Reader:
        if name in self.made:
            return Reader(lambda frame: frame.names.get(name), self.made[name])
        if name in self.sheets:
            sheet = self.sheets[name].read
            return Reader(lambda frame: None if (it := sheet(frame)) is None else it.id, Id())
        if name in self.action.sheet_inputs:
            sheets = self.inputs[name].read
            return Reader(lambda frame: tuple([each.id for each in sheets(frame) or ()]), ListOf(item=Id()))
        if name in self.inputs:
            return self.inputs[name]
        paths = [f"{owner}.{name}" for owner in self.names() if name in self.fields(owner)]
        if paths:
            raise Invalid(f"There is no name {quoted(name)}. Did you mean {paths[0]!r}?")
        if name.partition("-")[0] in self.names() and "-" in name:
            raise Invalid(f"There is no name {quoted(name)}. Put spaces around a minus sign.")
        if name in self.names():
            raise Invalid(f"{name} needs a field after it, such as {name}.{next(iter(self.fields(name)), 'FIELD')}.")
        raise unknown("name", name, self.names())

    def _input(self, name: str, place: tuple[str, str]) -> Reader:
        field, (parameter, member) = self.action.inputs[name], place
        default = self.action.parameters[parameter].default
        if not member:
            return Reader(lambda frame: frame.arguments.get(parameter, default), field)
        return Reader(lambda frame: getattr(frame.arguments.get(parameter, default), member, field.default), field)

    def _sheet_field(self, owner: str, name: str) -> Read:
        """Reads one field and no other, which is how the odds learn what a rule depends on. A sheet may lack it."""
        sheet, kinds = self.sheets[owner].read, self.kinds(owner)
        derived = {kind for kind in kinds if name in derived_of(self.game, kind)}
        stored = {kind for kind in kinds if name in fields_of(kind) or name == "kind"} - derived

        def read(frame: Frame) -> Any:
            kind = type(found := sheet(frame))
            if kind in stored:
                return getattr(found, name)
            return getattr(frame.rules, name)(found) if kind in derived else None

        return read

    def _sheet_for(self, field: SheetInput, name: str, value: Any) -> Read:
        if value not in self.sheets:
            raise Invalid(f"{name} must be a sheet, and {quoted(value)} is not one. {hint(value, self.sheets)}")
        if not any(issubclass(kind, field.kinds) for kind in self.kinds(value)):
            raise Invalid(f"{name} must be {field.expects}, and {value} is a {kind_name(self.kinds(value)[0])}.")
        return self.sheets[value].read

    def _list_for(self, field: ListOf, name: str, value: Any) -> Read:
        if not isinstance(value, list):
            if value in self.action.sheet_inputs and value not in self.sheets and isinstance(field.item, SheetInput):
                return self.inputs[value].read
            node = expression(value)
            is_a_name = isinstance(node, Path) and (node.owner or node.field) in self.names()
            if is_a_name and isinstance((whole := self.reader(value)).field, ListOf):
                if type(whole.field.item) is not type(field.item):
                    raise Invalid(f"{name} must be {field.expects}, which {value} is not.")
                return whole.read
        reads = [self.value_for(field.item, name, item) for item in (value if isinstance(value, list) else [value])]
        return lambda frame: tuple([item for read in reads if (item := read(frame)) is not None])


@cached
def _kinds(game: type[Ruleset], wanted: tuple[type[Sheet], ...]) -> tuple[type[Sheet], ...]:
    kinds = [kind for kind in sheet_kinds(game).values() if issubclass(kind, wanted)]
    return tuple(dict.fromkeys([*kinds, *map(without_counters, kinds)]))  # a sheet has none while it is being made


@cached
def _readable(game: type[Ruleset], kinds: tuple[type[Sheet], ...]) -> Mapping[str, Field]:
    found = {name: field for kind in kinds for name, field in readable_fields(game, kind).items()}
    del found["notes"]  # they are private, and a step could read them out
    return found | {"kind": Word(name="kind", choices=tuple(sheet_kinds(game)))}


def _made_sheet(id: Read) -> Read:
    """An input that is a new sheet's id reads, after the action, as that sheet."""

    def read(frame: Frame) -> Sheet | None:
        if isinstance(frame.outcome, Sheet):
            return frame.outcome
        return None if (found := id(frame)) is None else frame.rules.records.find(Sheet, found)

    return read
