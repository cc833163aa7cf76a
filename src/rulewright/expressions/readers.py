"""Checks an expression against the fields that it reads, and compiles it to a function of one context."""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import hint, quoted, unknown
from rulewright.core.schema.fields import Field, Flag, Id, ListOf, Number, Text, Whole, Word
from rulewright.expressions.nodes import ARITHMETIC, Binary, Call, Literal, Logic, Node, Path, as_written

_LARGEST = 10**300
_LEAST = -_LARGEST
_TRUTHS = {"true": True, "false": False}
_SIGNS: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if b else None,
    "%": lambda a, b: a % b if b else None,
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
    """How to read a value from a context, and what it can be."""

    read: Callable[[Any], Any]
    field: Field


Lookup = Callable[[Path | Call], Reader | None]
"""Gives the reader of a path or a call, or raises `Invalid`.

None leaves a call to the plain `max`, `min` or `abs`. A bare word that gets None or `Invalid` is itself wherever a word
can stand, and an error elsewhere.
"""


def reader(node: Node | tuple[Node, ...], lookup: Lookup) -> Reader:
    """The reader of an expression, or of a list of them."""
    match node:
        case tuple():
            reads = [reader(part, lookup).read for part in node]
            return Reader(lambda context: tuple([read(context) for read in reads]), Field())
        case Literal(value):
            return Reader(lambda _: value, {int: Whole(), float: Number(), str: Text()}[type(value)])
        case Logic(word, parts):
            return Reader(_joining(word, [condition(part, lookup) for part in parts]), Flag())
        case Binary(sign):
            return _calculating(node, lookup) if sign in ARITHMETIC else Reader(_comparing(node, lookup), Flag())
        case Path("", "true" | "false"):
            return Reader(lambda _: _TRUTHS[node.field], Flag())
    if found := lookup(node):
        return found
    if isinstance(node, Call):
        return _calling(node, lookup)
    fix = "Put spaces around a minus sign" if "-" in node.field else "Write ID.FIELD or outcome.FIELD"
    raise Invalid(f"{quoted(str(node))} is not a path. {fix}.")


def condition(node: Node, lookup: Lookup) -> Callable[[Any], Any]:
    """The function that says whether a condition holds."""
    found = reader(node, lookup)
    if type(found.field) not in (Flag, Field, Lacking):
        raise Invalid(f"{node} is not true or false, so it can't be a condition. Compare it with something.")
    return found.read


def of_number(measure: Node | tuple[Node, ...], name: str = "total") -> Callable[[int], Any]:
    """A measure whose only path is the name of one number, as a function of that number."""

    def lookup(term: Path | Call) -> Reader | None:
        if isinstance(term, Path) and term != Path("", name):
            raise unknown("path", str(term), [name])
        return Reader(lambda number: number, Whole()) if isinstance(term, Path) else None

    return reader(measure, lookup).read


def _joining(word: str, tests: list[Callable[[Any], Any]]) -> Callable[[Any], bool]:
    if word == "not":
        return lambda context: not tests[0](context)
    decisive = word == "or"

    def joined(context: Any) -> bool:
        for each in tests:
            if bool(each(context)) is decisive:
                return decisive
        return not decisive

    return joined


def _numbers(node: Binary | Call, lookup: Lookup) -> tuple[list[Callable[[Any], Any]], Field]:
    """The readers of some operands, and what their result can be. True counts as 1."""
    reads, fields = [], set()
    for part in node.parts:
        found = reader(part, lookup)
        fields.add(type(found.field))
        if isinstance(found.field, Number | Flag | Lacking):
            reads.append(found.read)
        elif type(found.field) is Field:
            reads.append(partial(_if_a_number, found.read))
        else:
            raise Invalid(f"{part} is not a number, so {node} can't be worked out.")
    return reads, Lacking() if Lacking in fields else Whole() if fields <= {Whole, Flag} else Number()


def _if_a_number(read: Callable[[Any], Any], context: Any) -> Any:
    return value if isinstance(value := read(context), int | float) else None


def _calculating(node: Binary, lookup: Lookup) -> Reader:
    (left, right), field = _numbers(node, lookup)
    apply, rounded = _SIGNS[node.sign], node.sign == "/"

    def calculate(context: Any) -> Any:
        if (a := left(context)) is None or (b := right(context)) is None or (result := apply(a, b)) is None:
            return None
        if not _LEAST < result < _LARGEST:
            raise TooBig(f"{quoted(str(node))} comes to more than 300 digits. Use smaller numbers.")
        return int(result) if rounded else result

    return Reader(calculate, Whole() if rounded and not isinstance(field, Lacking) else field)


