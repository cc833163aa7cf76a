"""All that was found for one side of a query: the `Odds` in each of its cells."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Endless
from rulewright.odds.results.odds import Odds


class Cell(Struct, frozen=True):
    """The odds at one value of each axis. In a sweep, a run that never stops has an `error` instead."""

    at: tuple[Any, ...]
    odds: Odds | None
    error: Endless | None = None


class RollText(Struct, frozen=True):
    """How dice notation was understood."""

    reading: str
    comment: str
    comparison: bool
    """Its total is 1 or 0, for yes or no."""


class Answer(Struct, frozen=True):
    """All that was found for one side."""

    label: str
    cells: Sequence[Cell]
    dropped: Sequence[str] = ()
    """What the query names and these rules lack."""
    roll: RollText | None = None

    @property
    def odds(self) -> Odds:
        """The odds of a query that is not a sweep."""
        [cell] = self.cells
        assert cell.odds is not None
        return cell.odds

    def means(self) -> list[tuple[Fraction, Cell]]:
        """Each cell that has a mean, with it."""
        return [(cell.odds.mean, cell) for cell in self.cells if cell.odds is not None and cell.odds.numeric]

    def nearest(self, target: Fraction) -> Cell:
        """The cell whose mean is closest to a target, the first of equals."""
        return min(self.means(), key=lambda pair: abs(pair[0] - target))[1]

    def reaches(self, target: Fraction) -> bool:
        """Whether a target lies between the lowest and highest means."""
        means = [mean for mean, _ in self.means()]
        return min(means) <= target <= max(means)
