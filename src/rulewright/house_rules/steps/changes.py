"""The steps that change a sheet: `set`, `add` and `take`."""

from collections.abc import Callable
from math import floor
from typing import Any

from rulewright.common.errors import Invalid, OutOfRange, at
from rulewright.common.words import hint, listed, plain, quoted
from rulewright.core.clocks_and_lists import in_any_order
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.expressions.nodes import INDEX, Call, Path
from rulewright.house_rules.format.shape import Entry
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps.running import RETRIES, Frame, Read
from rulewright.house_rules.steps.scope import Scope, plain_kind

Fields = dict[type, Field]
"""One field, on each kind of sheet that has it."""


def setting(entry: Entry, scope: Scope) -> Read:
    def set_one(sheet: Read, path: Path, fields: Fields) -> Read:
        if not all(isinstance(field, Number | Flag | Word | Text) for field in fields.values()):
            raise Invalid(f"{path} is not a number, a word or a flag. For a list, use add or take.", "set")
        with at("to"):
            to = scope.value_for(next(iter(fields.values())), entry["set"], entry["to"])
        name, holds = path.field, {kind: holding(field) for kind, field in fields.items()}

        def set_field(frame: Frame) -> None:
            hold = holds.get(type(found := sheet(frame)))
            if hold is None or (value := to(frame)) is None:
                return
            if RETRIES in frame:
                frame[RETRIES].keep(frame, _setting_again(found, name, value, to, hold))
            setattr(found, name, hold(value))

        return set_field

    return _on_its_field(entry, "set", scope, set_one)


def adding(entry: Entry, scope: Scope) -> Read:
    def add(items: Any, item: Any, field: ListOf) -> Any:
        if type(items) is tuple and len(items) >= field.high:
            raise OutOfRange(f"{field.label} can list at most {field.high:,} items.")
        return items + (holding(field.item)(item),)  # noqa: RUF005 - the odds' stand-in for a list can only be added to

    return _changing_a_list(entry, "add", "to", scope, add)


def taking(entry: Entry, scope: Scope) -> Read:
    def take(items: Any, item: Any, _: ListOf) -> Any:
        items = in_any_order(items)
        alike = (at for at, it in enumerate(items) if it == item or (type(it) is str and plain(it) == plain(item)))
        return items if (first := next(alike, None)) is None else items[:first] + items[first + 1 :]

    return _changing_a_list(entry, "take", "from", scope, take)


def holding(field: Field) -> Callable[[Any], Any]:
    """The function that fits a value to a field: a number is held within its range, and anything else checked."""
    if isinstance(field, Number):
        low, high, whole = field.low, field.high, isinstance(field, Whole)
        return lambda value: low if value < low else high if value > high else floor(value) if whole else +value

    def checked(value: Any) -> Any:
        try:
            return field.read(value)
        except Invalid as error:
            raise OutOfRange(f"A house rule can't be played: {error.inside(field.name or 'An item')}") from None

    return checked


def _changing_a_list(entry: Entry, what: str, where: str, scope: Scope, change: Callable[..., Any]) -> Read:
    def change_one(sheet: Read, path: Path, fields: Fields) -> Read:
        first = next(iter(fields.values()))
        if not isinstance(first, ListOf) or isinstance(first.item, Group):
            raise Invalid(f"{path} is not a list of numbers or words. To change a number, use set.", where)
        with at(what):
            item = scope.value_for(first.item, f"An item of {path}", entry[what])

        def apply(found: Any, value: Any) -> None:
            setattr(found, path.field, change(getattr(found, path.field), value, fields[type(found)]))

        def change_list(frame: Frame) -> None:
            if type(found := sheet(frame)) in fields and (value := item(frame)) is not None:
                if RETRIES in frame:
                    frame[RETRIES].keep(frame, lambda _: apply(found, value))
                apply(found, value)

        return change_list

    return _on_its_field(entry, where, scope, change_one)


def _on_its_field(entry: Entry, key: str, scope: Scope, compile: Callable[[Read, Path, Fields], Read]) -> Read:
    """The change to `who.harm`, or to whichever field `who[stat]` comes to."""
    with at(key):
        node = expression(entry[key])
        word, paths = scope.targets(node) if isinstance(node, Call) and node.function == INDEX else (None, [node])
        stored = [_stored(path, scope) for path in paths]
    changes = {path.field: compile(scope.sheet(path.owner), path, fields) for path, fields in stored}
    if word is None:
        return changes.popitem()[1]
    return lambda frame: (change := changes.get(word(frame))) and change(frame)


def _stored(path: Any, scope: Scope) -> tuple[Path, Fields]:
    if not isinstance(path, Path):
        raise Invalid(f"{quoted(str(path))} is not a field of a sheet. Write SHEET.FIELD.")
    scope.lookup(path)
    if path.owner not in scope.sheets:
        raise Invalid(f"{path} is not a field of a sheet, so it can't be set. {hint(path.owner, scope.sheets)}")
    kinds = [kind for kind in scope.kinds_with(path.owner, path.field) if path.field in fields_of(kind)]
    if not kinds:
        stored = {name: each for kind in scope.kinds(path.owner) for name, each in fields_of(kind).items()}
        numbers = listed((name for name, each in stored.items() if isinstance(each, Number)), "or")
        raise Invalid(
            f"{path} is worked out from other fields, so it can't be set. "
            f"Play an action that changes it{f', or set {numbers}' if numbers else ''}."
        )
    both = (it for kind in kinds for it in (kind, plain_kind(kind)))
    return path, {kind: field for kind in both if (field := fields_of(kind).get(path.field))}


def _setting_again(sheet: Any, name: str, value: Any, to: Read, hold: Callable[[Any], Any]) -> Read:
    """A `set` after a retry gives the same value, unless it built on a change that has now been taken back."""
    before = getattr(sheet, name)

    def set_again(then: Frame) -> None:
        new = value if getattr(sheet, name) == before else to(then)
        if new is not None:
            setattr(sheet, name, hold(new))

    return set_again
