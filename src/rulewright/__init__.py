"""Rulewright: write a rule once, and it runs the table, takes physical dice and gives exact odds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulewright.for_games import *  # noqa: F403
    from rulewright.house_rules import load as load
    from rulewright.table import Campaign as Campaign
else:
    _ELSEWHERE = {"load": "house_rules", "Campaign": "table"}

    def __getattr__(name: str) -> Any:
        """Each name is imported on first use, so that importing one module of ours doesn't load the rest."""
        if name == "__all__":
            return __dir__()
        if name not in __dir__():
            raise AttributeError(f"module 'rulewright' has no attribute {name!r}")
        return getattr(import_module(f"rulewright.{_ELSEWHERE.get(name, 'for_games')}"), name)

    def __dir__() -> list[str]:
        return sorted([*import_module("rulewright.for_games").__all__, *_ELSEWHERE])
