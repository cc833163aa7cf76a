"""House rules: files of data that change a game's options, and add counters, actions and hooks."""

from rulewright.house_rules.chosen_rules import RulesChoice
from rulewright.house_rules.loading import choose, load

__all__ = ["RulesChoice", "choose", "load"]
