"""Dice and answers for running a rule again as far as it had got, and for trying each way on from there."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright.common.budget import Budget
from rulewright.common.errors import TooBig
from rulewright.core.run.choices import Choice, Chooser, Option
from rulewright.dice.rollers import Roller
from rulewright.dice.source import Dice, Handful, Pool, Reading, Who


class Replay(Dice, Chooser):
    """Gives a rule the `answers` that it has had from dice and choices, in order, and then gets and adds new ones."""

    def __init__(self, answers: list[Any], dice: Dice, choose: Callable[[Choice], Option]) -> None:
        self._answers, self._dice, self._choose = answers, dice, choose
        self._earlier = iter(answers[:])
        self.budget: Budget | None = getattr(dice, "budget", None)

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        return self._next(self._dice.summary, reading, count, sides, at_least, who, purpose)

    def all_succeed(self, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        return self._next(self._dice.all_succeed, count, sides, at_least, who, purpose)

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        return self._next(self._dice.handful, handful, who, purpose)

    def answer(self, choice: Choice) -> Any:
        return self._next(self._choose, choice)

    def _next(self, ask: Callable[..., Any], *asked: Any) -> Any:
        for answer in self._earlier:
            return answer
        answer = ask(*asked)
        self._answers.append(answer)
        return answer


class RealReplay(Replay, Roller):
    """The same in real play, where `notation.roll(text, self.dice)` asks for whole pools with their faces."""

    def __init__(self, answers: list[Any], dice: Dice, choose: Callable[[Choice], Option]) -> None:
        super().__init__(answers, dice, choose)
        self.pools = getattr(dice, "pools", [])

    def roll(self, pool: Pool) -> Pool:
        self.fill(pool)
        return pool

    def _roll(self, pool: Pool) -> Pool:
        if not isinstance(self._dice, Roller):
            raise TooBig("A pool has too many ways to fall to try them all.")
        return self._dice.roll(pool)

    def fill(self, pool: Pool) -> None:
        rolled = self._next(self._roll, pool)
        pool.faces, pool.value = rolled.faces, rolled.value


class EveryWay(Dice):
    """Answers dice and choices in each possible way in turn, depth first. Nothing is really rolled."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._untried: list[Iterator[Any]] = []

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        return self.handful((reading, count, sides, at_least), who, purpose)

    def all_succeed(self, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        return self._first_of(dict.fromkeys(count < 1 or face >= at_least for face in (sides, 1)))

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        from rulewright.dice.handful_odds import pool_odds  # slow to load, and most play has no need of it

        return self._first_of(answer for answer, _ in pool_odds(handful, self.budget)[0])

    def choose(self, choice: Choice) -> Any:
        return self._first_of(choice.options)

    def advance(self, answers: list[Any]) -> bool:
        """Change the last of these answers to those of the next way. False once all have been tried."""
        while self._untried:
            for answer in self._untried[-1]:
                answers[-1] = answer
                return True
            self._untried.pop()
            answers.pop()
        return False

    def _first_of(self, answers: Iterable[Any]) -> Any:
        self.budget.spend(10)
        self._untried.append(iter(answers))
        return next(self._untried[-1])
