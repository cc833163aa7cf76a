"""Threats: the GM's numbers for a grown-up or a monster. These are rulings, since the book's own are not public."""

from typing import Annotated, Generic

from rulewright import About, Invalid, NotAllowed, action, derived
from rulewright.common.errors import at

from .outcomes import Struck
from .shared_rules import K, SharedRules
from .sheets import Threat

Against = Annotated[Threat | None, About("The threat that calls for it.", foe=True)]


class Threats(SharedRules[K], Generic[K]):
    def validate(self, sheet: K | Threat) -> None:
        if not isinstance(sheet, Threat):
            super().validate(sheet)
            return
        from rulewright.dice.notation.grammar import read  # few campaigns need it as they open

        with at(sheet.id, "harm"):
            read(sheet.harm)
        if sheet.damage and sheet.max_health is None:
            raise Invalid(f"{sheet.name} has filled boxes, but no health track. Give it a max_health.")

    @derived
    def beaten(self, threat: Threat) -> bool:
        """Its health track is full."""
        return threat.max_health is not None and threat.damage >= threat.max_health

    def face(self, threat: Threat | None, *, frightened: bool = False) -> int:
        """Name the threat that a roll is against. Gives what it adds to a target."""
        if threat is None:
            return 0
        self.tell(f"It is against {threat.name}.")
        return threat.fright if frightened else threat.difficulty

    def must_be_unbeaten(self, threat: Threat) -> None:
        if self.beaten(threat):
            raise NotAllowed(f"{threat.name} is beaten. Heal it first.")

    @action(gm=True, basis="ruling", needs=must_be_unbeaten)
    def strike(self, threat: Threat, kid: Annotated[K, About(foe=True)]) -> Struck:
        """Roll a threat's harm, and hurt a kid by that much."""
        harm = int(threat.harm) if threat.harm.isdecimal() else self.dice.total_of(threat.harm, threat, "Harm")
        return Struck(kid.name, self.hurt(kid, harm).boxes if harm > 0 else 0, threat.name)
