"""A roll as it was read. Rolling, the odds and the reading in words all start from this one tree."""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.dice.pool import MAX_DICE, MAX_SIDES, Alike

MAX_REPEATS = 10_000
MAX_DIGITS = 1_000

Number = Any
"""An int, or else one of its term's `unknowns`, until `settled` puts that node's value in its place."""


def _multiply(left: int, right: int) -> int:
    product = left * right
    if product.bit_length() > MAX_DIGITS * 10 // 3:
        raise TooBig(f"This roll can make a number of over {MAX_DIGITS:,} digits. Multiply less.")
    return product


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
    "<>": operator.ne,
}
OPERATORS = COMPARISONS | {"+": operator.add, "-": operator.sub, "*": _multiply, "/": _divide}
FUNCTIONS: dict[str, Callable[..., int]] = {"max": max, "min": min, "abs": abs}


class Match(Struct, frozen=True):
    """Which dice a modifier picks out. With sides that are yet to be rolled, None stands for the highest face."""

    sign: str
    number: Number
    otherwise: "Match | None" = None

    def __call__(self, value: int) -> bool:
        return bool(COMPARISONS[self.sign](value, self.number) or (self.otherwise and self.otherwise(value)))

    @property
    def tests(self) -> list["Match"]:
        return [self, *self.otherwise.tests] if self.otherwise else [self]

    def among(self, faces: Sequence[int]) -> int:
        """How many of a die's faces match."""
        if not isinstance(faces, range):
            return sum(map(self, faces))
        cuts = {cut for test in self.tests for cut in (test.number, test.number + 1) if cut in faces}
        return sum(stop - start for start, stop in pairwise(sorted({faces.start, *cuts, faces.stop})) if self(start))


class Keep(Struct, frozen=True):
    """Keep, or drop, the `count` highest or lowest."""

    count: Number
    highest: bool
    drop: bool

    @property
    def keeps_high(self) -> bool:
        return self.highest != self.drop

    def leaves(self, dice: int) -> int:
        """How many are left of so many dice."""
        return int(max(dice - self.count, 0) if self.drop else min(dice, self.count))

    def among(self, places: Iterable[int], values: Sequence[int]) -> list[int]:
        """The places that are left, in order. Of ties, the first are kept."""
        ranked = sorted(places, key=values.__getitem__, reverse=self.keeps_high)
        return sorted(ranked[: self.leaves(len(ranked))])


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
    bound: Number
    at_least: bool

    def __call__(self, value: int) -> int:
        return int(max(value, self.bound) if self.at_least else min(value, self.bound))


Modifier = Keep | Reroll | Explode | Clamp


class Counting(Struct, frozen=True):
    """Count successes instead of adding. Each failure takes one away."""

    success: Match
    failure: Match | None = None

    def __call__(self, value: int) -> int:
        return self.success(value) - bool(self.failure and self.failure(value))


class Term(Struct, frozen=True):
    """Some dice and their modifiers."""

    text: str
    count: Number
    faces: Sequence[int]
    modifiers: tuple[Modifier, ...] = ()
    counting: Counting | None = None
    sides: "Node | None" = None
    """Sides that are yet to be rolled, in place of `faces`."""
    unknowns: tuple["Node", ...] = ()
    """Its numbers that come from dice or names, in the order written."""

    def dice(self, count: int) -> Alike:
        return Alike.of(count, self.faces)

    @property
    def success_on(self) -> int | None:
        """The lowest face that counts, if the term does nothing but count its high faces."""
        counting, faces = self.counting, self.faces
        if self.modifiers or self.unknowns or counting is None or counting.failure or faces != range(1, len(faces) + 1):
            return None
        return len(faces) - counting.success.among(faces) + 1 if counting.success.sign in (">", ">=") else None


class RollGroup(Struct, frozen=True):
    """Rolls whose totals are kept, dropped or counted as if they were dice."""

    text: str
    items: tuple["Node", ...]
    times: Number = None
    """For `repeat`, how often its one item is rolled."""
    modifiers: tuple[Keep, ...] = ()
    counting: Counting | None = None
    of_dice: bool = False
    """The items are terms, and the modifiers act on all their dice together."""
    unknowns: tuple["Node", ...] = ()

    @property
    def copies(self) -> int:
        return 1 if self.times is None else int(self.times)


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


