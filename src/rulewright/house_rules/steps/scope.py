"""What the names in a house rule's expressions mean, and which slots of a frame hold their values."""

from collections.abc import Mapping
from functools import partial
from operator import itemgetter
from typing import Any

from msgspec import Struct

from rulewright.catalog import called
from rulewright.common.errors import Invalid
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.clashes import later_names
from rulewright.core.described import derived_of, readable_fields, sheet_kinds
from rulewright.core.records import R
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, Group, Id, ListOf, Number, SheetInput, TableOf, Text, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet, kind_name
from rulewright.expressions import functions, readers
from rulewright.expressions.nodes import INDEX, Call, Node, Path, path_named, walk
from rulewright.expressions.readers import Reader, operand
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps.running import OUTCOME, RULES, Frame, Read, Use
from rulewright.house_rules.steps.types import one_of


class Value(Struct, frozen=True):
    """A derived value of the file's own. `cost` counts the parts of its expression, and of any value in that."""

    field: Field
    kinds: tuple[type[Sheet], ...]
    cost: int
    depth: int
    method: str


class Game:
    """What every scope of one file can see. With `strict` rules, words are also checked against their options."""

    def __init__(self, ruleset: type[Ruleset], strict: Ruleset | None = None) -> None:
        self.ruleset, self.strict = ruleset, strict
        self.values: dict[str, Value] = {}
        self.tables: dict[str, Any] = {}
        self.rules: dict[str, Any] = {}
        self.playable: dict[str, Any] = {}
        """The game's own actions, as any replacement has left them."""
        self.originals: dict[str, Any] = {}
        kinds = sheet_kinds(ruleset).values()
        added = {kind: fields_of(kind).keys() - fields_of(plain_kind(kind)).keys() for kind in kinds}
        # A kid's counter called `harm` is not a threat's harm, though one hook may be given either sheet.
        claimed = later_names(ruleset) & set().union(*added.values())
        self._readable = {
            kind: {name: it for name, it in readable_fields(ruleset, kind).items() if name not in claimed - added[kind]}
            for kind in kinds
        }

    def readable(self, kind: type[Sheet]) -> dict[str, Field]:
        return {**self._readable[kind], **{name: it.field for name, it in self.values.items() if kind in it.kinds}}

    def is_derived(self, kind: type[Sheet], name: str) -> bool:
        return name in derived_of(self.ruleset, kind) or (name in self.values and kind in self.values[name].kinds)


