"""Exact odds from the very rules that run the table. Knows no game."""

from rulewright.dice.distribution import Distribution
from rulewright.odds.from_python import compare, odds, one_of, seek, step, sweep
from rulewright.odds.query.parts import read_scenario
from rulewright.odds.results.notebook import Several, ShownOdds
from rulewright.odds.results.odds import Odds

__all__ = [
    "Distribution",
    "Odds",
    "Several",
    "ShownOdds",
    "compare",
    "odds",
    "one_of",
    "read_scenario",
    "seek",
    "step",
    "sweep",
]
