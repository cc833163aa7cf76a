"""The tactics that a forecast assumes, as steps for the odds."""

from collections.abc import Sequence
from math import inf, prod
from typing import Any, NamedTuple

from msgspec.structs import replace

from rulewright import Bar, Record, Scenario
from rulewright.common.words import listed

from ..chapters.items import Items
from ..sheets import Attack, Combatant, Figure, Power

Step = dict[str, Any]

MOST_ROUNDS = 100
RUNS = 2_500
"""Enough for every chance to be within 2 points, 95 times in 100."""
TINY_FIGHT = 300
"""With no more ways than this, all of its hundred rounds are worked out exactly."""
SMALL_FIGHT = 10_000
"""The best play is worked out when the fighters' Health and wounds can stand in about this many ways."""


class Weapon(NamedTuple):
    """A named attack, or a plain one that may be made with an item. `attack` has the item's bonus and range."""

    attack: Attack
    item: str | None = None


UNARMED = Weapon(Attack(""))


def harmful_power(user: Combatant) -> Power | None:
    harmful = [it for it in user.powers if (it.increment or it.wound) and (isinstance(user, Figure) or not it.cost)]
    return max(harmful, key=lambda power: power.difficulty * power.increment + (power.wound or 0), default=None)


class Fight:
    """A round of the fight as steps for the odds: each fighter treats a wound, strikes and bleeds."""

    def __init__(
        self, rules: Items, fighters: list[Combatant], party: list[Combatant], foes: list[Combatant], powers: str
    ) -> None:
        self.rules, self.party, self.foes, self.powers = rules, party, foes, powers
        ids = {each.id for each in fighters}
        self.fighters = [
            replace(each, notes="", moved=0, spent=(), defended_by=tuple(id for id in each.defended_by if id in ids))
            for each in fighters
        ]
        self.priority = sorted(
            foes, key=lambda foe: rules.health(foe) / (self.dice(foe, self.preferred(foe, party[0])[0]) or 0.5)
        )
        self.won = Bar("", "The players win", _all_down(foes))

    def usual(self) -> Scenario:
        downs = [Bar("Goes down", each.name, f"{each.id}.down") for each in (*self.party, *self.foes)]
        ask = self.ask(best=False) | {
            "repeat": MOST_ROUNDS,
            "method": "simulate",
            "trials": RUNS,
            "seed": 1,
            "effort": 2,
        }
        bars = self.won, Bar("", "Rounds", "rounds"), *downs
        return Scenario(self.records(), ask, bars, small=self.ways() <= TINY_FIGHT)

    def ways(self) -> int:
        """About how many ways the fighters' Health and wounds can stand."""
        return prod((self.rules.health(each) + 1) * (8 if self.can_bleed(each) else 1) for each in self.fighters)

    def why_no_best_play(self) -> str:
        if not any(len(self.choices(each)) > 1 for each in self.party):
            return "the players have only one target and weapon"
        if any(weapon.item for each in self.fighters for weapon in self.weapons(each)):
            return "items can wear in too many ways"
        return "this fight is too large" if self.ways() > SMALL_FIGHT else ""

    def best_play(self) -> Scenario | None:
        if self.why_no_best_play():
            return None
        bar = replace(self.won, label="With their best choice of target and weapon")
        return Scenario(self.records(), self.ask(best=True), (bar,), small=self.ways() <= SMALL_FIGHT / 5)

    def records(self) -> tuple[Record, ...]:
        return tuple(self.fighters)

    def assumptions(self) -> tuple[str, ...]:
        order = listed(each.name for each in self.fighters)
        users = [f"{each.name} uses {power.name}" for each in self.fighters if (power := self.power(each))]
        how_often = "every round" if self.powers == "always" else "every second round"
        firsts = [self.preferred(each, other)[0] for each in self.fighters for other in self.opponents(each)]
        return (
            f"Turns go {order}." + ("" if self.rules.encounter() else " Initiative may turn out otherwise."),
            *self.tactics(),
            *(["An item is used until it breaks."] if any(weapon.item for weapon in firsts) else []),
            *([f"{listed(users)} on one target, {how_often}."] if users else []),
            f"Nobody defends, heals or flees. It ends once one side is down, or unwon after {MOST_ROUNDS} rounds.",
            *([f"No best play is worked out: {why}."] if (why := self.why_no_best_play()) else []),
            "Attacks are inferred rules: the game's own are not available to us.",
        )

    def tactics(self) -> list[str]:
        return [
            f"The players all attack {', then '.join(foe.name for foe in self.priority)}."
            + (" Foes move on to another target as the rounds go by." if len(self.party) > 1 else ""),
            "Everyone is in range, attacks with what does most harm, and treats their worst wound each turn.",
        ]

    def ask(self, *, best: bool) -> dict[str, Any]:
        steps = []
        for each in self.fighters:
            if any(each.id in other.defended_by for other in self.fighters):
                steps.append(_step("stop-defending", defender=each.id))
            if self.can_bleed(each):
                steps.append(_step("treat", f"{each.id}.bleeding > 0", target=each.id))
            if not best:
                steps += self.turn(each)
            elif self.in_party(each):
                steps.append({"one_of": self.choices(each), "by": each.id})
            else:
                steps.append({"one_of": self.only_the_first(each, self.strikes(each))})
            if self.can_bleed(each):
                steps.append(_step("end-turn", f"not ({_all_down(self.opponents(each))})", target=each.id))
        return {"steps": steps, "until": f"({_all_down(self.foes)}) or ({_all_down(self.party)})"}

    def turn(self, fighter: Combatant) -> list[Step]:
        return [{"one_of": self.strikes(fighter)}]

    def strikes(self, fighter: Combatant) -> list[Step]:
        """What a fighter does, in order of preference. The rules refuse a target that is down."""
        power = self.power(fighter)
        alternates = power is not None and self.powers == "alternately"
        if self.in_party(fighter) or len(self.party) == 1:
            targets = [(each, "") for each in (self.priority if self.in_party(fighter) else self.party)]
        else:
            start = [foe.id for foe in self.foes].index(fighter.id) * len(self.party) // len(self.foes)
            count = len(self.party)  # the odds keep only the remainder of `rounds % N`, so the best play stays finite
            moves = f"(rounds % {2 * count} + 1) / 2" if alternates else f"rounds % {count}"
            turn = f"({moves} + {start}) % {count}"
            due = [(each, f"{turn} <= {at}") for at, each in enumerate(self.party[:-1])]
            targets = [*due, (self.party[-1], ""), *((each, "") for each in self.party[:-1])]
        steps = []
        for target, when in targets:
            if power:
                conditions = " and ".join(filter(None, [when, "rounds % 2 == 1" if alternates else ""]))
                steps.append(_step("power", conditions, user=fighter.id, power=power.name, targets=[target.id]))
            steps += [_attack(fighter, target, weapon, when) for weapon in self.preferred(fighter, target)]
        return steps

    def only_the_first(self, fighter: Combatant, strikes: list[Step]) -> list[Step]:
        """The same strikes, each ruled out by any earlier one that can be made, so that there is nothing to choose."""
        steps, earlier = [], list[str]()
        for step in strikes:
            own = [step["when"]] if step["when"] else []
            steps.append(step | {"when": " and ".join([*own, *earlier]) or None})
            power = self.power(fighter) if step["action"] == "power" else None
            own.append(f"not {step['args']['targets'][0] if power else step['args']['target']}.down")
            if power and power.cost:
                own.append(f"{fighter.id}.willpower >= {power.cost}")
            earlier.append(f"not ({' and '.join(own)})")
        return steps

    def choices(self, fighter: Combatant) -> list[Step]:
        steps = [_attack(fighter, foe, weapon) for foe in self.priority for weapon in self.weapons(fighter)]
        if power := self.power(fighter):
            steps += [_step("power", user=fighter.id, power=power.name, targets=[foe.id]) for foe in self.priority]
        return steps

    def in_party(self, fighter: Combatant) -> bool:
        return any(each.id == fighter.id for each in self.party)

    def opponents(self, fighter: Combatant) -> list[Combatant]:
        return self.foes if self.in_party(fighter) else self.party

    def weapons(self, fighter: Combatant) -> list[Weapon]:
        carried = self.rules.carried_items(fighter) if isinstance(fighter, Figure) else []
        useful = {it.name: it for it in reversed(carried) if not it.broken and (it.bonus or it.range)}.values()
        items = [Weapon(Attack("", bonus=item.bonus or 0, range=item.range), item.name) for item in useful]
        return [*map(Weapon, fighter.attacks), *items] or [UNARMED]

    def preferred(self, fighter: Combatant, target: Combatant) -> list[Weapon]:
        """Most harm first. One is left out if a better one reaches as far, and can't break."""
        found, furthest = [], -1.0
        weapons = dict.fromkeys([*self.weapons(fighter), UNARMED])
        for weapon in sorted(weapons, key=lambda it: -self.harm(fighter, target, it)):
            if self.range(weapon.attack.range) > furthest:
                found.append(weapon)
                furthest = furthest if weapon.item else self.range(weapon.attack.range)
        return found

    def harm(self, fighter: Combatant, target: Combatant, weapon: Weapon) -> float:
        """The mean damage of one attack, with all that its wound bleeds while it is treated each turn."""
        options, attack, dice = self.rules.options, weapon.attack, self.dice(fighter, weapon)
        success = _at_least(options.success_on, options.die)
        defense = max(options.min_defense, self.rules.defense(target) + attack.defense_modifier)
        through = (success if dice else success**options.empty_pool_dice) * (1 - _at_least(defense, options.die))
        wounded = 1 - (1 - through) ** (dice or 1)
        turns = (1 - success) / success if success else 0  # that each point of a wound's difficulty bleeds for
        bleeding = min((attack.wound or 0) * turns, self.rules.health(target) - 1)
        return (dice or 1) * through * options.damage_per_hit + wounded * bleeding

    def range(self, listed: float | None) -> float:
        return inf

    def dice(self, fighter: Combatant, weapon: Weapon) -> int:
        return self.rules.pool(fighter, weapon.attack.stat, weapon.attack.bonus, None)

    def power(self, fighter: Combatant) -> Power | None:
        return None if self.powers == "never" else harmful_power(fighter)

    def can_bleed(self, fighter: Combatant) -> bool:
        others = self.opponents(fighter)
        wounding = [it.wound for each in others for it in each.attacks] + [
            it.wound for each in others for it in each.powers
        ]
        return bool(fighter.wounds) or any(wounding)


