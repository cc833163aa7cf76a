"""What the table's buttons and forms offer: only what can work."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..chapters.figures import Figures
from ..chapters.reactions import Reactions
from ..chapters.wounds import Wounds, wound_names
from ..sheets import STATS, Combatant, Figure, Mob, Power


def buttons(rules: Wounds, sheet: Combatant) -> Sequence[str]:
    if rules.down(sheet):
        return ["remove"] if isinstance(sheet, Mob) else ["heal"]
    usual = ("attack", "power", "treat", "end-turn", "defend", "damage")
    return [action for action in usual if rules.available(action, sheet)]


def gm_buttons(rules: Figures) -> Sequence[str]:
    return ["check", "react", "defend", "wound", "summon", "end-encounter" if rules.encounter() else "start-encounter"]


def available(rules: Wounds, action: str, sheet: Combatant | None) -> bool:
    """What the rules allow, but would do nothing or has nothing to choose from, gets no button either."""
    if not (possible := Wounds.available(rules, action, sheet)) or sheet is None:
        return possible
    encounter = rules.encounter()
    fighting = encounter is not None and encounter.has(sheet)
    match action:
        case "damage" | "wound":
            return not rules.down(sheet)
        case "power":
            return bool(affordable(rules, sheet))
        case "end-turn":
            return not (rules.down(sheet) or fighting) and bool(sheet.wounds or sheet.treatments)
        case "heal":
            return rules.healable(sheet) > 0
        case "spend-willpower" | "restore-willpower" if isinstance(sheet, Figure):
            return (rules.willpower(sheet) if action == "spend-willpower" else sheet.drained) > 0
        case "split":
            return rules.size(sheet) > 1
        case "enter" if encounter:
            leaders = (it for it in encounter.order if it.id != sheet.id and not it.controller)
            return not rules.down(sheet) and (not fighting or any(leaders))
    return True


def targetable(rules: Figures, action: str, input: str, sheet: Combatant) -> bool:
    if input == "controller":
        encounter = rules.encounter()
        return encounter is not None and any(it.id == sheet.id and not it.controller for it in encounter.order)
    return not rules.down(sheet)


def offers(rules: Figures, action: str, input: str, sheet: Combatant | None) -> Mapping[Any, str] | None:
    if sheet is None:
        return None
    match action, input:
        case "treat", "wound":
            return {name: name for name in wound_names(sheet.wounds)}
        case "power", "power":
            return {power.name: power.name for power in affordable(rules, sheet)}
        case "grow", "stat":
            return {stat: stat.title() for stat in STATS if getattr(sheet, stat) < rules.options.highest_stat}
        case "reorder", "position" if encounter := rules.encounter():
            ids = [it.id for it in encounter.order if it.id != sheet.id and not it.controller]
            others = filter(None, (rules.records.find(Combatant, id) for id in ids))
            return {f"before {each.id}": f"Before {each.name}" for each in others} | {"last": "Last"}
        case _, "involved" | "split_failed" if rules.size(sheet) < 2:
            return {}
    return None


def form_values(rules: Figures, action: str, sheet: Combatant | None) -> dict[str, Any]:
    if action == "create":
        return dict(zip(STATS, rules.options.starting_stats, strict=True))
    if action == "attack" and sheet is not None and sheet.attacks:
        return {"using": sheet.attacks[0].name}
    if action == "treat" and sheet is not None and sheet.wounds:
        return {"wound": f"D{max(sheet.wounds)}"}
    return {}


def main_measure(rules: Reactions, action: str, arguments: Mapping[str, Any]) -> str | None:
    if action == "react" and isinstance(arguments["target"], Mob):
        given = {name: arguments.get(name) for name in ("stat", "difficulty", "increment")}
        harmful = rules.called_for(arguments.get("hazard"), **given).increment
        return "outcome.figures_lost" if harmful else "outcome.passed"
    return {"attack": "outcome.damage", "resist": "outcome.drained"}.get(action)


def affordable(rules: Figures, user: Combatant) -> list[Power]:
    willpower = rules.willpower(user) if isinstance(user, Figure) else 0
    return [power for power in user.powers if power.cost <= willpower]
