"""A house rule's fields, as subclasses of the game's kinds of sheet."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, cast

from msgspec import Struct, defstruct

from rulewright.common.errors import Invalid, at
from rulewright.common.words import titled, unknown
from rulewright.core.described import readable_fields, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import MAX_NUMBER, About
from rulewright.core.sheets import Record, Sheet, kind_name
from rulewright.house_rules.format.shape import one_or_more


class Counter(Struct, frozen=True):
    """A whole number that a house rule adds to sheets."""

    name: str
    label: str
    help: str
    start: int
    low: int
    high: int


def counter(name: str, entry: Mapping[str, Any]) -> Counter:
    """A checked entry under `[fields]`, with its defaults."""
    low, high = entry.get("low", 0), entry.get("high", MAX_NUMBER)
    if low > high:
        raise Invalid(f"The most, {high:,}, can't be under the least, {low:,}.", "high")
    start = entry.get("start", min(max(0, low), high))
    if not low <= start <= high:
        raise Invalid(f"It must be from {low:,} to {high:,}, not {start:,}.", "start")
    return Counter(name, entry.get("label", titled(name)), entry.get("help", ""), start, low, high)


def kinds_named(kinds: Mapping[str, type[Sheet]], entry: Mapping[str, Any]) -> list[type[Sheet]]:
    """The kinds of sheet that a field or an action is for."""
    names = one_or_more(entry.get("kinds", [name for name, kind in kinds.items() if kind.in_everyone]))
    with at("kinds"):
        for name in names:
            if name not in kinds:
                raise unknown("kind of sheet", name, kinds)
    return [kind for name, kind in kinds.items() if name in names]


def counters_by_kind(game: type[Ruleset], fields: Mapping[str, Any]) -> dict[type[Sheet], tuple[Counter, ...]]:
    """The counters that each of a game's kinds of sheet gains."""
    found: dict[type[Sheet], tuple[Counter, ...]] = {}
    for name, entry in fields.items():
        with at("fields", name):
            made = counter(name, entry)
            for kind in kinds_named(sheet_kinds(game), entry):
                own = readable_fields(game, kind)
                taken = {"derived", *own, *(field.about.alias for field in own.values())}
                if name in taken or hasattr(kind, name):
                    raise Invalid(f"A {kind_name(kind)} in {game.name} already has {name!r}. Choose another name.")
                found[kind] = (*found.get(kind, ()), made)
    return found


@cache
def with_counters(kind: type[Sheet], counters: tuple[Counter, ...]) -> type[Sheet]:
    """A kind of sheet with more fields. The same counters give the same class, so sheets outlast a change of hooks."""
    fields: list[Any] = [
        (each.name, Annotated[int, About(each.help, each.low, each.high, each.label, "ruling")], each.start)
        for each in counters
    ]

    def reduce(sheet: Sheet) -> tuple[Any, ...]:  # pickle can't find the class by its name
        return _unpickled, (kind, counters, {name: getattr(sheet, name) for name in sheet.__struct_fields__})

    own = {"__doc__": kind.__doc__, "__reduce__": reduce, "_plain": kind, "_counters": counters}
    made = defstruct(kind.__name__, fields, bases=(kind,), namespace=own, tag=kind_name(kind), kw_only=True)
    return cast(type[Sheet], made)


def counters_of(kind: type[Record]) -> tuple[Counter, ...]:
    return getattr(kind, "_counters", ())


def without_counters(kind: type[Sheet]) -> type[Sheet]:
    """The game's own kind of sheet."""
    return getattr(kind, "_plain", kind)


def as_kind(record: Record, kind: type[Record]) -> Record:
    """A record with its counters taken off, or with those that it lacks at their start."""
    return kind(**{name: getattr(record, name) for name in record.__struct_fields__ if name in kind.__struct_fields__})


def _unpickled(kind: type[Sheet], counters: tuple[Counter, ...], values: dict[str, Any]) -> Sheet:
    return with_counters(kind, counters)(**values)
