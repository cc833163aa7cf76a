"""The records that rules may reach, and the journal of what one action changed."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, TypeVar

from msgspec import Struct

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import id_from, unknown
from rulewright.core.schema.hints import mutable_fields
from rulewright.core.sheets import Record, Sheet, key_for, kind_name

R = TypeVar("R", bound=Record)


def snapshot(record: R) -> R:
    """A copy that no later change to the record can reach."""
    copy = record.__copy__()
    for name in mutable_fields(type(record)):
        setattr(copy, name, deepcopy(getattr(record, name)))
    return copy


def restore(record: Record, earlier: Record) -> None:
    """Put a record back as it was in a snapshot, which can be used again."""
    earlier = snapshot(earlier)
    for name in record.__struct_fields__:
        setattr(record, name, getattr(earlier, name))


class Change(Struct, frozen=True):
    """One record before and after an action. None means that it did not exist."""

    key: str
    before: Record | None
    after: Record | None


class Savepoint(Struct, frozen=True):
    """A running action's records part-way through. With only `given`, it is the action's start."""

    changed: dict[int, Record] = {}
    held: dict[str, Record] | None = None
    adopted: tuple[str, ...] = ()
    given: tuple[Record, ...] = ()


class Journal:
    """What a running action has touched, so that the engine can log it or put it all back."""

    __slots__ = ("adopted", "given", "held_before", "seen", "since_mark")

    def __init__(self) -> None:
        self.seen: dict[int, tuple[Record, Record]] = {}
        self.since_mark: dict[int, Record] | None = None
        """Each record that has been reached since `Records.mark`, as it was then."""
        self.held_before: dict[str, Record] | None = None
        """Everything that was held, noted only once the action adds or removes a record."""
        self.adopted: tuple[str, ...] = ()
        """A Python caller's own sheets that a rule has asked to keep. They are not new."""
        self.given: tuple[Record, ...] = ()
        """The sheets given to the action. A rule finds them among the records, though a Python caller's aren't kept."""

    def note(self, record: Record) -> None:
        if id(record) not in self.seen:
            self.seen[id(record)] = (record, snapshot(record))
        if self.since_mark is not None and id(record) not in self.since_mark:
            before = self.seen[id(record)][1]
            self.since_mark[id(record)] = before if record == before else snapshot(record)

    def changes(self, held: dict[str, Record], check: Callable[[Record], None]) -> list[Change]:
        """What differs from the start. Each record that has changed must pass `check`."""
        was = held if self.held_before is None else self.held_before
        changes = []
        for record, before in self.seen.values():
            if was is held:
                if record != before:
                    check(record)
                    changes.append(Change(record.key, before, snapshot(record)))
                continue
            key = record.key
            kept, had = held.get(key) is record, was.get(key) is record or key in self.adopted
            if kept != had or record != before:
                if kept >= had:
                    check(record)
                changes.append(Change(key, None if kept > had else before, None if had > kept else snapshot(record)))
        return changes

    def restore(self, records: "Records") -> None:
        for record, before in self.seen.values():
            restore(record, before)
        if self.held_before is not None:
            records.held = self.held_before


