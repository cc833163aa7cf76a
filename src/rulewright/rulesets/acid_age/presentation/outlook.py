"""How will this fight go? Who is on which side, and the dials that the GM can turn."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rulewright import Dial, Outlook, TooBig

from ..chapters.mobs import resized
from ..rules import Rules
from ..sheets import Combatant, Figure, Mob
from .tactics import Fight, FightOnTheBoard, harmful_power

SIDES = ("players", "foes", "out")
POWERS = ("alternately", "always", "never")
MOST_FIGHTERS = 20
MOST_IN_A_MOB = 200


class Forecast(Rules):
    def outlook(self, players: Collection[str], dials: Mapping[str, Any]) -> Outlook:
        encounter, standing = self.encounter(), _in_turn(self)
        title = "The fight as it stands" if encounter else "The fight, if it started now"
        if len(standing) > MOST_FIGHTERS:
            raise TooBig(
                f"This forecasts up to {MOST_FIGHTERS} figures and mobs. Start an encounter with those who fight."
            )
        usual = _usual_sides(self, standing, players)
        sides = {each.id: dials.get(f"{each.id}.side", usual[each.id]) for each in standing}
        sizes = {each.id: dials.get(f"{each.id}.size", self.size(each)) for each in standing if isinstance(each, Mob)}
        powers = dials.get("powers", POWERS[0])
        shown = [
            Dial(
                f"{it.id}.size",
                it.name,
                sizes[it.id],
                1,
                max(MOST_IN_A_MOB, self.size(it)),
                evens=sides[it.id] == "foes",
                sheet=it.id,
            )
            for it in standing
            if it.id in sizes
        ]
        shown += [Dial(f"{each.id}.side", each.name, sides[each.id], words=SIDES) for each in standing]
        if any(harmful_power(each) for each in standing):
            shown.append(Dial("powers", "Harmful powers are used", powers, words=POWERS))

        fighters = [
            resized(each, self.fallen(each) + sizes[each.id]) if isinstance(each, Mob) else each
            for each in standing
            if sides[each.id] != "out"
        ]
        party = [each for each in fighters if sides[each.id] == "players"]
        foes = [each for each in fighters if sides[each.id] == "foes"]
        if not party or not foes:
            lacking = f"Nobody is standing on the {'foes' if party else 'players'}' side."
            return Outlook(title, (), (f"{lacking} Add someone, or change a side.",), tuple(shown))
        placed = all(any(map(self.board.token, side)) for side in (party, foes))
        fight = (FightOnTheBoard if placed else Fight)(self, fighters, party, foes, powers)
        return Outlook(title, (fight.usual(),), fight.assumptions(), tuple(shown), fight.best_play())

    def forecast_party(self, players: Collection[str]) -> list[Combatant]:
        everyone = self.records.all(Combatant)
        sides = _usual_sides(self, everyone, players)
        return [each for each in everyone if sides[each.id] == "players"]


def _in_turn(rules: Rules) -> list[Combatant]:
    """Those standing, from whoever acts next. Before initiative is rolled, the most Presence dice go first."""
    encounter = rules.encounter()
    if encounter is None:
        everyone = sorted(rules.records.all(Combatant), key=lambda each: -rules.pool(each, "presence", 0, None))
    else:
        over = encounter.bled or "action" in rules.records.get(Combatant, encounter.turn).spent
        done = {*encounter.acted, *([encounter.turn] if over else [])}
        order = sorted(encounter.order, key=lambda place: (place.id in done, place.id != encounter.turn or over))
        everyone = [rules.records.get(Combatant, place.id) for place in order]
    return [each for each in everyone if not rules.down(each)]


def _usual_sides(rules: Rules, standing: Sequence[Combatant], players: Collection[str]) -> dict[str, str]:
    """The players have their own sheets and their minions. With none, they have the figures that list no stats."""
    if not players:
        players = {it.id for it in rules.records.all(Figure) if it.max_health is None and it.defense is None}
    encounter = rules.encounter()
    minions = {place.id for place in (encounter.order if encounter else ()) if place.controller in players}
    leaders = {each.id: [each.id, *rules.controllers(each)][-1] for each in standing}
    return {id: "players" if leader in players or leader in minions else "foes" for id, leader in leaders.items()}
