"""Making characters, and adding creatures from the bestiary."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec.structs import asdict

from rulewright import About, Name, NewId, NotAllowed, action
from rulewright.common.words import id_from, listed

from ..sheets import STATS, Combatant, Figure, Member, Mob, Rating, Stat
from .figures import Figures
from .inputs import named

BlockName = Annotated[
    Name, About("A stat block.", among=lambda rules, _: [block.name for block in rules.options.stat_blocks.values()])
]


class Creation(Figures):
    @action(basis="base", label="Make a character")
    def create(
        self,
        figure: NewId,
        *,
        name: str = "",
        fierce: Rating = 0,
        dark: Rating = 0,
        primal: Rating = 0,
        presence: Rating = 0,
    ) -> Figure:
        """Make a player character, spreading 3, 2, 1 and 0 over the stats."""
        made = Figure(id=figure, name=name, fierce=fierce, dark=dark, primal=primal, presence=presence)
        left = list(self.options.starting_stats)
        for stat in STATS:
            if getattr(made, stat) in left:
                left.remove(getattr(made, stat))
        if left:
            spread = _numbers(self.options.starting_stats)
            raise NotAllowed(f"A new character has one stat each at {spread}. Still to place: {_numbers(left)}.")
        return self.records.add(made)

    @action(basis="base")
    def grow(self, figure: Figure, stat: Stat) -> None:
        """Raise a character's stat by one, up to 5."""
        rating = getattr(figure, stat) + 1
        if rating > self.options.highest_stat:
            raise NotAllowed(f"{stat.title()} {rating} is over the cap of {self.options.highest_stat}.")
        setattr(figure, stat, rating)
        self.needs_approval(f"raising {stat.title()}")

    @action(gm=True, basis="base", label="Add from the bestiary")
    def summon(
        self,
        block: BlockName,
        count: Annotated[int, About("More than one is a mob.", low=1, high=100_000)] = 1,
        *,
        name: str = "",
        id: Annotated[NewId | None, About("The default is made from the name.")] = None,
    ) -> Combatant:
        """Add a figure or a mob from the bestiary."""
        blocks = self.options.stat_blocks
        stats = asdict(blocks.get(block) or named("stat block", block, blocks.values()))
        stem = name or (stats["name"] if count == 1 else stats["name"] + "s")
        fresh = id_from(stem, {each.id for each in self.records.all(Combatant)})
        number = "" if id or name or fresh == id_from(stem) else " " + fresh.rpartition("_")[2]
        common: dict[str, Any] = {"id": id or fresh, "name": stem + number}
        if count == 1:
            return self.records.add(Figure(**(stats | common)))
        member = Member(count=count, **{key: stats[key] for key in Member.__struct_fields__ if key != "count"})
        shared = {key: stats[key] for key in ("attacks", "powers", "notes")}
        return self.records.add(Mob(members=(member,), **shared, **common))

    def creation_warnings(self, sheet: Combatant) -> list[str]:
        """A figure with nothing listed is taken for a player character, whose stats only grow from the spread."""
        if not isinstance(sheet, Figure) or sheet.max_health is not None or sheet.defense is not None:
            return []
        ratings, start = sorted(getattr(sheet, stat) for stat in STATS), sorted(self.options.starting_stats)
        if ratings[-1] > self.options.highest_stat:
            return [f"A character's stats grow to {self.options.highest_stat}, not {ratings[-1]}."]
        if ratings != start:
            return [f"A new character's stats are {_numbers(start[::-1])}, not {_numbers(ratings[::-1])}."]
        return []


def _numbers(numbers: Iterable[int]) -> str:
    return listed(map(str, numbers))
