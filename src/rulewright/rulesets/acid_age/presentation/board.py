"""What tokens show, and what a tap, an area or a drag through others can start."""

from collections.abc import Mapping
from math import inf
from typing import Any

from rulewright import Aim, Meter, TokenFace

from ..rules import Rules
from ..sheets import Carrier, Combatant, Mob


class Tokens(Rules):
    def token_face(self, sheet: Carrier) -> TokenFace:
        if not isinstance(sheet, Combatant):
            return TokenFace()
        return TokenFace(
            Meter("Health", self.health(sheet), self.max_health(sheet)),
            self.size(sheet) if isinstance(sheet, Mob) else None,
            tuple(f"D{wound}" for wound in sheet.wounds),
            self.down(sheet),
        )

    def token_aims(self, sheet: Carrier) -> list[Aim]:
        """Each attack on its sheet, each item that adds dice, and bare hands."""
        if not isinstance(sheet, Combatant) or self.down(sheet):
            return []
        ranges: list[tuple[dict[str, Any], float | None]] = [({"using": it.name}, it.range) for it in sheet.attacks]
        usable = dict.fromkeys(item.name for item in self.items_to_roll(sheet))
        ranges += [({"using": None, "item": name}, self.usable_item(sheet, name)[1].range) for name in usable]
        ranges.append(({"using": None}, None))
        return [Aim("attack", args, self.options.reach if range is None else range) for args, range in ranges]

    def action_range(self, action: str, sheet: Carrier) -> float | None:
        if action == "power" and isinstance(sheet, Combatant):
            return max([inf if it.range is None else it.range for it in sheet.powers], default=None)
        ranges = {"defend": self.options.reach, "take-control": self.options.control_range}
        return ranges.get(action, super().action_range(action, sheet))

    def area_actions(self) -> list[str]:
        return ["react", "damage", "wound"]

    def token_sweeps(self, action: str) -> Mapping[str, Mapping[str, Any]]:
        hazards = self.hazards() if action == "move" else ()
        return {name[0].upper() + name[1:]: {"hazard": name} for name in hazards}