class Records:
    """Sheets and other records by id. A rule reaches them through `self.records`."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.held: dict[str, Record] = {record.key: record for record in records}
        self.journal: Journal | None = None

    def find(self, kind: type[R], id: str) -> R | None:
        """The record of that kind and id, if there is one."""
        key = key_for(kind, id)
        record = self.held.get(key)
        if self.journal is not None:
            for given in self.journal.given:
                record = given if given.id == id and given.key == key else record
            if record is not None:
                self.journal.note(record)
        return record if isinstance(record, kind) else None

    def get(self, kind: type[R], id: str) -> R:
        """The record of that kind and id, which must exist."""
        record = self.find(kind, id)
        if record is not None:
            return record
        if other := next((each for each in self._present() if each.key == key_for(kind, id)), None):
            raise Invalid(f"{id!r} is a {other.kind}, not a {kind_name(kind)}.")
        raise unknown(kind_name(kind), id, (each.id for each in self._present() if isinstance(each, kind)))

    def all(self, kind: type[R]) -> list[R]:
        """Every record of a kind, oldest first."""
        given = set(map(id, self._given()))  # which may have no id
        if self.journal is not None:
            for record in self.journal.given:
                self.journal.note(record)
        return [it if id(it) in given else self.get(kind, it.id) for it in self._present() if isinstance(it, kind)]

    def add(self, record: R) -> R:
        """Keep a new record. A sheet with no id gets one from its name. Adding one already kept does nothing."""
        self._name(record)
        holder = self.held.get(record.key)
        if holder is not record:
            if holder is not None or any(it is not record and it.key == record.key for it in self._given()):
                raise NotAllowed(f"The id {record.id!r} is in use. Choose another.")
            if self.journal is not None and id(record) in self.journal.seen:
                self.journal.adopted += (record.key,)
            self._before_moving(record)
            self.held[record.key] = record
        return record

    def remove(self, record: Record) -> None:
        """Stop keeping a record."""
        self._before_moving(record)
        self.held.pop(record.key, None)
        if self.journal is not None:
            self.journal.given = tuple(each for each in self.journal.given if each is not record)

    def recast(self, cast: Callable[[Record], Record]) -> None:
        """Replace each record that the running action has added with what `cast` makes of it."""
        journal = self.journal
        if journal is not None and journal.held_before is not None:
            for key, record in self.held.items():
                if journal.held_before.get(key) is not record and (new := cast(record)) is not record:
                    del journal.seen[id(record)]
                    journal.note(new)
                    self.held[key] = new

    def savepoint(self) -> Any:
        """How things stand part-way through an action, for `roll_back`."""
        journal = self.journal
        assert journal is not None
        changed = {key: snapshot(record) for key, (record, before) in journal.seen.items() if record != before}
        held = None if journal.held_before is None else dict(self.held)
        return Savepoint(changed, held, journal.adopted, journal.given)

    def mark(self, reached: Iterable[Record]) -> Callable[[], Savepoint]:
        """A `savepoint` that is worked out only if it is needed. `reached` are the records that the next rule is given.

        It costs no more than the rule touches, so one action for a thousand sheets needn't compare them all each time.
        """
        journal = self.journal
        assert journal is not None
        since = journal.since_mark = {}
        for record in reached:
            journal.note(record)
        held, adopted, given = None if journal.held_before is None else dict(self.held), journal.adopted, journal.given
        return lambda: Savepoint(self.savepoint().changed | since, held, adopted, given)

    def roll_back(self, savepoint: Any) -> None:
        """Take back every change that the running action has made since a savepoint."""
        journal = self.journal
        assert journal is not None
        journal.adopted, journal.given = savepoint.adopted, savepoint.given
        for key, (record, before) in journal.seen.items():
            restore(record, savepoint.changed.get(key, before))
        if journal.held_before is not None:
            self.held = dict(journal.held_before if savepoint.held is None else savepoint.held)

    def _given(self) -> tuple[Record, ...]:
        return () if self.journal is None else self.journal.given

    def _present(self) -> list[Record]:
        """Those that are held, and then those that are given. A given one hides a held one with its id."""
        named = {each.key: each for each in self._given() if each.id}
        nameless = {id(each): each for each in self._given() if not each.id}
        return [*{**self.held, **named}.values(), *nameless.values()]

    def _name(self, record: Record) -> None:
        if isinstance(record, Sheet) and not record.id:
            record.id = id_from(record.name, {each.id for each in self._present()})
        if isinstance(record, Sheet) and not record.name:
            record.name = record.id

    def _before_moving(self, record: Record) -> None:
        if self.journal is not None:
            self.journal.note(record)
            if self.journal.held_before is None:
                self.journal.held_before = dict(self.held)
