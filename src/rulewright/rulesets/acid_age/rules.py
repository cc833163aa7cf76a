"""All the chapters together."""

from .chapters.control import TakingControl
from .chapters.creation import Creation
from .chapters.movement import Moving
from .chapters.powers import Powers


class Rules(Creation, TakingControl, Powers, Moving):
    """The whole game, without how the table shows it."""
