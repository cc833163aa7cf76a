"""An action in stages. Each is memoised on its arguments and on what it reads.

Where nobody has a choice left to make, the stages are put together as one lottery, and the graph never sees them.
Under best play they stay apart, and the graph has states between them.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NoReturn

from rulewright.common.errors import Endless, OutOfRange
from rulewright.core.run.choices import Choice
from rulewright.core.run.stages import MAX_STAGES, Then, to_the_end
from rulewright.core.sheets import TRACKED
from rulewright.odds.model.lessons import StartAgain
from rulewright.odds.model.rules.calls import Call, NotAValue, can_change, packed, unpacked
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.effects import Effect, Lottery
from rulewright.odds.model.rules.elimination import Row, Trapped, endings
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.running import Rule, Shared
from rulewright.odds.model.states import Feature, StateView, Variable
from rulewright.odds.model.symbolic.summarising import SummarisedRule

Moves = list[tuple[int, int, int, Effect | None]]
"""A lottery's patches as masks, each with its weight, and with its effect if that ends the action."""

Bind = Callable[[Rule], Callable[[], Any]]
"""Gives an action's first stage, on a rule's own records."""


_BATCH = 1_000  # work paid for at once


class HasChoices(Exception):
    """Best play has a choice to make part-way, so the stages can't be put together."""


class Stage(SummarisedRule):
    """One stage. Its call is in the state, and each of its effects names the next or ends the action."""

    def __init__(self, stages: "Stages", function: Callable[..., Any] | None) -> None:
        super().__init__(stages.shared, function.__name__ if function else stages.shared.action)
        self.function, self._stages, self.calls = function, stages, function and stages.variable
        self._next: dict[tuple[Any, ...], tuple[Variable, int]] = {}
        self._paused: Effect | None = None

    def bound(self, view: StateView) -> Callable[[], Any]:
        function, variable, at = self.function, self._stages.variable, self.tracker.at
        if function is None:
            return self._stages.bind(self)
        args = view.read(variable).args
        if self.tracker.everything or any(map(can_change, args)):
            return lambda: function(self.rules, *[unpacked(each, at) for each in args])
        values = [unpacked(each, at) if type(each) is tuple else each for each in args]
        return partial(function, self.rules, *values)

    def next_stage(self, function: Callable[..., Any]) -> tuple[Variable, Memo] | None:
        if (joined := self.space.lessons.joined) and (self.shared.action, function.__name__) in joined:
            return None
        return self._stages.variable, self._stages.of(function)

    def go_on(self, view: StateView, value: Any) -> Any:
        if type(value) is Then and value is self.running.then:  # as is usual, and quicker
            self.running.then = None
            if self._can_pause(view, value):
                return self._paused
            self.running.then = value
        value = to_the_end(self.rules, value, partial(self._can_pause, view))
        return self._paused if type(value) is Then else value

    def listed(self, view: StateView) -> Lottery:
        lottery = Rule.listed(self, view)
        if self.refuses and self.function and self._stages.variable is self.space.pending:
            self._stages.join([self])
        return lottery

    def _can_pause(self, view: StateView, then: Then) -> bool:
        """Not while a state couldn't hold it all. A value may leave its range, so long as it is back by the end."""
        if self.space.lessons.joined and self.next_stage(then.function) is None:
            return False
        # Most calls pass only whole numbers and sheets, and come again and again.
        key = then.function, *[each if type(each) is int else TRACKED.get(id(each)) for each in then.args]
        try:
            patch = self.patches.patch(view) if self.tracker.writes else ()
            if self.patches.would_be_tidied(self.tracker.writes):
                return False
            call = None if self.tracker.moved else self._next.get(key)
            if call is None:
                variable, args = self._stages.variable, packed(then.args, self.tracker)
                call = variable, variable.write(Call(self._stages.of(then.function), args))
                if None not in key and not self.tracker.moved:
                    self._next[key] = call
        except (NotAValue, OutOfRange):
            return False
        self._paused = Effect((*patch, call), goes_on=True)
        return True


