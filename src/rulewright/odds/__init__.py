"""Exact odds from the very rules that run the table. Knows no game."""

from rulewright.dice.distribution import Distribution
from rulewright.odds.answers import Odds
from rulewright.odds.asking import odds, step
from rulewright.odds.query import read_scenario

__all__ = ["Distribution", "Odds", "odds", "read_scenario", "step"]
