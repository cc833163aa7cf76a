"""The outcome of each action, and its narration."""

from typing import Annotated, Literal

from msgspec import Struct

from rulewright import About, Outcome
from rulewright.common.words import counted

from .sheets import Hazard


def _successes(number: int) -> str:
    return counted(number, "success", "successes")


def _dice(number: int) -> str:
    return counted(number, "die", "dice") if number else "no dice (the lowest of a pair)"


def _fallen(figures: int, mob: bool) -> str:
    return f", and {counted(figures, 'figure falls', 'figures fall')}" if mob and figures else ""


class Check(Outcome):
    """A plain roll."""

    successes: int
    who: str
    stat: str
    dice: int

    def story(self) -> str:
        return f"{self.who}, {self.stat.title()}, {_dice(self.dice)}: {_successes(self.successes)}."

    def gist(self) -> str:
        return f"{self.who}: {_successes(self.successes)}."


class ReactionRoll(Struct, frozen=True):
    """The dice of a Reaction Check: how many figures passed, and how many successes they lacked in all."""

    dice: int
    successes: int
    passed: int
    failed_by: int


class Reaction(Outcome, kw_only=True):
    """A Reaction Check. One that does damage has `failed_by`; one that doesn't has `passed` and `failed`."""

    result: Annotated[Literal["success", "failure", "both"], About(labels=(("both", "Partial pass"),))]
    successes: int
    difficulty: int
    passed: int | None = None
    failed: int | None = None
    failed_by: int | None = None
    damage: int = 0
    figures_lost: int = 0
    effects: tuple[str, ...] = ()
    who: str
    dice: int
    figures: int
    check: Hazard
    hazard: Annotated[str | None, About("The name of the hazard, if it was one.")] = None
    split_into: Annotated[str | None, About("The id of the mob made of those who failed.")] = None

    def story(self) -> str:
        rolled = f"{self.check.stat.title()}, {_dice(self.dice)}: {_successes(self.successes)}"
        return f"{self.who}{self._against()}, {rolled}{self._arithmetic()}.{self._effects()}"

    def _against(self) -> str:
        return f" against {self.hazard[0].upper()}{self.hazard[1:].replace('_', ' ')}" if self.hazard else ""

    def _effects(self) -> str:
        check = self.check
        on_success = f" On success: {check.on_success}." if check.on_success and self.result != "failure" else ""
        on_failure = f" On failure: {check.on_failure}." if check.on_failure and self.result != "success" else ""
        return on_success + on_failure

    def _arithmetic(self) -> str:
        if not self.check.increment and self.figures > 1:
            return f", needs {self.difficulty} for each figure: {self.passed} of {self.figures} pass"
        each = f"{self.difficulty // self.figures} × {self.figures} figures = " if self.figures > 1 else ""
        if not self.damage:
            return f", needs {each}{self.difficulty}: {'passes' if self.result == 'success' else 'fails'}"
        harm = f"{self.failed_by} × DI {self.check.increment} = {self.damage} damage"
        fallen = _fallen(self.figures_lost, mob=max(self.figures, self.figures_lost) > 1)
        return f", needs {each}{self.difficulty}: fails by {harm}{fallen}"

    def gist(self) -> str:
        verdict = {"success": "passes", "failure": "fails", "both": "partly passes"}[self.result]
        return f"{self.who} {verdict} a {self.check.stat.title()} Reaction Check{self._against()}.{self._effects()}"


class PowerUsed(Outcome):
    """A power, and each target's Reaction Check."""

    who: str
    power: str
    reactions: dict[str, Reaction]

    def story(self) -> str:
        return "\n".join([f"{self.who} uses {self.power}.", *(each.story() for each in self.reactions.values())])

    def gist(self) -> str:
        return "\n".join([f"{self.who} uses {self.power}.", *(each.gist() for each in self.reactions.values())])

    def by_sheet(self) -> dict[str, Reaction]:
        return self.reactions


class Treatment(Outcome):
    """A try at closing a wound."""

    successes: int
    before: int
    after: int
    who: str

    def story(self) -> str:
        now = "gone" if not self.after else f"D{self.after}" if self.successes else f"still D{self.after}"
        rolled = f"{_dice(self.before)}: {_successes(self.successes)}"
        return f"{self.who} treats a D{self.before} wound, {rolled}, so it is {now}."

    def gist(self) -> str:
        return f"{self.who} treats a wound."


class Harm(Outcome):
    """Damage taken: the rule's full figure, even past the last of the Health."""

    damage: int
    figures_lost: int
    who: str
    mob: bool

    def story(self) -> str:
        return f"{self.who} takes {self.damage} damage{_fallen(self.figures_lost, self.mob)}."

    def gist(self) -> str:
        return f"{self.who} takes damage."


class TurnEnd(Outcome):
    """The end of a turn, and the bleeding that comes with it."""

    damage: int
    who: str
    was_down: Annotated[bool, About("It had no Health for its wounds to take.")] = False

    def story(self) -> str:
        if self.was_down:
            return f"{self.who} is down, with no Health left to lose."
        return f"{self.who} ends the turn{f', and bleeds for {self.damage}' if self.damage else ''}."

    def gist(self) -> str:
        return self.story() if self.was_down else f"{self.who} ends the turn{', bleeding' if self.damage else ''}."


class Strike(Outcome):
    """An attack."""

    successes: int
    defense: int
    blocked: int
    damage: int
    figures_lost: int
    who: str
    target: str
    using: str
    stat: str
    dice: int
    mob: bool

    def story(self) -> str:
        rolled = f"{self._attacks()}, {self.stat.title()}, {_dice(self.dice)}: {_successes(self.successes)}"
        if not self.successes:
            return f"{rolled}, a miss. (Attacks are inferred rules.)"
        blocks = f"Defense {self.defense} blocks {self.blocked}: {self.damage} damage"
        return f"{rolled}. {blocks}{_fallen(self.figures_lost, self.mob)}. (Attacks are inferred rules.)"

    def gist(self) -> str:
        return f"{self._attacks()}: {self.damage} damage. (Attacks are inferred rules.)"

    def _attacks(self) -> str:
        return f"{self.who} attacks {self.target}{f' with {self.using}' if self.using else ''}"


class Resistance(Outcome):
    """Hits against Resolve."""

    resolve: int
    blocked: int
    drained: int
    who: str

    def story(self) -> str:
        hits = counted(self.blocked + self.drained, "hit")
        return f"{self.who} resists {hits}. Resolve {self.resolve} blocks {self.blocked}: {self.drained} drained."

    def gist(self) -> str:
        return f"{self.who} resists."


class Turn(Outcome):
    """Whose turn it now is. `turn` is null when nobody is left standing."""

    round: int
    turn: str | None
    who: str
    ended: TurnEnd | None = None
    order: tuple[str, ...] = ()

    def story(self) -> str:
        return f"{self.ended.story()} {self._news()}" if self.ended else self._news()

    def gist(self) -> str:
        return f"{self.ended.gist()} {self._news()}" if self.ended else self._news()

    def _news(self) -> str:
        order = f"Initiative: {', '.join(self.order)}. " if self.order else ""
        return f"{order}Round {self.round}: {self.who} to act." if self.turn else "Nobody is left standing."
