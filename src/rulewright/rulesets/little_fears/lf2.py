"""Little Fears with the LF2 house rules: add a die to your stat, and mind your Fear ticks."""

from typing import Annotated, Unpack

from rulewright import About, NewId, NotAllowed, action
from rulewright.common.words import counted

from .creation import Purchases, StartingFear
from .game import LittleFears
from .options import LF2Options
from .outcomes import Belief, Extra, FearCheck, Modifier, Quiz, Result, Roll, Test
from .presentation import guide
from .shared_rules import GrownUp, OpponentStat
from .sheets import NO_EDGE, STATS, Age, Edge, Kid, Stat, Threat
from .threats import Against

BY_THE_GM = About(gm=True, scene=True)
Difficulty = Annotated[int, About("Added to the target. It may be negative.", low=-999, high=999, short="d"), BY_THE_GM]
HighStakes = Annotated[bool, About("A near miss succeeds, at a cost."), BY_THE_GM]
Partial = Annotated[bool | None, About("Spend only the ticks that the table can use."), BY_THE_GM]
Unsafe = Annotated[bool, About("She wakes somewhere unsafe, so her ticks stay.", label="Unsafe sleep"), BY_THE_GM]


class LF2(LittleFears[Kid]):
    name = "lf2"
    title = "Little Fears (Now)"
    kinds = (Kid, Threat)
    rulings = guide.LF2_RULINGS
    options: LF2Options = LF2Options()

    @action
    def quiz(
        self,
        kid: Kid,
        stat: Stat,
        *,
        against: Against = None,
        difficulty: Difficulty = 0,
        high_stakes: HighStakes = False,
        edge: Edge = NO_EDGE,
    ) -> Quiz:
        """Roll a die and add a stat, to reach 7."""
        kid.just_failed_fear = False
        target = self.options.quiz_target + difficulty + self.face(against)
        return self.roll_quiz(kid, stat, target, self.modifiers(kid, edge), "Quiz", high_stakes)

    @action
    def test(
        self,
        kid: Kid,
        stat: Stat,
        opponent: Kid | Threat | None = None,
        *,
        rating: GrownUp = None,
        opponent_stat: OpponentStat = None,
        high_stakes: HighStakes = False,
        edge: Edge = NO_EDGE,
        opponent_edge: Edge = NO_EDGE,
    ) -> Test:
        """Two kids each add a die to a stat. The higher total wins, and both win a tie.

        Against a grown-up or a monster, call for a Quiz with a difficulty instead.
        """
        self.check_sides(kid, opponent, rating, opponent_stat)
        our_modifiers, their_modifiers = self.modifiers(kid, edge), self.modifiers(opponent, opponent_edge)
        if opponent is None:
            self.tell("Against a grown-up or monster, LF2 calls for a Quiz with a difficulty.")
        ours = self.roll_side(kid, stat, 0, our_modifiers)
        theirs = self.roll_side(opponent, opponent_stat or stat, rating or 0, their_modifiers)
        costly = high_stakes and self.options.costly_tests
        result = self.judge(ours.total, theirs.total, costly)
        return Test(result, self.judge(theirs.total, ours.total, costly), ours, theirs)

    @action
    def fear_check(
        self,
        kid: Kid,
        *,
        against: Against = None,
        difficulty: Difficulty = 0,
        partial_discharge: Partial = None,
        edge: Edge = NO_EDGE,
    ) -> FearCheck:
        """Make a Spirit Quiz. Passing earns a tick; failing spends the ticks on the Fear table."""
        target = self.options.quiz_target + difficulty + self.face(against, frightened=True)
        quiz = self.roll_quiz(kid, "spirit", target, self.modifiers(kid, edge), "Fear check")
        kid.just_failed_fear = quiz.result == "failure"
        if quiz.result == "success":
            return self.pass_fear_check(kid, quiz)
        partial = self.options.partial_discharge if partial_discharge is None else partial_discharge
        return self.fail_fear_check(kid, quiz, partial)

    @action
    def belief(
        self,
        kid: Kid,
        *,
        against: Against = None,
        difficulty: Difficulty = 0,
        high_stakes: HighStakes = False,
        edge: Edge = NO_EDGE,
    ) -> Belief:
        """Make a Spirit Quiz with her age as the target. Failure fills an Innocence box."""
        modifiers = self.belief_modifiers(kid, edge)
        target = kid.age + difficulty + self.face(against)
        quiz = self.roll_quiz(kid, "spirit", target, modifiers, "Belief", high_stakes)
        return self.settle_belief(kid, quiz)

    @action
    def sleep(self, kid: Kid, *, unsafe: Unsafe = False) -> None:
        """Sleep, and wake with no ticks, unless she wakes somewhere unsafe."""
        kid.just_failed_fear = False
        if not unsafe:
            kid.ticks = 0
        self.tell(f"{kid.name} sleeps somewhere unsafe." if unsafe else f"{kid.name} sleeps.")

    @action(basis="base", label="Make a kid")
    def create(
        self,
        kid: NewId,
        *,
        age: Age,
        name: str = "",
        fear: StartingFear = 0,
        give_up_innocence: Annotated[bool, About("Give up an Innocence for an extra point.")] = False,
        **choices: Unpack[Purchases],
    ) -> Kid:
        """Make a kid with a Playaround Point for each year, and more for taking Fear or giving up Innocence."""
        extra_points = self.options.points_per_innocence if give_up_innocence else 0
        made = self.make_kid(kid, {"age": age, "name": name, "fear": fear, **choices}, extra_points)
        if give_up_innocence and fear and not self.options.trade_both:
            raise NotAllowed(f"{made.name} can take {fear} Fear or give up 1 Innocence for points, but not both.")
        if give_up_innocence:
            made.innocence -= 1
        return made

    def roll(self, kid: Kid, stat: Stat, modifiers: tuple[Modifier, ...], purpose: str) -> Roll:
        """Feeling Bad or Dizzy counts as Negative Qualities on every roll."""
        if penalty := self.penalty(kid):
            modifiers += (Modifier(self.feeling(kid).title(), -penalty),)
        return Roll(kid.name, stat, kid.stat(stat), self.keep_die(kid, modifiers, purpose), modifiers)

    def roll_quiz(
        self,
        kid: Kid,
        stat: Stat,
        target: int,
        modifiers: tuple[Modifier, ...],
        purpose: str,
        high_stakes: bool = False,
    ) -> Quiz:
        """A Quiz adds a die to the stat, to reach a target."""
        best = kid.stat(stat) + self.options.die
        if best < target and self.judge(best, target, high_stakes) == "failure":
            why = f"the best total is {best}, and it needs {target}"
            self.tell(f"No die can pass this for {kid.name}: {why}.", unless_forced=True)
        roll = self.roll(kid, stat, modifiers, purpose)
        total = roll.kept + roll.rating
        return Quiz(self.judge(total, target, high_stakes), roll.kept, target, roll, total)

    def roll_side(self, kid: Kid | Threat | None, stat: Stat, rating: int, modifiers: tuple[Modifier, ...]) -> Roll:
        """One side of a Test adds a die to its stat."""
        if kid is None or isinstance(kid, Threat):
            return self.roll_rating(kid, rating, modifiers)
        kid.just_failed_fear = False
        return self.roll(kid, stat, modifiers, "Test")

    def judge(self, total: int, target: int, high_stakes: bool) -> Result:
        """Reaching the target succeeds. At high stakes, a near miss succeeds at a cost."""
        if total >= target:
            return "success"
        return "cost" if high_stakes and target - total <= self.options.cost_margin else "failure"

    def pass_fear_check(self, kid: Kid, quiz: Quiz) -> FearCheck:
        """Passing a Fear check earns a tick."""
        return FearCheck.passed(quiz, self.gain_tick(kid))

    def gain_tick(self, kid: Kid) -> int:
        """At the limit, her ticks turn into Fear. Gives the Fear gained."""
        kid.ticks += 1
        if kid.ticks < self.options.tick_limit:
            return 0
        kid.ticks = 0
        self.tell(f"{kid.name} has reached {counted(self.options.tick_limit, 'tick')}, and they turn into Fear.")
        return self.gain_fear(kid, self.options.fear_per_tick_limit)

    def fail_fear_check(self, kid: Kid, quiz: Quiz, partial: bool) -> FearCheck:
        """Failing adds her ticks to a roll on the Fear table. It spends them all, or only those that raised it."""
        table = self.roll_fear_table(kid, kid.ticks)
        kid.ticks = kid.ticks - (table.row - table.die) if partial else 0
        return FearCheck.failed(quiz, table, self.extras(kid))

    def extras(self, kid: Kid) -> tuple[Extra, ...]:
        """On a failed Fear check a Screamer screams, and a Bed Wetter has an accident, whatever the table says."""
        screams: tuple[Extra, ...] = ("scream",) if kid.suffers("Screamer") else ()
        return (*screams, "accident") if kid.suffers("Bed Wetter") else screams

    def starting_points(self, age: int) -> int:
        """A new kid has a Playaround Point for each year of her age."""
        return age * self.options.points_per_year

    def most_traded(self, fear: int) -> int:
        """A new kid trades Fear or Innocence for points."""
        trades = (super().most_traded(fear), self.options.points_per_innocence)
        return sum(trades) if self.options.trade_both else max(trades)

    def over_cap(self, kid: Kid, stat: Stat) -> str | None:
        """A stat is capped at half her age, and only one can be at the very highest."""
        options, rating = self.options, kid.stat(stat)
        cap = min(kid.age // options.years_per_stat, options.highest_stat)
        if rating > cap:
            return f"{stat.title()} {rating} is over the cap of {cap} at age {kid.age}."
        at_highest = sum(kid.stat(each) >= options.highest_stat for each in STATS)
        if rating == options.highest_stat and at_highest > options.stats_at_highest:
            return f"{stat.title()} {rating} makes {at_highest} that high, and the most is {options.stats_at_highest}."
        return None
