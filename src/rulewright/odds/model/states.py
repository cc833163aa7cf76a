"""A state is one integer, with a few bits for each field that the steps write. The start is 0."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rulewright.common.budget import Budget
from rulewright.common.plain_data import from_numpy
from rulewright.core.clocks_and_lists import Detail, LookedCloser
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record
from rulewright.odds.model.lessons import Lessons
from rulewright.odds.model.rules.coarsening import Coarse, coarse_fields
from rulewright.odds.model.rules.tracking import KIND

MAX_VALUES = 1_200_000
"""Held by Python at once, whatever the effort. Each takes up to a kilobyte."""

BITS = 24
"""For each variable, in whole bytes."""
_NO_VALUE = object()

Patch = tuple[tuple["Variable", int], ...]
"""The new code of each variable that a move sets."""


class Feature:
    """Something with a value in every state. Its values are numbered as they are met, and the numbers are codes."""

    varies = False
    """False while it has the same value in every state so far."""

    def __init__(self, space: "StateSpace") -> None:
        self.space = space
        self.values: list[Any] = []
        self.readers: list[Callable[[], None]] = []
        """What to call if it begins to vary."""
        self._codes: dict[Any, int] = {}

    def code(self, state: int) -> int:
        raise NotImplementedError

    def variables(self) -> AbstractSet["Variable"]:
        """The variables that it has been seen to depend on."""
        raise NotImplementedError

    def read(self, state: int) -> Any:
        return self.values[self.code(state)]

    def number(self, value: Any) -> int:
        """The code of a value, which may be new."""
        try:
            code = self._codes.setdefault((type(value), value), len(self.values))
        except TypeError:  # it holds a dict, whose order a rule could see
            code = self._codes.setdefault(repr(value), len(self.values))
        if code == len(self.values):
            self.values.append(value)
            self.space.count_value(code)
        return code


class Variable(Feature):
    """A record's field, a step's outcome or a running total. Code 0 is its value at the start."""

    def __init__(self, space: "StateSpace", key: str, name: str, first: Any = _NO_VALUE) -> None:
        super().__init__(space)
        self.key, self.name = key, name
        self.shift = self.mask = 0
        if first is not _NO_VALUE:
            self.number(first)

    def code(self, state: int) -> int:
        return (state & self.mask) >> self.shift

    def variables(self) -> AbstractSet["Variable"]:
        return {self}

    def set(self, state: int, value: Any) -> int:
        code = self.write(value)
        return state & ~self.mask | code << self.shift

    def write(self, value: Any) -> int:
        """The code of a value that a move will set."""
        if not self.mask:
            self.shift, self.mask = self.space.width, (1 << BITS) - 1 << self.space.width
            self.space.width += BITS
        code = self.number(value)
        if code and not self.varies:
            self.varies = True
            self.space.version += 1
            self.space.varying += 1
            for reader in self.readers:
                reader()
        return code


class StateSpace:
    """The variables of one query, which starts from `rules.records`."""

    def __init__(self, rules: Ruleset, budget: Budget, lessons: Lessons) -> None:
        self.rules, self.budget, self.lessons = rules, budget, lessons
        self.first = rules.records.held
        self.examples: dict[type, Record] = {type(record): record for record in self.first.values()}
        self.width = 0
        self.version = 0
        """Goes up whenever a variable begins to vary, or something is found to depend on more."""
        self.varying = 0
        """How many variables vary."""
        self.added = Variable(self, "", "added", ())
        """The keys of the records that steps have added, oldest first."""
        self.pending = Variable(self, "", "pending", None)
        """Under best play, what is next in a step that has stopped part-way: a `Branch`, or a stage's `Call`."""
        self.stage = Variable(self, "", "stage", None)
        """The `Call` of the next stage, while an action's stages are put together. No state of a graph has one."""
        self.asked: Collection[str] = ()
        """The names of the fields that the query itself reads. It is set before any rule is run."""
        self.starred: Collection[str] | None = None
        """The ids that `*` stands for, if the query has one."""
        self.fields: dict[str, dict[str, Variable]] = {}
        self._values = 0

    @cached_property
    def coarse(self) -> Mapping[str, Coarse]:
        """The fields that rules get stand-ins for, by name."""
        return coarse_fields(self.rules, self.asked, self.lessons.needs)

    def field(self, key: str, name: str) -> Variable:
        """The variable for one field of one record."""
        try:
            return self.fields[key][name]
        except KeyError:
            record = self.first.get(key)
            first = record and type(record) if name == KIND else getattr(record, name, _NO_VALUE)
            if record is not None and first is not _NO_VALUE and name in self.coarse:
                first = self.coarse[name].kept(first)
            variable = self.fields.setdefault(key, {})[name] = Variable(self, key, name, first)
            return variable

    def suspect_stand_ins(self) -> None:
        """Start again with none after a `TypeError`, which is how compiled code, such as an encoder, reports one."""
        if self.coarse:
            raise LookedCloser(dict.fromkeys(self.coarse, Detail.ALL))

    def start_counting(self) -> None:
        """Let another method begin, without the values that the last one met counting against it."""
        self._values = 0

    def count_value(self, code: int) -> None:
        if code:
            self._values += 1
            if not self._values % 1024:
                self.budget.hold(self._values)
                if self._values > MAX_VALUES:
                    raise self.budget.too_big(f"more than {MAX_VALUES:,} different values and lotteries")


