"""What the table's buttons and forms offer: only what can work."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright import has_condition

from ..chapters.figures import Figures
from ..chapters.items import Items
from ..chapters.movement import PRONE
from ..chapters.reactions import Reactions
from ..chapters.wounds import Wounds, wound_names
from ..sheets import STATS, Carrier, Combatant, Figure, Mob, Power, Stash


def buttons(rules: Wounds, sheet: Carrier) -> Sequence[str]:
    if isinstance(sheet, Stash):
        return ["give", "add-item"]
    if rules.down(sheet):
        return ["remove"] if isinstance(sheet, Mob) else ["heal"]
    usual = ("attack", "power", "stand-up", "treat", "end-turn", "defend", "damage")
    return [action for action in usual if rules.available(action, sheet)]


def gm_buttons(rules: Figures) -> Sequence[str]:
    return ["check", "react", "defend", "wound", "summon", "end-encounter" if rules.encounter() else "start-encounter"]


def available(rules: Wounds, action: str, sheet: Carrier | None) -> bool:
    """What the rules allow, but would do nothing or has nothing to choose from, gets no button either."""
    if not (possible := Wounds.available(rules, action, sheet)) or not isinstance(sheet, Combatant):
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
        case "stand-up":
            return has_condition(sheet, PRONE)
        case "rest":
            worn_out = rules.healable(sheet) or sheet.wounds or (isinstance(sheet, Figure) and sheet.drained)
            return bool(worn_out) and not rules.down(sheet)
        case "split":
            return rules.size(sheet) > 1
        case "enter" if encounter:
            leaders = (it for it in encounter.order if it.id != sheet.id and not it.controller)
            return not rules.down(sheet) and (not fighting or any(leaders))
    return True


def targetable(rules: Figures, action: str, input: str, sheet: Carrier) -> bool:
    if isinstance(sheet, Stash):
        return True
    if input == "controller":
        encounter = rules.encounter()
        return encounter is not None and any(it.id == sheet.id and not it.controller for it in encounter.order)
    return not rules.down(sheet)


def offers(rules: Items, action: str, input: str, sheet: Carrier | None) -> Mapping[Any, str] | None:
    if not isinstance(sheet, Combatant):
        return None
    match action, input:
        case "check" | "attack" | "react", "item":
            usable = [it for it in rules.carried_items(sheet) if it.bonus is not None and not it.broken]
            first = {it.name: replace(it, count=1).label for it in reversed(usable)}
            return {it.name: first[it.name].capitalize() for it in usable} if isinstance(sheet, Figure) else {}
        case _, "distance" if rules.board.token(sheet):
            return {}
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


def gm_inputs(rules: Figures, action: str, sheets: Sequence[Carrier]) -> Sequence[str]:
    """A player can't type a distance that the board measures, or may measure once a target is chosen."""
    placed = [rules.board.token(each) is not None for each in sheets]
    return ["distance"] if any(placed[:1]) and any(placed[1:] or placed) else []


def form_values(rules: Items, action: str, sheet: Carrier | None) -> dict[str, Any]:
    if action == "create":
        return dict(zip(STATS, rules.options.starting_stats, strict=True))
    if action == "attack" and isinstance(sheet, Combatant) and sheet.attacks:
        return {"using": sheet.attacks[0].name}
    if action == "attack" and isinstance(sheet, Figure) and rules.item_bonus(sheet) >= 0:
        best = max((it for it in rules.carried_items(sheet) if it.bonus is not None), key=lambda it: it.bonus or 0)
        return {"item": best.name}
    if action == "treat" and isinstance(sheet, Combatant) and sheet.wounds:
        return {"wound": f"D{max(sheet.wounds)}"}
    return {}


def main_measure(rules: Reactions, action: str, arguments: Mapping[str, Any]) -> str | None:
    if action == "react" and isinstance(arguments["target"], Mob):
        given = {name: arguments.get(name) for name in ("stat", "difficulty", "increment")}
        harmful = rules.called_for(arguments.get("hazard"), **given).increment
        return "outcome.figures_lost" if harmful else "outcome.passed"
    if action == "take-control":
        target = arguments["target"]
        drains = rules.willpower(target) and target.controlled_by != arguments["figure"].id
        return "outcome.drained" if drains else "outcome.restored"
    return {"attack": "outcome.damage", "resist": "outcome.drained"}.get(action)


def played_with(rules: Figures, sheet: Carrier) -> str | None:
    """A controlled figure is played by its controller's player."""
    return sheet.controlled_by if isinstance(sheet, Figure) else None


def affordable(rules: Figures, user: Combatant) -> list[Power]:
    willpower = rules.willpower(user) if isinstance(user, Figure) else 0
    return [power for power in user.powers if power.cost <= willpower]
