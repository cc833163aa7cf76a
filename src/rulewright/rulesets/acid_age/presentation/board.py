"""What tokens show, and what a tap, an area or a drag through others can start."""

from collections.abc import Mapping
from math import inf
from typing import Any

from rulewright import Aim, Meter, TokenFace

from ..chapters.attacks import Attacks
from ..chapters.figures import Figures
from ..chapters.reactions import Reactions
from ..sheets import Carrier, Combatant, Figure, Mob


def token_face(rules: Figures, sheet: Carrier) -> TokenFace:
    if not isinstance(sheet, Combatant):
        return TokenFace()
    return TokenFace(
        Meter("Health", rules.health(sheet), rules.max_health(sheet)),
        rules.size(sheet) if isinstance(sheet, Mob) else None,
        tuple(f"D{wound}" for wound in sheet.wounds),
        rules.down(sheet),
    )


def token_aims(rules: Attacks, sheet: Carrier) -> list[Aim]:
    """Each attack on its sheet, each item that adds dice, and bare hands."""
    if not isinstance(sheet, Combatant) or rules.down(sheet):
        return []
    ranges: list[tuple[dict[str, Any], float | None]] = [({"using": it.name}, it.range) for it in sheet.attacks]
    if isinstance(sheet, Figure):
        usable = dict.fromkeys(it.name for it in rules.carried_items(sheet) if it.bonus is not None and not it.broken)
        ranges += [({"using": None, "item": name}, rules.usable_item(sheet, name)[1].range) for name in usable]
    ranges.append(({"using": None}, None))
    return [Aim("attack", args, rules.options.reach if range is None else range) for args, range in ranges]


def action_range(rules: Attacks, action: str, sheet: Carrier) -> float | None:
    if action == "power" and isinstance(sheet, Combatant):
        return max([inf if it.range is None else it.range for it in sheet.powers], default=None)
    ranges = {"defend": rules.options.reach, "take-control": rules.options.control_range}
    return ranges.get(action, Attacks.action_range(rules, action, sheet))


def area_actions(rules: Figures) -> list[str]:
    return ["react", "damage", "wound"]


def token_sweeps(rules: Reactions, action: str) -> Mapping[str, Mapping[str, Any]]:
    hazards = rules.hazards() if action == "move" else ()
    return {name[0].upper() + name[1:]: {"hazard": name} for name in hazards}
