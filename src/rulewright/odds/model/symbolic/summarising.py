"""Runs a rule on symbols, down every way that the dice can fall, to make a summary of it."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import partial
from math import gcd
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from rulewright.common.errors import TooBig
from rulewright.core.run.stages import Then
from rulewright.odds.model.rules.calls import Call, packed
from rulewright.odds.model.rules.derived import Derived, Unusual
from rulewright.odds.model.rules.effects import Effect, Lottery
from rulewright.odds.model.rules.enumerating import Undecided
from rulewright.odds.model.rules.inspection import asks_for_types
from rulewright.odds.model.rules.tracking import Tracked
from rulewright.odds.model.states import Feature, StateView, Variable, frozen
from rulewright.odds.model.symbolic.summaries import Formula, Shape, Summaries, Summary
from rulewright.odds.model.symbolic.symbols import Input, Linear, NeedsItsValue, Symbol

if TYPE_CHECKING:
    from rulewright.odds.model.rules.running import Rule

_FIRST_CREDIT, _FAILURE = 50, 10  # a try costs 1, a failure costs more, and each use of a summary earns 1
_MOST_NEEDED = 3  # how often an input may be needed as a plain number before it is always given as one


class _NoSummary(Exception):
    """The rule does something that a summary can't hold."""


class Summariser:
    """Gives a rule's lotteries from summaries, and goes on making those for as long as they get used."""

    def __init__(self, rule: "Rule") -> None:
        self._rule, self._summaries = rule, Summaries()
        self._needed = Counter[Any]()
        self._credit = 0 if asks_for_types(type(rule.space.rules)) else _FIRST_CREDIT

    def forget(self) -> None:
        self._summaries = Summaries()

    def lottery(self, view: StateView) -> Lottery | None:
        """None if the rule must be run as usual."""
        rule = self._rule
        args = view.read(rule.calls).args if rule.calls else ()
        if (found := self._summaries.find(view, args)) is not None:
            self._credit += 1
            rule.shared.dice.budget.spend(10 + 2 * len(found.effects))
            return found
        plain = {place for place, times in self._needed.items() if times >= _MOST_NEEDED}
        while self._credit > 0:
            self._credit -= 1
            summaries = self._summaries  # which the run may make the rule forget
            try:
                summaries.add(*_Run(rule, _SymbolicView(rule, view, plain)).summary(), view.state, args)
                return summaries.find(view, args)
            except NeedsItsValue as needs:
                plain.add(needs.input.place)
                self._needed[needs.input.place] += 1
            except TooBig:
                raise
            except (Exception, Undecided):  # if it is an error, the usual run says so
                self._credit -= _FAILURE
                break
            finally:
                rule.running.then = None
        return None


class _SymbolicView(StateView):
    """Gives a symbol for each whole number that has many values, unless its place is among the `plain`."""

    def __init__(self, rule: "Rule", view: StateView, plain: Container[Any]) -> None:
        super().__init__(rule.space, view.state, view._known, view._on_read)
        self._calls, self._plain, self._few = rule.calls, plain, rule.shared.runner.few
        self.inputs: list[Input] = []
        self.symbols: dict[Variable, Symbol] = {}
        self.args: Sequence[Any] = ()
        if rule.calls:
            given = enumerate(view.read(rule.calls).args)
            self.args = [self._symbol(at, it) if type(it) is int and at not in plain else it for at, it in given]

    def read(self, feature: Feature) -> Any:
        if feature is self._calls:
            return Call(feature.read(self.state).stage, tuple(self.args))
        if isinstance(feature, Derived) and any(it in self._known and self._suits(it) for it in feature.variables()):
            return Unusual()  # so the rule works it out, from a symbol
        return super().read(feature)

    def value(self, key: str, name: str) -> Any:
        value, variable = super().value(key, name), self.space.field(key, name)
        if type(value) is not int or not self._suits(variable):
            return value
        if variable not in self.symbols:
            self.symbols[variable] = self._symbol(variable, value)
        return self.symbols[variable]

    def _suits(self, variable: Variable) -> bool:
        return variable.varies and len(variable.values) > self._few and variable not in self._plain

    def _symbol(self, place: Any, value: int) -> Symbol:
        self.inputs.append(Input(len(self.inputs), place, value))
        return Symbol(self.inputs[-1])


