"""examples/fear_ticks.toml as a Python variant, to time its hooks against."""

from typing import Annotated

from rulewright import About
from rulewright.rulesets.little_fears import LF1, LF1Kid
from rulewright.rulesets.little_fears.outcomes import FearCheck
from rulewright.rulesets.little_fears.sheets import NO_EDGE, Edge


class TickingKid(LF1Kid, kw_only=True, tag="kid"):
    ticks: Annotated[int, About(low=0, high=10)] = 0


class Ticks(LF1):
    name = "ticks"
    kinds = (TickingKid,)

    def fear_check(self, kid: TickingKid, *, bed_wetter: bool = False, edge: Edge = NO_EDGE) -> FearCheck:
        check = super().fear_check(kid, bed_wetter=bed_wetter, edge=edge)
        if check.result == "success":
            kid.ticks += 1
            if kid.ticks == 10:
                kid.ticks = 0
                self.gain_fear(kid, 1)
        elif check.result == "failure" and kid.ticks:
            if check.row is not None and check.row < 6 <= check.row + kid.ticks:
                self.gain_fear(kid, 1)
            kid.ticks = 0
        return check
