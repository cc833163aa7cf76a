"""How figures, mobs and the order are laid out, and what the game offers besides its rules."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rulewright.common.words import signed
from rulewright.core.guide import Demo, Question
from rulewright.core.layout import Boxes, Meter, Part, Tags, Track, Turn, TurnOrder, Value, Values
from rulewright.rulesets.acid_age import guide
from rulewright.rulesets.acid_age.encounters import Encounters
from rulewright.rulesets.acid_age.questions import QUESTIONS
from rulewright.rulesets.acid_age.sheets import STATS, Attack, Combatant, Figure, Member, Mob, Place, Power


class Paper(Encounters):
    look = Path(__file__).parent / "look"

    def layout(self, sheet: Combatant) -> list[Part]:
        health = Meter("Health", self.health(sheet), self.max_health(sheet), "damage")
        defense = Value("Defense", self.defense(sheet), note="defended" if sheet.defended_by else "")
        tags = [
            Tags("Wounds", tuple(f"D{wound}" for wound in sheet.wounds), "wounds"),
            Tags("Attacks", tuple(map(_attack, sheet.attacks)), "attacks"),
            Tags("Powers", tuple(map(_power, sheet.powers)), "powers"),
        ]
        if isinstance(sheet, Mob):
            dice = tuple(Value(stat.title(), self.pool(sheet, stat, 0, None), stat) for stat in STATS)
            survivors = Track("Standing", self._survivors(sheet), rating=Value("Standing", self.size(sheet)))
            return [Values("Pooled dice", dice, action="check"), survivors, health, Values("", (defense,)), *tags]
        assert isinstance(sheet, Figure)
        return [
            Values("Stats", tuple(Value(stat.title(), getattr(sheet, stat), stat) for stat in STATS), action="check"),
            health,
            Meter("Willpower", self.willpower(sheet), self.max_willpower(sheet), "drained"),
            Values("", (defense, Value("Resolve", self.resolve(sheet)), Value("Speed", self.speed(sheet)))),
            *tags,
        ]

    def glance(self, sheet: Combatant) -> list[Value]:
        if isinstance(sheet, Figure):
            own = Value("Willpower", f"{self.willpower(sheet)}/{self.max_willpower(sheet)}", "drained")
        else:
            own = Value("Standing", self.size(sheet))
        return [
            Value("Health", f"{self.health(sheet)}/{self.max_health(sheet)}", "damage"),
            own,
            Value("Defense", self.defense(sheet)),
            Value("Wounds", " ".join(f"D{wound}" for wound in sheet.wounds) or "none", "wounds"),
        ]

    def blank(self, sheet: Combatant) -> Combatant:
        if isinstance(sheet, Mob):
            sheet.members = (Member(count=20),)
        return sheet

    def buttons(self, sheet: Combatant) -> Sequence[str]:
        if self.down(sheet):
            return ["heal"]
        return ["attack", *["power"] * bool(sheet.powers), *["treat"] * bool(sheet.wounds), "react", "defend", "damage"]

    def gm_buttons(self) -> Sequence[str]:
        return [
            "check",
            "react",
            "defend",
            "wound",
            "summon",
            "end-encounter" if self.encounter() else "start-encounter",
        ]

    def form_values(self, action: str, sheet: Combatant | None) -> dict[str, Any]:
        if action == "create":
            return dict(zip(STATS, self.options.starting_stats, strict=True))
        if action == "attack" and sheet is not None and sheet.attacks:
            return {"using": sheet.attacks[0].name}
        return {}

    def main_measure(self, action: str, arguments: Mapping[str, Any]) -> str | None:
        if action == "react" and isinstance(arguments["target"], Mob):
            given = {name: arguments.get(name) for name in ("stat", "difficulty", "increment")}
            harmful = self.called_for(arguments.get("hazard"), **given).increment
            return "outcome.figures_lost" if harmful else "outcome.passed"
        return {"attack": "outcome.damage", "resist": "outcome.drained"}.get(action)

    def turn_order(self) -> TurnOrder | None:
        encounter = self.encounter()
        if encounter is None:
            return None
        turns = tuple(Turn(place.id, place.id == encounter.turn, self._note(place)) for place in encounter.order)
        return TurnOrder(encounter.round, turns, "next")

    def demo(self) -> Demo:
        return guide.THE_FORD

    def questions(self) -> Sequence[Question]:
        return QUESTIONS

    def _note(self, place: Place) -> str:
        sheet = self.records.find(Combatant, place.id)
        return "down" if sheet and self.down(sheet) else "minion" if place.controller else ""

    def _survivors(self, mob: Mob) -> tuple[Boxes, ...]:
        rows, fallen = [], self.fallen(mob)
        for member in mob.members:
            standing = max(0, member.count - fallen)
            fallen = max(0, fallen - member.count)
            note = f"Health {self.figure_health(member)} each"
            rows.append(Boxes(member.name or "Figures", standing, member.count, note))
        return tuple(rows)


def _attack(attack: Attack) -> str:
    details = [
        attack.stat.title() + (f" {signed(attack.bonus)}" if attack.bonus else ""),
        f"{attack.range:g} in" if attack.range is not None else "",
        f"Defense {signed(attack.defense_modifier)}" if attack.defense_modifier else "",
        f"D{attack.wound} wound" if attack.wound else "",
    ]
    return f"{attack.name} ({', '.join(filter(None, details))})"


def _power(power: Power) -> str:
    details = [
        f"{power.stat.title()} {power.difficulty}",
        f"DI {power.increment}" if power.increment else "",
        f"D{power.wound} wound" if power.wound else "",
        f"{power.cost} Willpower" if power.cost else "",
    ]
    return f"{power.name} ({', '.join(filter(None, details))})"
