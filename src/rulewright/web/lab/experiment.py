"""Everything that the lab shows, as data small enough to live in its URL."""

from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from rulewright import protocol
from rulewright.catalog import RulesChoice
from rulewright.common.errors import Invalid
from rulewright.core.fields import About
from rulewright.core.guide import Question
from rulewright.core.hints import describe
from rulewright.core.sheets import as_json
from rulewright.odds.query import NOTATION, Query, Side, read_query
from rulewright.web.lab.rules_card import RulesCard

MAX_SIDES = 6


class Experiment(Struct, frozen=True, omit_defaults=True):
    """`ask` holds the fields of the `Query`, which may be half made. With `dice`, it holds at most their measure."""

    sides: Annotated[tuple[RulesCard, ...], About(low=1, high=MAX_SIDES)]
    ask: dict[str, Any] = {}
    dice: Annotated[tuple[str, ...], About(high=MAX_SIDES)] = ()

    @classmethod
    def read(cls, text: str | bytes) -> "Experiment":
        experiment: Experiment = describe(cls).read(protocol.decode(text))
        return experiment

    @classmethod
    def start(cls, choice: RulesChoice, label: str) -> "Experiment":
        """The game's first question, under these rules and under a copy of them to change."""
        base = RulesCard.of(choice, label)
        questions = base.game().questions()
        return cls((base, replace(base, label="House rules")), questions[0].ask if questions else {})

    def address(self) -> str:
        return "q=" + quote(protocol.encode(to_builtins(self)), safe=":,")

    def tidied(self) -> "Experiment":
        """The same experiment, with each card checked and tidied."""
        return replace(self, sides=tuple(side.tidied() for side in self.sides))

    def standard_question(self) -> Question | None:
        """The standard question that this asks, if it is one."""
        standard = () if self.dice else self.sides[0].game().questions()
        return next((each for each in standard if as_json(each.ask) == as_json(self.ask)), None)

    def labels(self) -> list[str]:
        """A different name for each side, or for each roll of dice."""
        labels: list[str] = []
        for label in self.dice or [side.label.strip() or side.rules for side in self.sides]:
            while label in labels:
                label += "′"
            labels.append(label)
        return labels

    def query(self) -> Query:
        """A comparison of the cards, or of the dice."""
        if self.dice:
            sides = (Side(label=label, notation=roll) for label, roll in zip(self.labels(), self.dice, strict=True))
            return replace(read_query(self.ask | {"notation": None}, NOTATION), sides=tuple(sides))
        if not self.ask.get("steps"):
            raise Invalid("There is nothing to ask yet. Under Build, add a sheet and a step.")
        sides = (Side(label=label, rules=card.choice()) for label, card in zip(self.labels(), self.sides, strict=True))
        return replace(read_query(self.ask), sides=tuple(sides))
