"""Notes which fields a rule reads and writes. The odds are memoised on them.

The rule is given records of its own classes, with their fields unset. The first read of a field reaches
`Record.__getattr__`, which notes it and fills in the real value. A read that goes round that hook, such as `asdict`, a
copy or `==`, raises instead. The rule is then run again with every field filled in and counted as read.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, Protocol, TypeVar

from msgspec.structs import force_setattr

from rulewright.common.errors import NotAllowed, RulewrightError
from rulewright.core.records import R, Records, restore, snapshot
from rulewright.core.schema.hints import fields_of, mutable_fields
from rulewright.core.sheets import TRACKED, Record, key_for

KIND = "kind"
"""The pseudo-field that says whether a record exists. Its value is the record's class, or None."""

T = TypeVar("T")
Write = tuple["Tracked", str, Any]
"""A record, a field and its new value. For `KIND`, the value is the record that was added, or None."""


class Source(Protocol):
    """The records as the rule finds them. Whatever it is asked for has been read."""

    def value(self, key: str, name: str) -> Any: ...

    def example(self, key: str) -> Record:
        """Any record of the same class as this one, since a struct can't be made empty."""

    def keys(self, kind: type[Record]) -> Iterable[str]:
        """The keys that may hold a record of this kind, oldest first."""


class Tracked:
    """One record as a rule sees it. `record` is None if there is none with this key."""

    __slots__ = ("filled", "key", "mutable", "record", "tracker", "writes")

    def __init__(self, tracker: "Tracker", key: str, kind: type[Record] | None) -> None:
        self.tracker, self.key, self.writes = tracker, key, tracker.writes
        self.filled: dict[str, Any] = {}
        """The starting value of each field that has been read."""
        self.mutable = mutable_fields(kind) if kind else ()
        self.record: Any = None
        if kind:
            self.record = tracker.source.example(key).__copy__()
            for name in fields_of(kind):
                self.unset(name)
            force_setattr(self.record, "id", key.partition("/")[2])
            TRACKED[id(self.record)] = self

    def read(self, name: str) -> Any:
        if name not in self.record.__struct_fields__:
            if hasattr(type(self.record), name):  # a property that failed, perhaps for want of a field
                self.fill()
            return object.__getattribute__(self.record, name)
        if name not in self.filled:
            self.tracker.fresh.append((self, name))
        value = self.filled[name] = self.tracker.source.value(self.key, name)
        if name in self.mutable:  # it may be changed in place, so each run gets a copy, as if it had assigned one
            value = deepcopy(value)
            self.writes.append((self, name, value))
        force_setattr(self.record, name, value)
        return value

    def fill(self) -> None:
        """Read every field that the rule hasn't yet read or written."""
        for name in fields_of(type(self.record)) if self.record is not None else ():
            try:
                object.__getattribute__(self.record, name)
            except AttributeError:
                self.read(name)

    def unset(self, name: str) -> None:
        try:  # noqa: SIM105 - suppress() would double the time
            delattr(self.record, name)
        except AttributeError:
            pass


class Tracker(Records):
    """Records for running a rule, perhaps many times. `writes` lists what it has done, and `undo` takes that back."""

    source: Source

    def __init__(self, *, everything: bool = False) -> None:
        self.everything = everything
        """Count every field of a record as read, as soon as the rule finds the record."""
        self.journal = None
        self.writes: list[Write] = []
        self.fresh: list[tuple[Tracked, str]] = []
        """What has been read since the last start."""
        self._kept: list[tuple[Tracked, str]] = []
        self.era = 0
        self._all: dict[tuple[str, type | None], Tracked] = {}
        self._found: dict[str, Tracked] = {}
        self._keys: dict[type[Record], list[str]] = {}
        self.moved: dict[str, Record | None] = {}
        """The records that the rule has added or removed, in order."""

    def start(self, source: Source, unchanged: Callable[[str, str], bool] | None = None, era: int = 0) -> None:
        """Begin again from other values. What is `unchanged` stays filled in, and unreported, for this `era`."""
        if self.writes:
            self.undo()
        self.source = source
        if unchanged is None or era != self.era:
            self.fresh += self._kept
            self._kept, self.era = [], era
        self._keys.clear()
        for tracked, name in self.fresh:
            if unchanged is not None and unchanged(tracked.key, name):
                self._kept.append((tracked, name))
            elif name is KIND:
                self._found.pop(tracked.key, None)
            elif tracked.filled.pop(name, tracked) is not tracked:
                tracked.unset(name)
        self.fresh.clear()

    def attempt(self, work: Callable[[], T]) -> T:
        """Do some work. If it fails as it would on an unset field, do it again with every field filled in."""
        try:
            return work()
        except RulewrightError:
            raise
        except Exception:
            if self.everything:
                raise
        self.everything = True
        self.start(self.source)
        return work()

    def undo(self) -> None:
        """Put the records back as they started."""
        for tracked, name, _ in self.writes:
            if name in tracked.filled and name not in tracked.mutable:
                force_setattr(tracked.record, name, tracked.filled[name])
            elif name is KIND:
                self.moved.clear()
            else:
                tracked.unset(name)
        self.writes.clear()

    def close(self) -> None:
        for tracked in self._all.values():
            TRACKED.pop(id(tracked.record), None)

    def at(self, key: str) -> Any:
        """The record with this key, or None."""
        if key in self.moved:
            return self.moved[key]
        tracked = self._found.get(key) or self._find(key)
        if self.everything:
            tracked.fill()
        return tracked.record

    # What a rule may ask of its records.

    @property
    def held(self) -> dict[str, Record]:  # type: ignore[override]
        return {record.key: record for record in self.all(Record)}

    def find(self, kind: type[R], id: str) -> R | None:
        record = self.at(key_for(kind, id))
        return record if isinstance(record, kind) else None

    def all(self, kind: type[R]) -> list[R]:
        if kind not in self._keys:
            self._keys[kind] = list(self.source.keys(kind))
        keys = self._keys[kind]
        if self.moved:
            keys = [*(key for key in keys if key not in self.moved), *self.moved]
        return [record for record in map(self.at, keys) if isinstance(record, kind)]

    def add(self, record: R) -> R:
        if id(record) not in TRACKED:
            self._name(record)
        holder = self.at(record.key)
        if holder is None:
            self._move(record.key, record)
        elif holder is not record:
            raise NotAllowed(f"The id {record.id!r} is in use. Choose another.")
        return record

    def remove(self, record: Record) -> None:
        self._move(record.key, None)

    def recast(self, cast: Callable[[Record], Record]) -> None:
        for key, record in list(self.moved.items()):
            if record is not None:
                self._move(key, cast(record))

    def savepoint(self) -> Any:
        return [
            (tracked, name, value, value and snapshot(value) if name is KIND else deepcopy(value))
            for tracked, name, value in self.writes
        ]

    def roll_back(self, savepoint: Any) -> None:
        self.undo()
        for tracked, name, value, copy in savepoint:
            if name is not KIND:
                setattr(tracked.record, name, deepcopy(copy))
                continue
            if value is not None:
                restore(value, copy)
            self._move(tracked.key, value)

    def _find(self, key: str) -> Tracked:
        kind = self.source.value(key, KIND)
        if (key, kind) not in self._all:
            self._all[key, kind] = Tracked(self, key, kind)
        tracked = self._found[key] = self._all[key, kind]
        self.fresh.append((tracked, KIND))
        return tracked

    def _move(self, key: str, record: Record | None) -> None:
        self.moved.pop(key, None)
        self.moved[key] = record
        self.writes.append((self._found.get(key) or self._find(key), KIND, record))
