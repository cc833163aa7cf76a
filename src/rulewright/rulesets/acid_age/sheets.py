"""Figures, mobs, what they can do, and the records of a fight."""

import re
from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Struct

from rulewright import About, Name, Record, Sheet

Stat = Literal["fierce", "dark", "primal", "presence"]
STATS: tuple[Stat, ...] = get_args(Stat)
MOST = 1_000_000

Rating = Annotated[int, About(low=0, high=20)]
Amount = Annotated[int, About(low=0, high=MOST)]
Listed = Annotated[Amount | None, About("As a stat block lists it. The default is the formula.")]
ListedHealth = Annotated[Listed, About(low=1)]
Wound = Annotated[int, About("A wound's difficulty.", low=1, high=99)]
Bonus = Annotated[int, About("Dice added for each figure. It may be negative.", low=-MOST, high=MOST, short="b")]
Inches = Annotated[float, About(low=0, high=MOST)]
Difficulty = Annotated[int, About("The successes that one figure needs.", low=1, high=MOST)]
Increment = Annotated[Amount, About("Damage for each success that is lacking.", label="Damage Increment")]
DefenseModifier = Annotated[int, About("Added to the target's Defense.", low=-MOST, high=MOST)]
ItemBonus = Annotated[int, About("The dice that it adds. Below 0 it is broken.", low=-99, high=99)]
Slots = Annotated[float, About("The slots that one fills.", low=0, high=1_000)]
ItemCount = Annotated[int, About(low=1, high=1_000)]
BaseWidth = Annotated[float, About("Inches across its base.", low=0.1, high=100)]


class Attack(Struct, frozen=True):
    """A named attack on a stat block."""

    name: Name
    stat: Stat = "fierce"
    bonus: Bonus = 0
    range: Annotated[Inches | None, About("The default is Reach.")] = None
    defense_modifier: DefenseModifier = 0
    wound: Wound | None = None


class Hazard(Struct, frozen=True):
    """A Reaction Check, written down to use again."""

    stat: Stat
    difficulty: Difficulty
    increment: Increment = 0
    wound: Wound | None = None
    on_success: str = ""
    on_failure: str = ""


class _MayBeHazard(Struct, frozen=True):
    stat: Annotated[Stat | None, About("Of its Reaction Check, if it has one.")] = None
    difficulty: Difficulty = 1
    increment: Increment = 0
    wound: Wound | None = None
    on_success: str = ""
    on_failure: str = ""

    @property
    def check(self) -> Hazard | None:
        if self.stat is None:
            return None
        return Hazard(self.stat, self.difficulty, self.increment, self.wound, self.on_success, self.on_failure)


PowerRange = Annotated[Inches | None, About("The default is any distance.")]
Radius = Annotated[Inches | None, About("It also catches all within this of its first target, or of its user.")]
PowerText = Annotated[str, About("What it does, in words.")]


class Power(_MayBeHazard, frozen=True, kw_only=True):
    """A named power on a stat block, which may cost Willpower and call for a Reaction Check."""

    name: Name
    cost: Amount = 0
    range: PowerRange = None
    radius: Radius = None
    text: PowerText = ""


_LABEL = re.compile(
    r"(?P<name>[^()]{0,199}?[^()\s])"
    r"(?: ?(?P<bonus>\+\d+|(?<= )-\d+))?(?: [×x] ?(?P<count>\d+))?(?: \((?P<range>[\d.]+) in\))?"
)


class Item(Struct, frozen=True):
    """Something carried. Whatever it leaves blank is as the rules list it."""

    name: Name
    bonus: ItemBonus | None = None
    slots: Slots | None = None
    range: Inches | None = None
    count: ItemCount = 1

    @property
    def broken(self) -> bool:
        return self.bonus is not None and self.bonus < 0

    @property
    def label(self) -> str:
        """In a few words: "spear +2", "net ×3"."""
        bonus = "" if self.bonus is None else " (broken)" if self.broken else f" +{self.bonus}"
        return f"{self.name}{bonus}{f' ×{self.count}' if self.count > 1 else ''}"

    @staticmethod
    def read_label(text: str) -> dict[str, str] | None:
        """The fields of an item that is typed as a sheet shows it: "bow +1 (18 in)", "net x3", "axe (broken)"."""
        match = _LABEL.fullmatch(text.replace(" (broken)", " -1"))
        return match and {name: value for name, value in match.groupdict().items() if value}


