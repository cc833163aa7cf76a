"""All the chapters together."""

from .chapters.control import TakingControl
from .chapters.creation import Creation
from .chapters.mobs import Mobs
from .chapters.movement import Moving
from .chapters.powers import Powers
from .chapters.wounds import Wounds


class Rules(Creation, TakingControl, Wounds, Powers, Moving, Mobs):
    """The whole game, without how the table shows it."""
