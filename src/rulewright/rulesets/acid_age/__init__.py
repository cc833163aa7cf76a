"""Acid Age, from its design posts at crumblingkeep.com."""

from .game import AcidAge
from .outcomes import Reaction, ReactionRoll
from .sheets import Attack, Combatant, Figure, Hazard, Item, Member, Mob, Power, Stash, Stat

__all__ = [
    "AcidAge",
    "Attack",
    "Combatant",
    "Figure",
    "Hazard",
    "Item",
    "Member",
    "Mob",
    "Power",
    "Reaction",
    "ReactionRoll",
    "Stash",
    "Stat",
]
