"""Plays one run after another, with no memo. That is quicker where rules read so much that no case comes twice."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from rulewright.common.errors import NotAllowed, TooBig
from rulewright.core.run.stages import to_the_end
from rulewright.core.run.transaction import Running
from rulewright.odds.model.plan import EXCLUDED, Plan
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.enumerating import Sampled
from rulewright.odds.model.rules.transitions import Transitions
from rulewright.odds.model.states import Variable, frozen
from rulewright.odds.model.steps import Branch, Phase
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.simulation.live_records import LiveRecords, NotDirectly

_PROBING_WORK, _PROBED_ROUNDS = 150_000, 30


class OneByOne:
    """`branches` have no moves. They say what was refused or asked."""

    def __init__(self, plan: Plan, seed: int) -> None:
        self._plan, self._budget, self._deciding = plan, plan.space.budget, plan.deciding
        self._dice, self._tracker = Sampled(seed, self._budget), plan.runner.tracker()
        self._rules = plan.space.rules.using(self._dice, self._tracker, plan.deciding)
        self._running = self._rules._running = Running()
        self._live: Any = LiveRecords(plan.space, self._tracker, self._rules)
        self._bound: dict[Transitions, Callable[[], Any]] = {}
        self._before_each: Callable[[Transitions], None] | None = None
        self.branches: dict[Any, Branch] = {}

    def play(self, runs: int, values: Counter[Any], lengths: Counter[int]) -> None:
        for _ in range(runs):
            rounds, reward = self._run(self._plan.query.ceiling)
            plan, others = self._plan, self._live.others
            if plan.timed and plan.last_round:
                others[plan.last_round] = rounds
            if plan.reward:
                others[plan.reward] = reward + (0 if plan.timed else rounds * plan.terms.rewards.get(ROUNDS, 0))
            value = plan.result.compute(self._live)
            values[value] += 1
            lengths[rounds] += 0 if value is EXCLUDED else 1

    def cases(self) -> float:
        """About how many cases the actions tell apart in all, by what they are known to read. It errs on the low side.

        This is Chao's estimate of the species in a population, from how many were caught once and how many twice.
        """
        caught, met = Counter[Any](), set[Any]()
        reads = {
            action: [each for each in action.features if isinstance(each, Derived | Variable) and each.values]
            for action in self._plan.actions.values()
        }
        if any(each.name in self._plan.space.coarse for features in reads.values() for each in features):
            raise NotDirectly  # the memo keeps less of those than a run does
        self._before_each = lambda action: met.add((action, *map(frozen, map(self._live.read, reads[action]))))
        most = self._budget.spent + _PROBING_WORK
        while self._budget.spent < most:
            self._run(min(self._plan.query.ceiling or _PROBED_ROUNDS, _PROBED_ROUNDS))
            caught.update(met)
            met.clear()
            self._budget.spend(100)
        times = Counter(caught.values())
        return len(caught) + times[1] * (times[1] - 1) / (2 * times[2] + 2)

    def _run(self, ceiling: int | None) -> tuple[int, Any]:
        """Its rounds, and the sum of its rewards."""
        plan, live, rounds, reward = self._plan, self._live, 0, 0
        self._deciding.rules = self._rules
        live.start_again()
        try:
            while rounds != ceiling and not (plan.until and plan.until.compute(live)):
                self._budget.spend(5 + 2 * len(plan.phases))
                rounds += 1
                for phase in plan.phases:
                    played = self._step(phase)
                    if phase.tallies or phase.outcome or phase.forgets:
                        reward += self._keep_count(phase, played)
        except TooBig:
            raise
        except Exception:  # the memoised model says what is wrong, if anything is
            raise NotDirectly from None
        return rounds, reward

    def _step(self, phase: Phase) -> bool:
        """Play the first alternative that can be played, and say if one was."""
        live, refusal = self._live, ""
        for each in phase.alternatives if phase.when is None or phase.when.compute(live) else ():
            if each.when is not None and not each.when.compute(live):
                continue
            live.outcome = {}
            if each.transitions is None:
                return True
            try:
                self._act(each.transitions)
            except NotAllowed as error:
                self._tracker.undo()
                if self._deciding.asked:
                    raise NotDirectly from None
                refusal = refusal or str(error)
                if self._dice.answers:
                    refusal = str(error)
                    break
            else:
                if self._deciding.asked:
                    self._note(phase, "", tuple(self._deciding.asked))
                return True
        if refusal:
            self._note(phase, refusal, ())
        return False

    def _act(self, action: Transitions) -> None:
        if self._before_each:
            self._before_each(action)
        if action not in self._bound:
            arguments = action.action.bind(action.args, self._tracker)
            self._bound[action] = action.action.bound(self._rules, arguments, action.wanted)
        self._dice.answers.clear()
        self._deciding.asked.clear()
        self._running.notices.clear()
        self._budget.spend(action.shared.dice.run_work)
        outcome = self._bound[action]()
        if self._running.then is not None:
            outcome = to_the_end(self._rules, outcome)
        if action.wanted:
            self._live.outcome = {name: frozen(getattr(outcome, name)) for name in action.wanted}
        if self._tracker.writes:
            self._live.keep()

    def _keep_count(self, phase: Phase, played: bool) -> Any:
        """Add to the totals and keep the outcome, as `Phase` does in a move. Gives the reward."""
        live, reward = self._live, 0
        for tally in phase.tallies if played else ():
            amount = tally.amount(live)
            if tally.fold is None:
                reward += amount * tally.factor
            elif amount:
                live.others[tally.variable] = tally.fold(live.read(tally.variable) + amount)
        live.others |= dict.fromkeys(phase.forgets)
        live.others |= {
            variable: live.outcome.get(name) if played else None for name, variable in phase.outcome.items()
        }
        return reward

    def _note(self, phase: Phase, refusal: str, asked: tuple[Any, ...]) -> None:
        if (key := (phase.step, bool(refusal), asked)) not in self.branches:
            branch = self.branches[key] = Branch(step=phase.step)
            branch.refusal, branch.asked = refusal, asked
