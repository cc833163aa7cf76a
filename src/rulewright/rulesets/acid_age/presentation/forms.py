"""What the table's buttons and forms offer: only what can work."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright import has_condition

from ..chapters.movement import PRONE
from ..chapters.wounds import wound_names
from ..rules import Rules
from ..sheets import STATS, Carrier, Combatant, Figure, Mob, Power, Stash


class Forms(Rules):
    called_by_gm = ("react",)
    shared_kinds = (Stash,)

    def buttons(self, sheet: Carrier) -> Sequence[str]:
        if isinstance(sheet, Stash):
            return ["give", "add-item"]
        if self.down(sheet):
            return ["remove"] if isinstance(sheet, Mob) else ["heal"]
        usual = ("attack", "power", "stand-up", "treat", "end-turn", "defend", "damage")
        return [action for action in usual if self.available(action, sheet)]

    def gm_buttons(self) -> Sequence[str]:
        fight = "end-encounter" if self.encounter() else "start-encounter"
        return ["check", "react", "defend", "wound", "summon", fight]

    def available(self, action: str, sheet: Carrier | None) -> bool:
        """What the rules allow, but would do nothing or has nothing to choose from, gets no button either."""
        if not (possible := super().available(action, sheet)) or not isinstance(sheet, Combatant):
            return possible
        encounter = self.encounter()
        fighting = encounter is not None and encounter.has(sheet)
        match action:
            case "damage" | "wound":
                return not self.down(sheet)
            case "power":
                return bool(affordable(self, sheet))
            case "end-turn":
                return not (self.down(sheet) or fighting) and bool(sheet.wounds or sheet.treatments)
            case "heal":
                return self.healable(sheet) > 0
            case "spend-willpower" | "restore-willpower" if isinstance(sheet, Figure):
                return (self.willpower(sheet) if action == "spend-willpower" else sheet.drained) > 0
            case "stand-up":
                return has_condition(sheet, PRONE)
            case "rest":
                worn_out = self.healable(sheet) or sheet.wounds or (isinstance(sheet, Figure) and sheet.drained)
                return bool(worn_out) and not self.down(sheet)
            case "split":
                return self.size(sheet) > 1
            case "enter" if encounter:
                leaders = (it for it in encounter.order if it.id != sheet.id and not it.controller)
                return not self.down(sheet) and (not fighting or any(leaders))
        return True

    def targetable(self, action: str, input: str, sheet: Carrier) -> bool:
        if isinstance(sheet, Stash):
            return True
        if input == "controller":
            encounter = self.encounter()
            return encounter is not None and any(it.id == sheet.id and not it.controller for it in encounter.order)
        return not self.down(sheet)

    def offers(self, action: str, input: str, sheet: Carrier | None) -> Mapping[Any, str] | None:
        if not isinstance(sheet, Combatant):
            return None
        match action, input:
            case "check" | "attack" | "react", "item":
                usable = self.items_to_roll(sheet)
                first = {it.name: replace(it, count=1).label for it in reversed(usable)}
                return {it.name: first[it.name].capitalize() for it in usable}
            case _, "distance" if self.board.token(sheet):
                return {}
            case "treat", "wound":
                return {name: name for name in wound_names(sheet.wounds)}
            case "power", "power":
                return {power.name: power.name for power in affordable(self, sheet)}
            case "grow", "stat":
                return {stat: stat.title() for stat in STATS if getattr(sheet, stat) < self.options.highest_stat}
            case "reorder", "position" if encounter := self.encounter():
                ids = [it.id for it in encounter.order if it.id != sheet.id and not it.controller]
                others = filter(None, (self.records.find(Combatant, id) for id in ids))
                return {f"before {each.id}": f"Before {each.name}" for each in others} | {"last": "Last"}
            case _, "involved" | "split_failed" if self.size(sheet) < 2:
                return {}
        return None

    def gm_inputs(self, action: str, sheets: Sequence[Carrier]) -> Sequence[str]:
        """A player can't type a distance that the board measures, or may measure once a target is chosen."""
        placed = [self.board.token(each) is not None for each in sheets]
        return ["distance"] if any(placed[:1]) and any(placed[1:] or placed) else []

    def form_values(self, action: str, sheet: Carrier | None) -> dict[str, Any]:
        if action == "create":
            return dict(zip(STATS, self.options.starting_stats, strict=True))
        if action == "attack" and isinstance(sheet, Combatant) and sheet.attacks:
            return {"using": sheet.attacks[0].name}
        if action == "attack" and sheet and (usable := self.items_to_roll(sheet)):
            return {"item": max(usable, key=lambda it: it.bonus or 0).name}
        if action == "treat" and isinstance(sheet, Combatant) and sheet.wounds:
            return {"wound": f"D{max(sheet.wounds)}"}
        return {}

    def main_measure(self, action: str, arguments: Mapping[str, Any]) -> str | None:
        if action == "react" and isinstance(arguments["target"], Mob):
            given = {name: arguments.get(name) for name in ("stat", "difficulty", "increment")}
            harmful = self.called_for(arguments.get("hazard"), **given).increment
            return "outcome.figures_lost" if harmful else "outcome.passed"
        if action == "take-control":
            target = arguments["target"]
            drains = self.willpower(target) and target.controlled_by != arguments["figure"].id
            return "outcome.drained" if drains else "outcome.restored"
        return {"attack": "outcome.damage", "resist": "outcome.drained"}.get(action)

    def played_with(self, sheet: Carrier) -> str | None:
        """A controlled figure is played by its controller's player."""
        return sheet.controlled_by if isinstance(sheet, Figure) else None


def affordable(rules: Rules, user: Combatant) -> list[Power]:
    willpower = rules.willpower(user) if isinstance(user, Figure) else 0
    return [power for power in user.powers if power.cost <= willpower]
