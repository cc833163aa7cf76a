"""The sources of dice for real play: random, typed in, or kept from an earlier try. Each records its pools."""

import random
from abc import abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from itertools import islice
from struct import unpack
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.plain_data import from_numpy
from rulewright.common.words import counted
from rulewright.dice.entering import MAX_COUNTED_DICE, Face, checked_face, read_face, value_of_count
from rulewright.dice.handfuls import roll_handful
from rulewright.dice.pool import MAX_DICE, Alike, Handful, Pool, Reading
from rulewright.dice.source import Dice, NeedDice, Who

MAX_FACES_KEPT = 1_000
"""A bigger pool of successes is rolled and logged as its count alone."""

IN_ODDS = ContextVar("in_odds", default=False)
"""True while the odds engine is running rules, when dice that it did not supply would make its answer wrong."""

_SUMMARIES = ("highest", "lowest", "total", "successes")


class Roller(Dice):
    """Dice that are really rolled. `pools` holds those of the running action."""

    keeps_pools = True
    """False for a source that only stands in for real dice, so that a rule can't be replayed from its `pools`."""

    def __init__(self) -> None:
        self.pools: list[Pool] = []

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        id, name = ("", "") if who is None else (who.id, who.name)
        if not type(count) is type(sides) is type(at_least) is int:
            count, sides, at_least = map(from_numpy, (count, sides, at_least))
        return self.roll(Pool(reading, count, sides, at_least, id, name, purpose)).value

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        id, name = ("", "") if who is None else (who.id, who.name)
        return roll_handful(handful, Pool("total", 0, 0, 0, id, name, purpose), self.fill, self.pools)

    def roll(self, pool: Pool) -> Pool:
        """Fill in a pool's faces and value, and record it."""
        limit = MAX_COUNTED_DICE if pool.reading == "successes" else MAX_DICE
        if pool.count > limit:
            raise TooBig(f"{pool.label} needs {pool.count:,} dice, and the most in a pool is {limit:,}. Roll fewer.")
        self.fill(pool)
        self.pools.append(pool)
        return pool

    @abstractmethod
    def fill(self, pool: Pool) -> None:
        """Add the faces that the pool lacks, and set its value."""

    def start(self) -> None:
        """An action begins."""
        self.pools = []

    def finish(self) -> None:
        """The action is over: complain of any dice that it did not use."""


class Random(Roller):
    """Rolls from the system's entropy, or repeatably from a seed: `Random(seed=1)`."""

    def __init__(self, seed: int | str | None = None) -> None:
        super().__init__()
        self._random = random.SystemRandom() if seed is None else random.Random(from_numpy(seed))

    def fill(self, pool: Pool) -> None:
        if IN_ODDS.get():
            raise Invalid(
                f"A rule rolls dice of its own ({pool.label}), which the odds can't follow. "
                'Roll through self.dice, as in self.dice.total_of("2d6+3", who, "Damage").'
            )
        self._fill(pool)

    def _fill(self, pool: Pool) -> None:
        lacking = pool.count - len(pool.faces)
        if pool.reading == "successes" and pool.count > MAX_FACES_KEPT:
            winning = min(pool.sides, max(0, pool.sides - pool.at_least + 1))
            pool.value = pool.read(pool.faces) + self.binomial(lacking, winning, pool.sides)
            pool.faces = ()
            return
        faces = list(pool.faces)
        if not pool.dice:
            faces += self._numbers(lacking, pool.sides, pool.first_face)
        elif lacking:
            for dice in pool.last(lacking).dice:
                numbers = self._numbers(dice.count, dice.sides, 0 if dice.faces else dice.first_face)
                faces += map(dice.faces.__getitem__, numbers) if dice.faces else numbers
        pool.faces, pool.value = tuple(faces), pool.read(faces)

    def _numbers(self, count: int, sides: int, first: int) -> list[int]:
        """Random numbers past the last whole multiple of `sides` are thrown away: they would favour the low faces."""
        numbers: list[int] = []
        while lacking := count - len(numbers):
            if count > MAX_FACES_KEPT and sides < 128 and first >= 0:  # a byte a die, with no loop in Python
                faces, unfair = bytes(first + byte % sides for byte in range(256)), bytes(range(256 - 256 % sides, 256))
                numbers += self._random.randbytes(lacking).translate(faces, unfair)
            else:
                fair, drawn = 2**32 - 2**32 % sides, unpack(f"<{lacking}I", self._random.randbytes(4 * lacking))
                for number in drawn:
                    if number < fair:
                        numbers.append(first + number % sides)
        return numbers

    def binomial(self, trials: int, winning: int, sides: int) -> int:
        """Exactly how many uniform numbers fall under winning/sides, comparing them all a binary digit at a time."""
        under = 0
        while trials and winning:
            zeros = self._random.getrandbits(trials).bit_count()
            winning *= 2
            if winning >= sides:
                under, trials, winning = under + zeros, trials - zeros, winning - sides
            else:
                trials = zeros
        return under


