"""A parsed expression, as a tree."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

ARITHMETIC = ("+", "-", "*", "/", "%")
INDEX = "[]"
"""The function of a `Call` that is written `who[stat]`."""


class Literal(Struct, frozen=True):
    """A number, or quoted text."""

    value: int | float | str

    def __str__(self) -> str:
        return repr(self.value)


class Path(Struct, frozen=True):
    """`ann.gold`, `r.band.harm`, or a bare word such as `rounds` or `glum`, whose owner is ""."""

    owner: str
    field: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.field}" if self.owner else self.field


class Call(Struct, frozen=True):
    """`count(outcome.result == failure)` or `max(ann.gold, 3)`."""

    function: str
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        if self.function == INDEX:
            return f"{self.parts[0]}[{self.parts[1]}]"
        return f"{self.function}({', '.join(map(str, self.parts))})"


class Binary(Struct, frozen=True):
    """Arithmetic, a comparison, or `has`."""

    sign: str
    left: "Node"
    right: "Node"

    @property
    def parts(self) -> tuple["Node", "Node"]:
        return self.left, self.right

    def __str__(self) -> str:
        left = f"({self.left})" if _tightness(self.left) < max(_tightness(self), 2) else self.left
        right = f"({self.right})" if _tightness(self.right) <= _tightness(self) else self.right
        return f"{left} {self.sign} {right}"


class Logic(Struct, frozen=True):
    """`and`, `or` or `not`, with what it joins."""

    word: str
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        return f"not {self.parts[0]}" if self.word == "not" else f"({f' {self.word} '.join(map(str, self.parts))})"


Node = Literal | Path | Call | Binary | Logic


def path_named(text: str) -> Path:
    owner, _, field = text.rpartition(".")
    return Path(owner, field)


def walk(node: Node) -> Iterator[Node]:
    """A node and all that it holds, from left to right."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(getattr(node, "parts", ()))


def paths_in(node: Node) -> Iterator[Path]:
    """Every path and bare word in an expression."""
    return (each for each in walk(node) if isinstance(each, Path))


def uses(node: Node, other: Node | None = None) -> Iterator[tuple[Path | Call, int | float | str | None]]:
    """Each path and call, with the number or word that it is compared with, or else None."""
    if isinstance(node, Path | Call):
        yield node, None if other is None else as_written(other)
    if isinstance(node, Binary) and node.sign not in ARITHMETIC:
        yield from uses(node.left, node.right)
        yield from uses(node.right, node.left)
    else:
        for part in getattr(node, "parts", ()):
            yield from uses(part)


def as_written(node: Node) -> int | float | str | None:
    """The number or word that a node is if it names nothing, or None if it can't be one."""
    match node:
        case Literal(value) | Path("", value):
            return value
        case Binary("-", Literal(int(number)), Path("", word)):  # `3-legged` parses as a subtraction
            return f"{number}-{word}"
    return None


def owned_by(id: str, node: Node) -> Node:
    """An expression with one sheet in place of `*`. An inner `max(*.gold)` or `min(*.gold)` keeps its own."""
    match node:
        case Path("*", field):
            return Path(id, field)
        case Path() | Literal() | Call("max" | "min", (_,)):
            return node
        case Binary(sign, left, right):
            return Binary(sign, owned_by(id, left), owned_by(id, right))
    return replace(node, parts=tuple(owned_by(id, part) for part in node.parts))


def _tightness(node: Node) -> int:
    if isinstance(node, Binary):
        return {"+": 2, "-": 2, "*": 3, "/": 3, "%": 3}.get(node.sign, 1)
    return 0 if isinstance(node, Logic) and node.word == "not" else 4