class Scope:
    """The names that one action, rule, hook or value can use. Each `as` adds one.

    An action shares its inputs' slots with its hooks. Every other slot starts with the `title` of its scope.
    """

    def __init__(
        self,
        game: Game,
        inputs: Mapping[str, Field],
        title: str = "",
        *,
        outcome: Mapping[str, Field] | None = None,
        shares_inputs: bool = True,
        of_a_hook: bool = False,
    ) -> None:
        self.game, self.inputs, self.title, self.outcome = game, inputs, title, outcome
        self.made: dict[str, Field] = {}
        """The `as` names so far."""
        self.slots = {name: name if shares_inputs else f"{title} {name}" for name in inputs}
        self.sheets = {name: field for name, field in inputs.items() if isinstance(field, SheetInput)}
        if outcome is not None:
            self.sheets |= {name: SheetInput(kinds=(Sheet,)) for name, field in inputs.items() if field.about.new}
        self._first = next(iter(self.sheets), "")
        if self._first and "who" not in inputs:
            self.sheets["who"] = self.sheets[self._first]
        self._may_hide = {name for name, it in inputs.items() if of_a_hook and not it.required} - {self._first}
        """The game may have gained an input since the hook was written, so an `as` can take its name."""
        self._uses: set[Use] = set()
        self._cost = 0
        self.depth = 0
        """That of the deepest value read."""

    def add(self, name: str, field: Field, *, sure: bool = False) -> str:
        """Give a step's result a name, and give back its slot. A step that is `sure` to run may change its type."""
        if name in self._may_hide:
            self.slots[name] = f"{self.title} {name}"
        elif name in self.inputs:
            raise Invalid(f"{name!r} is already an input. Choose another name.")
        self.sheets.pop(name, None)
        try:
            self.made[name] = one_of(name, self.made[name], field) if name in self.made else field
        except Invalid:
            if not sure:
                raise
            self.made[name] = field
        return self.slots.setdefault(name, f"{self.title} {name}")

    def reckoning(self) -> tuple[frozenset[Use], int]:
        """What the expressions since the last call read, and how many parts they have."""
        found = frozenset(self._uses), self._cost
        self._uses, self._cost = set(), 0
        return found

    def names(self) -> list[str]:
        """Every name that can start a path."""
        outcome = [] if self.outcome is None else ["outcome"]
        return list(dict.fromkeys([*self.sheets, *self.inputs, *self.made, *outcome, "options"]))

    def fields(self, owner: str) -> Mapping[str, Field]:
        """What can follow a name, or a path, and a dot."""
        if owner in self.sheets:
            found = {name: field for kind in self.kinds(owner) for name, field in self.game.readable(kind).items()}
            found.pop("notes", None)  # they are private, and a step could read them out
            return found | {"kind": Word(name="kind", choices=tuple(sheet_kinds(self.game.ruleset)))}
        if owner == "options":
            return fields_of(type(self.game.ruleset.options))
        if owner == "outcome":
            return self.outcome or {}
        outer, _, name = owner.rpartition(".")
        held = self.fields(outer).get(name) if outer and outer not in self.sheets else self.made.get(owner)
        return held.fields if isinstance(held, Group) else {}

    def kinds(self, sheet: str) -> tuple[type[Sheet], ...]:
        """The kinds of sheet that a name can be."""
        return tuple(it for it in sheet_kinds(self.game.ruleset).values() if issubclass(it, self.sheets[sheet].kinds))

    def kinds_with(self, sheet: str, field: str) -> list[type[Sheet]]:
        return [kind for kind in self.kinds(sheet) if field == "kind" or field in self.game.readable(kind)]

    def sheet(self, name: str) -> Read:
        """Reads a sheet itself. An input that is a new sheet's id reads, after the action, as that sheet."""
        name = name if name in self.inputs else self._first
        if not self.inputs[name].about.new:
            return self._slot(self.slots[name])
        return partial(_made_sheet, self._slot(self.slots[name]), self._slot(OUTCOME))

    def who(self) -> Read:
        """Reads the first sheet, which rolls and chooses."""
        return self.sheet(self._first) if self._first else lambda _: None

    def reader(self, value: Any) -> Reader:
        return readers.reader(self.parse(value), self.lookup)

    def condition(self, value: Any) -> Read:
        return readers.condition(self.parse(value), self.lookup)

    def parse(self, value: Any) -> Node:
        node = value if isinstance(value, Node) else expression(value)
        self._cost += sum(200 if isinstance(each, Call) and each.function == "among" else 1 for each in walk(node))
        return node

    def value_for(self, field: Field, name: str, value: Any) -> Read:
        """The reader of something to put in a field or an input, checked against its type."""
        if isinstance(field, ListOf):
            return self._list_for(field, name, value)
        if isinstance(value, list):
            raise Invalid(f"{name} takes one value, not a list.")
        if isinstance(field, SheetInput):
            return self._sheet_for(field, name, value)
        try:
            node = self.parse(value)
        except Invalid as error:
            advice = f""" For text with spaces, write "'{value}'".""" if isinstance(field, Text) else ""
            raise Invalid(f"{error}{advice if len(value) < 60 else ''}") from None
        if isinstance(field, Group | TableOf):
            raise Invalid(f"{name} is a table, which a house rule can't give.")
        found = operand(node, self.lookup, field, name, setting=True)
        if isinstance(found, Reader) and isinstance(found.field, ListOf | Group):
            raise Invalid(f"{name} takes one value, which {node} is not.")
        return found.read if isinstance(found, Reader) else lambda _: found

    def lookup(self, term: Path | Call) -> Reader | None:
        if isinstance(term, Call):
            own = {INDEX: self._indexed, "distance": self._distance}.get(term.function)
            return own(term) if own else functions.called(term, self.lookup)
        if not term.owner:
            return self._name(term.field)
        (root, *way), name, fields = term.owner.split("."), term.field, self.fields(term.owner)
        if root == "outcome" and self.outcome is None:
            raise Invalid(f"{term} can't be read here: only an after hook has an outcome.")
        if root not in self.names():
            raise unknown("name", root, self.names())
        if way:
            self.lookup(path_named(term.owner))  # so that an error names the first part that is wrong
        if name not in fields:
            of = {"options": f"option of {called(self.game.ruleset)}", "who": "field"}.get(term.owner)
            raise unknown(f"{of or 'field of ' + term.owner} called", name, fields)
        field = fields[name]
        if self.game.strict is not None and isinstance(field, Text) and field.about.among is not None:
            field = Word(choices=tuple(field.about.among(self.game.strict, None)))
        if root in self.sheets:
            return Reader(self._sheet_field(root, name), field)
        if root == "options" and not way:
            return Reader(lambda frame: getattr(frame[RULES].options, name), field)
        slot, *way = (RULES, root, *way) if root == "options" else (self.slots.get(root, OUTCOME), *way)
        self._uses.update([] if slot == RULES else [(slot, *way, name)])
        read: Read = itemgetter(slot)
        for each in (*way, name):
            read = _within(read, each)
        return Reader(read, field)

    def targets(self, call: Call) -> tuple[Read, list[Path]]:
        """Of `who[stat]`: the reader of the word, and each path that it can come to."""
        sheet, word = call.parts[0], functions.word_or_value(call.parts[1], self.lookup)
        if str(sheet) not in self.sheets:
            raise Invalid(f"{sheet} is not a sheet, so it can't be followed by […]. {hint(sheet, self.sheets)}")
        if not (words := functions.words_of(word.field)):
            raise Invalid(f"{call.parts[1]} must be one of a few words that name fields, to go in {sheet}[…].")
        self._cost += len(words)
        return word.read, [Path(str(sheet), each) for each in words]

    def _indexed(self, call: Call) -> Reader:
        word, paths = self.targets(call)
        found = {path.field: readers.reader(path, self.lookup) for path in paths}
        reads, field = {name: each.read for name, each in found.items()}, next(iter(found.values())).field
        for each in found.values():
            field = functions.either(str(call), field, each.field)
        return Reader(lambda frame: None if (read := reads.get(word(frame))) is None else read(frame), field)

    def _distance(self, call: Call) -> Reader:
        if len(call.parts) != 2:
            raise Invalid(f"distance(…) takes two sheets, and {call} has {len(call.parts)}.")
        one, other = (self._sheet_for(SheetInput(kinds=(Sheet,)), "Each part", str(part)) for part in call.parts)
        return Reader(
            lambda frame: (a := one(frame)) and (b := other(frame)) and frame[RULES].board.distance(a, b), Number()
        )

    def _slot(self, slot: str) -> Read:
        self._uses.add((slot,))
        return itemgetter(slot)

    def _name(self, name: str) -> Reader:
        if name in self.made:
            return Reader(self._slot(self.slots[name]), self.made[name])
        if name in self.sheets:
            return Reader(_within(self.sheet(name), "id"), Id())
        if name in self.inputs:
            read, field = self._slot(self.slots[name]), self.inputs[name]
            if isinstance(field, ListOf) and isinstance(field.item, SheetInput):
                return Reader(lambda frame: tuple([each.id for each in read(frame) or ()]), ListOf(item=Id()))
            return Reader(read, field)
        paths = [f"{owner}.{name}" for owner in self.names() if name in self.fields(owner)]
        if paths:
            raise Invalid(f"There is no name {quoted(name)}. Did you mean {paths[0]!r}?")
        if name.partition("-")[0] in self.names() and "-" in name:
            raise Invalid(f"There is no name {quoted(name)}. Put spaces around a minus sign.")
        if name in self.names():
            raise Invalid(f"{name} needs a field after it, such as {name}.{next(iter(self.fields(name)), 'FIELD')}.")
        raise unknown("name", name, self.names())

    def _sheet_field(self, owner: str, name: str) -> Read:
        """Reads one field and no other, which is how the odds learn what a rule depends on. A sheet may lack it."""
        sheet, kinds = self.sheet(owner), self.kinds_with(owner, name)
        derived = {it for kind in kinds if self.game.is_derived(kind, name) for it in (kind, plain_kind(kind))}
        stored = {it for kind in kinds for it in (kind, plain_kind(kind)) if name in fields_of(it) or name == "kind"}
        stored -= derived
        method = name
        if value := self.game.values.get(name):
            method = value.method
            self._cost, self.depth = self._cost + value.cost, max(self.depth, value.depth)

        def read(frame: Frame) -> Any:
            kind = type(found := sheet(frame))
            if kind in stored:
                return getattr(found, name)
            return getattr(frame[RULES], method)(found) if kind in derived else None

        return read

    def _sheet_for(self, field: SheetInput, name: str, value: Any) -> Read:
        if value not in self.sheets:
            raise Invalid(f"{name} must be a sheet, and {quoted(value)} is not one. {hint(value, self.sheets)}")
        if not any(issubclass(kind, field.kinds) for kind in self.kinds(value)):
            raise Invalid(f"{name} must be {field.expects}, and {value} is a {kind_name(self.kinds(value)[0])}.")
        return self.sheet(value)

    def _list_for(self, field: ListOf, name: str, value: Any) -> Read:
        if not isinstance(value, list):
            given = self.inputs.get(value)
            if isinstance(given, ListOf) and isinstance(given.item, SheetInput) and isinstance(field.item, SheetInput):
                return self._slot(self.slots[value])
            node = expression(value)
            is_a_name = isinstance(node, Path) and str(node).partition(".")[0] in self.names()
            if is_a_name and isinstance((whole := self.reader(node)).field, ListOf):
                both_words = isinstance(field.item, Text) and isinstance(whole.field.item, Word)
                if type(whole.field.item) is not type(field.item) and not both_words:
                    raise Invalid(f"{name} must be {field.expects}, which {value} is not.")
                return whole.read
        reads = [self.value_for(field.item, name, item) for item in (value if isinstance(value, list) else [value])]
        return lambda frame: tuple([item for read in reads if (item := read(frame)) is not None])


def plain_kind(kind: type[R]) -> type[R]:
    """A kind of sheet without the file's fields. A sheet is of that kind while one of the game's rules is making it."""
    return getattr(kind, "_plain", kind)


def _within(read: Read, name: str) -> Read:
    return lambda frame: getattr(read(frame), name, None)


def _made_sheet(id: Read, outcome: Read, frame: Frame) -> Any:
    if isinstance(made := outcome(frame), Sheet):
        return made
    return None if (found := id(frame)) is None else frame[RULES].records.find(Sheet, found)
