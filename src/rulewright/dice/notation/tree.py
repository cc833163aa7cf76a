"""A roll as it was read. Rolling, the odds and the reading in words all start from this one tree."""

import operator
from collections.abc import Callable

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.dice.pool import Alike


def _divide(top: int, bottom: int) -> int:
    if bottom == 0:
        raise Invalid("This roll can divide by 0. Change what follows the /, so that it is never 0.")
    return top // bottom


COMPARISONS: dict[str, Callable[[int, int], int]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
OPERATORS = COMPARISONS | {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide}


class Match(Struct, frozen=True):
    """Which dice a modifier picks out."""

    sign: str
    number: int

    def __call__(self, value: int) -> bool:
        return bool(COMPARISONS[self.sign](value, self.number))

    def among(self, faces: range) -> int:
        """How many of a die's faces match."""
        below = min(max(self.number - faces.start, 0), len(faces))
        equal = int(self.number in faces)
        above = len(faces) - below - equal
        return below * ("<" in self.sign) + equal * ("=" in self.sign) + above * (">" in self.sign)


class Keep(Struct, frozen=True):
    """Keep, or drop, the `count` highest or lowest."""

    count: int
    highest: bool
    drop: bool

    @property
    def keeps_high(self) -> bool:
        return self.highest != self.drop

    def leaves(self, dice: int) -> int:
        """How many are left of so many dice."""
        return max(dice - self.count, 0) if self.drop else min(dice, self.count)


class Reroll(Struct, frozen=True):
    match: Match
    once: bool


class Explode(Struct, frozen=True):
    match: Match
    once: bool = False
    compound: bool = False
    """New faces add to the die that exploded, rather than joining the pool."""

    def most(self, explode_limit: int) -> int:
        """The most new dice in one die's chain."""
        return min(explode_limit, 1) if self.once else explode_limit


class Clamp(Struct, frozen=True):
    bound: int
    at_least: bool

    def __call__(self, value: int) -> int:
        return max(value, self.bound) if self.at_least else min(value, self.bound)


Modifier = Keep | Reroll | Explode | Clamp


class Term(Struct, frozen=True):
    """Some dice and their modifiers. With `counting`, matching dice are counted instead of added."""

    text: str
    count: int
    faces: range
    modifiers: tuple[Modifier, ...] = ()
    counting: Match | None = None

    def dice(self, count: int) -> Alike:
        return Alike.of(count, self.faces)

    @property
    def success_on(self) -> int | None:
        """The lowest face that counts, if the term does nothing but count its high faces."""
        if self.modifiers or self.faces.start != 1 or self.counting is None or ">" not in self.counting.sign:
            return None
        return len(self.faces) - self.counting.among(self.faces) + 1


class Negated(Struct, frozen=True):
    inner: "Node"


class Bracketed(Struct, frozen=True):
    inner: "Node"


class Labelled(Struct, frozen=True):
    inner: "Node"
    label: str


class Chain(Struct, frozen=True):
    """Operators of one precedence, applied from the left. It is flat so that a long sum is not a deep tree."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node = int | Term | Negated | Bracketed | Labelled | Chain


class Notation(Struct, frozen=True):
    """A whole text: the roll as it was typed, its tree and its comment."""

    text: str
    root: Node
    comment: str


def evaluate(node: Node, term: Callable[[Term], int]) -> int:
    """A node's value, asking for that of each dice term from left to right."""
    if isinstance(node, int):
        return node
    if isinstance(node, Term):
        return term(node)
    if isinstance(node, Chain):
        value = evaluate(node.first, term)
        for sign, operand in node.rest:
            value = int(OPERATORS[sign](value, evaluate(operand, term)))
        return value
    value = evaluate(node.inner, term)
    return -value if isinstance(node, Negated) else value
