"""What a rule may ask of the dice: summaries, never faces. That is what lets one rule give exact odds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from rulewright.common.errors import RulewrightError

Reading = Literal["highest", "lowest", "total", "successes"]
Handful = tuple[Any, ...]
"""Dice and how a rule reads them, starting with its kind: `("successes", 5, 10, 7)` counts 7s and up on 5d10."""


class Who(Protocol):
    """Whoever rolls: any sheet."""

    id: str
    name: str


class Dice(ABC):
    """A source of dice. `who` is the sheet that rolls (None for the GM), and `purpose` says what for."""

    def die(self, sides: int, who: Who | None, purpose: str) -> int:
        """One die."""
        return self.summary("total", 1, sides, 0, who, purpose)

    def highest(self, count: int, sides: int, who: Who | None, purpose: str) -> int:
        """The highest of several dice."""
        return self.summary("highest", count, sides, 0, who, purpose) if count > 0 else 0

    def lowest(self, count: int, sides: int, who: Who | None, purpose: str) -> int:
        """The lowest of several dice."""
        return self.summary("lowest", count, sides, 0, who, purpose) if count > 0 else 0

    def total(self, count: int, sides: int, who: Who | None, purpose: str) -> int:
        """The sum of several dice."""
        return self.summary("total", count, sides, 0, who, purpose) if count > 0 else 0

    def successes(self, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        """How many of the dice show `at_least` or more."""
        return self.summary("successes", count, sides, at_least, who, purpose) if count > 0 else 0

    @abstractmethod
    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        """Answer for a pool of one or more dice. This is all that a source has to do."""


class Pool(Struct, omit_defaults=True):
    """One handful of dice, as the log keeps it."""

    reading: Reading
    count: int
    sides: int
    at_least: int
    who: str
    """The id of the sheet that rolled, or "" for the GM."""
    name: str
    purpose: str
    first_face: int = 1
    """The lowest face: 1, except on a Fate die."""
    faces: tuple[int, ...] = ()
    """Empty if only the summary is known."""
    value: int = 0
    entered: bool = False
    forced: bool = False

    @property
    def label(self) -> str:
        """Whose roll this is, and for what."""
        return f"{self.name}: {self.purpose}" if self.name else self.purpose

    @property
    def instruction(self) -> str:
        """What to do with real dice: "roll 2d6, keeping the higher"."""
        dice = f"roll {self.count}d{'F' if self.first_face < 0 else self.sides}"
        if self.reading == "successes":
            return f"{dice}, counting each {self.at_least} or more"
        if self.count == 1 or self.reading == "total":
            return dice
        return f"{dice}, keeping the {self.reading if self.count > 2 else self.reading.removesuffix('st') + 'r'}"

    def read(self, faces: Sequence[int]) -> int:
        """The summary of these faces."""
        if self.reading == "successes":
            return sum(face >= self.at_least for face in faces)
        if self.reading == "total":
            return sum(faces)
        return max(faces) if self.reading == "highest" else min(faces)


class NeedDice(RulewrightError):
    """The entered faces ran out. `pool` says what to roll, and `count` how many dice it still lacks."""

    code = "need_dice"

    def __init__(self, pool: Pool, count: int) -> None:
        super().__init__(pool, count)
        self.pool = pool
        self.count = count
        self.notices: Sequence[str] = ()
        """What the rule had to say before this roll."""

    def __str__(self) -> str:
        lacking = f" ({self.count} more to enter)" if self.count < self.pool.count else ""
        return " ".join([*self.notices, f"{self.pool.label}: {self.pool.instruction}{lacking}."])

    def to_json(self) -> dict[str, Any]:
        pool = self.pool
        return super().to_json() | {
            "count": self.count,
            "sides": pool.sides,
            "label": pool.label,
            "instruction": pool.instruction,
            "reading": pool.reading,
            "first_face": pool.first_face,
            "notices": list(self.notices),
        }
