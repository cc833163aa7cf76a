"""Inputs that more than one chapter takes."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from rulewright import About
from rulewright.common.words import plain, unknown

from ..sheets import Attack, Inches, Power, SavedBlock, SavedHazard, StatBlock

GM = About(gm=True)
AtLeastOne = Annotated[int, About(low=1)]
Involved = Annotated[int | None, About("Only the first so many standing figures roll.", low=1)]
Distance = Annotated[
    Inches | None, About("Inches to the target. The default is what the board measures, or else in range.")
]
SkipBleed = Annotated[bool, About("The wounds don't bleed this time."), GM]

N = TypeVar("N", Attack, Power, SavedBlock, SavedHazard, StatBlock)


def named(what: str, name: str, known: Iterable[N]) -> N:
    """The one with that name, in any case."""
    by_name = {each.name: each for each in known}
    for each in by_name.values():
        if plain(each.name) == plain(name.replace("_", " ")):
            return each
    raise unknown(what, name, by_name)
