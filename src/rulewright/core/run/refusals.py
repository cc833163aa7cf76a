"""What a refusal means once somebody has made a choice. Play and the odds both run rules through here.

She goes back to that choice without that option, and the dice from before it stand. With no option left, she goes back
to the choice before, and with none of those the action is refused. An option that is sure to be refused is not offered.

Dice and answers are asked for once each, in order, and those on a refused path are not used again. So a replay from the
same dice and answers takes the same path, meets the same refusal, and ends in the same place.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Forbidden, NotAllowed
from rulewright.common.words import quoted
from rulewright.core.run.choices import Choice, Chooser, Option
from rulewright.core.run.replaying import EveryWay, RealReplay, Replay
from rulewright.dice.rollers import Entered, Kept, Roller
from rulewright.dice.source import Dice, Pool

T = TypeVar("T")

Offers = dict[tuple[Any, ...], Choice | NotAllowed]
"""After some dice and answers: the next choice as it is offered, or why none of its options can be."""

# Past either limit an option is offered untried. If it is then refused, she is sent back all the same.
_LOOK_AHEAD_WORK = 30_000
_LOOK_AHEAD_ANSWERS = 100
_RUN_WORK = 50


class NewChoice(BaseException):
    """The rule is stopped so that the options can be tried. No rule should catch this."""


class _Stopping(Chooser):
    def answer(self, choice: Choice) -> Option:
        raise NewChoice(choice)


STOP_AT_A_CHOICE = _Stopping()


class Attempt(Generic[T]):
    """One call of a rule, on the dice, chooser and records of running `rules`.

    `check` raises `NotAllowed` if the records can't stay as the rule has left them. `offers` may be shared by attempts
    that start from the same records.
    """

    def __init__(self, rules: Any, rule: Callable[[], T], check: Callable[[], object], offers: Offers) -> None:
        self._rules, self._rule, self._check, self._offers = rules, rule, check, offers
        self._dice, self._chooser, self._running = rules.dice, rules.chooser, rules._running
        self._start = rules.records.savepoint(), self._running.savepoint()
        self._answers: list[Any] = []
        self._choices: list[tuple[int, Choice, int | None]] = []
        """Those that stand: each one's place among the answers, and if it was asked, among the choices made."""
        self._again: Choice | None = None
        """What is left of the choice that she has been sent back to."""
        self._told: list[str] = []
        self.runs = 0
        self.refused_by_dice: list[NotAllowed] = []
        """The refusals that sent her back after more dice."""

    def play(self, rolled: Sequence[Pool] = ()) -> T:
        """`rolled` are the pools from before the first choice, if the rule has been run that far already."""
        if rolled:
            with suppress(NewChoice):
                self._run(self._answers, Kept(rolled, Entered([])), STOP_AT_A_CHOICE.answer)
        while True:
            try:
                value = self._run(self._answers, self._dice, self._choose)
                if self._choices:
                    self._check()
                return value
            except NewChoice as new:
                self._offers[self._so_far()] = self._look_ahead(new.args[0])
            except Forbidden:  # it is about who asked, not about the rules
                raise
            except NotAllowed as refusal:
                if not self._go_back(refusal):
                    raise

    def _run(self, answers: list[Any], dice: Dice, choose: Callable[[Choice], Option]) -> T:
        rules = self._rules
        if self.runs:
            rules.records.roll_back(self._start[0])
            self._running.roll_back(self._start[1])
            self._running.notices += self._told
        self.runs += 1
        rules.dice = rules.chooser = (RealReplay if isinstance(self._dice, Roller) else Replay)(answers, dice, choose)
        try:
            return self._rule()
        finally:
            rules.dice, rules.chooser = self._dice, self._chooser

    def _choose(self, choice: Choice) -> Option:
        choice, self._again = self._again or self._offered(choice), None
        made, place = self._running.choices, len(self._answers)
        if not choice.options[1:]:
            self._choices.append((place, choice, None))
            return choice.options[0]
        answer: Option = self._chooser.answer(choice)
        self._choices.append((place, choice, len(made)))
        made.append(replace(choice, answer=answer))
        return answer

    def _offered(self, choice: Choice) -> Choice:
        if len(self._answers) > _LOOK_AHEAD_ANSWERS:
            return choice
        offer = self._offers.get(self._so_far())
        if offer is None:
            raise NewChoice(choice)
        if isinstance(offer, NotAllowed):
            raise offer.with_traceback(None)
        return offer

    def _so_far(self) -> tuple[Any, ...]:
        return tuple([each.faces if type(each) is Pool else each for each in self._answers])

    def _go_back(self, refusal: NotAllowed) -> bool:
        """Take back the last choice that has another option, and all that came after it. False if there is none."""
        if self._choices and len(self._answers) > self._choices[-1][0] + 1:
            self.refused_by_dice.append(refusal)
        while self._choices:
            place, choice, made_at = self._choices.pop()
            option, made = self._answers[place], self._running.choices
            del self._answers[place:]
            if made_at is not None:
                made[made_at] = replace(made[made_at], refused=(*choice.refused, option))
            if (left := choice.without(option)).options:
                self._again = left
                self._told.append(f"{quoted(option)} is taken back: {refusal}")
                return True
        return False

    def _look_ahead(self, choice: Choice) -> Choice | NotAllowed:
        budget, left, refusals = Budget(work=_LOOK_AHEAD_WORK), choice, []
        for option in choice.options:
            with suppress(Exception):  # too many ways to try, or a mistake that she will meet only if she chooses it
                if refusal := self._sure_refusal(option, budget):
                    left = left.without(option)
                    refusals.append(refusal)
        return left if left.options else refusals[0]

    def _sure_refusal(self, option: Option, budget: Budget) -> NotAllowed | None:
        """Why an option is refused, if it is whatever the later dice and choices are."""
        answers, ways = [*self._answers, option], EveryWay(budget)
        while True:
            budget.spend(_RUN_WORK)
            try:
                self._run(answers, ways, ways.choose)
                self._check()
                return None
            except NotAllowed as refusal:
                if not ways.advance(answers):
                    return refusal
