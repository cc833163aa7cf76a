"""Finds rules: installed games, variants loaded from a file, and house-rule files."""

from rulewright.catalog.choice import RulesChoice
from rulewright.catalog.games import game, games, load_variants
from rulewright.catalog.loading import choose, load

__all__ = ["RulesChoice", "choose", "game", "games", "load", "load_variants"]
