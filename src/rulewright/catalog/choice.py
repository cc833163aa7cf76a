"""A choice of rules as plain data: a game, and the options that differ from its own."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from rulewright.catalog.games import game, is_game, variant_files
from rulewright.common.errors import Invalid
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

    @classmethod
    def of_game(cls, name: str) -> "RulesChoice":
        """An installed game or a loaded variant, unchanged."""
        return cls(name, variant=variant_files[name].name if name in variant_files else "")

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