class Stages:
    """The stages of one action with its inputs. `variable` holds the call of the next."""

    def __init__(self, shared: Shared, bind: Bind, variable: Variable) -> None:
        self.shared, self.bind, self.variable = shared, bind, variable
        self.first = Stage(self, None)
        self.later: dict[Callable[..., Any], Stage] = {}
        self._moves: dict[tuple[Stage, int], Moves] = {}
        """By stage, and by the code of its lottery."""
        self._written: set[Variable] = set()
        self._reads: tuple[Any, list[Feature]] = None, []
        """What the whole last depended on, after the things that decide that."""

    def of(self, function: Callable[..., Any]) -> Stage:
        return self.later.get(function) or self.later.setdefault(function, Stage(self, function))

    def join(self, refusing: list[Stage]) -> NoReturn:
        """A refusal sends a player back to her last choice, so the stage that asks must play on as far as it."""
        self.first.space.lessons.joined += [(self.shared.action, stage.name) for stage in refusing]
        raise StartAgain

    def together(self, view: StateView) -> Lottery:
        """The lottery of the whole action, however its stages loop."""
        view.read(self.first)
        met: dict[tuple[Stage, int], Moves] = {}
        rows = self._walk(view.state, met)
        stages = {stage: None for stage, _ in met}
        self._note_reads(view, stages)
        lotteries = [stage.values[code] for stage, code in met]
        asked: tuple[Choice, ...] = tuple(dict.fromkeys(choice for each in lotteries for choice in each.asked))
        if asked and (refusing := [stage for stage in stages if stage.refuses and stage.function]):
            self.join(refusing)
        try:
            ends = endings(rows, self.shared.dice.budget)
        except Trapped as trapped:
            stage = self.variable.read(trapped.args[0]).stage
            raise Endless(
                f"{self.shared.action} may never end: it can get where {stage.name} leads back to itself for ever. "
                "Give the rule a way out, or answer its choices so that it takes one."
            ) from None
        self.shared.dice.budget.spend(10 + len(ends) * (2 + len(self._written)))
        effects = tuple([(self._effect(view.state, end), weight) for end, weight in ends.items()])
        return Lottery(effects, asked, any(each.rolled for each in lotteries))

    def _walk(self, start: int, met: dict[tuple[Stage, int], Moves]) -> dict[Hashable, Row]:
        """The moves out of each state between stages, depth first. But for loops, each leads only to later ones.

        An end is a state with its last effect, or a refusal.
        """
        budget, variable = self.shared.dice.budget, self.variable
        rows: dict[Hashable, Row] = {}
        finished: list[int] = []
        waiting, depth, work = [start], 0, 0
        while waiting:
            state = waiting.pop()
            if state < 0:
                finished.append(~state)
                depth -= 1
            elif state not in rows:
                stage = variable.values[(state & variable.mask) >> variable.shift].stage if rows else self.first
                key = stage, stage.code(state)
                moves = met[key] = self._moves.get(key) or self._as_moves(*key)
                row = rows[state] = {}
                waiting.append(~state)
                for keep, bits, weight, last in moves:
                    target: Any = state & keep | bits
                    if last is not None:
                        target = last if last.refusal else (target & ~variable.mask, last.outcome)
                    elif target not in rows:
                        waiting.append(target)
                    row[target] = row.get(target, 0) + weight
                if (depth := depth + 1) > MAX_STAGES:
                    raise budget.too_big(f"more than {MAX_STAGES:,} stages in a row in {self.shared.action}")
                if (work := work + 3 + len(moves)) > _BATCH:
                    budget.spend(work)
                    budget.hold(len(rows))
                    work = 0
        budget.spend(work)
        return {state: rows[state] for state in reversed(finished)}

    def _as_moves(self, stage: Stage, code: int) -> Moves:
        moves: Moves = []
        for effect, weight in stage.values[code].effects:
            if effect.decision is not None:
                raise HasChoices
            cleared = bits = 0
            for variable, written in effect.patch:
                cleared, bits = cleared | variable.mask, bits | written << variable.shift
                self._written.add(variable)
            moves.append((~cleared, bits, weight, None if effect.goes_on else effect))
        self._written.discard(self.variable)
        return self._moves.setdefault((stage, code), moves)

    def _note_reads(self, view: StateView, stages: dict[Stage, None]) -> None:
        """The whole depends on what its stages read, and on the first value of all that they write."""
        if (key := (*stages, view.space.version, len(self._written))) != self._reads[0]:
            reads = list[Feature]()
            for feature in [feature for stage in stages if stage.function for feature in stage.features]:
                whole = isinstance(feature, Derived) and feature.ignores(self._written)
                reads += [feature] if whole else feature.variables() - {self.variable}
            self._reads = key, list(dict.fromkeys([*reads, *self._written]))
        for feature in self._reads[1]:
            view.note(feature)

    def _effect(self, start: int, end: Any) -> Effect:
        if type(end) is Effect:
            return end
        state, outcome = end
        changed = state ^ start
        patch = [(each, each.code(state)) for each in self._written if changed & each.mask]
        return Effect(tuple(sorted(patch, key=lambda pair: pair[0].shift) if patch[1:] else patch), outcome)
