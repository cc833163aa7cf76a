"""A choice of rules as plain data: a game, the options that differ from its own, and any new mechanics."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.catalog import Blank, game, is_game, variant_files
from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.core.options import options_with
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import TableOf
from rulewright.core.schema.hints import fields_of


class RulesChoice(Struct, frozen=True, omit_defaults=True):
    """All that is needed to make the same rules again, with no file. A campaign keeps one."""

    game: str
    options: dict[str, Any] = {}
    name: str = ""
    """What a house-rule file calls itself."""
    variant: str = ""
    """The name of the variant's file, if the game is one. It is a hint for people, and is never opened."""
    mechanics: dict[str, Any] = {}
    """A file's parts, such as `fields` and `actions`, with those of the files that it extends."""

    @classmethod
    def of_game(cls, name: str) -> "RulesChoice":
        """An installed game or a loaded variant, unchanged."""
        return cls(name, variant=variant_files[name].name if name in variant_files else "")

    @property
    def is_changed(self) -> bool:
        """Whether it plays any differently from the bare game."""
        return bool(self.options or self.mechanics)

    def make(self) -> Ruleset:
        """The rules themselves."""
        if self.variant and not is_game(self.game):
            raise Invalid(f"These rules need the variant {self.game}. Start with: rulewright --load {self.variant} …")
        if not self.mechanics and self.game != Blank.name:
            return game(self.game)(**self.options)
        from rulewright.house_rules.compiler.ruleset import ruleset_with

        return ruleset_with(game(self.game), self.mechanics, self.name)(**self.options)

    def document(self) -> dict[str, Any]:
        """These rules as one house-rule file, in JSON. `choose` reads it back."""
        named = {"name": self.name} if self.name else {}
        options = {"options": self.options} if self.options else {}
        document: dict[str, Any] = as_json({**named, "extends": self.game, **options, **self.mechanics})
        return document

    def with_options(self, changes: Mapping[str, Any]) -> "RulesChoice":
        """The same choice with more options on top, checked."""
        if not changes:
            return self
        rules = self.make()
        own, changed = as_json(type(rules).options), as_json(options_with(rules, changes))
        differing = {name: value for name, value in changed.items() if value != own[name]}
        for name, field in fields_of(type(rules.options)).items():
            if isinstance(field, TableOf) and own[name] and differing.get(name) is not None:
                differing[name] = _changed_entries(own[name], changed[name])
        return replace(self, options=differing)

    def with_mechanics(self, document: Mapping[str, Any]) -> "RulesChoice":
        """The same choice with a document's parts on top, checked."""
        from rulewright.house_rules.compiler.examples import check_examples
        from rulewright.house_rules.compiler.ruleset import extended

        choice = replace(self, mechanics=extended(self.make(), self.mechanics, document))
        if choice.mechanics.keys() & {"demo", "questions"}:
            check_examples(choice.make(), choice.mechanics)
        return choice


def _changed_entries(own: Mapping[str, Any], changed: Mapping[str, Any]) -> dict[str, Any]:
    """A table of names is merged when it is read, so only its differences are kept. None removes an entry."""
    removed = dict.fromkeys(name for name in own if name not in changed)
    return removed | {name: entry for name, entry in changed.items() if name not in own or own[name] != entry}
