"""One card of rules in the lab, as it is kept in the page's address."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.catalog import RulesChoice, choose
from rulewright.common.errors import Invalid
from rulewright.core.fields import About
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Name


class RulesCard(Struct, frozen=True, omit_defaults=True):
    """A ruleset, and the options that differ from its own."""

    rules: Name
    label: Annotated[str, About(high=200)] = ""
    options: dict[str, Any] = {}

    @classmethod
    def of(cls, choice: RulesChoice, label: str) -> "RulesCard":
        return cls(choice.game, label, choice.options)

    def game(self) -> Ruleset:
        """The ruleset, without this card's options."""
        return choose(self.rules, files=False).make()

    def choice(self) -> RulesChoice:
        try:
            return replace(choose(self.rules, self.options, files=False), name=self.label)
        except Invalid as error:
            raise Invalid(f"{self.label or self.rules}: {error}") from None

    def tidied(self) -> "RulesCard":
        """The same card, checked, with only the options that differ."""
        return replace(self, options=self.choice().options)