class FunctionCall(Struct, frozen=True):
    function: str
    parts: tuple["Node", ...]


class If(Struct, frozen=True):
    test: "Node"
    then: "Node"
    otherwise: "Node"


class Let(Struct, frozen=True):
    name: str
    value: "Node"
    body: "Node"


class Name(Struct, frozen=True):
    name: str


Node = int | Term | RollGroup | Negated | Bracketed | Labelled | Chain | FunctionCall | If | Let | Name
Modified = TypeVar("Modified", Term, RollGroup)


class Notation(Struct, frozen=True):
    """A whole text: the roll as it was typed, its tree and its comment."""

    text: str
    root: Node
    comment: str


def parts(node: Node) -> Sequence[Node]:
    """What a node holds, in the order that it is rolled."""
    match node:
        case int() | Name():
            return ()
        case Term():
            return node.unknowns
        case RollGroup():
            return (*node.unknowns, *node.items)
        case Chain():
            return (node.first, *[operand for _, operand in node.rest])
        case FunctionCall():
            return node.parts
        case If():
            return node.test, node.then, node.otherwise
        case Let():
            return node.value, node.body
    return (node.inner,)


def unlabelled(node: Node) -> Node:
    return unlabelled(node.inner) if isinstance(node, Labelled) else node


def constant(node: Node) -> int | None:
    """The value of plain arithmetic, or None if there is more to the node than that."""
    if isinstance(node, int | Term | RollGroup | If | Let | Name):
        return node if isinstance(node, int) else None
    values = [value for part in parts(node) if (value := constant(part)) is not None]
    if len(values) < len(parts(node)):
        return None
    if isinstance(node, FunctionCall):
        return FUNCTIONS[node.function](*values)
    if isinstance(node, Chain):
        for (sign, _), value in zip(node.rest, values[1:], strict=True):
            values[0] = int(OPERATORS[sign](values[0], value))
    return -values[0] if isinstance(node, Negated) else values[0]


def settled(node: Modified, values: Iterable[int]) -> Modified:
    """A term or group with the values of its unknowns in place. A number of dice below 0 is none."""
    remaining, highest = iter(values), 0

    def number(each: Number) -> int:
        return highest if each is None else each if isinstance(each, int) else next(remaining)

    def match(each: Match) -> Match:
        return Match(each.sign, number(each.number), each.otherwise and match(each.otherwise))

    def modifier(each: Modifier) -> Modifier:
        if isinstance(each, Keep):
            return replace(each, count=max(number(each.count), 0))
        return (
            replace(each, bound=number(each.bound))
            if isinstance(each, Clamp)
            else replace(each, match=match(each.match))
        )

    if isinstance(node, RollGroup):
        node = replace(node, times=None if node.times is None else checked_repeats(number(node.times)))
    else:
        count = checked_count(number(node.count))
        highest = 0 if node.sides is None else number(node.sides)
        node = replace(node, count=count, faces=node.faces if node.sides is None else numbered(highest), sides=None)
    node = replace(node, modifiers=tuple(map(modifier, node.modifiers)), unknowns=())
    if counting := node.counting:
        node = replace(node, counting=Counting(match(counting.success), counting.failure and match(counting.failure)))
    if isinstance(node, Term):
        for each in node.modifiers:
            if isinstance(each, Reroll) and not each.once and each.match.among(node.faces) == len(node.faces):
                raise Invalid(f"{quoted(node.text)} can reroll on every face, and so never stop. Narrow its test.")
    return node


def numbered(sides: int) -> range:
    """The faces of an ordinary die."""
    if sides < 1:
        raise Invalid("A die needs at least 1 side, as in d6.")
    if sides > MAX_SIDES:
        raise TooBig(f"A die can have at most {MAX_SIDES:,} sides. Use a smaller one.")
    return range(1, sides + 1)


def checked_count(dice: int) -> int:
    if dice > MAX_DICE:
        raise TooBig(f"A roll can have at most {MAX_DICE:,} dice. Roll fewer.")
    return max(dice, 0)


def checked_repeats(times: int) -> int:
    if times > MAX_REPEATS:
        raise TooBig(f"A roll can be repeated at most {MAX_REPEATS:,} times, counting repeats inside repeats.")
    return max(times, 0)
