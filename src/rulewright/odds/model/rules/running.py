"""Runs a rule down every way that the dice can fall, and says what each way changes."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import gcd, inf
from operator import attrgetter
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, NotAllowed, OutOfRange
from rulewright.core.clocks_and_lists import LookedCloser
from rulewright.core.run.choices import Choice, Chooser
from rulewright.core.run.refusals import Attempt, Offers
from rulewright.core.run.stages import not_returned
from rulewright.core.run.transaction import Running
from rulewright.dice.source import Dice
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.rules.effects import Changed, Decision, Effect, Effects, Lottery, PatchReader, comparable
from rulewright.odds.model.rules.enumerating import Deciding, Enumerating, Sampled, Undecided, Unrepeatable
from rulewright.odds.model.rules.inspection import has_foreign_code
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import StateView, Variable, as_bits, frozen

MAX_DECISIONS = 100
"""One after another, in one stage."""

_RUNS_TO_TRUST = 40


class Shared(Struct, frozen=True):
    """What all the stages of one action have in common."""

    runner: Runner
    dice: Enumerating
    deciding: Deciding
    action: str
    wanted: list[str]
    """The outcome's fields that something reads."""


class _RefusedAfterChoice(BaseException):
    """The rule must be run in the slower way that can go back to a choice."""


