"""Descriptions of values. One description checks a value, and gives its flag, form control, schema and help."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import from_numpy
from rulewright.common.words import MAX_ID, hint, is_id, listed, quoted, titled

Basis = Literal["source", "base", "inferred", "ruling"]
"""Where a rule comes from: the source text, the base game, an analogy, or our reading of a silence."""

MAX_NUMBER = 1_000_000_000
MAX_TEXT = 2_000
MAX_ITEMS = 1_000
REQUIRED: Any = object()
"""The default of a field that has none."""


class About(Struct, frozen=True):
    """What `Annotated[int, About(...)]` says of a sheet's field, an option, an input or an outcome's field."""

    text: str = ""
    """What it is for, shown as its help."""
    low: float | None = None
    """The least a number may be, or the shortest a text or list."""
    high: float | None = None
    """The most, or the longest."""
    label: str = ""
    """What screens call it, in place of its name."""
    basis: Basis = "source"
    """Where it comes from: the `source` text, the `base` game, `inferred`, or a `ruling`."""
    alias: str = ""
    """Another name that is read as this one."""
    short: str = ""
    """A one-letter flag in the terminal."""
    gm: bool = False
    """Only the GM may give this input."""
    scene: bool = False
    """The GM may set this input once, for the rolls that players start."""
    quiet: bool = False
    """Narration leaves out changes to this value."""
    prefix: str = ""
    """Narration puts this before the number, or each number of a list."""
    among: Callable[[Any, Any], Iterable[str]] | None = None
    """The words that this can be, given the ruleset and the sheet that it concerns (or None)."""
    new: bool = False
    """This input is the id of a sheet that the action makes."""
    labels: tuple[tuple[str, str], ...] = ()
    """Fixed words that don't speak for themselves, each with what to show in its place."""
    positions: Callable[[Any, Any], Sequence[str]] | None = None
    """For an input that takes a position or a name: the names in order, given the ruleset and the sheet."""
    foe: bool = False
    """This input is the sheet that an action is aimed against, so a form offers the other side first."""
    names_a_sheet: bool = False
    """This field holds another sheet's id, and follows that sheet when it is copied or goes offstage.

    If that sheet is removed while this one is secret, offstage or prepared, the field goes back to its default.
    """
    clock: bool = False
    """This number only counts up. The odds leave it out until a rule reads it."""
    unordered: bool = False
    """This list's order doesn't matter. The odds keep only as much of it as rules read."""
    bookkeeping: bool = False
    """This only keeps track of a turn. The odds leave it out until a rule reads it, and undo takes no event for it."""


class Field(Struct, kw_only=True):
    """A value of any type. Subclasses know one type each."""

    name: str = ""
    about: About = About()
    default: Any = REQUIRED
    nullable: bool = False

    @property
    def label(self) -> str:
        return self.about.label or titled(self.name)

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def expects(self) -> str:
        """What a right value is, to follow "must be"."""
        return "any value"

    def read(self, value: Any) -> Any:
        """The value as a rule should see it, or an `Invalid` that says what is wrong."""
        return from_numpy(value)

    def _otherwise(self, value: Any) -> Any:
        if (plain := from_numpy(value)) is not value:
            return self.read(plain)
        if value is not None or not self.nullable:
            raise Invalid(f"It must be {self.expects}, not {quoted(value)}.")
        return None


class Flag(Field):
    @property
    def expects(self) -> str:
        return "true or false"

    def read(self, value: Any) -> Any:
        return value if value is True or value is False else self._otherwise(value)


class Number(Field, kw_only=True):
    low: float = -MAX_NUMBER
    high: float = MAX_NUMBER

    @property
    def expects(self) -> str:
        return f"a number from {self.low:,} to {self.high:,}"

    def read(self, value: Any) -> Any:
        return value if type(value) in (int, float) and self.low <= value <= self.high else self._otherwise(value)


