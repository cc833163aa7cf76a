"""Little Fears before the house rules: roll under your stat, or over theirs."""

from collections.abc import Mapping
from typing import Annotated, Any, Unpack

from rulewright import About, Invalid, NewId, Record, action

from .creation import Purchases, StartingFear
from .game import LittleFears
from .options import LF1Options
from .outcomes import Belief, Extra, FearCheck, LF1Quiz, LF1Test, Modifier, Roll
from .presentation import guide
from .shared_rules import GrownUp, OpponentStat
from .sheets import NO_EDGE, Age, Edge, LF1Kid, Stat, Threat
from .threats import Against


class LF1(LittleFears[LF1Kid]):
    name = "lf1"
    title = "Little Fears (Before)"
    kinds = (LF1Kid, Threat)
    rulings = guide.LF1_RULINGS
    options: LF1Options = LF1Options()

    @action
    def quiz(self, kid: LF1Kid, stat: Stat, *, against: Against = None, edge: Edge = NO_EDGE) -> LF1Quiz:
        """Roll a die under a stat."""
        self.face(against)
        kid.just_failed_fear = False
        return self.roll_quiz(kid, stat, self.modifiers(kid, edge), "Quiz")

    @action
    def test(
        self,
        kid: LF1Kid,
        stat: Stat,
        opponent: LF1Kid | Threat | None = None,
        *,
        rating: GrownUp = None,
        opponent_stat: OpponentStat = None,
        edge: Edge = NO_EDGE,
        opponent_edge: Edge = NO_EDGE,
    ) -> LF1Test:
        """Each side rolls a die over the other's stat. If both do, both win."""
        self.check_sides(kid, opponent, rating, opponent_stat)
        our_modifiers, their_modifiers = self.modifiers(kid, edge), self.modifiers(opponent, opponent_edge)
        ours = self.roll_side(kid, stat, 0, our_modifiers)
        theirs = self.roll_side(opponent, opponent_stat or stat, rating or 0, their_modifiers)
        we_win, they_win = ours.kept > theirs.rating, theirs.kept > ours.rating
        if self.options.both_miss_wins and not we_win and not they_win:
            we_win = they_win = True
        return LF1Test("success" if we_win else "failure", "success" if they_win else "failure", ours, theirs)

    @action
    def fear_check(
        self,
        kid: LF1Kid,
        *,
        against: Against = None,
        bed_wetter: Annotated[bool, About("Her Bed Wetter Quality applies this time.", gm=True)] = False,
        edge: Edge = NO_EDGE,
    ) -> FearCheck:
        """Make a Spirit Quiz, and on failure roll on the Fear table. A Screamer just screams."""
        self.face(against)
        modifiers, extras = self.modifiers(kid, edge), self.extras(kid, bed_wetter)
        kid.just_failed_fear = False
        if extras and self.options.screamer_skips == "check":
            return FearCheck(result="skipped", extras=extras, who=kid.name)
        quiz = self.roll_quiz(kid, "spirit", modifiers, "Fear check")
        if quiz.result == "success":
            return FearCheck.passed(quiz)
        kid.just_failed_fear = True
        if extras:
            return FearCheck(result="failure", extras=extras, who=kid.name, quiz=quiz)
        return FearCheck.failed(quiz, self.roll_fear_table(kid))

    @action
    def belief(self, kid: LF1Kid, *, against: Against = None, edge: Edge = NO_EDGE) -> Belief:
        """Roll a die under half her Innocence. Failure fills an Innocence box."""
        self.face(against)
        modifiers = self.belief_modifiers(kid, edge)
        target = kid.innocence // self.options.belief_divisor
        kept = self.roll_under(kid, target, modifiers, "Belief")
        return self.settle_belief(kid, self.judge(Roll(kid.name, "innocence", kid.innocence, kept, modifiers), target))

    @action
    def sleep(self, kid: LF1Kid) -> None:
        """Sleep, and wake with the last fright behind her."""
        kid.just_failed_fear = False
        self.tell(f"{kid.name} sleeps.")

    @action(basis="base", label="Make a kid")
    def create(
        self, kid: NewId, *, age: Age, name: str = "", fear: StartingFear = 0, **choices: Unpack[Purchases]
    ) -> LF1Kid:
        """Make a kid with six Playaround Points, and more for taking Fear."""
        return self.make_kid(kid, {"age": age, "name": name, "fear": fear, **choices})

    def hurt_stat(self, kid: LF1Kid, stat: Stat) -> int:
        """Feeling Bad or Dizzy lowers her stats, but not below 0."""
        return max(0, kid.stat(stat) - self.penalty(kid))

    def roll_quiz(self, kid: LF1Kid, stat: Stat, modifiers: tuple[Modifier, ...], purpose: str) -> LF1Quiz:
        """A Quiz passes on a die under the stat."""
        rating = self.hurt_stat(kid, stat)
        kept = self.roll_under(kid, rating, modifiers, purpose)
        return self.judge(Roll(kid.name, stat, rating, kept, modifiers, kid.stat(stat) - rating), rating)

    def roll_under(self, kid: LF1Kid, target: int, modifiers: tuple[Modifier, ...], purpose: str) -> int:
        """In a Quiz the best die is the lowest."""
        if not self.passes(1, target):
            self.tell(f"No die can pass this for {kid.name}.", unless_forced=True)
        return self.keep_die(kid, modifiers, purpose, low_is_best=True)

    def passes(self, die: int, target: int) -> bool:
        """A die must be under the target."""
        return die <= target if self.options.quiz_inclusive else die < target

    def judge(self, roll: Roll, target: int) -> LF1Quiz:
        """A Quiz succeeds or fails, with nothing between."""
        passed = self.passes(roll.kept, target)
        return LF1Quiz("success" if passed else "failure", roll.kept, target, roll, self.options.quiz_inclusive)

    def roll_side(self, kid: LF1Kid | Threat | None, stat: Stat, rating: int, modifiers: tuple[Modifier, ...]) -> Roll:
        """One side of a Test rolls, and its stat is lowered by its hurts."""
        if kid is None or isinstance(kid, Threat):
            return self.roll_rating(kid, rating, modifiers)
        kept = self.keep_die(kid, modifiers, "Test")
        kid.just_failed_fear = False
        rating = self.hurt_stat(kid, stat)
        return Roll(kid.name, stat, rating, kept, modifiers, kid.stat(stat) - rating)

    def extras(self, kid: LF1Kid, bed_wetter: bool) -> tuple[Extra, ...]:
        """A Screamer screams in place of a Fear check. A Bed Wetter has an accident when the GM says so."""
        if bed_wetter and not kid.suffers("Bed Wetter"):
            raise Invalid(f"{kid.name} doesn't have the Negative Quality Bed Wetter.")
        screams: tuple[Extra, ...] = ("scream",) if kid.suffers("Screamer") else ()
        return (*screams, "accident") if bed_wetter else screams

    def starting_points(self, age: int) -> int:
        """Every new kid has the same Playaround Points, unless a house rule gives some for her age."""
        return self.options.starting_points + age * self.options.points_per_year

    def over_cap(self, kid: LF1Kid, stat: Stat) -> str | None:
        """Every stat has the same cap."""
        cap = self.options.highest_stat
        return f"{stat.title()} {kid.stat(stat)} is over the cap of {cap}." if kid.stat(stat) > cap else None

    def sheet_defaults(self, kind: type[Record], given: Mapping[str, Any]) -> dict[str, Any]:
        """A kid has a Soul."""
        soul = {} if issubclass(kind, Threat) else {"soul": self.options.starting_soul}
        return super().sheet_defaults(kind, given) | soul