class Entered(Roller):
    """The faces of real dice, in the order that the rule rolls them. Each action starts from the first."""

    def __init__(self, faces: Iterable[Face]) -> None:
        super().__init__()
        self._faces = [read_face(face) for face in faces]
        self._used = 0

    def start(self) -> None:
        super().start()
        self._used = 0

    def fill(self, pool: Pool) -> None:
        pool.entered = True
        lacking = pool.count - len(pool.faces)
        items = self._faces[self._used : self._used + lacking]
        if items and not isinstance(items[0], int | str):
            pool.value, pool.faces = value_of_count(pool, items[0]["successes"]), ()
            self._used += 1
            return
        dice = (each for each in pool.last(lacking).kinds for _ in range(each.count))
        faces = tuple(checked_face(pool, die, item) for item, die in zip(items, dice, strict=False))
        if len(faces) < lacking:
            need = NeedDice(pool, lacking - len(faces))
            need.faces = pool.faces + faces
            raise need
        self._used += lacking
        pool.faces += faces
        pool.value = pool.read(pool.faces)

    def finish(self) -> None:
        if spare := len(self._faces) - self._used:
            raise Invalid(f"dice has {counted(spare, 'face')} left over: this roll takes {self._used}.")


class Kept(Roller):
    """The pools of an earlier try. Each keeps its faces, and `more` supplies whatever is still lacking."""

    def __init__(self, earlier: Sequence[Pool], more: Roller) -> None:
        super().__init__()
        self._earlier, self._more = earlier, more
        self._unused = list(earlier)
        self._old: Pool | None = None
        self._loose: dict[object, deque[Any]] = {}
        """The old faces that the handful being rolled has yet to use, by kind of die."""

    def start(self) -> None:
        super().start()
        self._more.start()
        self._unused = list(self._earlier)

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        key = ("" if who is None else who.id, purpose)
        found = (at for at, old in enumerate(self._unused) if (old.who, old.purpose) == key and _is(old, handful[0]))
        at = next(found, None)
        old = self._old = None if at is None else self._unused.pop(at)
        if old is not None and (old.forced or not old.faces) and old.handful == handful:
            self.pools.append(replace(old))
            return old.answer
        self._loose = defaultdict(deque)
        if old is not None:
            faces = iter(old.faces)
            for dice in old.kinds:
                self._loose[dice.kind].extend(islice(faces, dice.count))
        rolled = len(self.pools)
        answer = super().handful(handful, who, purpose)
        if old is not None and at is not None and len(self.pools) == rolled:  # notation with no dice, such as 0d6+3
            self._unused.insert(at, old)
        return answer

    def fill(self, pool: Pool) -> None:
        if pool.reading not in _SUMMARIES or pool.notation:
            self._fill_by_kind(pool)
            return
        old = self._take(pool)
        if old is not None:
            pool.entered, pool.faces = old.entered, old.faces[: pool.count]
            same_test = (old.reading, old.at_least) == (pool.reading, pool.at_least)
            if same_test and old.count == pool.count and (old.forced or not old.faces):
                pool.value, pool.forced = old.value, old.forced
                return
            if same_test and not old.faces and pool.reading == "successes":
                self._resize(old, pool)
                return
        if len(pool.faces) < pool.count:
            self._more.fill(pool)
        else:
            pool.value = pool.read(pool.faces)

    def finish(self) -> None:
        self._more.finish()

    def _fill_by_kind(self, pool: Pool) -> None:
        kept = [self._old_faces(dice) for dice in pool.kinds]
        if not any(kept):
            self._more.fill(pool)
            return
        pool.entered = self._old is not None and self._old.entered
        lacking = [replace(dice, count=dice.count - len(faces)) for dice, faces in zip(pool.kinds, kept, strict=True)]
        if any(dice.count for dice in lacking):
            rest = pool.with_dice([dice for dice in lacking if dice.count])
            rest.reading = "total_of" if pool.notation else pool.reading  # a count can't join faces
            self._more.fill(rest)
            pool.entered, new = pool.entered or rest.entered, iter(rest.faces)
            kept = [[*faces, *islice(new, dice.count)] for faces, dice in zip(kept, lacking, strict=True)]
        pool.faces = tuple(face for faces in kept for face in faces)
        pool.value = pool.read(pool.faces)

    def _old_faces(self, dice: Alike) -> list[Any]:
        """A card that has since left the deck is drawn again."""
        loose = self._loose.get(dice.kind, deque())
        faces = [loose.popleft() for _ in range(min(dice.count, len(loose)))]
        return [face for face in faces if face in dice.every_face]

    def _take(self, pool: Pool) -> Pool | None:
        key = (pool.who, pool.purpose, pool.kinds[0].kind)
        for index, old in enumerate(self._unused):
            if (old.who, old.purpose, old.kinds[0].kind) == key and old.reading in _SUMMARIES and not old.notation:
                return self._unused.pop(index)
        return None

    def _resize(self, old: Pool, pool: Pool) -> None:
        """A pool known only by its count keeps its successes, as far as they fit, and rolls any new dice."""
        pool.value = min(old.value, pool.count)
        if pool.count > old.count:
            extra = replace(pool, count=pool.count - old.count)
            self._more.fill(extra)
            pool.value += extra.value


