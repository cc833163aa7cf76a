"""The small language of measures and conditions: `ann.gold >= 3 and not ann.mood == glum`.

It is parsed by hand because loading a parser library would take longer than most questions do.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted

MAX_LENGTH = 2_000
MAX_DEPTH = 50
SIGNS = ("==", "!=", "<=", ">=", "<", ">", "has")

_TOKEN = re.compile(r"""[=!<>]=|"[^"]*"|'[^']*'|[-+]?[\w.*][\w.*-]*|\S""")
_PATH = re.compile(r"(?:(\w+|\*)\.)?(\w+)")
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,300}(\.[0-9]*)?|(\.[0-9]+))([eE]-?[0-9]{1,2})?")
_KEYWORDS = ("and", "or", "not")


class Path(Struct, frozen=True):
    """`ann.gold`, `outcome.result`, or a lone name such as `rounds`, whose owner is ""."""

    owner: str
    field: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.field}" if self.owner else self.field


class Call(Struct, frozen=True):
    """`count(outcome.result == failure)` or `sum(ann.gold, bo.gold)`."""

    function: str
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, self.parts))})"


class Comparison(Struct, frozen=True):
    """`ann.gold >= 3`. The value is a number, a word, or another path."""

    term: Path | Call
    sign: str
    value: int | float | str | Path

    def __str__(self) -> str:
        return f"{self.term} {self.sign} {self.value}"


class Logic(Struct, frozen=True):
    """`and`, `or` or `not`, with what it joins."""

    word: str
    parts: tuple["Node", ...]

    def __str__(self) -> str:
        return f"not {self.parts[0]}" if self.word == "not" else f"({f' {self.word} '.join(map(str, self.parts))})"


Node = Path | Call | Comparison | Logic


def parse(text: Any, where: str = "measure") -> Node:
    """Read a path or a condition. `where` names the request's field in errors."""
    if not isinstance(text, str):
        raise Invalid(f"{where} must be a path or a condition, as text, not {quoted(text)}.")
    if len(text) > MAX_LENGTH:
        raise TooBig(f"{where} is longer than {MAX_LENGTH:,} characters. Shorten it.")
    parser = _Parser(text, where)
    node = parser.either(0)
    parser.expect("", "'and', 'or' or a comparison (== != < <= > >=)")
    return node


def uses(node: Node) -> Iterator[tuple[Path | Call, Any]]:
    """Each term in a condition, with what it is compared with, or None."""
    term = node.term if isinstance(node, Comparison) else node
    if isinstance(node, Comparison) and isinstance(node.value, Path):
        yield node.value, None
    if not isinstance(term, Logic):
        yield term, node.value if isinstance(node, Comparison) else None
    if not isinstance(term, Path):
        for part in term.parts:
            yield from uses(part)


def paths_in(node: Node) -> Iterator[Path]:
    """Every path that a condition reads."""
    return (term for term, _ in uses(node) if isinstance(term, Path))


class _Parser:
    def __init__(self, text: str, where: str) -> None:
        self.text, self.where = text, where
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

    def either(self, depth: int) -> Node:
        parts = [self.both(depth)]
        while self.take("or"):
            parts.append(self.both(depth))
        return parts[0] if len(parts) == 1 else Logic("or", tuple(parts))

    def both(self, depth: int) -> Node:
        parts = [self.single(depth)]
        while self.take("and"):
            parts.append(self.single(depth))
        return parts[0] if len(parts) == 1 else Logic("and", tuple(parts))

    def single(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise TooBig(f"{self.where} is nested more than {MAX_DEPTH} deep. Simplify it.")
        if self.take("not"):
            return Logic("not", (self.single(depth + 1),))
        if self.take("("):
            inner = self.either(depth + 1)
            self.expect(")", "')'")
            return inner
        term = self.term(depth)
        return Comparison(term, self.tokens.pop(), self.value()) if self.tokens[-1] in SIGNS else term

    def term(self, depth: int) -> Path | Call:
        path = self.path()
        if path.owner or not self.take("("):
            return path
        parts = [self.either(depth + 1)]
        while self.take(","):
            parts.append(self.either(depth + 1))
        self.expect(")", "')'")
        return Call(path.field, tuple(parts))

    def path(self) -> Path:
        found = _PATH.fullmatch(self.tokens[-1])
        if found is None or found[0] in _KEYWORDS:
            raise self.lacks("a path, such as ID.FIELD")
        self.tokens.pop()
        return Path(found[1] or "", found[2])

    def value(self) -> int | float | str | Path:
        token = self.tokens[-1]
        if number := _NUMBER.fullmatch(token):
            return float(self.tokens.pop()) if any(number.groups()) else int(self.tokens.pop())
        if len(token) > 1 and token[0] in "'\"":
            return self.tokens.pop()[1:-1]
        if re.fullmatch(r"\w[\w-]*", token):
            return self.tokens.pop()
        if _PATH.fullmatch(token):
            return self.path()
        raise self.lacks("a number or a word")

    def take(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str, what: str) -> None:
        if not self.take(token):
            raise self.lacks(what)

    def lacks(self, what: str) -> Invalid:
        place = f"where it has {quoted(self.tokens[-1])}" if self.tokens[-1] else "at the end"
        return Invalid(f"{self.where} {quoted(self.text)} needs {what} {place}.")
