"""A kid's sheet, a threat's, and the edge that she brings to a roll."""

from numbers import Integral
from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Struct

from rulewright import About, Name, Sheet
from rulewright.common.words import plain

Stat = Literal["hands", "feet", "muscle", "smarts", "spirit"]
STATS: tuple[Stat, ...] = get_args(Stat)

Age = Annotated[int, About(low=1, high=99)]
Rating = Annotated[int, About(low=1, high=20, basis="base")]
Count = Annotated[int, About(low=0, high=999)]
Qualities = Annotated[tuple[Name, ...], About(high=100)]
Positives = Annotated[Qualities, About(label="Positive Qualities")]
Negatives = Annotated[Qualities, About(label="Negative Qualities")]

INNOCENCE_AT_BIRTH = 14
_BY_AGE = -1


def innocence_at(age: int, at_birth: int = INNOCENCE_AT_BIRTH) -> int:
    return max(0, at_birth - age)


class AnyKid(Sheet, kw_only=True, tag="kid"):
    """What both editions' sheets have."""

    age: Age
    hands: Rating = 1
    feet: Rating = 1
    muscle: Rating = 1
    smarts: Rating = 1
    spirit: Rating = 1
    positive: Positives = ()
    negative: Negatives = ()
    belongings: Annotated[tuple[Name, ...], About("Things that she trusts.", high=100, basis="ruling")] = ()
    innocence: Annotated[Count, About("The default is 14 less her age.")] = _BY_AGE
    innocence_boxes: Count = 0
    fear: Count = 0
    damage: Annotated[Count, About("Filled health boxes.", label="Hurt")] = 0
    points: Annotated[Count, About("Unspent Playaround Points.", label="Playaround Points")] = 0
    just_failed_fear: Annotated[bool, About("Her last roll was a failed Fear check.", quiet=True)] = False

    def __post_init__(self) -> None:
        if self.innocence == _BY_AGE and isinstance(self.age, Integral):
            self.innocence = innocence_at(int(self.age))

    def stat(self, stat: Stat) -> int:
        rating: int = getattr(self, stat)
        return rating

    def suffers(self, quality: str) -> bool:
        """Whether she has this Negative Quality."""
        return bool(self.negative) and plain(quality) in map(plain, self.negative)


class Kid(AnyKid, kw_only=True, tag="kid"):
    """A kid under the LF2 rules."""

    ticks: Annotated[Count, About("Fear ticks.")] = 0


class LF1Kid(AnyKid, kw_only=True, tag="kid"):
    """A kid before the LF2 rules."""

    hands: Rating = 2
    feet: Rating = 2
    muscle: Rating = 2
    smarts: Rating = 2
    spirit: Rating = 2
    soul: Annotated[Count, About("No rule changes it: the GM does.")] = 10


Harder = Annotated[int, About(low=-999, high=999, basis="ruling")]


class Threat(Sheet, kw_only=True):
    """A grown-up or a monster, as the GM's numbers for the rolls that it calls for."""

    in_everyone: ClassVar[bool] = False

    difficulty: Annotated[Harder, About("In LF2, added to the target of a Quiz against it.")] = 0
    fright: Annotated[Harder, About("In LF2, added to the target of a Fear check against it.")] = 0
    rating: Annotated[int, About("Its stat in a Test.", low=0, high=20, basis="ruling")] = 3
    harm: Annotated[str, About("The boxes that it fills, such as 1d3.", low=1, high=200, basis="ruling")] = "1"
    max_health: Annotated[
        int | None, About("Its health boxes, if it can be beaten.", low=1, high=999, label="Health boxes")
    ] = None
    damage: Annotated[Count, About("Filled health boxes.", label="Hurt")] = 0


def _qualities(sheet: AnyKid | Threat) -> tuple[str, ...]:
    return () if isinstance(sheet, Threat) else sheet.positive + sheet.negative


Granted = Annotated[int, About(low=0, high=1_000_000, gm=True)]


class Edge(Struct, frozen=True):
    """What helps and hinders one roll."""

    qualities: Annotated[
        tuple[Name, ...],
        About("Qualities on the sheet that apply.", short="q", among=lambda _, sheet: _qualities(sheet)),
    ] = ()
    positive: Annotated[Granted, About("Other positives that the GM grants.")] = 0
    negative: Annotated[Granted, About("Other negatives that the GM imposes.")] = 0


NO_EDGE = Edge()