class _Supplied(Roller):
    """Keeps the pools of a source that only answers. Of several dice that are read as one number, it has no faces."""

    def __init__(self, source: Dice) -> None:
        super().__init__()
        self._source = source
        self._who: Who | None = None

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        value = self._source.summary(reading, count, sides, at_least, who, purpose)
        id, name = ("", "") if who is None else (who.id, who.name)
        faces = (value,) if count == 1 and reading != "successes" else ()
        self.pools.append(Pool(reading, count, sides, at_least, id, name, purpose, faces=faces, value=value))
        return value

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        self._who = who
        try:
            return super().handful(handful, who, purpose)
        finally:
            self._who = None

    def fill(self, pool: Pool) -> None:
        self._source._one_by_one(self._who, pool)


def as_roller(dice: Dice) -> Roller:
    """Any source of dice, as one that real play can use."""
    return dice if isinstance(dice, Roller) else _Supplied(dice)


def _is(pool: Pool, kind: str) -> bool:
    return kind == ("total_of" if pool.notation else pool.reading)


def all_rolled(earlier: Sequence[Pool], later: Sequence[Pool]) -> list[Pool]:
    """The dice of two tries: each pool at its largest, and then those that only the earlier try reached."""
    unused, found = list(earlier), []
    for pool in later:
        same = (at for at, old in enumerate(unused) if _roll_of(old) == _roll_of(pool))
        old = pool if (at := next(same, None)) is None else unused.pop(at)
        found.append(old if old.count > pool.count else pool)
    return found + unused


def _roll_of(pool: Pool) -> tuple[Any, ...]:
    return pool.who, pool.purpose, pool.sides


def dice_from(faces: Iterable[Face] | None = None, seed: int | None = None) -> Roller:
    """Real dice if there are faces, and otherwise random ones."""
    return Random(seed) if faces is None else Entered(faces)


def faces_of(pools: Iterable[Pool]) -> list[Face]:
    """What to enter to get these pools again."""
    return [face for pool in pools for face in pool.faces or [{"successes": pool.successes}]]
