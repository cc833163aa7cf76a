"""States of affairs as single integers.

Each thing that can change has a slot: a few bits, holding the number of one of the values that it has had. So the
start is 0, a step's part of a state is `state & mask`, and a move is an addition.
"""

from collections.abc import Iterable
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import asdict, astuple

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.fields import read_at
from rulewright.core.hints import fields_of
from rulewright.core.records import R, Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record, Sheet, key_for

_SLOT_BITS = 23

Patch = tuple[tuple[int, Any], ...]
"""The fields that a rule set on a record, by position."""


class Table(dict[str, Any]):
    """A table of values that can itself be a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def frozen(value: Any) -> Any:
    """A value that can be a key: itself, if it already can."""
    try:
        hash(value)
    except TypeError:
        if isinstance(value, Struct):
            value = asdict(value)
        if isinstance(value, dict):
            return Table({name: frozen(item) for name, item in value.items()})
        return tuple(map(frozen, value))
    return value


class Slot:
    """One thing that can change, and the values that it has had."""

    def __init__(self, world: "World", first: Any) -> None:
        self.world = world
        self.shift = world.width
        world.width += _SLOT_BITS
        self.mask = (1 << _SLOT_BITS) - 1 << self.shift
        self.values = [first]
        self._codes = {self._key(first): 0}
        self._edits: dict[int | Patch, Edit] = {}

    def read(self, state: int) -> Any:
        return self.values[(state & self.mask) >> self.shift]

    def code(self, value: Any) -> int:
        """The bits that stand for a value."""
        key = self._key(value)
        code = self._codes.get(key)
        return self._add(key, value) if code is None else code

    def write(self, state: int, value: Any) -> int:
        return state & ~self.mask | self.code(value)

    def edit(self, change: int | Patch) -> "Edit":
        if change not in self._edits:
            self._edits[change] = Edit(self, change)
        return self._edits[change]

    def _add(self, key: Any, value: Any) -> int:
        code = self._codes[key] = len(self.values) << self.shift
        self.values.append(value)
        self.world.values += 1
        if not self.world.values % 1024:
            self.world.budget.hold(self.world.values)
        return code

    def _key(self, value: Any) -> Any:
        return value


class RecordSlot(Slot):
    """The versions of one record. None means that it doesn't exist."""

    def __init__(self, world: "World", key: str) -> None:
        super().__init__(world, world.first.get(key))
        self.key = key
        self.varying: set[int] = set()
        """The positions of the fields that have ever changed."""
        self.replaced = False
        """Whether the record has ever been added or removed."""
        self._checked: dict[tuple[type, Patch], list[tuple[str, Any]]] = {}

    def replacement(self, record: Record | None) -> int:
        """The code of a record that takes this one's place."""
        self.world.changes += not self.replaced
        self.replaced = True
        return self.code(record)

    def patched(self, code: int, patch: Patch) -> int:
        """The code of a version with some fields set. As in play, it must be in range."""
        self.world.budget.spend(6)
        record = self.values[code >> self.shift].__copy__()
        try:
            for name, value in self._checked.get((type(record), patch)) or self._check(type(record), patch):
                setattr(record, name, value)
            key = self._key(record)
            known = self._codes.get(key)
            if known is None and isinstance(record, Sheet):
                self.world.rules.validate(record)
        except Invalid as error:
            raise out_of_range(record, error) from None
        return self._add(key, record) if known is None else known

    def _check(self, kind: type[Record], patch: Patch) -> list[tuple[str, Any]]:
        names, fields = kind.__struct_fields__, fields_of(kind)
        checked = [(names[at], read_at(names[at], fields[names[at]], value)) for at, value in patch]
        for position, _ in patch:
            self.world.changes += position not in self.varying
            self.varying.add(position)
        self._checked[kind, patch] = checked
        return checked

    def _key(self, value: Any) -> Any:
        return value and (type(value), frozen(astuple(value)))


class Edit(dict[int, int]):
    """A patch or a whole new code for a slot, as what it adds to each code that it has met."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(self, slot: Slot, change: int | Patch) -> None:
        self.slot, self.mask, self.change = slot, slot.mask, change

    def __missing__(self, code: int) -> int:
        slot, change = self.slot, self.change
        new = change if isinstance(change, int) else cast(RecordSlot, slot).patched(code, change)
        slot.world.written |= new ^ code
        self[code] = new - code
        return new - code


def out_of_range(record: Record, error: Invalid) -> NotAllowed:
    return NotAllowed(f"That would take {record.id} out of range: {error}")


class World:
    """The slots of one question. A record gets one only when something reads it."""

    def __init__(self, rules: Ruleset, budget: Budget) -> None:
        self.rules = rules
        self.budget = budget
        self.first = rules.records.held
        self.width = self.values = 0
        self.written = 0
        """Every bit that a step has been seen to change."""
        self.changes = 0
        """Goes up whenever a field changes for the first time, or a record is first replaced."""
        self.newcomers = Slot(self, ())
        """The keys of the records that steps have added, oldest first."""
        self._slots: dict[str, RecordSlot] = {}

    def slot(self, key: str) -> RecordSlot:
        if key not in self._slots:
            self._slots[key] = RecordSlot(self, key)
        return self._slots[key]

    def changing(self) -> int:
        """The mask of every slot that a step has been seen to change."""
        masks = ((1 << _SLOT_BITS) - 1 << shift for shift in range(0, self.width, _SLOT_BITS))
        return sum(mask for mask in masks if mask & self.written)


class OutOfReach(BaseException):
    """A rule asked for a record that it wasn't given, and must start again. No rule should catch this."""


class Reach(Records):
    """The records that one rule has been seen to use. Nothing else can affect it, so nothing else is in its key."""

    def __init__(self, world: World, keys: Iterable[str] = ()) -> None:
        super().__init__()
        self.world = world
        self.slots = {key: world.slot(key) for key in keys}
        self.mask = sum(slot.mask for slot in self.slots.values())
        self.newcomers: tuple[str, ...] = ()
        self.moved = False
        """Whether the rule has added or removed a record."""

    def load(self, state: int) -> dict[str, Record]:
        """The records within reach in a state, oldest first."""
        self.newcomers = self.world.newcomers.read(state)
        slots = self.slots
        keys: Iterable[str] = slots
        if self.mask & self.world.newcomers.mask:
            keys = [key for key in self.world.first if key not in self.newcomers] + list(self.newcomers)
        return {key: record for key in keys if key in slots and (record := slots[key].read(state)) is not None}

    def find(self, kind: type[R], id: str) -> R | None:
        self._need([key_for(kind, id)])
        return super().find(kind, id)

    def all(self, kind: type[R]) -> list[R]:
        firsts = [key for key, record in self.world.first.items() if isinstance(record, kind)]
        self._need([*firsts, *self.newcomers], order=True)
        return [record for record in self.held.values() if isinstance(record, kind)]

    def add(self, record: R) -> R:
        if self.held.get(record.key) is not record:
            if not record.id:  # it will be given one that differs from all the others
                self.all(Record)
            self.moved = True
            super().add(record)
            self._need([record.key], order=True)
        return record

    def remove(self, record: Record) -> None:
        self._need([record.key], order=True)
        self.moved = True
        super().remove(record)

    def _need(self, keys: list[str], *, order: bool = False) -> None:
        self.world.budget.spend(3 + len(keys))
        mask = self.mask | (self.world.newcomers.mask if order else 0)
        for key in keys:
            if key not in self.slots:
                self.slots[key] = self.world.slot(key)
                mask |= self.slots[key].mask
        if mask != self.mask:
            self.mask = mask
            raise OutOfReach
