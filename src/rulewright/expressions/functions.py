"""The functions of choices and lists: `if`, `first`, `among` and the rest."""

from collections.abc import Callable
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import plain, unknown
from rulewright.core.clocks_and_lists import in_any_order, sum_of
from rulewright.core.schema.fields import Field, Flag, Group, Id, ListOf, Number, Text, Whole, Word
from rulewright.expressions.nodes import Call, Literal, Node, Path
from rulewright.expressions.readers import Lookup, Reader, condition, reader

_PARTS = {"if": (2, 3), "given": (1,), "first": (2,), "among": (2,), "len": (1,), "sum": (1,)}
_OF_A_LIST: dict[str, Callable[[Any], Any]] = {
    "len": lambda items: len(in_any_order(items)),
    "sum": sum_of,
    "max": lambda items: max(in_any_order(items), default=0),
    "min": lambda items: min(in_any_order(items), default=0),
}


class Quoted(Text, kw_only=True):
    """Text that is written out, so that all it can be is known."""

    choices: tuple[str, ...]


def called(call: Call, lookup: Lookup) -> Reader | None:
    """The reader of a call. None leaves it to the plain `max`, `min` or `abs`."""
    name, first = call.function, call.parts[0]
    if name in ("max", "min", "abs"):
        alone = name != "abs" and isinstance(first, Path) and not call.parts[1:]
        return _of_a_list(call, lookup) if alone and isinstance(reader(first, lookup).field, ListOf) else None
    if name not in _PARTS:
        raise unknown("function", name, [*_PARTS, "max", "min", "abs", "distance"])
    if len(call.parts) not in _PARTS[name]:
        raise Invalid(f"{name}(…) takes {_PARTS[name][-1]} in its brackets, and {call} has {len(call.parts)}.")
    if name == "given":
        read = reader(first, lookup).read
        return Reader(lambda context: read(context) is not None, Flag())
    return {"if": _if, "first": _first, "among": _among}.get(name, _of_a_list)(call, lookup)


def word_or_value(node: Node, lookup: Lookup) -> Reader:
    """The reader of an expression in which a bare word that names nothing is itself."""
    if isinstance(node, Literal) and isinstance(text := node.value, str):
        return Reader(lambda _: text, Quoted(choices=(text,)))
    try:
        return reader(node, lookup)
    except Invalid:
        if not isinstance(node, Path) or node.owner:
            raise
        return Reader(lambda _: node.field, Word(choices=(node.field,)))


def words_of(field: Field) -> tuple[str, ...]:
    """All that a value can be, if that is a few words."""
    return field.choices if isinstance(field, Word | Quoted) else ()


def either(name: str, one: Field, other: Field) -> Field:
    """What something is that may be either of two things."""
    if isinstance(one, Flag) and isinstance(other, Flag):
        return Flag()
    if isinstance(one, Number) and isinstance(other, Number):
        return Whole() if isinstance(one, Whole) and isinstance(other, Whole) else Number()
    if words_of(one) and words_of(other):
        return Word(choices=tuple(dict.fromkeys(words_of(one) + words_of(other))))
    if isinstance(one, Text | Word | Id) and isinstance(other, Text | Word | Id):
        return Text()
    if isinstance(one, ListOf) and isinstance(other, ListOf):
        return ListOf(item=either(name, one.item, other.item))
    if isinstance(one, Group) and isinstance(other, Group) and one.struct is other.struct:
        return one
    raise Invalid(f"{name} can't be both {_sort(one)} and {_sort(other)}.")


def _sort(field: Field) -> str:
    if isinstance(field, Group):
        return field.expects
    sorts = ((Flag, "true or false"), (Number, "a number"), (ListOf, "a list"))
    return next((said for sort, said in sorts if isinstance(field, sort)), "a word")


def _if(call: Call, lookup: Lookup) -> Reader:
    test, parts = condition(call.parts[0], lookup), call.parts[1:]
    found = [word_or_value(part, lookup) for part in parts]
    if not all(isinstance(each.field, Text | Word | Id) for each in found):
        for part in (part for part in parts if isinstance(part, Path)):
            reader(part, lookup)  # beside a number, a bare word is a misspelt name
    yes, no = found[0].read, found[1].read if found[1:] else lambda _: None
    field = either(str(call), found[0].field, found[-1].field)
    return Reader(lambda context: yes(context) if test(context) else no(context), field)


def _first(call: Call, lookup: Lookup) -> Reader:
    """The first of two values, unless it is null."""
    one, other = (reader(part, lookup) for part in call.parts)
    read, otherwise, field = one.read, other.read, either(str(call), one.field, other.field)
    return Reader(lambda context: otherwise(context) if (found := read(context)) is None else found, field)


def _of_a_list(call: Call, lookup: Lookup) -> Reader:
    found = reader(call.parts[0], lookup)
    if not isinstance(found.field, ListOf):
        raise Invalid(f"{call.parts[0]} is not a list, so {call} can't be worked out.")
    if call.function != "len" and not isinstance(found.field.item, Number):
        raise Invalid(f"{call.parts[0]} is not a list of numbers, so {call} can't be worked out.")
    read, apply = found.read, _OF_A_LIST[call.function]
    whole = call.function == "len" or isinstance(found.field.item, Whole)
    return Reader(
        lambda context: 0 if (items := read(context)) is None else apply(items), Whole() if whole else Number()
    )


def _among(call: Call, lookup: Lookup) -> Reader:
    """Names match as people type them, in any case. The first part may be a single item."""
    some, others = word_or_value(call.parts[0], lookup), reader(call.parts[1], lookup)
    if not isinstance(others.field, ListOf) or isinstance(others.field.item, Group):
        raise Invalid(f"{call.parts[1]} is not a list of words or numbers, so {call} can't be worked out.")
    is_list = isinstance(some.field, ListOf)
    item = either(f"An item in {call}", getattr(some.field, "item", some.field), others.field.item)
    key: Callable[[Any], Any] = plain if isinstance(item, Text | Word) else lambda each: each
    read, read_others = some.read, others.read

    def count(context: Any) -> int:
        if (given := read(context)) is None or not (items := in_any_order(given) if is_list else (given,)):
            return 0
        known = () if (known := read_others(context)) is None else set(map(key, in_any_order(known)))
        return sum([key(each) in known for each in items]) if known else 0

    return Reader(count, Whole())
