"""Checks the handfuls that are not read as one summary, and rolls each as one pool.

("total_of", "2d6+3")                             12
("faces", count, sides, keep)                     (6, 4)
("counts", count, sides, ((7, 8, 9, 10), (1,)))   (3, 1)
("symbols", ((name, faces, count), …))            (("edge", 1), ("hit", 2))
("draw", cards)                                   "ace"
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from numbers import Integral
from typing import Any

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from rulewright.common.errors import Invalid, NotAllowed, TooBig
from rulewright.common.plain_data import from_numpy
from rulewright.common.words import quoted
from rulewright.dice.pool import MAX_DICE, MAX_LISTED_FACES, MAX_SIDES, Alike, Handful, Pool

MAX_GROUPS = 100
MAX_TERMS = 2_000
"""Of dice in one `total_of`, with its repeats."""

_MOST_WORK = 50_000  # a player may write the text, and it must not hold up the table

Fill = Callable[[Pool], object]
"""Gives a pool its faces and value."""


class Die(Struct, frozen=True):
    """A die of symbols, each face being words with spaces between: `Die("Skill", ("", "hit", "hit edge"))`."""

    name: str
    faces: tuple[str, ...]

    def __post_init__(self) -> None:
        words = isinstance(self.faces, tuple | list) and all(isinstance(face, str) for face in self.faces)
        if not (words and self.faces and isinstance(self.name, str) and self.name):
            raise Invalid('A Die needs a name and a tuple of faces in words, as in Die("Skill", ("", "hit edge")).')
        _within("faces on a die", len(self.faces), MAX_LISTED_FACES)
        force_setattr(self, "faces", tuple(" ".join(face.split()) for face in self.faces))


def face_groups(faces: Any, sides: int) -> tuple[tuple[int, ...], ...]:
    """What `counts` is asked to count, as the die's own faces in order."""
    try:
        return _groups(faces if type(faces) is tuple else tuple(faces), sides)
    except TypeError:  # lists and sets can't be keys of the cache
        pass
    try:
        return _groups(tuple(tuple(each) if isinstance(each, Iterable) else each for each in faces), sides)
    except TypeError:
        raise Invalid(f"counts needs a tuple of what to count, as in (range(7, 11), 1), not {quoted(faces)}.") from None


@lru_cache(maxsize=256)
def _groups(faces: tuple[Any, ...], sides: int) -> tuple[tuple[int, ...], ...]:
    _within("counts in one call", len(faces), MAX_GROUPS)
    _within("sides on a die whose faces are counted", sides, MAX_LISTED_FACES)
    asked = [each if isinstance(each, range) else {each} if isinstance(each, Integral) else set(each) for each in faces]
    if any(not isinstance(face, Integral) for each in asked if isinstance(each, set) for face in each):
        raise Invalid("counts takes faces as whole numbers, as in (range(7, 11), 1).")
    return tuple(tuple(face for face in range(1, sides + 1) if face in each) for each in asked)


def pool_for(handful: Handful, blank: Pool) -> Pool:
    """The checked pool for any such handful but notation. `blank` says whose it is, and what for."""
    kind = handful[0]
    if kind == "draw":
        cards = handful[1]
        if not cards:
            raise NotAllowed("There are no cards left to draw.")
        if not all(isinstance(card, str) for card in cards):
            raise Invalid("draw needs its cards as words, such as ('ace', '2', '3').")
        _within("cards in a deck", len(cards), MAX_LISTED_FACES)
        pool = blank.with_dice([Alike.of(1, cards, "card")])
    elif kind == "symbols":
        pool = blank.with_dice([Alike.of(from_numpy(count), faces, name) for name, faces, count in handful[1]])
    else:
        _, count, sides, asked = map(from_numpy, handful)
        pool = replace(blank, count=count, sides=sides, **{"keep" if kind == "faces" else "groups": asked})
    if not all(isinstance(number, int) for number in (pool.count, pool.sides, pool.keep)) or pool.sides < 1:
        raise Invalid(f"{kind} needs a whole number of dice, each with a whole number of sides from 1 up.")
    _within("dice in a pool", pool.count, MAX_DICE)
    _within("sides on a die", pool.sides, MAX_SIDES)
    pool.reading = kind
    return pool


def roll_handful(handful: Handful, blank: Pool, fill: Fill, pools: list[Pool]) -> Any:
    """Roll a handful, add its pool to `pools`, and give its answer."""
    if handful[0] == "total_of":
        return _total_of(handful, blank, fill, pools)
    pool = pool_for(handful, blank)
    fill(pool)
    pools.append(pool)
    return pool.answer


def _total_of(handful: Handful, blank: Pool, fill: Fill, pools: list[Pool]) -> int:
    """The dice that are sure to be needed are asked for together, and any more as they are called for."""
    from rulewright.dice.notation import grammar, rolling, tree  # most games never load the grammar

    notation, explode_limit = grammar.read(*handful[1:])
    root = notation.root
    if isinstance(root, tree.Term) and root.success_on and root.count:  # it can be entered as a count
        pool = replace(blank, reading="successes", count=root.count, sides=len(root.faces), at_least=root.success_on)
        pool.notation = handful[1]
        fill(pool)
        pools.append(pool)
        return pool.value
    blank = replace(blank, reading="total_of", notation=handful[1])
    parts: list[Pool] = []

    def roll(kinds: list[Alike], why: str = "") -> Pool:
        part = blank.with_dice(_merged(kinds))
        part.purpose += f", {why}" if why else ""
        fill(part)
        parts.append(part)
        return part

    throw = rolling.Throw(lambda term, count, why: roll([term.dice(count)], why), explode_limit, _MOST_WORK)
    total = None
    try:
        if opening := rolling.opening_dice(root):
            _within("terms of dice in one roll of a rule", len(opening), MAX_TERMS)
            throw.supply(roll(opening).faces)
        total = throw.value(root)
        return total
    finally:
        if parts:  # a roll that must wait for more dice keeps those that it has
            pool = blank.with_dice(_merged([each for part in parts for each in part.dice]))
            pool.faces = tuple(face for part in parts for face in part.faces)
            pool.entered = any(part.entered for part in parts)
            pool.unfinished = total is None
            if total is not None:
                pool.value, pool.uncounted = total, tuple(throw.uncounted())
            pools.append(pool)


def _merged(kinds: list[Alike]) -> list[Alike]:
    runs = [list(run) for _, run in groupby(kinds, lambda each: each.kind)]
    return [replace(run[0], count=sum(each.count for each in run)) for run in runs]


def _within(what: str, number: int, most: int) -> None:
    if number > most:
        raise TooBig(f"There can be at most {most:,} {what}, not {number:,}. Use fewer.")
