"""What a rule does over whole ranges of its numbers, from which comes its lottery in any state within them."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.odds.model.rules.effects import Effect, Lottery
from rulewright.odds.model.states import Feature, StateView, Variable

MOST_ALIKE = 64
"""How many summaries may differ only in their ranges, since those are searched one by one."""

Picker = Callable[[Sequence[int]], Any]
"""Gives a key made of the inputs that matter, leaving out those that were only compared."""



class Formula:
    """The new code of a variable, from some of a summary's inputs. `code` raises `Invalid` for a value out of range."""

    __slots__ = ("code", "known", "used", "variable")

    def __init__(self, variable: Variable, used: Picker, code: Callable[[Sequence[int]], int]) -> None:
        self.variable, self.used, self.code = variable, used, code
        self.known: dict[Any, tuple[Variable, int]] = {}


class Summary(Struct):
    """While each input is within its range, the rule gives this lottery, with these formulas added to its effects."""

    ranges: list[tuple[float, float]]
    lottery: Lottery
    formulas: list[tuple[Formula, ...]]
    used: Picker
    known: dict[Any, Lottery] = {}

    def holds(self, inputs: Sequence[Any]) -> bool:
        for value, (low, high) in zip(inputs, self.ranges):  # noqa: B905, SIM110 - this is quicker
            if type(value) is not int or not low <= value <= high:
                return False
        return True

    def at(self, inputs: Sequence[int]) -> Lottery | None:
        """None if a value would leave its range, which only the rule itself can put into words."""
        if (lottery := self.known.get(used := self.used(inputs))) is not None:
            return lottery
        effects = []
        for (effect, weight), formulas in zip(self.lottery.effects, self.formulas):  # noqa: B905
            if formulas:
                patch = effect.patch
                for formula in formulas:
                    if (write := formula.known.get(key := formula.used(inputs))) is None:
                        try:
                            write = formula.known[key] = formula.variable, formula.code(inputs)
                        except Invalid:
                            return None
                    patch += (write,)
                effect = Effect(patch, effect.outcome, goes_on=effect.goes_on)
            effects.append((effect, weight))
        lottery = self.known[used] = Lottery(tuple(effects), self.lottery.asked, self.lottery.rolled)
        return lottery


class Shape(Struct, frozen=True):
    """What a run of a rule read: the features and arguments that it needed exactly, and those that were its inputs."""

    features: tuple[Feature, ...]
    variables: tuple[Variable, ...]
    arguments: tuple[bool, ...]
    """For each, whether it is an input. Those come before the variables."""

    def inputs(self, state: int, args: Sequence[Any]) -> list[Any]:
        found = [each.values[(state & each.mask) >> each.shift] for each in self.variables]
        return [*compress(args, self.arguments), *found]

    def key(self, state: int, args: Sequence[Any]) -> tuple[Any, ...]:
        found = [each.code(state) for each in self.features]
        return (*found, *[arg for arg, is_input in zip(args, self.arguments) if not is_input])  # noqa: B905


class Summaries:
    """Those of one rule or stage. Like its memo, they leave out constants, and so go when one begins to vary."""

    def __init__(self) -> None:
        self._by_shape: dict[Shape, dict[tuple[Any, ...], list[Summary]]] = {}

    def add(self, shape: Shape, summary: Summary, state: int, args: Sequence[Any]) -> None:
        alike = self._by_shape.setdefault(shape, {}).setdefault(shape.key(state, args), [])
        alike[:] = summary, *alike[: MOST_ALIKE - 1]

    def find(self, view: StateView, args: Sequence[Any]) -> Lottery | None:
        """The lottery in this state, if a summary covers it. What that read then counts as read."""
        state = view.state
        for shape, by_key in self._by_shape.items():
            if len(shape.arguments) == len(args) and (alike := by_key.get(shape.key(state, args))):
                inputs = shape.inputs(state, args)
                for summary in alike:
                    if summary.holds(inputs):
                        for feature in shape.features + shape.variables:
                            view.note(feature)
                        return summary.at(inputs)
        return None
