"""How will this fight go? Who is on which side, and the tactics that each is assumed to follow."""

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import Any

from msgspec.structs import replace

from rulewright import Bar, Dial, Outlook, Scenario, TooBig
from rulewright.common.words import listed

from ..chapters.figures import Figures
from ..chapters.mobs import resized
from ..sheets import Attack, Combatant, Figure, Mob, Power

Step = dict[str, Any]

SIDES = ("players", "foes", "out")
POWERS = ("alternately", "always", "never")
MOST_FIGHTERS = 20
MOST_IN_A_MOB = 200
MOST_ROUNDS = 100
RUNS = 2_500
"""Enough for every chance to be within 2 points, 95 times in 100."""
SMALL_FIGHT = 10_000
"""The best play is worked out when the fighters' Health and wounds can stand in about this many ways."""


def outlook(rules: Figures, players: Collection[str], dials: Mapping[str, Any]) -> Outlook:
    encounter, standing = rules.encounter(), _in_turn(rules)
    title = "The fight as it stands" if encounter else "The fight, if it started now"
    if len(standing) > MOST_FIGHTERS:
        raise TooBig(f"This forecasts up to {MOST_FIGHTERS} figures and mobs. Start an encounter with those who fight.")
    usual = _usual_sides(rules, standing, players)
    sides = {each.id: dials.get(f"{each.id}.side", usual[each.id]) for each in standing}
    sizes = {each.id: dials.get(f"{each.id}.size", rules.size(each)) for each in standing if isinstance(each, Mob)}
    powers = dials.get("powers", POWERS[0])
    shown = [
        Dial(
            f"{it.id}.size",
            it.name,
            sizes[it.id],
            1,
            max(MOST_IN_A_MOB, rules.size(it)),
            evens=sides[it.id] == "foes",
            sheet=it.id,
        )
        for it in standing
        if it.id in sizes
    ]
    shown += [Dial(f"{each.id}.side", each.name, sides[each.id], words=SIDES) for each in standing]
    if any(_harmful_power(each) for each in standing):
        shown.append(Dial("powers", "Harmful powers are used", powers, words=POWERS))

    fighters = [
        resized(each, rules.fallen(each) + sizes[each.id]) if isinstance(each, Mob) else each
        for each in standing
        if sides[each.id] != "out"
    ]
    party = [each for each in fighters if sides[each.id] == "players"]
    foes = [each for each in fighters if sides[each.id] == "foes"]
    if not party or not foes:
        lacking = f"Nobody is standing on the {'foes' if party else 'players'}' side. Add someone, or change a side."
        return Outlook(title, (), (lacking,), tuple(shown))
    fight = _Fight(rules, fighters, party, foes, powers)
    return Outlook(title, (fight.usual(),), fight.assumptions(), tuple(shown), fight.best_play())


def party(rules: Figures, players: Collection[str]) -> list[Combatant]:
    everyone = rules.records.all(Combatant)
    sides = _usual_sides(rules, everyone, players)
    return [each for each in everyone if sides[each.id] == "players"]


def _in_turn(rules: Figures) -> list[Combatant]:
    """Those standing, from whoever acts next. Before initiative is rolled, the most Presence dice go first."""
    encounter = rules.encounter()
    if encounter is None:
        everyone = sorted(rules.records.all(Combatant), key=lambda each: -rules.pool(each, "presence", 0, None))
    else:
        done = {*encounter.acted, *([encounter.turn] if encounter.bled else [])}
        order = sorted(
            encounter.order, key=lambda place: (place.id in done, place.id != encounter.turn or encounter.bled)
        )
        everyone = [rules.records.get(Combatant, place.id) for place in order]
    return [each for each in everyone if not rules.down(each)]


def _usual_sides(rules: Figures, standing: Sequence[Combatant], players: Collection[str]) -> dict[str, str]:
    """The players have their own sheets and their minions. With none, they have the figures that list no stats."""
    if not players:
        players = {it.id for it in standing if isinstance(it, Figure) and it.max_health is None and it.defense is None}
    encounter = rules.encounter()
    minions = {place.id for place in (encounter.order if encounter else ()) if place.controller in players}
    return {each.id: "players" if each.id in players or each.id in minions else "foes" for each in standing}


def _harmful_power(user: Combatant) -> Power | None:
    harmful = [it for it in user.powers if (it.increment or it.wound) and (isinstance(user, Figure) or not it.cost)]
    return max(harmful, key=lambda power: power.difficulty * power.increment + (power.wound or 0), default=None)


