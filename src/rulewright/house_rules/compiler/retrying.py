"""The `retry` step: takes back what the game's action did, keeps what the hooks did, and plays the action again."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rulewright.core.run.outcomes import Outcome
from rulewright.dice.source import Dice, Handful
from rulewright.house_rules.compiler.scope import Frame


class Retries:
    """Made just before an action that a hook may retry."""

    def __init__(self, frame: Frame, play: Callable[[], Any]) -> None:
        self._play = play
        self._savepoint = frame.rules.records.savepoint()
        self._said: list[str] = []
        self._kept: list[Callable[[], object]] = []

    def play(self, frame: Frame) -> None:
        """Play the game's action, noting what it tells the table."""
        notices = _notices(frame)
        earlier = len(notices)
        frame.outcome = self._play()
        self._said = notices[earlier:]

    def keep(self, frame: Frame, again: Callable[[Frame], object]) -> None:
        """Note a step's change, to make it again after a retry, with the names and the outcome that it saw."""
        then = Frame(frame.rules, frame.arguments)
        then.names, then.outcome = dict(frame.names), frame.outcome
        self._kept.append(partial(again, then))

    def retry(self, frame: Frame) -> None:
        if isinstance(first := frame.outcome, Outcome):
            frame.told.insert(frame.position, first.story)
        frame.told.append(lambda: "That try is taken back.")
        frame.position = len(frame.told)
        notices = _notices(frame)
        notices[:] = [notice for notice in notices if notice not in self._said]
        frame.rules.records.roll_back(self._savepoint)
        for again in self._kept:
            again()
        self.play(frame)


class Tape(Dice):
    """Remembers the dice and choices of a `play` step, so that it can be played again with nobody asked twice."""

    def __init__(self, frame: Frame) -> None:
        self._rules = frame.rules
        self._answers: list[tuple[Any, Any]] = []
        self._position = 0

    def rewind(self) -> None:
        self._position = 0

    def summary(self, reading: Any, count: int, sides: int, at_least: int, who: Any, purpose: str) -> int:
        asked = (reading, count, sides, at_least)
        number: int = self._answer(asked, partial(self._rules.dice.summary, *asked, who, purpose))
        return number

    def handful(self, handful: Handful, who: Any, purpose: str) -> Any:
        return self._answer(handful, partial(self._rules.dice.handful, handful, who, purpose))

    def choose(self, who: Any, question: str, options: Any) -> Any:
        return self._answer((question, tuple(options)), partial(self._rules.choose, who, question, options))

    def _answer(self, asked: Any, ask: Callable[[], Any]) -> Any:
        position = self._position
        if position == len(self._answers) or self._answers[position][0] != asked:
            self._answers[position:] = [(asked, ask())]
        self._position += 1
        return self._answers[position][1]


def _notices(frame: Frame) -> list[str]:
    running = frame.rules._running
    return [] if running is None else running.notices
