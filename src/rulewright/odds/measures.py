"""Turns a parsed measure or condition into a function, after checking it against the fields that it reads."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.fields import Field, Flag, ListOf, Number, Whole, Word
from rulewright.odds.conditions import Call, Comparison, Logic, Node, Path, parse

MAX_MEASURES = 50

_TESTS: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "has": operator.contains,
}


class Lacking(Field):
    """In a comparison of rulesets, a field that this one doesn't have. It is always null."""


class Reader(Struct, frozen=True):
    """How to read a value from a state of affairs, and what it can be."""

    read: Callable[[Any], Any]
    field: Field


Lookup = Callable[[Path | Call], Reader]
"""Gives the reader of a path, or raises `Invalid`."""


def parse_measure(measure: Any) -> Node | tuple[Node, ...]:
    """A path, a condition, or a list of them."""
    if not isinstance(measure, list | tuple):
        return parse(measure)
    if not 1 <= len(measure) <= MAX_MEASURES:
        raise Invalid(f"measure must list 1 to {MAX_MEASURES} paths or conditions, not {len(measure):,}.")
    return tuple(parse(each) for each in measure)


def of_number(measure: Node | tuple[Node, ...], name: str = "total") -> Callable[[int], Any]:
    """A measure whose only path is the name of one number, as a function of that number."""

    def lookup(term: Path | Call) -> Reader:
        if term != Path("", name):
            raise unknown("path", str(term), [name])
        return Reader(lambda number: number, Whole())

    return reader(measure, lookup).read


def reader(node: Node | tuple[Node, ...], lookup: Lookup) -> Reader:
    """The reader of a measure."""
    if isinstance(node, tuple):
        reads = [reader(part, lookup).read for part in node]
        return Reader(lambda state: tuple([read(state) for read in reads]), Field())
    if isinstance(node, Comparison):
        return Reader(_comparing(node, lookup), Flag())
    if isinstance(node, Logic):
        return Reader(_joining(node.word, [test(part, lookup) for part in node.parts]), Flag())
    return lookup(node)


def test(node: Node, lookup: Lookup) -> Callable[[Any], Any]:
    """The function that says whether a condition holds."""
    found = reader(node, lookup)
    if type(found.field) not in (Flag, Field, Lacking):
        raise Invalid(f"{node} is not true or false, so it can't be a condition. Compare it with something.")
    return found.read


def _joining(word: str, tests: list[Callable[[Any], Any]]) -> Callable[[Any], bool]:
    if word == "not":
        return lambda state: not tests[0](state)
    decisive = word == "or"

    def joined(state: Any) -> bool:
        for each in tests:
            if bool(each(state)) is decisive:
                return decisive
        return not decisive

    return joined


def _comparing(node: Comparison, lookup: Lookup) -> Callable[[Any], bool]:
    left, holds = lookup(node.term), _TESTS[node.sign]
    read, field = left.read, left.field
    right = lookup(node.value) if isinstance(node.value, Path) else left
    if isinstance(field, Lacking) or isinstance(right.field, Lacking):
        return lambda _: False
    if node.sign == "has":
        if not isinstance(field, ListOf):
            raise Invalid(f"{node.term} is not a list, so it can't be tested with 'has'. Use ==.")
        field = field.item
    elif isinstance(field, ListOf):
        raise Invalid(f"{node.term} is a list, so it can't be compared. Test it with 'has'.")
    elif node.sign not in ("==", "!=") and not isinstance(field, Number):
        raise Invalid(f"{node.term} is not a number, so it can't be compared with {node.sign}. Use == or !=.")
    if isinstance(node.value, Path):
        if isinstance(field, Number) != isinstance(right.field, Number):
            raise Invalid(f"{node.term} can't be compared with {node.value}: only one of them is a number.")
        return lambda state: (a := read(state)) is not None and (b := right.read(state)) is not None and holds(a, b)
    value = _possible(node.term, field, node.value)
    return lambda state: (found := read(state)) is not None and holds(found, value)


def _possible(term: Path | Call, field: Field, value: float | str) -> Any:
    """The value to compare with, unless the field could never be it."""
    truths = {"true": True, "false": False}
    if type(field) is Field:  # it may be anything
        return truths.get(str(value), value)
    if isinstance(field, Number):
        if isinstance(value, str):
            raise Invalid(f"{term} is a number, so it can never be {quoted(value)}.")
        return value
    words = truths if isinstance(field, Flag) else field.choices if isinstance(field, Word) else None
    if words is not None and value not in words:
        raise Invalid(f"{term} can never be {quoted(value)}. {hint(value, map(str, words))}")
    return truths[str(value)] if isinstance(field, Flag) else value if words else str(value)
