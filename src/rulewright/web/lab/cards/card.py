"""One card of rules in the lab, as it is kept in the page's address."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.catalog import game
from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import listed, titled
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import About
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Name
from rulewright.house_rules import RulesChoice, choose
from rulewright.house_rules.format.definition import MAX_ENTRIES
from rulewright.house_rules.format.shape import PARTS
from rulewright.reports.differences import same_game
from rulewright.web.lab.cards.checking import Problem, check_drafts
from rulewright.web.lab.cards.drafts import Draft, definition_of, drafts_of


class RulesCard(Struct, frozen=True, omit_defaults=True):
    """A ruleset, the options that differ from its own, and any counters, actions and hooks."""

    rules: Name
    label: Annotated[str, About(high=200)] = ""
    options: dict[str, Any] = {}
    """It may also hold options of another version of the game, for when the card is based on that one again."""
    mechanics: Annotated[tuple[Draft, ...], About(high=len(PARTS) * MAX_ENTRIES)] = ()

    @classmethod
    def of(cls, choice: RulesChoice, label: str) -> "RulesCard":
        return cls(choice.game, label, choice.options, tuple(drafts_of(choice.mechanics)))

    def game(self) -> Ruleset:
        """The ruleset with those of the card's mechanics that are ready, and without its options."""
        bare = choose(self.rules, files=False)
        ready = [draft for draft, problem in zip(self.mechanics, self.problems(), strict=True) if problem is None]
        with suppress(Invalid, TooBig):  # `choice` reports it
            return bare.with_mechanics(definition_of(ready)).make() if ready else bare.make()
        return bare.make()

    def problems(self) -> list[Problem | None]:
        """What is wrong with each of its mechanics."""
        if not self.mechanics:
            return []
        with suppress(Invalid):  # a bad option is reported on its own
            return check_drafts(self._with_options().make(), self.mechanics)
        return check_drafts(choose(self.rules, files=False).make(), self.mechanics)

    def choice(self) -> RulesChoice:
        try:
            choice = self._with_options()
            for draft, problem in zip(self.mechanics, self.problems(), strict=True):
                if problem is not None:
                    why = "" if problem.blank else f" {problem.message}"
                    raise Invalid(f"“{title_of(draft)}” isn't finished.{why}")
            if self.mechanics:
                choice = choice.with_mechanics(definition_of(self.mechanics))
        except Invalid as error:
            raise Invalid(f"{self.label or self.rules}: {error}") from None
        return replace(choice, name=self.label)

    def set_aside(self) -> dict[str, Any]:
        """The options that this version of the game doesn't have."""
        known = fields_of(type(choose(self.rules, files=False).make().options))
        return {name: value for name, value in self.options.items() if name not in known}

    def tidied(self) -> "RulesCard":
        """The same card, checked, with only the options that differ."""
        return replace(self, options=self.choice().options | self.set_aside())

    def _with_options(self) -> RulesChoice:
        aside = self.set_aside()
        return choose(self.rules, {name: it for name, it in self.options.items() if name not in aside}, files=False)


def must_be_one_game(first: RulesChoice, other: RulesChoice, called: str) -> None:
    """Another game has other actions, so the same question would mean nothing to it."""
    ours, theirs = game(first.game)(), game(other.game)()
    if not same_game(ours, theirs):
        raise Invalid(
            f"{called} is for {theirs.title or theirs.name}, which is no version of {ours.title or ours.name}. "
            "To work on it, choose its game under Gallery."
        )


def title_of(draft: Draft, labels: Mapping[str, str] | None = None) -> str:
    """What the card calls one of its mechanics."""
    if not draft.is_hook:
        return draft.label or f"New {draft.shape.title.lower()}"
    actions = listed(((labels or {}).get(name, titled(name)) for name in draft.actions), "or")
    return f"{draft.part.capitalize()} {actions}" if actions else "New hook"
