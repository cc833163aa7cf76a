"""What one action, with its inputs, can do in each state."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from rulewright.common.budget import Budget
from rulewright.common.errors import NotAllowed, TooBig
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Choice, KeptChoices
from rulewright.core.run.needs import IN_TWO
from rulewright.core.run.stages import to_the_end
from rulewright.core.sheets import Sheet, key_for
from rulewright.odds.model.rules.effects import Lottery
from rulewright.odds.model.rules.enumerating import Enumerating
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.running import Rule, Shared
from rulewright.odds.model.rules.stages import HasChoices, Stages
from rulewright.odds.model.states import StateView
from rulewright.odds.model.symbolic.summarising import SummarisedRule

_MOST_TO_LIST = 30_000  # work, for one state of a simulation
_SAMPLES_TO_COMPARE = 20
_NOTHING: Any = None

UNLISTED = Lottery(())
"""In a simulation: it has too many paths to be worth listing, so each run rolls for itself."""


class _HasStages(BaseException):
    """The action has turned out to be in stages, which are quicker to list one by one."""


class Transitions(SummarisedRule):
    """`made` are the action's choices so far, if it has begun. Taken `whole`, its stages are plain calls."""

    def __init__(
        self, shared: Shared, action: Action, args: Mapping[str, Any], made: Sequence[Choice], *, whole: bool
    ) -> None:
        super().__init__(shared, action.name, KeptChoices(made, shared.deciding) if made else None)
        self.action, self.args, self.wanted, self._whole = action, args, shared.wanted, whole
        self.allowance: float | None = None
        """In a simulation, the work that may still go on listing."""
        named = [args.get(name) for name in action.sheet_inputs]
        ids = [id for value in named for id in (value if isinstance(value, list | tuple) else [value])]
        self.ids = list(dict.fromkeys(id for id in ids if isinstance(id, str)))
        self._keys = [key_for(Sheet, id) for id in self.ids]
        self._bound: dict[tuple[Any, ...], Callable[[], Any]] = {}
        self._in_two = IN_TWO.get(action.function)
        self._stages: Stages | None = None
        self._sampling = False

    def has(self, stage: Memo) -> bool:
        return self._stages is not None and stage in self._stages.later.values()

    def bound(self, view: StateView) -> Callable[[], Any]:
        return self._bind(self)

    def go_on(self, view: StateView, value: Any) -> Any:
        if self._whole or self._sampling:
            return to_the_end(self.rules, value)
        self.running.then = None
        raise _HasStages

    def rolled(self, view: StateView, dice: Enumerating) -> Lottery:
        """One way that it goes, at random."""
        self._sampling = True
        lottery = self.play(view, dice)
        [(effect, _)] = lottery.effects
        if effect.out_of_range and lottery.rolled:
            for _ in range(_SAMPLES_TO_COMPARE):
                if not self.play(view, dice).sure_to_be_refused:
                    raise self.left_its_range(effect.refusal)
        return lottery

    def listed(self, view: StateView) -> Lottery:
        self._sampling = False
        if self.allowance is None:
            return self._in_range(view)
        if self.allowance < 100:
            return UNLISTED
        dice = self.shared.dice
        trial = dice.budget = Budget(work=int(min(self.allowance, _MOST_TO_LIST)))
        try:
            return self._in_range(view)
        except TooBig:
            return UNLISTED
        finally:
            dice.budget = self.space.budget
            self.allowance -= min(trial.spent, trial.max_work)
            self.space.budget.spend(min(trial.spent, trial.max_work))

    def _in_range(self, view: StateView) -> Lottery:
        lottery = self._lottery(view)
        for effect, _ in lottery.effects:
            if effect.out_of_range and not lottery.sure_to_be_refused:
                raise self.left_its_range(effect.refusal)
        return lottery

    def _lottery(self, view: StateView) -> Lottery:
        """Each way is tried until the action shows that it needs the next: in one piece, stages together, apart."""
        try:
            if self._stages is None:
                return super().listed(view)
            apart = self._stages.variable is self.space.pending
            return view.read(self._stages.first) if apart else self._stages.together(view)
        except _HasStages:
            self._stages = Stages(self.shared, self._bind, self.space.stage)
        except HasChoices:
            self._stages = Stages(self.shared, self._bind, self.space.pending)
        return self._lottery(view)

    def _bind(self, rule: Rule) -> Callable[[], Any]:
        tracker = rule.tracker
        kinds = tuple([type(tracker.at(key)) for key in self._keys])
        if type(None) in kinds:
            raise NotAllowed(f"There is no sheet {self.ids[kinds.index(type(None))]!r}.")
        if (key := (rule, kinds)) not in self._bound:
            self._bound[key] = self.action.bound(rule.rules, self.action.bind(self.args, tracker), self.wanted)
        bound = self._bound[key]
        if tracker.everything:
            return partial(self._afresh, rule, bound)
        return bound if self._sampling else self._past_needs(rule, bound)

    def _past_needs(self, rule: Rule, bound: Callable[[], Any]) -> Callable[[], Any]:
        """If the action's needs are met, with no dice, choice or change, they needn't be checked on every path."""
        if self._in_two is None or not (isinstance(bound, partial) and bound.func is self.action.function):
            return bound
        (check, rest), rules = self._in_two, rule.rules
        sources, rules.dice, rules.chooser = (rules.dice, rules.chooser), _NOTHING, _NOTHING
        try:
            check(rules, **bound.keywords)
            return bound if rule.tracker.writes else partial(rest, rules, **bound.keywords)
        except Exception:  # the whole rule will meet it again
            return bound
        finally:
            rules.dice, rules.chooser = sources
            rule.tracker.undo()

    def _afresh(self, rule: Rule, bound: Callable[[], Any]) -> Any:
        for key in self._keys:
            rule.tracker.at(key)
        return bound()
