"""What a rule may ask of the dice. Each call is one handful, so it has one prompt, and odds by formula."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.words import quoted
from rulewright.dice.handfuls import Die, face_groups, roll_handful
from rulewright.dice.pool import Handful, Pool, Reading

__all__ = ["Dice", "Die", "Handful", "NeedDice", "Pool", "Reading", "Who"]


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

    def all_succeed(self, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> bool:
        """Whether even the lowest of the dice shows `at_least` or more."""
        return count < 1 or self.summary("lowest", count, sides, at_least, who, purpose) >= at_least

    def total_of(self, notation: str, who: Who | None, purpose: str) -> int:
        """The total of any dice notation, such as "2d6+3"."""
        total: int = self.handful(("total_of", notation), who, purpose)
        return total

    def faces(self, count: int, sides: int, who: Who | None, purpose: str, keep: int | None = None) -> tuple[int, ...]:
        """The faces, highest first. With `keep`, only that many of the highest."""
        if keep is None or keep > count:
            keep = count
        return self.handful(("faces", count, sides, keep), who, purpose) if keep > 0 else ()

    def counts(
        self, count: int, sides: int, faces: Iterable[int | Iterable[int]], who: Who | None, purpose: str
    ) -> tuple[int, ...]:
        """For each face, or collection of faces, how many of the dice show it."""
        groups = face_groups(faces, sides)
        return self.handful(("counts", count, sides, groups), who, purpose) if count > 0 else (0,) * len(groups)

    def symbols(self, dice: Mapping[Die, int], who: Who | None, purpose: str) -> Counter[str]:
        """How many of each symbol come up, on so many of each kind of die."""
        try:
            kinds = tuple([(die.name, die.faces, count) for die, count in dice.items() if count > 0])
        except AttributeError:
            raise Invalid('symbols needs dice and their numbers, as in {Die("Skill", ("", "hit")): 2}.') from None
        found: Counter[str] = Counter.__new__(Counter)  # Counter's own start-up is most of a short rule's time
        if kinds:
            dict.update(found, self.handful(("symbols", kinds), who, purpose))
        return found

    def draw(self, cards: Iterable[str], who: Who | None, purpose: str) -> str:
        """One of the cards, each place as likely as another. The rule keeps its own deck."""
        if isinstance(cards, str):
            raise Invalid(f"draw needs a tuple of cards, such as ('ace', 'king'), not the one text {quoted(cards)}.")
        card: str = self.handful(("draw", tuple(cards)), who, purpose)
        return card

    @abstractmethod
    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        """Answer for a pool of one or more dice that is read as one number. This is all that a source has to do."""

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        """Answer for any other handful. Unless a source knows better, its dice are asked for one at a time."""
        return roll_handful(handful, Pool("total", 0, 0, 0, "", "", purpose), partial(self._one_by_one, who), [])

    def _one_by_one(self, who: Who | None, pool: Pool) -> None:
        dice = (each for each in pool.kinds for _ in range(each.count))
        pool.faces = tuple(die.every_face[self.die(die.sides, who, pool.purpose) - 1] for die in dice)
        pool.value = pool.read(pool.faces)


class NeedDice(RulewrightError):
    """The entered faces ran out. `pool` says what to roll, and `count` how many dice it still lacks."""

    code = "need_dice"

    def __init__(self, pool: Pool, count: int) -> None:
        super().__init__(pool, count)
        self.pool = pool
        self.count = count
        self.notices: Sequence[str] = ()
        """What the rule had to say before this roll."""
        self.faces: tuple[Any, ...] = ()
        """Those that were entered for the pool, though not enough."""

    def __str__(self) -> str:
        lacking = f" ({self.count} more to enter)" if self.count < self.pool.count else ""
        return " ".join([*self.notices, f"{self.pool.label}: {self.pool.instruction}{lacking}."])

    def to_json(self) -> dict[str, Any]:
        pool, lacking = self.pool, self.pool.last(self.count)
        return super().to_json() | {
            "count": self.count,
            "sides": lacking.sides,
            "label": pool.label,
            "instruction": pool.instruction,
            "reading": pool.reading,
            "first_face": lacking.first_face,
            "dice": [each.to_json() for each in lacking.kinds],
            "takes_count": pool.takes_count,
            "notices": list(self.notices),
        }
