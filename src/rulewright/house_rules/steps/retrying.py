"""The `retry` step: takes back what the action did, keeps what the hooks did, and plays the action again."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rulewright.core.ruleset import Ruleset
from rulewright.dice.source import Dice, Handful
from rulewright.house_rules.steps.running import RETRIES, RULES, STORY, Frame, Step, run, spend


class Retries:
    """Plays an action that a hook may retry."""

    def __init__(self, frame: Frame, action: Step) -> None:
        self._action, self._notices = action, frame[RULES]._running.notices
        self._savepoint = frame[RULES].records.savepoint()
        self._kept: list[Callable[[], object]] = []
        self._play(frame)

    def keep(self, frame: Frame, again: Callable[[Frame], object]) -> None:
        """Note a step's change, to make it again after a retry, with the names and the outcome that it saw."""
        spend(frame, len(frame) // 20)
        self._kept.append(partial(again, Frame(frame)))

    def retry(self, frame: Frame) -> None:
        spend(frame, self._action.size + len(self._kept))
        if frame[STORY] is not None:
            frame[STORY].parts.append(lambda: "That try is taken back.")
        del self._notices[self._said]
        frame[RULES].records.roll_back(self._savepoint)
        for again in self._kept:
            again()
        self._play(frame)

    def _play(self, frame: Frame) -> None:
        """The action's own changes are not kept, nor is what it tells the table."""
        earlier, remarks = len(self._notices), frame[STORY] is not None and frame[STORY].remarks
        frame.pop(RETRIES, None)
        run([self._action], frame)
        frame[RETRIES], self._said = self, slice(earlier, len(self._notices))
        if frame[STORY] is not None:
            frame[STORY].remarks = remarks


class Tape(Dice):
    """Remembers the dice and choices of a `play` step, so that it can be played again with nobody asked twice."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self.pools = rules, getattr(rules.dice, "pools", ())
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
