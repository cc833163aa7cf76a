"""The rules that every chapter builds on: derived values, dice pools, damage and Willpower."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, cast

from rulewright import About, Invalid, NotAllowed, Ruleset, Sheet, TooFar, derived, sum_of
from rulewright.common.words import in_inches, plain, quoted

from ..options import AcidAgeOptions
from ..sheets import CURRENT, MOST, Carrier, Combatant, Encounter, Figure, Member, Mob, Stash, Stat

Quiet = Annotated[int, About(quiet=True)]


class Figures(Ruleset):
    options: AcidAgeOptions

    if TYPE_CHECKING:  # from control.py

        def go_wild(self, figure: Figure) -> None: ...

    def validate(self, sheet: Carrier) -> None:
        if isinstance(sheet, Stash):
            return
        if isinstance(sheet, Mob) and self.max_health(sheet) > MOST:
            raise Invalid(f"{sheet.name} has {self.max_health(sheet):,} Health in all, and the most is {MOST:,}.")
        for named in (sheet.attacks, sheet.powers):
            names = [each.name for each in named]
            for index, name in enumerate(names):
                if plain(name) in map(plain, names[:index]):
                    raise Invalid(f"{sheet.name} lists {quoted(name)} twice. Name each attack and power once.")
        for power in sheet.powers:
            if power.stat is None and (power.increment or power.wound or power.on_success or power.on_failure):
                raise Invalid(f"{power.name} lists what its Reaction Check does, so it needs a stat.")

    def figure_health(self, figure: Figure | Member) -> int:
        """Health is Fierce + 4, unless it is listed."""
        return figure.fierce + self.options.health_base if figure.max_health is None else figure.max_health

    def figure_defense(self, figure: Figure | Member) -> int:
        """Defense is 10 less Fierce and Primal, unless it is listed."""
        return self.options.defense_base - figure.fierce - figure.primal if figure.defense is None else figure.defense

    def figure_speed(self, figure: Figure | Member) -> int:
        """Speed is Primal + 4, unless it is listed."""
        return figure.primal + self.options.speed_base if figure.speed is None else figure.speed

    @derived
    def max_health(self, target: Combatant) -> int:
        """A mob's Health is that of all its figures."""
        if isinstance(target, Mob):
            return sum([member.count * self.figure_health(member) for member in target.members])
        return self.figure_health(cast(Figure, target))

    @derived
    def health(self, target: Combatant) -> int:
        """What is left of its Health."""
        return max(0, self.max_health(target) - target.damage)

    @derived
    def down(self, target: Combatant) -> bool:
        """With no Health left, it is down."""
        return target.damage >= self.max_health(target)

    @derived
    def size(self, target: Combatant) -> Quiet:
        """How many figures are standing."""
        if isinstance(target, Mob):
            return sum([member.count for member in target.members]) - self.fallen(target)
        return 0 if self.down(target) else 1

    @derived
    def fallen(self, mob: Mob) -> Quiet:
        """A mob's damage fills its figures in order, and each whose Health is used up has fallen."""
        fallen, damage = 0, mob.damage
        for member in mob.members:
            health = self.figure_health(member)
            fallen += min(member.count, damage // health)
            damage = max(0, damage - member.count * health)
        return fallen

    @derived
    def bleeding(self, target: Combatant) -> Quiet:
        """The sum of its wounds."""
        return sum_of(target.wounds)

    @derived
    def defense(self, target: Combatant) -> int:
        """A mob has the Defense of its first standing figure. Each defender lowers it, but never below 2."""
        front: Figure | Member = cast(Figure, target)
        if isinstance(target, Mob):
            standing = self.standing(target)
            front = standing[0][0] if standing else target.members[-1]
        defended = self.figure_defense(front) - self.options.defending_bonus * self.defenders(target)
        return max(self.options.min_defense, defended)

    def defenders(self, target: Combatant) -> int:
        """How many are defending it. On the board, an ally counts only while within Reach."""
        gaps = (self.board.distance(target, Sheet(id=id)) for id in target.defended_by)
        return sum([gap is None or gap <= self.options.reach for gap in gaps])

    @derived
    def speed(self, figure: Figure) -> int:
        """Speed is Primal + 4, unless it is listed."""
        return self.figure_speed(figure)

    @derived
    def max_willpower(self, figure: Figure) -> int:
        """Willpower is Dark + Presence, unless it is listed."""
        return figure.dark + figure.presence if figure.max_willpower is None else figure.max_willpower

    @derived
    def willpower(self, figure: Figure) -> int:
        """What is left of its Willpower."""
        return max(0, self.max_willpower(figure) - figure.drained)

    @derived
    def resolve(self, figure: Figure) -> int:
        """Resolve is 10 less maximum Willpower, and at least 2, unless it is listed."""
        if figure.resolve is not None:
            return figure.resolve
        return max(self.options.min_resolve, self.options.resolve_base - self.max_willpower(figure))

    @derived
    def controlled(self, figure: Figure) -> Annotated[bool, About(quiet=True)]:
        """Another figure has taken control of it."""
        return figure.controlled_by is not None

    def controllers(self, target: Combatant) -> list[str]:
        """The id of the figure that controls it, then of any that controls that one, and so on."""
        ids: list[str] = []
        above: Combatant | None = target
        while isinstance(above, Figure) and above.controlled_by and above.controlled_by not in ids:
            ids.append(above.controlled_by)
            above = self.records.find(Figure, above.controlled_by)
        return [] if target.id in ids else ids  # nobody leads a ring

    def standing(self, target: Combatant, involved: int | None = None) -> list[tuple[Figure | Member, int]]:
        """Each group with figures left, and how many of them take part."""
        if not isinstance(target, Mob):
            return [] if self.down(target) else [(cast(Figure, target), 1)]
        groups: list[tuple[Figure | Member, int]] = []
        fallen, room = self.fallen(target), MOST if involved is None else involved
        for member in target.members:
            count = min(room, member.count - fallen)
            fallen = max(0, fallen - member.count)
            if count > 0:
                groups.append((member, count))
                room -= count
        return groups

    def still_standing(self, sheets: Iterable[Sheet]) -> list[Combatant]:
        return [each for each in sheets if isinstance(each, Combatant) and not self.down(each)]

    def encounter(self) -> Encounter | None:
        """The fight under way, if there is one."""
        return self.records.find(Encounter, CURRENT)

    def must_stand(self, target: Combatant) -> None:
        """One that is down can't roll, or be attacked."""
        if self.down(target):
            raise NotAllowed(f"{target.name} is down.")

    def how_far(self, one: Combatant, other: Combatant, typed: float | None = None) -> float | None:
        """With both on the board it is measured, unless the GM gives another."""
        return self.board.distance(one, other) if typed is None else typed

    def must_reach(self, distance: float | None, range: float | None) -> None:
        """A target must be within range, which is Reach unless one is listed."""
        limit = self.options.reach if range is None else range
        if distance is not None and distance > limit:
            what = "Reach" if range is None else "the range"
            raise TooFar(f"That is {in_inches(distance)} away, and {what} is {limit:g}.")

    def pool(self, target: Combatant, stat: Stat, bonus: int, involved: int | None) -> int:
        """A figure rolls its stat and bonus in dice. A mob adds up the dice of all its standing figures."""
        if isinstance(target, Figure):
            return max(0, int(getattr(target, stat)) + bonus)
        return sum([count * max(0, getattr(each, stat) + bonus) for each, count in self.standing(target, involved)])

    def roll_pool(self, target: Combatant, dice: int, purpose: str) -> int:
        """Each 7 or more is a success. A pool of no dice rolls two, and keeps the lower as its one die."""
        options = self.options
        if dice == 0:
            return int(self.dice.all_succeed(options.empty_pool_dice, options.die, options.success_on, target, purpose))
        return self.dice.successes(dice, options.die, options.success_on, target, purpose)

    def take_damage(self, target: Combatant, amount: int) -> int:
        """Damage stops when the Health is gone. Gives the figures lost."""
        if amount == 0:
            return 0
        before = self.size(target)
        target.damage += min(amount, self.health(target))
        return before - self.size(target)

    def gain_wound(self, target: Combatant, difficulty: int) -> None:
        """Wounds stay separate, and a mob's wound is the whole mob's."""
        target.wounds += (difficulty,)

    def drain(self, figure: Figure, amount: int) -> None:
        """Willpower is lost, until there is none. Any control over the figure goes with the last of it."""
        left = self.willpower(figure)
        figure.drained += min(amount, left)
        if amount >= left > 0 and figure.controlled_by:
            self.go_wild(figure)

    def pay_willpower(self, user: Combatant, cost: int) -> None:
        """Only a figure has Willpower, and it can't spend more than it has."""
        has = self.willpower(user) if isinstance(user, Figure) else 0
        if not isinstance(user, Figure) or has < cost:
            raise NotAllowed(f"That takes {cost} Willpower, and {user.name} has {has}.")
        self.drain(user, cost)
