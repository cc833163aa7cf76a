"""Every number in the rules, the known hazards, and the bestiary."""

from typing import Annotated

from msgspec import field

from rulewright import About, Options
from rulewright.common.words import plain

from .sheets import Attack, BaseWidth, Hazard, Inches, KnownItem, Power, Rating, Slots, StatBlock

Small = Annotated[int, About(low=0, high=99)]
Base = Annotated[Small, About(basis="base")]
Share = Annotated[float, About(low=0, high=10, basis="base")]

_ITEMS = {
    "bow": KnownItem(bonus=2, range=18),
    "sling": KnownItem(bonus=1, slots=0.25, range=12),
    "spear": KnownItem(bonus=2, slots=2),
    **dict.fromkeys(("club", "axe", "cleaver", "adze", "harpoon"), KnownItem(bonus=1)),
    "talisman": KnownItem(bonus=1, slots=0.25),
    "net": KnownItem(),
    "arrows": KnownItem("12 arrows"),
}

_HAZARDS = {"trample": Hazard("primal", difficulty=2, increment=2)}

_STAT_BLOCKS = {
    "dark_servant": StatBlock("Dark Servant", 2, 2, 0, 0, max_health=3, max_willpower=5, speed=4, defense=8, resolve=4),
    "flayed_man": StatBlock("Flayed Man", 2, 1, 1, 0, max_health=4, max_willpower=5, speed=4, defense=7, resolve=6),
    "tribal_warrior": StatBlock(
        "Tribal Warrior",
        fierce=1,
        primal=1,
        max_health=2,
        notes="Primal 1 is from the text, and Health 2 follows from its example. Fierce 1 is Rulewright's own.",
    ),
    "wooly_walker": StatBlock(
        "Wooly Walker",
        fierce=4,
        primal=2,
        presence=1,
        max_health=16,
        defense=7,
        attacks=(Attack("Tusks", range=2, wound=2),),
        powers=(Power("primal", difficulty=2, increment=2, name="Trample"),),
        notes="The trample is from the text. The other stats are Rulewright's own, not the game's.",
    ),
}


class AcidAgeOptions(Options, frozen=True, kw_only=True):
    die: Annotated[int, About("Sides on the die.", low=2, high=100)] = 10
    success_on: Annotated[int, About("A die this high or higher is a success.", low=1, high=100)] = 7
    reach: Annotated[Inches, About("Reach, in inches.")] = 1
    min_defense: Annotated[Small, About("Defense never goes below this.")] = 2
    min_resolve: Annotated[Small, About("The formula's Resolve never goes below this.")] = 2
    treatments_per_turn: Annotated[Small, About("Tries at a wound in one turn.", basis="ruling")] = 1
    resolve_base: Annotated[Small, About("Resolve is this, less maximum Willpower.")] = 10
    defense_base: Annotated[Base, About("Defense is this, less Fierce and Primal.")] = 10
    health_base: Annotated[Base, About("Health is this plus Fierce.", low=1)] = 4
    speed_base: Annotated[Base, About("Speed is this plus Primal.")] = 4
    empty_pool_dice: Annotated[Base, About("A pool of no dice rolls this many, and keeps the lowest.", low=1)] = 2
    defending_bonus: Annotated[Base, About("How much defending lowers Defense.")] = 2
    damage_per_hit: Annotated[Small, About("Damage for each hit that isn't blocked.", basis="inferred")] = 1
    starting_stats: Annotated[
        tuple[Rating, ...], About("What a new character spreads over the stats.", low=4, high=4, basis="base")
    ] = (3, 2, 1, 0)
    highest_stat: Annotated[Rating, About("How high a character's stat can grow.", basis="base")] = 5
    inches_per_speed: Annotated[Share, About("Inches in a move, for each point of Speed.", basis="inferred")] = 1
    run_bonus: Annotated[Share, About("The share of a move that running adds.")] = 0.5
    standing_up: Annotated[Share, About("The share of a move that standing up from prone costs.", high=1)] = 0.5
    figure_base: Annotated[BaseWidth, About("Inches across a figure's base, unless it lists one.", basis="ruling")] = 1
    slots_base: Annotated[Base, About("The slots that a figure has with no Fierce.")] = 10
    slots_per_fierce: Annotated[Base, About("The slots that each point of Fierce adds.")] = 2
    item_slots: Annotated[Slots, About("The slots that an item fills, if nothing lists them.", basis="ruling")] = 1
    wear_on: Annotated[Base, About("An item's die this low or lower wears it.")] = 1
    control_range: Annotated[Inches, About("The range of Taking Control, in inches.", basis="base")] = 5
    items: Annotated[dict[str, KnownItem], About("Items to add by name. Their ranges are rulings.", basis="base")] = (
        field(default_factory=_ITEMS.copy)
    )
    hazards: Annotated[dict[str, Hazard], About("Reaction Checks to use by name.")] = field(
        default_factory=_HAZARDS.copy
    )
    stat_blocks: Annotated[dict[str, StatBlock], About("The bestiary.", basis="base")] = field(
        default_factory=_STAT_BLOCKS.copy
    )

    def conflicts(self) -> list[str]:
        found, best = [], max(self.starting_stats)
        if best > self.highest_stat:
            found.append(f"Starting stats can't go up to {best} while Highest stat is {self.highest_stat}.")
        keys: dict[str, str] = {}
        for key, item in self.items.items():
            if other := {keys.setdefault(plain(name), key) for name in (key, item.name or key)} - {key}:
                found.append(f"The item {key!r} is listed already, as {min(other)!r}. Make your changes to that.")
        return found
