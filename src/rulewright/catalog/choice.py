"""A choice of rules as plain data: a game, and the options that differ from its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from rulewright.catalog.games import game, games, is_game, variant_files
from rulewright.common.errors import Invalid
from rulewright.common.words import did_you_mean, hint, quoted
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import as_json


class RulesChoice(Struct, frozen=True, omit_defaults=True):
    """All that is needed to make the same rules again, with no file. A campaign keeps one."""

    game: str
    options: dict[str, Any] = {}
    name: str = ""
    """What a house-rule file calls itself."""
    variant: str = ""
    """The name of the variant's file, if the game is one. It is a hint for people, and is never opened."""

    def make(self) -> Ruleset:
        """The rules themselves."""
        if self.variant and not is_game(self.game):
            raise Invalid(f"These rules need the variant {self.game}. Start with: rulewright --load {self.variant} …")
        return game(self.game)(**self.options)

    def with_options(self, changes: Mapping[str, Any]) -> "RulesChoice":
        """The same choice with more options on top, checked."""
        if not changes:
            return self
        rules = self.make()
        own, changed = as_json(type(rules).options), as_json(rules.options_with(changes))
        differing = {name: _difference(own[name], value) for name, value in changed.items() if value != own[name]}
        return RulesChoice(self.game, differing, self.name, self.variant)


def _difference(own: Any, changed: Any) -> Any:
    """Tables of names are merged when read, so only their new entries need keeping."""
    if isinstance(own, dict) and isinstance(changed, dict) and changed.keys() > own.keys():
        return {name: entry for name, entry in changed.items() if own.get(name) != entry}
    return changed


def choose(rules: str | Path, options: Mapping[str, Any] | None = None, *, files: bool = True) -> RulesChoice:
    """Read a ruleset's name, or the path of a house-rule file. With `files` false, only names will do."""
    name = str(rules)
    if isinstance(rules, str) and is_game(name):
        choice = RulesChoice(name, variant=variant_files[name].name if name in variant_files else "")
    elif name.lower().endswith(".py"):
        raise Invalid(f"{quoted(name)} is code, so it loads only with --load. Then choose its ruleset by name.")
    elif files and (isinstance(rules, Path) or name.lower().endswith(".toml") or _is_file(name)):
        from rulewright.catalog.house_rules import read_house_rules

        choice = read_house_rules(Path(rules))
    else:
        known = [*games(), *[f"{name}.toml"] * (files and _is_file(f"{name}.toml"))]
        advice = did_you_mean(name, known) or f"{hint(name, known)} A variant needs --load FILE.py."
        raise Invalid(f"rules: There is no ruleset {quoted(name)}. {advice}")
    return choice.with_options(options or {})


def load(rules: str | Path, /, **options: Any) -> Any:
    """A ruleset by name or from a house-rule file, with any options on top.

    For an editor's completion, import the game's class instead: `LF2(tick_limit=12)`.
    """
    return choose(rules, options).make()


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except (OSError, ValueError):
        return False