class StateView:
    """One state, which notes the features that are read from it. It is also a `Source` of records for a rule.

    `on_read` is told of each that is not `known`. These run once for every field that a rule reads, so they are flat.
    """

    __slots__ = ("_known", "_on_read", "seen", "space", "state")

    def __init__(
        self, space: StateSpace, state: int, known: Container[Feature], on_read: Callable[[Feature], None]
    ) -> None:
        self.space, self.state, self._known, self._on_read = space, state, known, on_read
        self.seen: dict[Feature, int] = {}

    def read(self, feature: Feature) -> Any:
        code = self.seen.get(feature)
        if code is None:
            if feature not in self._known:
                self._on_read(feature)
            code = self.seen[feature] = feature.code(self.state)
        return feature.values[code]

    def note(self, feature: Feature) -> None:
        """Count it as read. It may be a field of a record that isn't there, and so have no value."""
        if feature not in self._known:
            self._on_read(feature)
        self.seen[feature] = feature.code(self.state)

    def value(self, key: str, name: str) -> Any:
        space = self.space
        try:
            variable = space.fields[key][name]
        except KeyError:
            variable = space.field(key, name)
        if variable not in self._known:
            self._on_read(variable)
        code = self.seen[variable] = (self.state & variable.mask) >> variable.shift
        return space.coarse[name].stand_in(variable.values[code]) if name in space.coarse else variable.values[code]

    def example(self, key: str) -> Record:
        return self.space.examples[self.value(key, KIND)]

    def keys(self, kind: type[Record]) -> Iterable[str]:
        added = self.read(self.space.added)
        return [*(key for key, it in self.space.first.items() if isinstance(it, kind) and key not in added), *added]


def as_bits(patch: Patch) -> tuple[int, int]:
    """A patch as two masks, so that it leads to `state & keep | bits`."""
    cleared = bits = 0
    for variable, code in patch:
        cleared |= variable.mask
        bits |= code << variable.shift
    return ~cleared, bits


class FrozenDict(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def frozen(value: Any) -> Any:
    """A value that can be a key: itself, if it already can."""
    if type(value) is int or type(value) is bool:
        return value
    try:
        hash(value)
    except TypeError:
        if isinstance(value, Struct):
            value = asdict(value)
        if isinstance(value, Mapping):
            return FrozenDict({name: frozen(item) for name, item in value.items()})
        return tuple(map(frozen, value))
    return from_numpy(value)