class _Run:
    """One try at a summary."""

    def __init__(self, rule: "Rule", view: _SymbolicView) -> None:
        self._rule, self._view, self._rolled = rule, view, False
        self._ways: dict[tuple[Effect, tuple[Formula, ...]], int] = {}
        self._formulas: dict[Any, Formula] = {}
        self._used: set[int] = set()

    def summary(self) -> tuple[Shape, Summary]:
        rule, view, dice = self._rule, self._view, self._rule.shared.dice
        rule.start(view, dice)
        weights = dice.every_way(partial(self._one_path, rule.bound(view)))
        dice.budget.spend(40 + 10 * len(self._ways))
        if not view.inputs:
            raise _NoSummary
        exact = [each for each in view.seen if each.varies and each not in view.symbols]
        shape = Shape(tuple(exact), tuple(view.symbols), tuple([type(each) is Symbol for each in view.args]))
        common = gcd(*weights.values())
        effects = tuple([(effect, weights[number] // common) for (effect, _), number in self._ways.items()])
        return shape, Summary(
            [(each.low, each.high) for each in view.inputs],
            Lottery(effects, tuple(rule.shared.deciding.asked), self._rolled),
            [formulas for _, formulas in self._ways],
            itemgetter(*self._used) if self._used else len,
        )

    def _one_path(self, play: Callable[[], Any]) -> int:
        rule, view, tracker = self._rule, self._view, self._rule.tracker
        outcome = play()
        then, rule.running.then = rule.running.then, None
        if tracker.moved or (then is not None and then is not outcome):
            raise _NoSummary
        fixed, formulas = [], []
        for (tracked, name), value in {(tracked, name): value for tracked, name, value in tracker.writes}.items():
            if type(value) is Symbol:
                formulas.append(self._setting(tracked, name, Linear.of(value)))
            elif type(value) is int and type(tracked.filled.get(name)) is Symbol:  # a change, if only in other states
                formulas.append(self._setting(tracked, name, Linear(0, 0, value)))
            else:
                fixed.append((tracked, name, value))
        for tracked in {tracked: None for tracked, _, _ in tracker.writes}:
            rule.patches.validate(tracked.record)
        patch = rule.patches.patch(view, fixed) if fixed else ()
        if then is None:
            effect = Effect(patch, tuple([frozen(getattr(outcome, name)) for name in rule.shared.wanted]))
        else:
            effect = Effect(patch, goes_on=True)
            formulas.append(self._calling(then))
        self._rolled |= bool(rule.shared.dice.answers)
        tracker.undo()
        return self._ways.setdefault((effect, tuple(formulas)), len(self._ways))

    def _setting(self, tracked: Tracked, name: str, value: Linear) -> Formula:
        variable, patches = self._rule.space.field(tracked.key, name), self._rule.patches
        return self._formula(variable, [value], lambda inputs: patches.code(tracked, name, value.at(inputs)))

    def _calling(self, then: Then) -> Formula:
        if (found := self._rule.next_stage(then.function)) is None:
            raise _NoSummary
        variable, stage = found
        plain = packed(tuple([0 if type(each) is Symbol else each for each in then.args]), self._rule.tracker)
        args = [Linear.of(given) if type(given) is Symbol else it for given, it in zip(then.args, plain, strict=True)]

        def code(inputs: Sequence[int]) -> int:
            return variable.write(Call(stage, tuple([it.at(inputs) if type(it) is Linear else it for it in args])))

        return self._formula(variable, [stage, *args], code)

    def _formula(self, variable: Variable, parts: list[Any], code: Callable[[Sequence[int]], int]) -> Formula:
        if (key := (variable, *parts)) not in self._formulas:
            inputs = [each.input for each in parts if type(each) is Linear and each.slope]
            self._used.update(inputs)
            self._formulas[key] = Formula(variable, itemgetter(*inputs) if inputs else len, code)
        return self._formulas[key]
