"""Rules as people give them: a ruleset's name, the path of a house-rule file, or such a file as a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulewright.catalog import games, is_game
from rulewright.common.errors import Invalid
from rulewright.common.words import did_you_mean, hint, quoted
from rulewright.house_rules.chosen_rules import RulesChoice


def choose(
    rules: str | Path | Mapping[str, Any] | RulesChoice, options: Mapping[str, Any] | None = None, *, files: bool = True
) -> RulesChoice:
    """Read rules in any of those forms, with options on top. With `files` false, no file is opened."""
    if isinstance(rules, RulesChoice):
        choice = rules
    elif isinstance(rules, str) and not rules.endswith(".toml") and is_game(rules):
        choice = RulesChoice.of_game(rules)
    else:
        choice = _house_rules(rules, files)
    return choice.with_options(options or {})


def load(rules: str | Path | Mapping[str, Any], /, **options: Any) -> Any:
    """A ruleset by name or from a house-rule file, with any options on top.

    For an editor's completion, import the game's class instead: `LF2(tick_limit=12)`.
    """
    return choose(rules, options).make()


def _house_rules(rules: str | Path | Mapping[str, Any], files: bool) -> RulesChoice:
    from rulewright.house_rules.reading import is_file, read_document, read_house_rules

    if isinstance(rules, Mapping):
        return read_document(rules)
    name = str(rules)
    if name.lower().endswith(".py"):
        raise Invalid(f"{quoted(name)} is code, so it loads only with --load. Then choose its ruleset by name.")
    if files and (isinstance(rules, Path) or name.lower().endswith(".toml") or is_file(name)):
        return read_house_rules(Path(rules))
    known = [*games(), f"{name}.toml"] if files and is_file(f"{name}.toml") else games()
    advice = did_you_mean(name, known) or f"{hint(name, known)} A variant needs --load FILE.py."
    raise Invalid(f"rules: There is no ruleset {quoted(name)}. {advice}")
