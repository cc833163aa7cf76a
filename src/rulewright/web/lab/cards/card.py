"""One card of rules in the lab, as it is kept in the page's address."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from rulewright.catalog import Blank, game
from rulewright.common.errors import Invalid, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import About
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Name
from rulewright.house_rules import RulesChoice, choose
from rulewright.house_rules.format.checking import MAX_ENTRIES
from rulewright.house_rules.format.shape import PARTS
from rulewright.house_rules.reading import MAX_BYTES
from rulewright.reports.differences import same_game
from rulewright.web.lab.drafts.checking import Problem, check_drafts
from rulewright.web.lab.drafts.converting import definition_of, drafts_of
from rulewright.web.lab.drafts.draft import Draft
from rulewright.web.lab.drafts.typed_text import typed_from


class Scratch(Struct, omit_defaults=True):
    """What a card's try-out is set to play."""

    action: str = ""
    args: dict[str, Any] = {}
    sheets: dict[str, dict[str, Any]] = {}
    """How each differs from a fresh one, so that a change to the rules or the demo still shows."""


class RulesCard(Struct, frozen=True, omit_defaults=True):
    """A ruleset, the options that differ from its own, and the other parts of a house-rule file."""

    rules: Name
    label: Annotated[str, About(high=200)] = ""
    options: dict[str, Any] = {}
    """It may also hold options of another version of the game, for when the card is based on that one again."""
    mechanics: Annotated[tuple[Draft, ...], About(high=len(PARTS) * MAX_ENTRIES)] = ()
    scratch: Scratch | None = None
    file: Annotated[str, About(high=MAX_BYTES)] = ""
    """The text that it was loaded from."""
    filename: str = ""

    @classmethod
    def of(cls, choice: RulesChoice, label: str) -> "RulesCard":
        """A setting of one of the file's own options becomes its default, which has the only box for it."""
        drafts, options = tuple(drafts_of(choice.mechanics)), dict(choice.options)
        for draft in drafts:
            if draft.part == "new_options" and draft.name in options:
                draft.typed["default"] = typed_from(options.pop(draft.name))
        return cls(choice.game, label, options, drafts)

    @property
    def is_new_game(self) -> bool:
        return self.rules == Blank.name

    def game(self) -> Ruleset:
        """The ruleset with those of the card's parts that are ready, and without its options."""
        bare, ready = replace(choose(self.rules, files=False), name=self.label), self.ready()
        with suppress(Invalid, TooBig):  # `choice` reports it
            return replace(bare, mechanics=definition_of(ready)).make()
        return bare.make()

    def ready(self) -> list[Draft]:
        return [draft for draft, problem in zip(self.mechanics, self.problems(), strict=True) if problem is None]

    def problems(self) -> list[Problem | None]:
        """What is wrong with each of its drafts."""
        choice = choose(self.rules, files=False)
        with suppress(Invalid):  # a bad option is reported on its own
            choice = self._with_options()
        return _problems(
            id(game(self.rules)), json.dumps(to_builtins([replace(choice, name=self.label), self.mechanics]))
        )

    def choice(self) -> RulesChoice:
        try:
            choice = self._with_options()
            for draft, problem in zip(self.mechanics, self.problems(), strict=True):
                if problem is not None and not problem.waits:
                    raise Invalid(f"“{draft.title}” isn't finished.{'' if problem.blank else ' ' + problem.message}")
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


@lru_cache(maxsize=32)
def _problems(_game: int, text: str) -> list[Problem | None]:
    """One keystroke asks about the same card many times. A variant that is loaded again has another id as `_game`."""
    choice, drafts = convert(json.loads(text), tuple[RulesChoice, list[Draft]])
    try:
        return check_drafts(choice, drafts)
    except (AttributeError, TypeError):
        raise Invalid("A card holds something that the lab's forms can't have made. Start afresh.") from None


def must_be_one_game(first: RulesChoice, other: RulesChoice, called: str) -> None:
    """Another game has other actions, so the same question would mean nothing to it."""
    ours, theirs = game(first.game)(), game(other.game)()
    if not same_game(ours, theirs):
        raise Invalid(
            f"{called} is for {theirs.title or theirs.name}, which is no version of {ours.title or ours.name}. "
            "To work on it, choose its game under Gallery."
        )