class Rule(Memo):
    """The lottery that a rule gives in each state."""

    calls: Variable | None = None
    """For a later stage, the variable that holds its call."""

    def __init__(self, shared: Shared, name: str, chooser: Chooser | None = None) -> None:
        super().__init__(shared.runner.space, self.listed)
        self.shared, self.name, self.tracker = shared, name, shared.runner.tracker()
        self.rules = self.space.rules.using(shared.dice, self.tracker, chooser or shared.deciding)
        shared.runner.by_result(self.rules, self.tracker)
        self.patches = PatchReader(self.space, self.rules, self.tracker)
        self.running = self.rules._running = Running()
        self.refuses = False
        """Whether it has ever been refused."""
        self.cases = 0
        """How many it has had to tell apart."""
        self._foreign, self._listed = has_foreign_code(type(self.rules)), 0
        self.most_paths: float = 0
        self._rolled = False
        self._goes_back = chooser is not None  # until it is seen to be needed, the bare rule gives the same, quicker

    def bound(self, view: StateView) -> Callable[[], Any]:
        """The rule with its arguments."""
        raise NotImplementedError

    def go_on(self, view: StateView, value: Any) -> Any:
        """Given the value of a stage that has named another: the action's outcome, or the stage's own effect."""
        raise NotImplementedError

    def next_stage(self, function: Callable[..., Any]) -> tuple[Variable, Memo] | None:
        """If this rule may stop before a stage: the variable for its call, and the stage."""
        return None

    def listed(self, view: StateView) -> Lottery:
        dice, self._listed = self.shared.dice, self._listed + 1
        runs = dice.runs
        try:
            if self._listed > self.shared.runner.few and (lottery := self._on_symbols(view)):
                return lottery
            watched = self._foreign and (self._listed <= _RUNS_TO_TRUST or self.space.lessons.random_moved)
            return self._watched(view, dice) if watched else self.play(view, dice)
        except Unrepeatable:
            raise Invalid(
                f"The rule {self.name} doesn't repeat itself on the same sheets and dice, so it has no odds. "
                "Roll only with self.dice, and keep what it remembers on a sheet."
            ) from None
        except RecursionError:
            dice.endless = True
            raise dice.budget.too_big(f"more calls, one inside another, than Python allows in {self.name}") from None
        finally:
            if dice.runs - runs > self.most_paths or dice.endless:
                self.most_paths, dice.endless = inf if dice.endless else dice.runs - runs, False
                paths = self.shared.runner.paths
                paths[self.name] = max(paths.get(self.name, 0), self.most_paths)

    def start(self, view: StateView, dice: Dice) -> None:
        """Get ready to run in a state."""
        deciding, running = self.shared.deciding, self.running
        self.rules.dice, deciding.rules = dice, self.rules
        deciding.asked.clear()
        if running.notices or running.approvals:
            running.roll_back(_NOTHING_SAID)
        self.tracker.start(view, self.shared.runner.is_constant, self.space.varying)

    def play(self, view: StateView, dice: Enumerating, first: Sequence[Any] = ()) -> Lottery:
        """The lottery in one state, not memoised."""
        self.start(view, dice)
        try:
            effects = self.tracker.attempt(partial(self._run, view, dice, first))
        except _RefusedAfterChoice:
            self._goes_back = True
            return self.play(view, dice, dice.answers[:] if isinstance(dice, Sampled) else ())
        except TypeError:
            self.space.suspect_stand_ins()
            raise
        return Lottery(effects, tuple(self.shared.deciding.asked), self._rolled)

    def left_its_range(self, refusal: str) -> Invalid:
        """Play refuses such a roll, so any odds would be those of a game that drops it. No designer means that."""
        return Invalid(
            f"On some dice and not on others, {self.shared.action} is refused. {refusal} Keep the value in its range "
            "with max(…) or min(…), or widen the range, or have the rule refuse before it rolls."
        )

    def _on_symbols(self, view: StateView) -> Lottery | None:
        """See `SummarisedRule`. None if the rule must be run as usual."""
        raise NotImplementedError

    def _watched(self, view: StateView, dice: Enumerating) -> Lottery:
        """Repeat a rule with too few paths for spot checks, and watch `random`. The kit does this for our own."""
        state_of_random = random.getstate if self.space.lessons.random_moved else tuple
        runs, before = dice.runs, state_of_random()
        lottery, after = self.play(view, dice), state_of_random()
        tries = _RUNS_TO_TRUST // (self._listed * (dice.runs - runs) or 1)
        for _ in range(max(tries, before != after)):
            again = self.play(view, dice)
            if again != lottery and _results(again.effects, view.state) != _results(lottery.effects, view.state):
                raise Unrepeatable
        if before != after != state_of_random():  # only once, and it may have been another thread
            raise Unrepeatable
        return lottery

    def _run(self, view: StateView, dice: Enumerating, first: Sequence[Any]) -> Effects:
        self._rolled = False
        try:
            rule = self.bound(view)
        except NotAllowed as refusal:
            return ((Effect(refusal=str(refusal)), 1),)
        offers: Offers = {}
        if self._goes_back:
            rule = partial(self._going_back, partial(self._and_on, rule, view), view, offers)
        try:
            effects = self._effects(view, dice, rule, first, 0)
        except RecursionError:
            self.running.then = None  # it may have struck between naming a stage and returning it
            raise
        finally:
            if (then := self.running.then) is not None:
                self.running.then = None
                raise not_returned(then)
        if offers:
            self.shared.deciding.asked |= {offer: None for offer in offers.values() if isinstance(offer, Choice)}
        return effects

    def _and_on(self, rule: Callable[[], Any], view: StateView) -> Any:
        value = rule()
        return value if self.running.then is None else self.go_on(view, value)

    def _going_back(self, rule: Callable[[], Any], view: StateView, offers: Offers) -> Any:
        self.rules.chooser.start()
        self.running.roll_back(_NOTHING_SAID)
        attempt = Attempt(self.rules, rule, partial(self.patches.patch, view), offers)
        try:
            return attempt.play()
        finally:
            self.running.choices.clear()
            self.space.budget.spend(20 + 15 * attempt.runs)
            for refusal in attempt.refused_by_dice:
                if isinstance(refusal, OutOfRange):
                    raise self.left_its_range(str(refusal))

    def _effects(
        self, view: StateView, dice: Enumerating, rule: Callable[[], Any], first: Sequence[Any], depth: int
    ) -> Effects:
        """What can follow some first answers. The inner function runs once for every path, so it is kept short."""
        writes, undo, running, names = self.tracker.writes, self.tracker.undo, self.running, self.shared.wanted
        wanted: Callable[[Any], Any] | None = attrgetter(*names) if names else None
        numbers: dict[Any, int] = {}
        known: dict[Any, int] = {}

        def run() -> int:
            try:
                outcome = rule()
                if running.then is not None:
                    outcome = self.go_on(view, outcome)
                if type(outcome) is Effect:
                    number = numbers.setdefault(outcome, len(numbers))
                else:
                    raw: Any = wanted and wanted(outcome), *writes
                    try:
                        number = known.get(raw, -1)
                    except (TypeError, LookedCloser):
                        number = known.get(raw := _as_key(raw), -1)
                    if number < 0:
                        fields = tuple([frozen(getattr(outcome, name)) for name in names])
                        effect = Effect(self.patches.patch(view) if writes else (), fields)
                        number = known[raw] = numbers.setdefault(effect, len(numbers))
                if dice.answers:
                    self._rolled = True
            except NotAllowed as refusal:
                if self.shared.deciding.asked and not self._goes_back:
                    raise _RefusedAfterChoice from None
                effect = Effect(refusal=str(refusal), out_of_range=isinstance(refusal, OutOfRange))
                number, self.refuses = numbers.setdefault(effect, len(numbers)), True
                self._rolled |= bool(dice.answers)
            except Undecided as undecided:
                number = numbers.setdefault((undecided.args[0], tuple(dice.answers), Changed.by(writes)), len(numbers))
            if writes:
                undo()
            return number

        weights = dice.every_way(run, first)
        dice.budget.spend(15 + 6 * max(len(known), len(numbers)))
        if len(numbers) == 1 and type(only := next(iter(numbers))) is Effect:
            return ((only, 1),)
        shares = [weights[number] for number in numbers.values()]
        common = gcd(shares[-1], *shares)  # the two ends often share nothing, which settles it at once

        def decide(choice: Choice, so_far: tuple[Any, ...], changed: tuple[Changed, ...]) -> Effect:
            if depth == MAX_DECISIONS:
                dice.endless = True
                raise dice.budget.too_big(f"more than {MAX_DECISIONS} choices in a row in one action")
            options = [self._effects(view, dice, rule, (*so_far, option), depth + 1) for option in choice.options]
            call = [view.read(self.calls)] if depth and self.calls else []  # the state has let go of it by then
            told = (*call, *so_far, *changed)
            return Effect(decision=Decision(choice, told, tuple(options)))

        effects = [each if isinstance(each, Effect) else decide(*each) for each in numbers]
        return tuple(zip(effects, [share // common for share in shares] if common > 1 else shares, strict=True))


_NOTHING_SAID = Running().savepoint()


def _as_key(raw: tuple[Any, ...]) -> Any:
    """An outcome's fields and some writes, among which is a stand-in, a list, a dict or a record."""
    key = raw[0], *[(tracked, name, comparable(value)) for tracked, name, value in raw[1:]]
    try:
        hash(key)
    except TypeError:
        return repr(key)
    return key


def _results(effects: Effects, state: int) -> frozenset[tuple[Any, Fraction]]:
    """Effects by where they lead, since a patch may or may not include a write that changes nothing."""
    weights = Counter[Any]()
    for effect, weight in effects:
        keep, bits = as_bits(effect.patch)
        options = effect.decision and tuple(_results(each, state) for each in effect.decision.options)
        weights[state & keep | bits, effect.outcome, effect.refusal, options] += weight
    total = weights.total()
    return frozenset((result, Fraction(weight, total)) for result, weight in weights.items())
