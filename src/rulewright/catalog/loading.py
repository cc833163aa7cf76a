"""Rules as people name them: a ruleset's name, or the path of a house-rule file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulewright.catalog.choice import RulesChoice
from rulewright.catalog.games import games, is_game
from rulewright.common.errors import Invalid
from rulewright.common.words import did_you_mean, hint, quoted


def choose(rules: str | Path, options: Mapping[str, Any] | None = None, *, files: bool = True) -> RulesChoice:
    """Read a ruleset's name, or the path of a house-rule file. With `files` false, only names will do."""
    name = str(rules)
    if isinstance(rules, str) and is_game(name):
        choice = RulesChoice.of_game(name)
    elif name.lower().endswith(".py"):
        raise Invalid(f"{quoted(name)} is code, so it loads only with --load. Then choose its ruleset by name.")
    elif files and (isinstance(rules, Path) or name.lower().endswith(".toml") or Path(name).is_file()):
        from rulewright.catalog.house_rules import read_house_rules

        choice = read_house_rules(Path(rules))
    else:
        known = [*games(), f"{name}.toml"] if files and Path(f"{name}.toml").is_file() else games()
        advice = did_you_mean(name, known) or f"{hint(name, known)} A variant needs --load FILE.py."
        raise Invalid(f"rules: There is no ruleset {quoted(name)}. {advice}")
    return choice.with_options(options or {})


def load(rules: str | Path, /, **options: Any) -> Any:
    """A ruleset by name or from a house-rule file, with any options on top.

    For an editor's completion, import the game's class instead: `LF2(tick_limit=12)`.
    """
    return choose(rules, options).make()