class FightOnTheBoard(Fight):
    """Each fighter closes in on the nearest foe, and strikes once it is in range."""

    def records(self) -> tuple[Record, ...]:
        board = self.rules.board
        return (*self.fighters, *filter(None, [board.surface, *map(board.token, self.fighters)]))

    def why_no_best_play(self) -> str:
        return "on a board there are too many places to stand"

    def tactics(self) -> list[str]:
        off = [each.name for each in self.fighters if not self.rules.board.token(each)]
        return [
            "Everyone takes the foes in turn, from whoever is nearest on the board now.",
            "They close at their Speed until their longest range reaches, and run if a move isn't enough.",
            "They attack with what does most harm of all that reaches, and treat their worst wound each turn.",
            "Nobody backs away, or gets in another's way. A power with no range is used within Reach.",
            *([f"Off the board, and so always in range: {listed(off)}."] if off else []),
        ]

    def turn(self, fighter: Combatant) -> list[Step]:
        """A strike goes by the gap that closing in has left. The odds of its dice then don't depend on the places."""
        board, power = self.rules.board, self.power(fighter)
        others = self.priority if self.in_party(fighter) else self.party
        due = ["rounds % 2 == 1"] if self.powers == "alternately" else []
        due += [f"{fighter.id}.willpower >= {power.cost}"] if power and power.cost else []
        moves, strikes = [], []

        def reaches(listed: float | None) -> list[str]:
            return ["not outcome.ran", f"outcome.gap <= {self.range(listed):f}"] if board.token(fighter) else []

        for target in sorted(others, key=lambda other: board.distance(fighter, other) or 0):
            closing: dict[str, Any] = {"target": fighter.id, "foe": target.id, "overlap": True}
            if power:
                moves.append(_step("close-in", " and ".join(due), **closing, range=self.range(power.range)))
                when = " and ".join([*due, *reaches(power.range)])
                strikes.append(_step("power", when, user=fighter.id, power=power.name, targets=[target.id], distance=0))
            moves.append(_step("close-in", **closing))
            for weapon in self.preferred(fighter, target):
                strikes.append(_attack(fighter, target, weapon, " and ".join(reaches(weapon.attack.range)), distance=0))
        return [{"one_of": moves}, {"one_of": strikes}] if board.token(fighter) else [{"one_of": strikes}]

    def range(self, listed: float | None) -> float:
        return self.rules.options.reach if listed is None else listed


def _at_least(face: int, sides: int) -> float:
    return min(1, max(0, (sides - face + 1) / sides))


def _all_down(side: Sequence[Combatant]) -> str:
    return " and ".join(f"{each.id}.down" for each in side)


def _attack(attacker: Combatant, target: Combatant, weapon: Weapon, when: str = "", **more: Any) -> Step:
    using = weapon.attack.name or None
    return _step("attack", when, attacker=attacker.id, target=target.id, using=using, item=weapon.item, **more)


def _step(action: str, when: str = "", **args: Any) -> Step:
    return {"action": action, "args": args, "when": when or None}