class _Fight:
    """A round of the fight as steps for the odds: each fighter treats a wound, strikes and bleeds."""

    def __init__(
        self, rules: Figures, fighters: list[Combatant], party: list[Combatant], foes: list[Combatant], powers: str
    ) -> None:
        self.rules, self.party, self.foes, self.powers = rules, party, foes, powers
        ids = {each.id for each in fighters}
        self.fighters = [
            replace(each, notes="", defended_by=tuple(id for id in each.defended_by if id in ids)) for each in fighters
        ]
        self.priority = sorted(foes, key=lambda foe: rules.health(foe) / (self.dice(foe, self.weapon(foe)) or 0.5))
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
        return Scenario(tuple(self.fighters), ask, (self.won, Bar("", "Rounds", "rounds"), *downs))

    def best_play(self) -> Scenario | None:
        ways = prod((self.rules.health(each) + 1) * (8 if self.can_bleed(each) else 1) for each in self.fighters)
        if ways > SMALL_FIGHT or not any(len(self.choices(each)) > 1 for each in self.party):
            return None
        bar = replace(self.won, label="With their best choice of target and weapon")
        return Scenario(tuple(self.fighters), self.ask(best=True), (bar,))

    def assumptions(self) -> tuple[str, ...]:
        order = listed(each.name for each in self.fighters)
        users = [f"{each.name} uses {power.name}" for each in self.fighters if (power := self.power(each))]
        how_often = "every round" if self.powers == "always" else "every second round"
        return (
            f"Turns go {order}." + ("" if self.rules.encounter() else " Initiative may turn out otherwise."),
            f"The players all attack {', then '.join(foe.name for foe in self.priority)}."
            + (" Foes move on to another target as the rounds go by." if len(self.party) > 1 else ""),
            "Everyone is in range, attacks with their most dice, and treats their worst wound each turn.",
            *([f"{listed(users)} on one target, {how_often}."] if users else []),
            f"Nobody defends, heals or flees. It ends once one side is down, or unwon after {MOST_ROUNDS} rounds.",
            "Attacks are inferred rules: the game's own are not available to us.",
        )

    def ask(self, *, best: bool) -> dict[str, Any]:
        steps = []
        for each in self.fighters:
            if any(each.id in other.defended_by for other in self.fighters):
                steps.append(_step("stop-defending", defender=each.id))
            if self.can_bleed(each):
                steps.append(_step("treat", f"{each.id}.bleeding > 0", target=each.id))
            if not best:
                steps.append({"one_of": self.strikes(each)})
            elif self.in_party(each):
                steps.append({"one_of": self.choices(each), "by": each.id})
            else:
                steps.append({"one_of": self.only_the_first(each, self.strikes(each))})
            if self.can_bleed(each):
                steps.append(_step("end-turn", f"not ({_all_down(self.opponents(each))})", target=each.id))
        return {"steps": steps, "until": f"({_all_down(self.foes)}) or ({_all_down(self.party)})"}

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
            steps.append(_attack(fighter, target, self.weapon(fighter), when))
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

    def weapons(self, fighter: Combatant) -> tuple[Attack, ...]:
        return fighter.attacks or (Attack(""),)

    def weapon(self, fighter: Combatant) -> Attack:
        return max((*fighter.attacks, Attack("")), key=lambda it: (self.dice(fighter, it), it.wound or 0))

    def dice(self, fighter: Combatant, weapon: Attack) -> int:
        return self.rules.pool(fighter, weapon.stat, weapon.bonus, None)

    def power(self, fighter: Combatant) -> Power | None:
        return None if self.powers == "never" else _harmful_power(fighter)

    def can_bleed(self, fighter: Combatant) -> bool:
        others = self.opponents(fighter)
        wounding = [it.wound for each in others for it in each.attacks] + [
            it.wound for each in others for it in each.powers
        ]
        return bool(fighter.wounds) or any(wounding)


def _all_down(side: Sequence[Combatant]) -> str:
    return " and ".join(f"{each.id}.down" for each in side)


def _attack(attacker: Combatant, target: Combatant, weapon: Attack, when: str = "") -> Step:
    return _step("attack", when, attacker=attacker.id, target=target.id, using=weapon.name or None)


def _step(action: str, when: str = "", **args: Any) -> Step:
    return {"action": action, "args": args, "when": when or None}