class KnownItem(Struct, frozen=True):
    """An item as the rules list it."""

    name: Annotated[str, About("The default is what it is listed as.", high=200)] = ""
    bonus: ItemBonus | None = None
    slots: Slots = 1
    range: Annotated[Inches | None, About("The default is Reach.")] = None


Attacks = Annotated[tuple[Attack, ...], About(high=100)]
Powers = Annotated[tuple[Power, ...], About(high=100)]
Carried = Annotated[tuple[Item, ...], About(high=500, quiet=True)]
Spent = Literal["move", "action", "run"]


class Combatant(Sheet, kw_only=True):
    """What figures and mobs have in common."""

    damage: Annotated[Amount, About("Health lost.", quiet=True)] = 0
    wounds: Annotated[tuple[Wound, ...], About("Their difficulties, oldest first.", prefix="D", unordered=True)] = ()
    treatments: Annotated[int, About("Tries at a wound this turn.", low=0, high=99, quiet=True)] = 0
    defended_by: Annotated[tuple[Name, ...], About("The ids of those defending it.", quiet=True)] = ()
    attacks: Attacks = ()
    powers: Powers = ()
    items: Carried = ()
    moved: Annotated[float, About("Inches moved this turn.", low=0, quiet=True, bookkeeping=True)] = 0
    spent: Annotated[tuple[Spent, ...], About("What is used up of this turn.", quiet=True, bookkeeping=True)] = ()


class Figure(Combatant, kw_only=True):
    """One character or creature."""

    fierce: Rating = 0
    dark: Rating = 0
    primal: Rating = 0
    presence: Rating = 0
    drained: Annotated[Amount, About("Willpower lost.", quiet=True)] = 0
    max_health: ListedHealth = None
    max_willpower: Listed = None
    speed: Listed = None
    defense: Listed = None
    resolve: Annotated[Listed, About(alias="morale")] = None
    base: BaseWidth | None = None
    controlled_by: Annotated[
        Name | None, About("The id of the figure that controls it.", quiet=True, names_a_sheet=True)
    ] = None


class Member(Struct, frozen=True):
    """A group of like figures in a mob."""

    name: Annotated[str, About(high=200)] = ""
    count: Annotated[int, About(low=1, high=100_000)] = 1
    fierce: Rating = 0
    dark: Rating = 0
    primal: Rating = 0
    presence: Rating = 0
    max_health: ListedHealth = None
    speed: Listed = None
    defense: Listed = None


class Mob(Combatant, kw_only=True):
    """Figures that act, roll and take damage as one."""

    members: Annotated[tuple[Member, ...], About("Its groups, in the order that they fall.", low=1, quiet=True)]


class Stash(Sheet, kw_only=True):
    """What the tribe shares."""

    in_everyone: ClassVar[bool] = False

    items: Carried = ()


Carrier = Combatant | Stash


class StatBlock(Struct, frozen=True):
    """A creature in the bestiary."""

    name: Name
    fierce: Rating = 0
    dark: Rating = 0
    primal: Rating = 0
    presence: Rating = 0
    max_health: ListedHealth = None
    max_willpower: Listed = None
    speed: Listed = None
    defense: Listed = None
    resolve: Annotated[Listed, About(alias="morale")] = None
    attacks: Attacks = ()
    powers: Powers = ()
    notes: Annotated[str, About(high=20_000)] = ""
    items: Carried = ()
    base: BaseWidth | None = None


class SavedBlock(Record, kw_only=True, tag="creature"):
    """A stat block that the GM has saved to this campaign's bestiary."""

    name: Name
    block: StatBlock


class SavedHazard(Record, kw_only=True, tag="hazard"):
    """A hazard that the GM has saved in this campaign."""

    name: Name
    hazard: Hazard


CURRENT = "current"
"""The id of the one encounter."""


class Place(Struct, frozen=True):
    """A place in the order. A minion has a `controller`, and acts with it."""

    id: Name
    successes: Amount | None = None
    controller: str = ""


Ids = Annotated[tuple[Name, ...], About(high=10_000)]


class Encounter(Record, kw_only=True):
    """The fight under way."""

    order: tuple[Place, ...]
    turn: Annotated[str, About("The id of whoever is acting.")]
    round: Annotated[int, About(low=1, clock=True)] = 1
    acted: Annotated[Ids, About("Who has had a turn this round.")] = ()
    bled: Annotated[bool, About("Whoever is acting has already bled this turn.")] = False
    bystanders: Annotated[Ids, About("Who is being defended outside the order.")] = ()

    def has(self, combatant: Combatant) -> bool:
        return any(place.id == combatant.id for place in self.order)
