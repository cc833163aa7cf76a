"""Items: carrying them, rolling their dice, and wearing them out."""

from typing import Annotated

from msgspec.structs import replace

from rulewright import About, Invalid, Name, NotAllowed, action, derived
from rulewright.common.words import hint, plain, quoted, unknown

from ..outcomes import ItemRoll
from ..sheets import Carrier, Combatant, Figure, Inches, Item, ItemBonus, ItemCount, Slots, Stat
from .figures import Figures, Quiet


def _listed_names(rules: Figures, _: object = None) -> list[str]:
    return [item.name or key for key, item in rules.options.items.items()]


ListedItem = Annotated[Name, About("One that the rules list, or any with its slots.", among=_listed_names)]
OwnItem = Annotated[Name, About(among=lambda _, sheet: dict.fromkeys(item.name for item in sheet.items))]
UsedItem = Annotated[OwnItem | None, About("An item that it carries. Its bonus dice add, and each 1 wears it.")]


class Items(Figures):
    @derived
    def slots(self, target: Combatant) -> Quiet:
        """A figure has 2 × Fierce + 10 slots, and a mob those of its standing figures."""
        figures = [(target, 1)] if isinstance(target, Figure) else self.standing(target)
        per_fierce, base = self.options.slots_per_fierce, self.options.slots_base
        return sum([count * (per_fierce * figure.fierce + base) for figure, count in figures])

    @derived
    def slots_used(self, target: Carrier) -> Annotated[float, About(quiet=True)]:
        """The slots that its items fill."""
        return round(sum([(item.slots or 0) * item.count for item in self.carried_items(target)]), 2)

    def must_carry_something(self, target: Carrier) -> None:
        if not target.items:
            raise NotAllowed(f"{target.name} has no items.")

    @action(gm=True, basis="base", label="Add an item")
    def add_item(
        self,
        target: Carrier,
        item: ListedItem,
        *,
        count: Annotated[ItemCount, About(high=100)] = 1,
        bonus: Annotated[ItemBonus | None, About("The default is what the rules list.")] = None,
        slots: Slots | None = None,
        range: Inches | None = None,
    ) -> None:
        """Put an item on a sheet."""
        if self.listed_item(item) is None and bonus is None and slots is None:
            raise unknown("item", item, _listed_names(self))
        added = self.as_listed(Item(self.item_name(item), bonus, slots, range, count))
        self.tell(f"{target.name} gets {added.label}.")
        self.gain_item(target, added)

    @action(basis="base", label="Give an item", needs=must_carry_something)
    def give(self, giver: Carrier, taker: Carrier, item: OwnItem) -> None:
        """Hand an item to another, or put it in a stash."""
        if giver is taker:
            raise Invalid(f"{giver.name} has it already. Choose another to take it.")
        given = self.lose_item(giver, self.find_items(giver, item)[0])
        self.tell(f"{given.label[0].upper()}{given.label[1:]} goes from {giver.name} to {taker.name}.")
        self.gain_item(taker, given)

    @action(basis="base", label="Drop an item", needs=must_carry_something)
    def drop(self, target: Carrier, item: OwnItem) -> None:
        """Leave an item behind. Of several with one name, it is the most worn."""
        carried = self.carried_items(target)
        worst = min(self.find_items(target, item), key=lambda index: carried[index].bonus or 0)
        self.tell(f"{target.name} drops {self.lose_item(target, worst).label}.")

    def gain_item(self, target: Carrier, item: Item) -> None:
        """Like items stack, unless they have a bonus. Carrying too much is for the GM to judge."""
        one = replace(item, count=1)
        alike = [index for index, each in enumerate(self.carried_items(target)) if replace(each, count=1) == one]
        if item.bonus is not None:
            target.items += (one,) * item.count
        elif alike:
            pile = target.items[alike[0]]
            _put(target, alike[0], replace(pile, count=pile.count + item.count))
        else:
            target.items += (item,)
        for notice in self.overloaded(target):
            self.tell(notice)

    def lose_item(self, target: Carrier, index: int) -> Item:
        """One of a stack leaves, and the rest stay."""
        item = target.items[index]
        _put(target, index, *_all_but_one(item))
        return self.as_listed(replace(item, count=1))

    def overloaded(self, target: Carrier) -> list[str]:
        if isinstance(target, Combatant) and (used := self.slots_used(target)) > self.slots(target):
            return [f"{target.name} is carrying too much: {used:g} slots of {self.slots(target)}."]
        return []

    def usable_item(self, user: Combatant, name: str) -> tuple[int, Item]:
        """The first of that name that isn't broken, and where it is on the sheet."""
        if not isinstance(user, Figure):
            raise NotAllowed(f"A mob carries items, but doesn't roll them. Leave out {quoted(name)}.")
        for index in self.find_items(user, name):
            if not (item := self.as_listed(user.items[index])).broken:
                return index, item
        raise NotAllowed(f"{user.name}'s {item.name} is broken.")

    def roll_with_item(self, user: Combatant, name: str, dice: int, purpose: str) -> tuple[int, ItemRoll]:
        """Roll the stat's dice and then the item's, and add their successes. Each 1 on the item's wears it.

        With no dice in the stat, an item that can succeed is rolled alone. At +0 it rolls one die, which can only wear.
        """
        index, item = self.usable_item(user, name)
        own = self.roll_pool(user, dice, purpose) if dice or not item.bonus else 0
        if item.bonus is None:
            return own, ItemRoll(item.name, None, 0, 0)
        options, what_for = self.options, f"{purpose}, {item.name}"
        high, low = range(options.success_on, options.die + 1), range(1, options.wear_on + 1)
        if item.bonus:
            successes, worn = self.dice.counts(item.bonus, options.die, (high, low), user, what_for)
        else:
            successes, (worn,) = 0, self.dice.counts(1, options.die, (low,), user, what_for)
        if worn:
            _put(user, index, replace(item, bonus=item.bonus - worn, count=1), *_all_but_one(user.items[index]))
        return own + successes, ItemRoll(item.name, item.bonus, successes, worn)

    def roll_stat(
        self, target: Combatant, stat: Stat, bonus: int, involved: int | None, item: str | None, purpose: str
    ) -> tuple[int, int, ItemRoll | None]:
        """The stat's dice, all the successes, and what any item did."""
        dice = self.pool(target, stat, bonus, involved)
        if item is None:
            return dice, self.roll_pool(target, dice, purpose), None
        return dice, *self.roll_with_item(target, item, dice, purpose)

    @derived
    def item_bonus(self, figure: Figure) -> Quiet:
        """The best bonus among its items. It is -1 if they are all broken, or none has one."""
        return max([item.bonus or 0 for item in self.items_to_roll(figure)], default=-1)

    def find_items(self, target: Carrier, name: str) -> list[int]:
        """Where the items of that name are on a sheet."""
        wanted = plain(self.item_name(name))
        found = [index for index, item in enumerate(target.items) if plain(self.item_name(item.name)) == wanted]
        if not found:
            others = hint(name, dict.fromkeys(item.name for item in target.items)) if target.items else ""
            raise NotAllowed(f"{target.name} has no {quoted(name)}. {others}".strip())
        return found

    def carried_items(self, target: Carrier) -> list[Item]:
        return [self.as_listed(item) for item in target.items]

    def items_to_roll(self, target: Carrier) -> list[Item]:
        """Those that have a bonus and aren't broken. A mob rolls none."""
        carried = self.carried_items(target) if isinstance(target, Figure) else []
        return [item for item in carried if item.bonus is not None and not item.broken]

    def as_listed(self, item: Item) -> Item:
        """Whatever an item leaves blank is as the rules list it, so that a sheet need only say "spear"."""
        listed = self.listed_item(item.name) or Item(item.name, slots=self.options.item_slots)
        bonus = listed.bonus if item.bonus is None else item.bonus
        slots = listed.slots if item.slots is None else item.slots
        return Item(item.name, bonus, slots, listed.range if item.range is None else item.range, item.count)

    def listed_item(self, name: str) -> Item | None:
        """By its name, or what it is listed as, in any case."""
        items = self.options.items
        alike = (key for key, each in items.items() if plain(name) in (plain(key), plain(each.name)))
        if (key := name if name in items else next(alike, None)) is None:
            return None
        return Item(items[key].name or key, items[key].bonus, items[key].slots, items[key].range)

    def item_name(self, name: str) -> str:
        return listed.name if (listed := self.listed_item(name)) else name


def _put(target: Carrier, index: int, *items: Item) -> None:
    """These take the place of the item that is there."""
    target.items = (*target.items[:index], *items, *target.items[index + 1 :])


def _all_but_one(item: Item) -> tuple[Item, ...]:
    return (replace(item, count=item.count - 1),) if item.count > 1 else ()
