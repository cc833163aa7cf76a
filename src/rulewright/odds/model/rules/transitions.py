"""Runs one action's rule down every way that the dice can fall, and says what each way changes."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import gcd
from operator import attrgetter
from typing import Any

from msgspec import Struct

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, NotAllowed, OutOfRange, TooBig
from rulewright.core.clocks_and_lists import LookedCloser
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Choice, KeptChoices
from rulewright.core.run.refusals import Attempt, Offers
from rulewright.core.run.transaction import Running
from rulewright.core.sheets import Sheet, key_for
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.rules.effects import Decision, Effect, Effects, PatchReader, comparable
from rulewright.odds.model.rules.enumerating import Deciding, Enumerating, Sampled, Undecided, Unrepeatable
from rulewright.odds.model.rules.inspection import has_foreign_code
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import StateView, as_bits, frozen

MAX_DECISIONS = 100
"""One after another, in one action."""

_RUNS_TO_TRUST = 40
_MOST_TO_LIST = 30_000  # work, for one state of a simulation
_SAMPLES_TO_COMPARE = 20


class Lottery(Struct, frozen=True):
    """All that an action can do in one state."""

    effects: Effects
    allowed: bool = True
    """False if the rules refuse it before any dice or choice."""
    asked: tuple[Choice, ...] = ()

    @property
    def sure_to_be_refused(self) -> bool:
        return all(effect.refusal for effect, _ in self.effects)


class _RefusedAfterChoice(BaseException):
    """The rule must be run in the slower way that can go back to a choice."""


UNLISTED = Lottery(())
"""In a simulation: it has too many paths to be worth listing, so each run rolls for itself."""


class Transitions(Memo):
    """The lottery that one action, with its inputs, gives in each state. `made` are its choices so far, if begun."""

    def __init__(
        self,
        runner: Runner,
        action: Action,
        args: Mapping[str, Any],
        dice: Enumerating,
        deciding: Deciding,
        made: Sequence[Choice],
    ) -> None:
        super().__init__(runner.space, self._list)
        self.action, self.args = action, args
        self.wanted: list[str] = []
        """The outcome's fields that something reads."""
        self.allowance: float | None = None
        """In a simulation, the work that may still go on listing."""
        named = [args.get(name) for name in action.sheet_inputs]
        ids = [id for value in named for id in (value if isinstance(value, list | tuple) else [value])]
        self.ids = list(dict.fromkeys(id for id in ids if isinstance(id, str)))
        self._keys = [key_for(Sheet, id) for id in self.ids]
        self._runner, self._tracker, self._dice, self._deciding = runner, runner.tracker(), dice, deciding
        self._rules = runner.space.rules.using(dice, self._tracker, KeptChoices(made, deciding) if made else deciding)
        runner.by_result(self._rules, self._tracker)
        self._patches = PatchReader(runner.space, self._rules, self._tracker)
        self._bound: dict[tuple[type, ...], Callable[[], Any]] = {}
        self._listed = 0
        self._rolled = False  # whether a refusal came after dice
        self._goes_back = bool(made)  # until it is seen to be needed, the bare rule gives the same and is quicker

    def play(self, view: StateView, dice: Enumerating) -> Lottery:
        """The lottery in one state, not memoised."""
        lottery = self._play(view, dice)
        if broken := next((effect for effect, _ in lottery.effects if effect.out_of_range), None):
            samples = _SAMPLES_TO_COMPARE if isinstance(dice, Sampled) and self._rolled else 0
            if not lottery.sure_to_be_refused or any(
                not self._play(view, dice).sure_to_be_refused for _ in range(samples)
            ):
                raise self._left_its_range(broken.refusal)
        return lottery

    def _play(self, view: StateView, dice: Enumerating, first: Sequence[Any] = ()) -> Lottery:
        self._rules.dice, self._rules._running = dice, Running()
        self._deciding.asked.clear()
        self._tracker.start(view, self._runner.is_constant)
        try:
            effects = self._tracker.attempt(partial(self._run, view, dice, first))
        except _RefusedAfterChoice:
            self._goes_back = True
            return self._play(view, dice, dice.answers[:] if isinstance(dice, Sampled) else ())
        except TypeError:
            self.space.suspect_stand_ins()
            raise
        refused = len(effects) == 1 and effects[0][0].refusal and not self._rolled and not self._deciding.asked
        return Lottery(effects, not refused, tuple(self._deciding.asked))

    def _left_its_range(self, refusal: str) -> Invalid:
        """Play refuses such a roll, so any odds would be those of a game that drops it. No designer means that."""
        return Invalid(
            f"On some dice and not on others, {self.action.name} is refused. {refusal} Keep the value in its range "
            "with max(…) or min(…), or widen the range, or have the rule refuse before it rolls."
        )

    def _list(self, view: StateView) -> Lottery:
        if self.allowance is None:
            return self._repeatable(view)
        if self.allowance < 100:
            return UNLISTED
        trial = self._dice.budget = Budget(work=int(min(self.allowance, _MOST_TO_LIST)))
        try:
            return self._repeatable(view)
        except TooBig:
            return UNLISTED
        finally:
            self._dice.budget = self.space.budget
            self.allowance -= min(trial.spent, trial.max_work)
            self.space.budget.spend(min(trial.spent, trial.max_work))

    def _repeatable(self, view: StateView) -> Lottery:
        try:
            return self._checked(view) if has_foreign_code(type(self._rules)) else self.play(view, self._dice)
        except Unrepeatable:
            raise Invalid(
                f"The rule {self.action.name} doesn't repeat itself on the same sheets and dice, so it has no odds. "
                "Roll only with self.dice, and keep what it remembers on a sheet."
            ) from None

    def _checked(self, view: StateView) -> Lottery:
        """Watch `random`, and repeat a rule with too few paths for spot checks. The kit does this for our own."""
        self._listed += 1
        runs, before = self._dice.runs, random.getstate()
        lottery, after = self.play(view, self._dice), random.getstate()
        tries = _RUNS_TO_TRUST // (self._listed * (self._dice.runs - runs) or 1)
        for _ in range(max(tries, before != after)):
            again = self.play(view, self._dice)
            if again != lottery and _results(again.effects, view.state) != _results(lottery.effects, view.state):
                raise Unrepeatable
        if before != after != random.getstate():  # only once, and it may have been another thread
            raise Unrepeatable
        return lottery

    def _run(self, view: StateView, dice: Enumerating, first: Sequence[Any]) -> Effects:
        self._rolled = False
        kinds = tuple([type(self._tracker.at(key)) for key in self._keys])
        if type(None) in kinds:
            return ((Effect(refusal=f"There is no sheet {self.ids[kinds.index(type(None))]!r}."), 1),)
        if kinds not in self._bound:
            self._bound[kinds] = self.action.bound(self._rules, self.action.bind(self.args, self._tracker))
        rule = self._bound[kinds]
        if self._tracker.everything:
            rule = partial(self._afresh, rule)
        if not self._goes_back:
            return self._effects(view, dice, rule, first, 0)
        offers: Offers = {}
        effects = self._effects(view, dice, partial(self._going_back, rule, view, offers), first, 0)
        self._deciding.asked |= {offer: None for offer in offers.values() if isinstance(offer, Choice)}
        return effects

    def _going_back(self, rule: Callable[[], Any], view: StateView, offers: Offers) -> Any:
        self._rules.chooser.start()
        self._rules._running = Running()
        attempt = Attempt(self._rules, rule, partial(self._patches.patch, view), offers)
        try:
            return attempt.play()
        finally:
            self.space.budget.spend(10 * attempt.runs)
            for refusal in attempt.refused_by_dice:
                if isinstance(refusal, OutOfRange):
                    raise self._left_its_range(str(refusal))

    def _afresh(self, rule: Callable[[], Any]) -> Any:
        for key in self._keys:
            self._tracker.at(key)
        return rule()

    def _effects(
        self, view: StateView, dice: Enumerating, rule: Callable[[], Any], first: Sequence[Any], depth: int
    ) -> Effects:
        """What can follow some first answers. The inner function runs once for every path, so it is kept short."""
        writes, undo = self._tracker.writes, self._tracker.undo
        wanted: Callable[[Any], Any] | None = attrgetter(*self.wanted) if self.wanted else None
        numbers: dict[Any, int] = {}
        known: dict[Any, int] = {}

        def run() -> int:
            try:
                outcome = rule()
                raw: Any = wanted and wanted(outcome), *writes
                try:
                    number = known.get(raw)
                except (TypeError, LookedCloser):
                    number = known.get(raw := _as_key(raw))
                if number is None:
                    fields = tuple([frozen(getattr(outcome, name)) for name in self.wanted])
                    number = known[raw] = numbers.setdefault(Effect(self._patches.patch(view), fields), len(numbers))
            except NotAllowed as refusal:
                if self._deciding.asked and not self._goes_back:
                    raise _RefusedAfterChoice from None
                effect = Effect(refusal=str(refusal), out_of_range=isinstance(refusal, OutOfRange))
                number = numbers.setdefault(effect, len(numbers))
                self._rolled |= bool(dice.answers)
            except Undecided as undecided:
                number = numbers.setdefault((undecided.args[0], tuple(dice.answers)), len(numbers))
            if writes:
                undo()
            return number

        weights = dice.every_way(run, first)
        dice.budget.spend(25 + 8 * len(known))
        shares = [weights[number] for number in numbers.values()]
        common = gcd(shares[-1], *shares)  # the two ends often share nothing, which settles it at once

        def decide(choice: Choice, so_far: tuple[Any, ...]) -> Effect:
            if depth == MAX_DECISIONS:
                raise dice.budget.too_big(f"more than {MAX_DECISIONS} choices in a row in one action")
            options = [self._effects(view, dice, rule, (*so_far, option), depth + 1) for option in choice.options]
            return Effect(decision=Decision(choice, so_far, tuple(options)))

        effects = [each if isinstance(each, Effect) else decide(*each) for each in numbers]
        return tuple(zip(effects, [share // common for share in shares] if common > 1 else shares, strict=True))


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
