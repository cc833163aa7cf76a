"""What a game may say about its tokens."""

from typing import Any

from msgspec import Struct

from rulewright.core.presentation.layout import Meter


class TokenFace(Struct, frozen=True):
    """What a token shows to those who see its sheet's numbers."""

    meter: Meter | None = None
    """Drawn round its edge."""
    figures: int | None = None
    """How many it stands for, if it is a group."""
    marks: tuple[str, ...] = ()
    """Each a few letters, such as a wound."""
    down: bool = False


class Aim(Struct, frozen=True):
    """One way to attack: an action that takes the attacker and a foe, with its other inputs."""

    action: str
    args: dict[str, Any] = {}
    range: float | None = None
    """In inches. Foes within it are marked, with the chance that the action's main measure is above 0."""