def _calling(node: Call, lookup: Lookup) -> Reader:
    if node.function not in ("max", "min", "abs"):
        raise unknown("function", node.function, ["max", "min", "abs"])
    if node.function == "abs" and len(node.parts) > 1:
        raise Invalid(f"abs(…) takes one number, and {node} has {len(node.parts)}.")
    reads, field = _numbers(node, lookup)
    pick: Any = {"max": max, "min": min, "abs": lambda numbers: abs(numbers[0])}[node.function]

    def call(context: Any) -> Any:
        numbers = [+number for read in reads if (number := read(context)) is not None]
        return pick(numbers) if numbers else None

    return Reader(call, field)


def _comparing(node: Binary, lookup: Lookup) -> Callable[[Any], bool]:
    term, other, holds = node.left, node.right, _SIGNS[node.sign]
    if node.sign in ("==", "!=") and as_written(term) is not None and as_written(other) is None:
        term, other = other, term
    left = reader(term, lookup)
    read, field = left.read, left.field
    if isinstance(field, Lacking):
        if as_written(other) is None:
            reader(other, lookup)  # so that it is checked too
        return lambda _: False
    if node.sign == "has":
        if not isinstance(field, ListOf):
            raise Invalid(f"{term} is not a list, so it can't be tested with 'has'. Use ==.")
        field = field.item
    elif isinstance(field, ListOf):
        raise Invalid(f"{term} is a list, so it can't be compared. Test it with 'has'.")
    elif node.sign not in ("==", "!=") and not isinstance(field, Number):
        raise Invalid(f"{term} is not a number, so it can't be compared with {node.sign}. Use == or !=.")
    right = operand(other, lookup, field, str(term))
    if isinstance(right, Reader):
        against = right.read
        return lambda context: (a := read(context)) is not None and (b := against(context)) is not None and holds(a, b)
    return lambda context: (found := read(context)) is not None and holds(found, right)


def operand(node: Node, lookup: Lookup, field: Field, name: str, *, setting: bool = False) -> Reader | float | str:
    """What the field called `name` is compared with or set to: a reader, or a plain value that the field can be."""
    written = as_written(node)
    if written is not None and (isinstance(node, Literal) or written in _TRUTHS):
        return _possible(name, field, written)
    try:
        found = reader(node, lookup)
    except Invalid as error:
        if written is None:
            raise
        if isinstance(field, Number):
            raise Invalid(f"{name} is a number, so it can never be {quoted(written)}. {error}") from None
        return _possible(name, field, written)
    if isinstance(field, Word) and written in field.choices and isinstance(found.field, Text | Id):
        return _possible(name, field, written)  # one of its few words, though an input has that name too
    if _fits(field, found.field) if setting else _comparable(field, found.field):
        return found
    if written is not None and not isinstance(field, Number):  # a word that is also the name of a number
        return _possible(name, field, written)
    if setting:
        raise Invalid(f"{name} must be {field.expects}, which {node} is not.")
    raise Invalid(f"{name} can't be compared with {node}: only one of them is a number.")


def _comparable(field: Field, other: Field) -> bool:
    return isinstance(other, Lacking) or isinstance(field, Number) == isinstance(other, Number)


def _fits(field: Field, given: Field) -> bool:
    if isinstance(field, Number | Flag):
        return isinstance(given, Flag) or (isinstance(field, Number) and isinstance(given, Number))
    if isinstance(field, Word) and isinstance(given, Word):
        return not set(field.choices).isdisjoint(given.choices)
    return type(field) is Field or isinstance(given, Text | Word | Id)


def _possible(name: str, field: Field, value: float | str) -> float | str:
    """The value as the field would hold it, unless the field could never be it."""
    if type(field) is Field:  # it may be anything
        return _TRUTHS.get(str(value), value)
    if isinstance(field, Number):
        if isinstance(value, str):
            raise Invalid(f"{name} is a number, so it can never be {quoted(value)}.")
        return value
    words = _TRUTHS if isinstance(field, Flag) else field.choices if isinstance(field, Word) else None
    if words is not None and value not in words:
        raise Invalid(f"{name} can never be {quoted(value)}. {hint(value, words)}")
    return _TRUTHS[str(value)] if isinstance(field, Flag) else str(value)
