"""The description of an action, read from its method's signature and docstring."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from typing import Annotated, Any, cast, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, OutOfRange
from rulewright.common.words import titled
from rulewright.core.records import Records
from rulewright.core.run.needs import Need
from rulewright.core.run.outcomes import Done, Outcome
from rulewright.core.run.stages import to_the_end
from rulewright.core.schema.fields import (
    REQUIRED,
    About,
    Basis,
    Field,
    Group,
    Id,
    ListOf,
    Position,
    SheetInput,
    Whole,
    read_all,
    read_at,
)
from rulewright.core.schema.hints import describe, fields_of
from rulewright.core.sheets import Sheet

COMMON = ("set", "rename", "remove", "add-condition", "clear-condition", "pass-round", "write-notes")
ROLLED = "inputs as dice"
"""Among bound arguments: the notation of each input that is still to be rolled."""


class DiceInput(Struct, frozen=True):
    """A whole-number input given as dice: `{"roll": "1d6"}`."""

    roll: Annotated[str, About("Dice notation, such as 1d6.", low=1)]


_DICE = describe(DiceInput)


class Action:
    """The description of one action, from which come its command, form, schema and odds."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str = "",
        gm: bool = False,
        basis: Basis = "source",
        label: str = "",
        secret: bool = False,
        doc: str = "",
        needs: tuple[Need, ...] = (),
    ) -> None:
        self.function = function
        self.name = name or function.__name__.replace("_", "-")
        self.label = label or titled(self.name)
        self.gm = gm
        """Only the GM may take it."""
        self.secret = secret
        """It is the GM's preparation, which players never see."""
        self.basis = basis
        self.doc = inspect.cleandoc(function.__doc__ or doc)
        self.needs = needs

    def replaced_by(self, function: Callable[..., Any]) -> "Action":
        """A variant's version. It is offered when this one would be, and does its own refusing."""
        about: dict[str, Any] = {
            name: getattr(self, name) for name in ("gm", "basis", "label", "secret", "doc", "needs")
        }
        return Action(function, **about)

    @property
    def common(self) -> bool:
        """Every game has it."""
        return self.name in COMMON

    @property
    def summary(self) -> str:
        """The first paragraph of the rule's docstring."""
        return " ".join(self.doc.partition("\n\n")[0].split())

    @cached_property
    def parameters(self) -> dict[str, Field]:
        """What the method takes, in Python."""
        found: dict[str, Field] = {}
        for name, parameter in list(self._signature.items())[1:]:
            if parameter.kind is parameter.VAR_KEYWORD:  # **choices: Unpack[SomeTypedDict]
                hints = get_type_hints(get_args(self._hints[name])[0], include_extras=True)
                found |= {key: describe(hint, key, None) for key, hint in hints.items()}
            else:
                default = REQUIRED if parameter.default is parameter.empty else parameter.default
                found[name] = describe(self._hints[name], name, default)
        return found

    @cached_property
    def positional(self) -> tuple[str, ...]:
        """The parameters before the `*`, which the terminal also takes in order."""
        return tuple(name for name, each in self._signature.items() if each.kind is each.POSITIONAL_OR_KEYWORD)[1:]

    @cached_property
    def inputs(self) -> dict[str, Field]:
        """What the action takes everywhere else: groups are flattened, so `opponent_edge` gives `opponent_positive`."""
        flat = {}
        for name, parameter in self.parameters.items():
            if not isinstance(parameter, Group):
                flat[name] = parameter
                continue
            prefix = _prefix(name)
            for field in parameter.fields.values():
                about = replace(field.about, short="", label="") if prefix else field.about
                flat[prefix + field.name] = replace(field, name=prefix + field.name, about=about)
        return flat

    @cached_property
    def sheet_inputs(self) -> tuple[str, ...]:
        """The inputs that are a sheet, or a list of them."""
        return tuple(name for name, field in self.inputs.items() if _sheet_input(field))

    @cached_property
    def subject(self) -> str | None:
        """The input that names who acts: the first, if it is one sheet."""
        first = next(iter(self.inputs.values()), None)
        return first.name if isinstance(first, SheetInput) else None

    @cached_property
    def foe(self) -> str | None:
        """The input that names the one sheet that the subject acts against."""
        others = (it for it in self.inputs.values() if self.subject and isinstance(it, SheetInput))
        return next((it.name for it in others if it.about.foe), None)

    def concerns(self, input: str) -> str | None:
        """The sheet input that another input belongs to: `opponent_stat` is the opponent's, the rest the subject's."""
        return next((name for name in self.sheet_inputs if input.startswith(name + "_")), self.subject)

    @cached_property
    def returns(self) -> Any:
        """The type of what the rule gives."""
        return self._hints.get("return")

    @cached_property
    def outcome(self) -> dict[str, Field]:
        """The outcome's fields."""
        returned = self.returns
        return fields_of(returned) if isinstance(returned, type) and issubclass(returned, Outcome) else {}

    def bind(self, args: Mapping[str, Any], records: Records) -> dict[str, Any]:
        """Check flat inputs, with sheets named by id, and turn them into the method's keyword arguments."""
        found = {name: self._find(name, args[name], records) for name in self.sheet_inputs if name in args}
        values = self.read(self.inputs, {**args, **found}, f"input of {self.name}")
        for name, parameter in self.parameters.items():
            if isinstance(parameter, Group):
                prefix = _prefix(name)
                members = {key: values.pop(prefix + key) for key in parameter.fields if prefix + key in values}
                if members or parameter.required:
                    values[name] = parameter.struct(**members)
        return values

    def read(self, fields: Mapping[str, Field], given: Mapping[str, Any], noun: str) -> dict[str, Any]:
        """Check inputs. One given as dice is a number in range for now, and waits under `ROLLED` for `play`."""
        if dict not in map(type, given.values()):
            return read_all(fields, given, noun)
        rolled = {name: it for name, it in given.items() if type(it) is dict and isinstance(fields.get(name), Whole)}
        texts = {name: read_at(name, _DICE, it).roll for name, it in rolled.items()}
        least = {name: int(cast(Whole, fields[name]).low) for name in rolled}
        return read_all(fields, {**given, **least}, noun) | ({ROLLED: texts} if texts else {})

    def by_name(self, args: Mapping[str, Any], rules: Any) -> dict[str, Any]:
        """Flat inputs to keep for later: each position becomes the name of the thing that is there now."""
        named = dict(args)
        for name, field in self.inputs.items():
            id = args.get(self.concerns(name) or "")
            if isinstance(field, Position) and name in args and isinstance(id, str):
                sheet = rules.records.find(Sheet, id)
                named[name] = field.named(args[name], rules, sheet) if sheet else args[name]
        return named

    def sheets_in(self, arguments: Mapping[str, Any]) -> list[Sheet]:
        """The sheets among bound arguments."""
        sheets: list[Sheet] = []
        for name in self.sheet_inputs:
            value = arguments.get(name)
            if value is not None:
                sheets += value if type(value) is tuple else (value,)
        return sheets

    def call(self, rules: Any, arguments: Mapping[str, Any]) -> Outcome:
        """Run the bare rule on bound arguments, with no checks and no way back."""
        value = self.play(rules, arguments)
        return value if isinstance(value, Outcome) else Done(None if value is None else value.id)

    def bound(
        self, rules: Any, arguments: Mapping[str, Any], wanted: Collection[str] | None = None
    ) -> Callable[[], Any]:
        """The first stage, as a function to call many times. Only the `wanted` fields of its outcome will be read."""
        if ROLLED in arguments:
            return partial(self._begin, rules, arguments)
        return partial(self.function, rules, **arguments)

    def play(self, rules: Any, arguments: Mapping[str, Any]) -> Any:
        """Roll any inputs that are dice, and give whatever the rule's last stage then returns."""
        return to_the_end(rules, self._begin(rules, arguments))

    def _begin(self, rules: Any, arguments: Mapping[str, Any]) -> Any:
        if ROLLED not in arguments:
            return self.function(rules, **arguments)
        values = dict(arguments)
        for name, text in values.pop(ROLLED).items():
            number = self._roll(rules, self.inputs[name], text, values)
            if name in self.parameters:
                values[name] = number
                continue
            for group, parameter in self.parameters.items():
                prefix = _prefix(group)
                if isinstance(parameter, Group) and name in [prefix + key for key in parameter.fields]:
                    values[group] = replace(values[group], **{name.removeprefix(prefix): number})
        return self.function(rules, **values)

    def _roll(self, rules: Any, field: Field, text: str, arguments: Mapping[str, Any]) -> int:
        """The GM rolls for her own actions and inputs, and otherwise the sheet that the input concerns."""
        who = None if self.gm or field.about.gm else arguments.get(self.concerns(field.name) or "")
        number: int = rules.dice.total_of(text, who if isinstance(who, Sheet) else None, field.label)
        try:
            field.read(number)
        except Invalid:
            raise OutOfRange(f"{text} came to {number}, and {field.label} must be {field.expects}.") from None
        return number

    def _find(self, name: str, value: Any, records: Records) -> Any:
        field = self.inputs[name]
        if isinstance(field, ListOf) and isinstance(value, list | tuple):
            return [self._sheet(name, id, records) for id in value]
        return value if value is None or isinstance(field, ListOf) else self._sheet(name, value, records)

    def _sheet(self, name: str, id: Any, records: Records) -> Sheet:
        try:
            return records.get(Sheet, id if isinstance(id, str) else Id().read(id))
        except Invalid as error:
            raise error.inside(name) from None

    @cached_property
    def _signature(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def _hints(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        if untyped := [name for name in list(self._signature)[1:] if name not in hints]:
            raise TypeError(f"The action {self.name} needs a type for {', '.join(untyped)}.")
        return hints


def _prefix(group: str) -> str:
    return group[: group.rfind("_") + 1]


def _sheet_input(field: Field) -> bool:
    return isinstance(field.item if isinstance(field, ListOf) else field, SheetInput)
