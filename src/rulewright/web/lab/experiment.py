"""Everything that the lab shows, as data small enough to live in its URL."""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from rulewright import protocol
from rulewright.catalog import RulesChoice, choose
from rulewright.common.errors import Invalid
from rulewright.core.fields import About
from rulewright.core.guide import Question
from rulewright.core.hints import describe
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Name, as_json

MAX_SIDES = 6


class Side(Struct, frozen=True, omit_defaults=True):
    """One set of rules to try: a ruleset, and the options that differ from its own."""

    rules: Name
    label: Annotated[str, About(high=200)] = ""
    options: dict[str, Any] = {}

    def game(self) -> Ruleset:
        """The ruleset, without this side's options."""
        return choose(self.rules, files=False).make()

    def choice(self) -> RulesChoice:
        try:
            return replace(choose(self.rules, self.options, files=False), name=self.label)
        except Invalid as error:
            raise Invalid(f"{self.label or self.rules}: {error}") from None


class Experiment(Struct, frozen=True, omit_defaults=True):
    """`ask` is an `odds` or `sweep` request without its rules. With `dice`, it holds at most their measure."""

    sides: Annotated[tuple[Side, ...], About(low=1, high=MAX_SIDES)]
    ask: dict[str, Any] = {}
    dice: Annotated[tuple[str, ...], About(high=MAX_SIDES)] = ()

    @classmethod
    def read(cls, text: str | bytes) -> "Experiment":
        experiment: Experiment = describe(cls).read(protocol.decode(text))
        return experiment

    @classmethod
    def start(cls, choice: RulesChoice, label: str) -> "Experiment":
        """The game's first question, under these rules and under a copy of them to change."""
        base = Side(choice.game, label, choice.options)
        questions = base.game().questions()
        return cls((base, replace(base, label="House rules")), questions[0].ask if questions else {})

    def query(self) -> str:
        return "q=" + quote(protocol.encode(to_builtins(self)), safe=":,")

    def tidied(self) -> "Experiment":
        """The same experiment, checked, with only the options that differ."""
        return replace(self, sides=tuple(replace(side, options=side.choice().options) for side in self.sides))

    def question(self) -> Question | None:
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

    def requests(self) -> list[Mapping[str, Any]]:
        """The protocol's requests for it: one comparison if that will do, or else one for each label."""
        if self.dice:
            return [self.ask | {"op": "odds", "notation": notation} for notation in self.dice]
        if not self.ask.get("steps"):
            raise Invalid("There is nothing to ask yet. Under Build, add a sheet and a step.")
        sides = [{"rules": side.rules, "options": side.options} for side in self.sides]
        if "over" in self.ask or len(sides) == 1:
            return [self.ask | side | {"op": "sweep" if "over" in self.ask else "odds"} for side in sides]
        labelled = [side | {"label": label} for side, label in zip(sides, self.labels(), strict=True)]
        return [self.ask | {"op": "compare", "sides": labelled}]
