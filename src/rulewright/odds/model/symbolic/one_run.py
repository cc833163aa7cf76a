"""Runs a rule on symbols in one state, down every way that the dice can fall, to make a summary of it."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from math import gcd
from typing import Any

from rulewright.core.run.stages import Then
from rulewright.odds.model.rules.calls import Call, packed
from rulewright.odds.model.rules.derived import Derived, Unusual
from rulewright.odds.model.rules.effects import Effect
from rulewright.odds.model.rules.enumerating import over_one_total
from rulewright.odds.model.rules.running import Rule
from rulewright.odds.model.states import Feature, StateView, Variable, frozen
from rulewright.odds.model.symbolic.dice import SymbolicDice
from rulewright.odds.model.symbolic.summaries import Formula, Summary
from rulewright.odds.model.symbolic.symbols import Input, Linear, NeedsItsValue, NoSummary, Sum, Symbol

_MOST_INPUTS = 50  # past which no more sums are made
_SPOT_CHECK = 32  # one run in so many is made twice

Shape = tuple[tuple[Feature, ...], tuple[bool, ...], tuple[Variable | Sum, ...]]
"""What a run read, as `Summaries` takes it."""

Setting = tuple[Any, ...]
"""A record, a field and its value; or else the variable of calls, a stage and its arguments. Any may be `Linear`."""


class SymbolicView(StateView):
    """Gives a symbol for each whole number that has many values, unless its place is among the `plain`."""

    def __init__(self, rule: Rule, view: StateView, plain: Container[Any]) -> None:
        super().__init__(rule.space, view.state, view._known, view._on_read)
        self._calls, self.plain, self._few = rule.calls, plain, rule.shared.runner.few
        self._direct: dict[Feature, bool] = {}
        """For each derived value, whether the rule is to work it out itself, from a symbol."""
        self.inputs: list[Input] = []
        self._sources: dict[Variable | Sum, Input] = {}
        """The inputs after the arguments, by where each comes from."""
        given = enumerate(view.read(rule.calls).args if rule.calls else ())
        self.args = [Symbol(self._input(at, it)) if type(it) is int and at not in plain else it for at, it in given]

    def read(self, feature: Feature) -> Any:
        if feature is self._calls:
            return Call(feature.read(self.state).stage, tuple(self.args))
        if feature not in self._direct and type(feature) is Derived:
            self._direct[feature] = any(it in self._known and self._suits(it) for it in feature.variables())
        return Unusual() if self._direct.get(feature) else super().read(feature)

    def value(self, key: str, name: str) -> Any:
        value, variable = super().value(key, name), self.space.field(key, name)
        if type(value) is not int or not self._suits(variable):
            return value
        if variable not in self._sources:
            self._sources[variable] = self._input(variable, value)
        return Symbol(self._sources[variable])

    def shape(self) -> Shape:
        exact = [each for each in self.seen if each.varies and each not in self._sources]
        return tuple(exact), tuple([type(each) is Symbol for each in self.args]), tuple(self._sources)

    def _suits(self, variable: Variable) -> bool:
        return variable.varies and len(variable.values) > self._few and variable not in self.plain

    def _input(self, place: Any, value: int) -> Input:
        self.inputs.append(Input(len(self.inputs), place, value, self._sum_of))
        return self.inputs[-1]

    def _sum_of(self, one: Input, slope: int, other: Input, other_slope: int) -> Input:
        if (key := (one.number, slope, other.number, other_slope)) not in self._sources:
            if len(self.inputs) > _MOST_INPUTS:
                raise NeedsItsValue(other)
            self._sources[key] = self._input(other.place, slope * one.value + other_slope * other.value)
        return self._sources[key]


def summarise(rule: Rule, view: SymbolicView, formulas: dict[Setting, Formula]) -> Summary:
    """`formulas` are those of the rule's summaries so far, which this one shares."""
    listing, ways = rule.shared.dice, dict[tuple[Effect, tuple[Setting, ...]], int]()
    dice, by_total = SymbolicDice(listing.odds, view.plain), dict[int, dict[int, int]]()
    rule.start(view, dice)
    listing.replay, play, rolled = iter(()), rule.bound(view), False  # where a choice would look for its answer
    for _ in dice.runs():
        effect, settings = _one_path(rule, view, play)
        if not listing.runs % _SPOT_CHECK:
            dice.start_again()
            listing.run_again(partial(_one_path, rule, view, play), (effect, settings))
        rolls = {it.input for each in settings for it in each if type(it) is Linear and it.input < 0}
        falls, total = dice.covered(rolls)
        listing.budget.spend(15 + 2 * listing.run_work + len(falls) * (5 + total.bit_length() / 500))
        weights = by_total.setdefault(total, {})
        for answers, weight in falls:
            number = ways.setdefault((effect, _as_rolled(settings, answers) if rolls else settings), len(ways))
            weights[number] = weights.get(number, 0) + weight
        listing.runs, rolled = listing.runs + 1, rolled or bool(dice.rolled)
    weights = over_one_total(by_total)
    common = gcd(*weights.values())
    formulas |= {each: _formula(rule, each) for _, settings in ways for each in settings if each not in formulas}
    found = [(effect, weights[at] // common, [formulas[it] for it in some]) for (effect, some), at in ways.items()]
    return Summary([(it.low, it.high) for it in view.inputs], found, tuple(rule.shared.deciding.asked), rolled)


def _one_path(rule: Rule, view: SymbolicView, play: Callable[[], Any]) -> tuple[Effect, tuple[Setting, ...]]:
    """What is the same for every input, and the rest."""
    for each in view.inputs:
        each.compared = 0
    outcome, tracker = play(), rule.tracker
    then, rule.running.then = rule.running.then, None
    if tracker.moved or (then is not None and then is not outcome):
        raise NoSummary
    fixed, settings = [], list[Setting]()
    for (tracked, name), value in {(tracked, name): value for tracked, name, value in tracker.writes}.items():
        replaces_a_symbol = type(tracked.filled.get(name)) is Symbol and value is not None  # if only in other states
        if type(value) is not Symbol and not replaces_a_symbol:
            fixed.append((tracked, name, value))
            continue
        if type(value) not in (Symbol, int):
            raise NoSummary
        settings.append((tracked, name, Linear.of(value) if type(value) is Symbol else value))
        rule.patches.validate(tracked.record)
    patch = rule.patches.patch(view, fixed) if fixed else ()
    if then is None:
        effect = Effect(patch, tuple([frozen(getattr(outcome, name)) for name in rule.shared.wanted]))
    elif rule.patches.would_be_tidied(fixed):
        raise NoSummary
    else:
        effect = Effect(patch, goes_on=True)
        settings.append(_calling(rule, then))
    tracker.undo()
    return effect, tuple(settings)


def _calling(rule: Rule, then: Then) -> Setting:
    if (stage := rule.next_stage(then.function)) is None:
        raise NoSummary
    plain = packed(tuple([0 if type(each) is Symbol else each for each in then.args]), rule.tracker)
    return *stage, *[Linear.of(it) if type(it) is Symbol else each for it, each in zip(then.args, plain, strict=True)]


def _as_rolled(settings: tuple[Setting, ...], answers: dict[int, int]) -> tuple[Setting, ...]:
    return tuple(
        [tuple([it.at(answers) if type(it) is Linear and it.input < 0 else it for it in each]) for each in settings]
    )


def _formula(rule: Rule, setting: Setting) -> Formula:
    where, what, *values = setting

    def code(inputs: Sequence[int]) -> int:
        found = [each.at(inputs) if type(each) is Linear else each for each in values]
        if type(where) is Variable:
            return where.write(Call(what, tuple(found)))
        return rule.patches.code(where, what, found[0])

    variable = where if type(where) is Variable else rule.space.field(where.key, what)
    return Formula(variable, [each.input for each in values if type(each) is Linear], code)
