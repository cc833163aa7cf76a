"""The sources of dice for real play: random, typed in, or kept from an earlier try. Each records its pools."""

import random
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from struct import unpack

from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import counted, hint, quoted
from rulewright.dice.source import Dice, NeedDice, Pool, Reading, Who

MAX_DICE = 100_000
MAX_COUNTED_DICE = 100_000_000
MAX_FACES_KEPT = 1_000
"""A bigger pool of successes is rolled and logged as its count alone."""

Face = int | Mapping[str, int]
"""A die's face, or `{"successes": 7}` for a whole pool."""

IN_ODDS = ContextVar("in_odds", default=False)
"""True while the odds engine is running rules, when dice that it did not supply would make its answer wrong."""


class Roller(Dice):
    """Dice that are really rolled. `pools` holds those of the running action."""

    def __init__(self) -> None:
        self.pools: list[Pool] = []

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        id, name = ("", "") if who is None else (who.id, who.name)
        return self.roll(Pool(reading, count, sides, at_least, id, name, purpose)).value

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
    """Rolls from the system's entropy, or repeatably from a seed."""

    def __init__(self, seed: int | str | None = None) -> None:
        super().__init__()
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def roll(self, pool: Pool) -> Pool:
        if IN_ODDS.get():
            raise Invalid(
                f"A rule rolls dice of its own ({pool.label}), which the odds can't follow. "
                'Roll through self.dice, as in self.dice.total_of("2d6+3", who, "Damage").'
            )
        return super().roll(pool)

    def fill(self, pool: Pool) -> None:
        if pool.reading == "successes" and pool.count > MAX_FACES_KEPT:
            winning = min(pool.sides, max(0, pool.sides - pool.at_least + 1))
            pool.value = pool.read(pool.faces) + self._binomial(pool.count - len(pool.faces), winning, pool.sides)
            pool.faces = ()
            return
        first, sides = pool.first_face, pool.sides
        fair = 2**32 - 2**32 % sides  # numbers from here up would favour the low faces
        while lacking := pool.count - len(pool.faces):
            numbers = unpack(f"<{lacking}I", self._random.randbytes(4 * lacking))
            pool.faces += tuple([first + number % sides for number in numbers if number < fair])
        pool.value = pool.read(pool.faces)

    def _binomial(self, trials: int, winning: int, sides: int) -> int:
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
        self._faces = [_read_face(face) for face in faces]
        self._used = 0

    def start(self) -> None:
        super().start()
        self._used = 0

    def fill(self, pool: Pool) -> None:
        pool.entered = True
        lacking = pool.count - len(pool.faces)
        items = self._faces[self._used : self._used + lacking]
        if items and not isinstance(items[0], int):
            pool.value = _checked_count(pool, items[0]["successes"], lacking) + pool.read(pool.faces)
            pool.faces = ()
            self._used += 1
            return
        faces = tuple(_checked_face(pool, item) for item in items)
        if len(faces) < lacking:
            raise NeedDice(pool, lacking - len(faces))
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

    def start(self) -> None:
        super().start()
        self._more.start()
        self._unused = list(self._earlier)

    def fill(self, pool: Pool) -> None:
        old = self._take(pool)
        if old is not None:
            pool.entered, pool.faces = old.entered, old.faces[: pool.count]
            same_dice = (old.reading, old.count, old.at_least) == (pool.reading, pool.count, pool.at_least)
            if same_dice and (old.forced or not old.faces):
                pool.value, pool.forced = old.value, old.forced
                return
            if not old.faces and (old.reading, old.at_least) == (pool.reading, pool.at_least):
                self._resize(old, pool)
                return
        if len(pool.faces) < pool.count:
            self._more.fill(pool)
        else:
            pool.value = pool.read(pool.faces)

    def finish(self) -> None:
        self._more.finish()

    def _take(self, pool: Pool) -> Pool | None:
        for index, old in enumerate(self._unused):
            if (old.who, old.purpose, old.sides) == (pool.who, pool.purpose, pool.sides):
                return self._unused.pop(index)
        return None

    def _resize(self, old: Pool, pool: Pool) -> None:
        """A pool known only by its count keeps its successes, as far as they fit, and rolls any new dice."""
        pool.value = min(old.value, pool.count)
        if pool.count > old.count:
            extra = replace(pool, count=pool.count - old.count)
            self._more.fill(extra)
            pool.value += extra.value


def dice_from(faces: Iterable[Face] | None = None, seed: int | None = None) -> Roller:
    """Real dice if there are faces, and otherwise random ones."""
    return Random(seed) if faces is None else Entered(faces)


def faces_of(pools: Iterable[Pool]) -> list[Face]:
    """What to enter to get these pools again."""
    return [face for pool in pools for face in pool.faces or [{"successes": pool.value}]]


def whole_number(name: str, value: object, most: int) -> int:
    """A checked number from a request, where JSON doesn't tell 3.0 from 3."""
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most and value == int(value):
        return int(value)
    raise Invalid(f"{name} must be a whole number from 0 to {most:,}, not {quoted(value)}.")


def _read_face(face: object) -> Face:
    if isinstance(face, Mapping):
        for name in face.keys() - {"successes"}:
            raise Invalid(f"{quoted(name)} is not a known field. {hint(name, ['successes'])}")
        return {"successes": whole_number("successes", face.get("successes"), MAX_COUNTED_DICE)}
    if type(face) is int or (type(face) is float and face.is_integer()):
        return int(face)
    raise Invalid(f'dice must list whole numbers, or {{"successes": 7}} for a whole pool, not {quoted(face)}.')


def _checked_face(pool: Pool, face: Face) -> int:
    if not isinstance(face, int):
        raise Invalid(f"{pool.label}: enter all of the pool's faces or its count of successes, not some of each.")
    if face == 0 and pool.sides == 10:
        return 10
    last = pool.first_face + pool.sides - 1
    if not pool.first_face <= face <= last:
        raise Invalid(f"{pool.label}: the die has no face {quoted(face)}. Enter {pool.first_face} to {last}.")
    return face


def _checked_count(pool: Pool, successes: int, dice: int) -> int:
    if pool.reading != "successes":
        raise Invalid(f"{pool.label} needs the faces, not a count of successes: {pool.instruction}.")
    least, most = dice if pool.at_least <= 1 else 0, dice if pool.at_least <= pool.sides else 0
    if not least <= successes <= most:
        raise Invalid(f"{pool.label}: {dice}d{pool.sides} can't give {counted(successes, 'success', 'successes')}.")
    return successes
