"""What the engine gives back."""

from fractions import Fraction
from typing import Any

from rulewright.dice.digits import decimal_text, fraction_text
from rulewright.dice.distribution import Distribution
from rulewright.odds.query import Method


class Odds(Distribution):
    """The distribution of a question's measure, with what else was found on the way."""

    method: Method = "exact"
    rounds: Fraction | None = None
    """With `until`, the mean number of rounds played."""
    skipped: tuple[dict[str, Any], ...] = ()
    """The steps that the rules ever refused, and why."""
    error_bound: float = 0
    """How far any one chance may be from the truth."""
    sampling: dict[str, Any] | None = None
    """Of a simulation: `trials`, `seed`, `mean_error` and `rounds_error`."""

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    @property
    def note(self) -> str:
        """How good an estimate is, in a sentence."""
        if self.sampling is not None:
            runs = f"Estimated from {self.sampling['trials']:,} simulated runs"
            return f"{runs}: each chance is within {self.error_bound * 100:.2f} percentage points, 95 times in 100."
        within = f"each chance is within {self.error_bound:.1e} of the truth"
        return "" if self.exact else f"Estimated in floating point: {within}."

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if self.numeric and not any(isinstance(value, bool) for value in self):
            lines.append(f"mean {float(self.mean):.6g}")
        if self.rounds is not None:
            lines.append(f"rounds {float(decimal_text(self.rounds)):.6g}")
        return "\n".join(filter(None, [*lines, self.note]))

    def to_json(self, *, exact: bool = True) -> dict[str, Any]:
        """The protocol's reply."""
        exact = exact and self.exact
        reply = super().to_json(exact=exact)
        if self.rounds is not None:
            reply["rounds"] = fraction_text(self.rounds) if exact else decimal_text(self.rounds)
        reply |= {"method": self.method, "skipped": list(self.skipped)}
        if not self.exact:
            stated = {"error_bound": self.error_bound, **(self.sampling or {}), "note": self.note}
            reply |= {name: f"{value:.3g}" if type(value) is float else value for name, value in stated.items()}
        return reply