class Whole(Number):
    @property
    def expects(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def read(self, value: Any) -> Any:
        if type(value) is int and self.low <= value <= self.high:
            return value
        if type(value) is float and math.isfinite(value) and value.is_integer():  # JSON doesn't tell 3.0 from 3
            return self.read(int(value))
        return self._otherwise(value)


class Position(Whole):
    """One of a row of things: by its position from 1, or by its name, which stays right if the row changes."""

    @property
    def expects(self) -> str:
        return f"a name, or {super().expects}"

    def read(self, value: Any) -> Any:
        return _KEY.read(value) if type(value) is str else super().read(value)

    def named(self, value: Any, rules: Any, sheet: Any) -> Any:
        """The name of the thing at this position now. Any other value stays as it is."""
        names = self.about.positions(rules, sheet) if self.about.positions else ()
        return names[value - 1] if type(value) is int and 1 <= value <= len(names) else value


class Text(Field, kw_only=True):
    low: float = 0
    high: float = MAX_TEXT

    @property
    def expects(self) -> str:
        return f"text of {f'{self.low} to' if self.low else 'at most'} {self.high:,} characters"

    def read(self, value: Any) -> Any:
        if self.low and type(value) is str and not value.strip():
            raise Invalid("It can't be blank.")
        if type(value) is not str or len(value) > self.high or (self.low and len(value.strip()) < self.low):
            return self._otherwise(value)
        if not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
            raise Invalid("It is not readable text: send it as UTF-8.")
        return value


class Word(Field, kw_only=True):
    """One of a few fixed words."""

    choices: tuple[str, ...]

    def label_of(self, word: str) -> str:
        return dict(self.about.labels).get(word) or titled(word)

    @property
    def expects(self) -> str:
        return listed(self.choices, "or")

    def read(self, value: Any) -> Any:
        if not isinstance(value, str):
            return self._otherwise(value)
        if value not in self.choices:
            raise Invalid(f"It can't be {quoted(value)}. {hint(value, self.choices)}")
        return value


class Id(Field):
    """A sheet's id."""

    @property
    def expects(self) -> str:
        return f"an id: up to {MAX_ID} letters, digits or _, other than 'outcome'"

    def read(self, value: Any) -> Any:
        return value if isinstance(value, str) and is_id(value) else self._otherwise(value)


class SheetInput(Field, kw_only=True):
    """A sheet given to an action: itself from Python, and its id from anywhere else."""

    kinds: tuple[type[Any], ...]

    @property
    def expects(self) -> str:
        return "a " + listed((kind.__struct_config__.tag for kind in self.kinds), "or")

    def read(self, value: Any) -> Any:
        if isinstance(value, self.kinds):
            return value
        if isinstance(value, Struct) and hasattr(value, "kind"):
            raise Invalid(f"It must be {self.expects}, and this is a {value.kind}.")
        return self._otherwise(value)


class ListOf(Field, kw_only=True):
    """A list, kept as a tuple."""

    item: Field
    low: float = 0
    high: float = MAX_ITEMS

    @property
    def expects(self) -> str:
        return f"a list, each item {self.item.expects}"

    def read(self, value: Any) -> Any:
        if type(value) is not tuple and type(value) is not list:
            return self._otherwise(value)
        if not self.low <= len(value) <= self.high:
            raise Invalid(f"It must list {self.low} to {self.high:,} items, not {len(value):,}.")
        return tuple([read_at(index, self.item, item) for index, item in enumerate(value)]) if value else ()


class TableOf(Field, kw_only=True):
    """Values by name."""

    item: Field
    high: float = MAX_ITEMS

    @property
    def expects(self) -> str:
        return "a table of names and values"

    def read(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return self._otherwise(value)
        if len(value) > self.high:
            raise Invalid(f"It must have at most {self.high:,} entries, not {len(value):,}.")
        return {_KEY.read(key): read_at(key, self.item, item) for key, item in value.items()}


class Group(Field, kw_only=True):
    """A struct with fields of its own: a sheet, a set of options, a row of a table."""

    struct: type[Any]
    fields: dict[str, Field]

    @property
    def expects(self) -> str:
        return f"a table with {listed(self.fields)}"

    def read(self, value: Any) -> Any:
        if isinstance(value, self.struct):
            for name, field in self.fields.items():
                given = getattr(value, name)
                if given is not field.default and (checked := read_at(name, field, given)) != given:
                    value = replace(value, **{name: checked})
            return value
        if not isinstance(value, Mapping):
            return self._otherwise(value)
        return self.struct(**read_all(self.fields, value))


_KEY = Text(low=1, high=200)


def read_at(where: str | int, field: Field, value: Any) -> Any:
    """Read a value, naming its place in any error."""
    try:
        return field.read(value)
    except Invalid as error:
        raise error.inside(where) from None


def read_some(fields: Mapping[str, Field], given: Mapping[str, Any], noun: str = "field") -> dict[str, Any]:
    """Read the named values that are given, refusing unknown names."""
    values = {}
    for name, value in given.items():
        field = fields.get(name) or _by_alias(fields, name, noun)
        if field.name in values:
            raise Invalid(f"It is given twice: {field.about.alias} is another name for it.", field.name)
        try:
            values[field.name] = field.read(value)
        except Invalid as error:
            raise error.inside(name) from None
    return values


def read_all(fields: Mapping[str, Field], given: Mapping[str, Any], noun: str = "field") -> dict[str, Any]:
    """Read named values, which must include the required ones."""
    values = read_some(fields, given, noun)
    for name, field in fields.items():
        if name not in values and field.default is REQUIRED:
            raise Invalid(f"It is missing: give {field.expects}.", name)
    return values


def _by_alias(fields: Mapping[str, Field], name: str, noun: str) -> Field:
    for field in fields.values():
        if name and field.about.alias == name:
            return field
    shown = name if isinstance(name, str) and is_id(name) else quoted(name)
    raise Invalid(f"It is not a known {noun}. {hint(name, fields)}", shown)
