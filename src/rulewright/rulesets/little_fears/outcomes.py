"""The outcome of each roll, and its narration."""

from typing import Annotated, Literal, get_args

from msgspec import Struct

from rulewright import About, Outcome
from rulewright.common.words import counted, listed, signed

Result = Literal["success", "cost", "failure"]
Extra = Literal["scream", "accident"]
Reaction = Annotated[str | None, About(among=lambda rules, _: [row.reaction for row in rules.options.fear_table])]


def _results(cost_needs: str) -> About:
    """Success at a cost is possible only where an option of that name is on."""
    return About(among=lambda rules, _: get_args(Result) if getattr(rules.options, cost_needs, 0) else _PLAIN)


QuizResult = Annotated[Result, _results("cost_margin")]
TestResult = Annotated[Result, _results("costly_tests")]
CheckResult = Annotated[
    Literal["success", "failure", "skipped"],
    About(among=lambda rules, _: (*_PLAIN, "skipped") if hasattr(rules.options, "screamer_skips") else _PLAIN),
]

_PLAIN = ("success", "failure")
_VERDICTS = {"success": "succeeds", "cost": "succeeds at a cost", "failure": "fails"}
_EXTRAS = {"scream": "screams", "accident": "has an accident"}


class Modifier(Struct, frozen=True):
    """Positives (above 0) or negatives, and where they come from."""

    label: str
    dice: int


class Roll(Struct, frozen=True):
    """One side's die and stat. In LF1 `lowered` is what the health penalty took off the stat."""

    who: str
    stat: str
    rating: int
    kept: int
    modifiers: tuple[Modifier, ...]
    lowered: int = 0

    @property
    def total(self) -> int:
        return self.kept + self.rating

    @property
    def die(self) -> str:
        """Such as "die 5 (best of 2: +1 Brave)"."""
        net = sum(modifier.dice for modifier in self.modifiers)
        how = f"{'best' if net > 0 else 'worst'} of {1 + abs(net)}: " if net else ""
        why = ", ".join(f"{signed(modifier.dice)} {modifier.label}" for modifier in self.modifiers)
        return f"die {self.kept} ({how}{why})" if why else f"die {self.kept}"

    @property
    def score(self) -> str:
        """Such as "Feet 3", or "Feet 3 − 1 hurt = 2"."""
        if self.lowered:
            return f"{self.stat.title()} {self.rating + self.lowered} − {self.lowered} hurt = {self.rating}"
        return f"{self.stat.title()} {self.rating}"

    @property
    def sum(self) -> str:
        return f"{self.who}, {self.score} + {self.die} = {self.total}"


class AnyQuiz(Outcome):
    result: QuizResult
    kept: int
    target: int
    roll: Roll

    def gist(self) -> str:
        return f"{self.roll.who} {_VERDICTS[self.result]}."


class Quiz(AnyQuiz):
    """A die and a stat against a target."""

    total: int

    def story(self) -> str:
        return f"{self.roll.sum}, needs {self.target}: {_VERDICTS[self.result]}."


class LF1Quiz(AnyQuiz):
    """A die under a stat."""

    inclusive: bool

    def story(self) -> str:
        needs = f"{self.target} or under" if self.inclusive else f"under {self.target}"
        return f"{self.roll.who}, {self.roll.score}, {self.roll.die}, needs {needs}: {_VERDICTS[self.result]}."


class Test(Outcome):
    """Two totals, one against the other."""

    __test__ = False  # not one for pytest

    result: TestResult
    opponent_result: TestResult
    roll: Roll
    opponent_roll: Roll

    def story(self) -> str:
        return f"{self.roll.sum}, against {self.opponent_roll.sum}: {self.gist()}"

    def gist(self) -> str:
        ours, theirs = self.roll.who, self.opponent_roll.who
        if self.result == self.opponent_result:
            return f"{ours} and {theirs} both {'win' if self.result == 'success' else 'fail'}."
        winner, loser = (ours, theirs) if self.result == "success" else (theirs, ours)
        costly = "cost" in (self.result, self.opponent_result)
        return f"{winner} wins, and {loser} succeeds at a cost." if costly else f"{winner} wins."


class LF1Test(Test):
    """Each side's die against the other's stat."""

    def story(self) -> str:
        sides = ((self.roll, self.opponent_roll), (self.opponent_roll, self.roll))
        return "; ".join(f"{one.who}, {one.die}, needs over {other.score}" for one, other in sides) + f": {self.gist()}"


class TableRoll(Struct, frozen=True):
    """A roll on the Fear table."""

    die: int
    ticks: int
    row: int
    reaction: str
    text: str
    fear_gained: int

    def __str__(self) -> str:
        ticks = f" + {counted(self.ticks, 'tick')}" if self.ticks else ""
        return f"Fear table {self.die}{ticks} → {self.text or self.reaction}."


class FearCheck(Outcome, kw_only=True):
    """A Spirit Quiz, and what came of it."""

    result: CheckResult
    row: int | None = None
    reaction: Reaction = None
    extras: tuple[Extra, ...] = ()
    fear_gained: int = 0
    who: str
    quiz: AnyQuiz | None = None
    table: TableRoll | None = None

    @classmethod
    def failed(cls, quiz: AnyQuiz, table: TableRoll, extras: tuple[Extra, ...] = ()) -> "FearCheck":
        return cls(
            result="failure",
            row=table.row,
            reaction=table.reaction,
            extras=extras,
            fear_gained=table.fear_gained,
            who=quiz.roll.who,
            quiz=quiz,
            table=table,
        )

    @classmethod
    def passed(cls, quiz: AnyQuiz, fear_gained: int = 0) -> "FearCheck":
        return cls(result="success", fear_gained=fear_gained, who=quiz.roll.who, quiz=quiz)

    def story(self) -> str:
        return self._after(self.quiz.story() if self.quiz else f"{self.who} makes no Fear check.")

    def forced_story(self) -> str:
        return self._after(self.quiz.gist()) if self.quiz else self.story()

    def _after(self, check: str, table: str | None = None) -> str:
        parts = [check, table or str(self.table or "")]
        if self.extras:
            extras = f"{self.who} {listed(_EXTRAS[extra] for extra in self.extras)}"
            parts.append(f"{extras} too." if self.table else f"{extras}.")
        return " ".join(filter(None, parts))

    def gist(self) -> str:
        """What she does in her fright is plain to see, even if the threat's numbers are hidden."""
        if self.quiz is None:
            return self.story()
        reaction = f"Fear table → {self.table.text or self.table.reaction}." if self.table else None
        return self._after(self.quiz.gist(), reaction)


class Belief(Outcome):
    """A try at Belief magic."""

    result: QuizResult
    kept: int
    target: int
    innocence_lost: int
    quiz: AnyQuiz

    def story(self) -> str:
        return f"Belief: {self.quiz.story()}"

    def gist(self) -> str:
        return f"Belief: {self.quiz.gist()}"


class Boxed(Outcome):
    """Health boxes filled (above 0) or cleared."""

    who: str
    boxes: int

    def story(self) -> str:
        if not self.boxes:
            return f"{self.who} is no better and no worse."
        return f"{self.who} {'heals' if self.boxes < 0 else 'fills'} {counted(abs(self.boxes), 'box', 'boxes')}."


class Struck(Boxed):
    """A threat's strike, and the health boxes that it filled."""

    threat: str

    def story(self) -> str:
        return f"{self.gist()} {super().story()}"

    def gist(self) -> str:
        return f"{self.threat} strikes."
