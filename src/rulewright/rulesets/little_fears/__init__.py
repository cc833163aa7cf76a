"""Little Fears, by Jason L Blair: `LF1` before the LF2 house rules from regretgames.com, and `LF2` with them."""

from .lf1 import LF1
from .lf2 import LF2
from .outcomes import Belief, FearCheck, Quiz, Test
from .sheets import Edge, Kid, LF1Kid, Stat, Threat

__all__ = ["LF1", "LF2", "Belief", "Edge", "FearCheck", "Kid", "LF1Kid", "Quiz", "Stat", "Test", "Threat"]
