"""Making characters, and the bestiary."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec.structs import asdict, replace

from rulewright import About, Name, NewId, NotAllowed, Sheet, action
from rulewright.common.words import id_from, listed, plain

from ..sheets import STATS, Carrier, Combatant, Figure, Member, Mob, Rating, SavedBlock, Stat, StatBlock
from .inputs import named
from .items import Items

BlockName = Annotated[Name, About("A stat block.", among=lambda rules, _: [block.name for block in rules.bestiary()])]
SavedName = Annotated[Name, About(among=lambda rules, _: [each.name for each in rules.records.all(SavedBlock)])]


class Creation(Items):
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
        stats = asdict(self.stat_block(block))
        stem = name or (stats["name"] if count == 1 else stats["name"] + "s")
        fresh = id_from(stem, {each.id for each in self.records.all(Sheet)})
        number = "" if id or name or fresh == id_from(stem) else " " + fresh.rpartition("_")[2]
        common: dict[str, Any] = {"id": id or fresh, "name": stem + number}
        if count == 1:
            return self.records.add(Figure(**(stats | common)))
        member = Member(count=count, **{key: stats[key] for key in Member.__struct_fields__ if key != "count"})
        shared = {key: stats[key] for key in ("attacks", "powers", "items", "notes")}
        return self.records.add(Mob(members=(member,), **shared, **common))

    def must_be_of_one_kind(self, target: Combatant) -> None:
        if isinstance(target, Mob) and len({replace(member, count=1) for member in target.members}) > 1:
            raise NotAllowed(f"{target.name} has figures of several kinds, and a stat block is of one. Split it first.")

    @action(gm=True, basis="ruling", secret=True, label="Save to the bestiary", needs=must_be_of_one_kind)
    def save_to_bestiary(
        self, target: Combatant, name: Annotated[Name | None, About("The default is its own.")] = None
    ) -> None:
        """Save a figure, or one of a mob's, in this campaign's bestiary, in place of any saved with that name."""
        figure = target.members[0] if isinstance(target, Mob) else target
        stats = {
            key: getattr(each, key)
            for each in (target, figure)
            for key in StatBlock.__struct_fields__
            if hasattr(each, key)
        }
        block = replace(StatBlock(**stats), name=name or figure.name.strip() or target.name)
        saved = {plain(each.name): each for each in self.records.all(SavedBlock)}
        if earlier := saved.get(plain(block.name)):
            earlier.name, earlier.block = block.name, block
        else:
            id = id_from(block.name, {each.id for each in saved.values()})
            self.records.add(SavedBlock(id=id, name=block.name, block=block))
        self.tell(f"Saved {block.name} to the bestiary.")

    @action(gm=True, basis="ruling", secret=True, label="Remove from the bestiary")
    def remove_from_bestiary(self, name: SavedName) -> None:
        """Forget a stat block that was saved in this campaign."""
        saved = named("saved stat block", name, self.records.all(SavedBlock))
        self.records.remove(saved)
        self.tell(f"Removed {saved.name} from the bestiary.")

    def bestiary(self) -> list[StatBlock]:
        """The rules' own stat blocks, then those saved in the campaign, which replace any of the same name."""
        blocks = (*self.options.stat_blocks.values(), *(saved.block for saved in self.records.all(SavedBlock)))
        return list({plain(block.name): block for block in blocks}.values())

    def stat_block(self, name: str) -> StatBlock:
        """By its name, or by what the rules list it as."""
        listed_as = self.options.stat_blocks.get(name)
        if listed_as and all(plain(saved.name) != plain(listed_as.name) for saved in self.records.all(SavedBlock)):
            return listed_as
        return named("stat block", listed_as.name if listed_as else name, self.bestiary())

    def creation_warnings(self, sheet: Carrier) -> list[str]:
        return [*self.odd_stats(sheet), *self.overloaded(sheet)]

    def odd_stats(self, sheet: Carrier) -> list[str]:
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
