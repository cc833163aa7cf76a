"""Everything that the lab shows, as data small enough to live in its URL."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import quote

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from rulewright import protocol
from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.plain_data import as_json
from rulewright.core.described import action_named, actions_of
from rulewright.core.presentation.guide import Question
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import About, Whole
from rulewright.core.schema.from_text import input_from_text
from rulewright.core.schema.hints import describe
from rulewright.dice.notation import grammar
from rulewright.house_rules import RulesChoice
from rulewright.odds.query.parts import NOTATION, Query, Side, Step, read_query, with_actions
from rulewright.web.lab.cards.card import RulesCard, must_be_one_game
from rulewright.web.lab.drafts.released import as_today

MAX_SIDES = 6
MAX_PLAIN = 2_000
"""A longer experiment is compressed in an address, here and in page.js."""
MAX_ADDRESS = 50_000
"""The server reads no request whose address and headers come to much more."""
DAMAGED_LINK = "This link's question is damaged. Ask for the link again, or start afresh at /lab."


class NothingAsked(Invalid):
    """How every new game starts, so the page doesn't show it as a mistake."""

    code = "nothing_asked"


class Experiment(Struct, frozen=True, omit_defaults=True):
    """The work on every tab is kept, whichever one is showing."""

    sides: Annotated[tuple[RulesCard, ...], About(low=1, high=MAX_SIDES)]
    ask: dict[str, Any] = {}
    """The fields of the `Query` under Gallery and Build. It may be half made."""
    dice: tuple[str, ...] = ()
    """The lines under Dice."""
    dice_ask: dict[str, Any] = {}
    """The other fields of their query."""
    tab: Literal["gallery", "build", "dice"] | None = None
    seen: Annotated[str, About(high=64)] = ""
    """The fingerprint of the table's rules when the cards were made, or when one was last put in force."""

    @classmethod
    def read(cls, text: str | bytes) -> "Experiment":
        read: Experiment = describe(cls).read(as_today(protocol.decode(text)))
        return read

    @classmethod
    def start(cls, choice: RulesChoice, label: str) -> "Experiment":
        """The game's first question, under these rules and under a copy of them to change."""
        base = RulesCard.of(choice, label)
        if base.is_new_game and not base.mechanics:
            return cls((replace(base, label="My game"),), tab="gallery")
        copy = RulesCard.of(choice, choice.name if base.is_new_game else "House rules")
        return replace(cls.of_one(base), sides=(base, copy))

    @classmethod
    def of_one(cls, card: RulesCard) -> "Experiment":
        questions = card.game().questions()
        return cls((card,), questions[0].ask if questions else {})

    @classmethod
    def from_address(cls, query: Mapping[str, str]) -> "Experiment":
        if "z" not in query:
            return cls.read(query.get("q", ""))
        try:
            text = zlib.decompressobj().decompress(b64decode(query["z"]), protocol.MAX_REQUEST_BYTES + 1)
            return cls.read(text)
        except (ValueError, zlib.error, Invalid):
            raise Invalid(DAMAGED_LINK) from None

    def address(self) -> str:
        text = protocol.encode(to_builtins(self))
        if len(text) <= MAX_PLAIN:
            return "q=" + quote(text, safe=":,")
        return "z=" + quote(b64encode(zlib.compress(text)))

    def tidied(self) -> "Experiment":
        """The same experiment, with each card checked and tidied. Dice don't wait for a card to be mended."""
        return self if self.tab == "dice" else replace(self, sides=tuple(side.tidied() for side in self.sides))

    def games(self) -> list[Ruleset]:
        """Each card's rules, or just its game while the card has a mistake."""
        games = [card.game() for card in self.sides]
        for index, card in enumerate(self.sides):
            with suppress(Invalid, TooBig):
                games[index] = card.choice().make()
        return games

    def gallery(self) -> list[Question]:
        """The first card's standard questions, and those that any card adds."""
        adding = [card for card in self.sides[1:] if any(draft.part == "questions" for draft in card.mechanics)]
        games = [self.sides[0].game(), *(card.game() for card in adding)]
        return list({each.title: each for game in games for each in game.questions()}.values())

    def standard_question(self) -> Question | None:
        """The question in the gallery that `ask` is, if it is one."""
        return next((each for each in self.gallery() if as_json(each.ask) == as_json(self.ask)), None)

    def query(self) -> Query:
        """A comparison of the cards, or of the dice."""
        if self.tab == "dice":
            query = read_query({**self.dice_ask, "notation": None}, NOTATION, "auto")
            return replace(
                query, sides=tuple(Side(label=label, notation=roll) for label, roll in _distinct(self._rolls()))
            )
        if not self.ask.get("steps"):
            raise NothingAsked(
                "Nothing is asked yet. Press “See its odds” on an action, or under Build, add a sheet and a step."
            )
        query, games = read_query(self.ask, method="auto"), self.games()
        labels = _distinct([card.label.strip() or card.rules for card in self.sides])
        choices = [card.choice() for card in self.sides]
        for (label, _), choice in zip(labels, choices, strict=True):
            must_be_one_game(choices[0], choice, label)
        return replace(
            query,
            steps=with_actions(query.steps, lambda step: _with_dice_read(step, games)),
            sides=tuple(Side(label=label, rules=it) for (label, _), it in zip(labels, choices, strict=True)),
        )

    def _rolls(self) -> list[str]:
        rolls = {number: line.strip() for number, line in enumerate(self.dice, 1) if line.strip()}
        if not 1 <= len(rolls) <= MAX_SIDES:
            raise Invalid(f"Give 1 to {MAX_SIDES} rolls, one a line, such as 4d6kh3.")
        for number, roll in rolls.items():
            with at(source=f"Line {number}"):
                grammar.read(roll, grammar.EXPLODE_LIMIT)
        return list(rolls.values())


def _distinct(names: list[str]) -> list[tuple[str, str]]:
    """A different label for each name, with the name."""
    labelled: dict[str, str] = {}
    for name in names:
        label = name
        while label in labelled:
            label += "′"
        labelled[label] = name
    return list(labelled.items())


def _with_dice_read(step: Step, games: list[Ruleset]) -> Step:
    """An input that takes a number or dice arrives as it was typed."""
    inputs = {
        key: it
        for game in games
        if step.action in actions_of(game)
        for key, it in action_named(game, step.action).inputs.items()
    }
    typed = {
        key: text for key, text in step.args.items() if isinstance(text, str) and isinstance(inputs.get(key), Whole)
    }
    return replace(step, args=step.args | {key: input_from_text(inputs[key], text) for key, text in typed.items()})
