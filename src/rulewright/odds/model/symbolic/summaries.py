"""What a rule does over whole ranges of its numbers, from which comes its lottery in any state within them."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.odds.model.rules.effects import Effect, Lottery
from rulewright.odds.model.states import Feature, Variable

MOST_ALIKE = 64
"""How many summaries may differ only in their ranges, since those are searched one by one."""

Picker = Callable[[Sequence[int]], Any]
"""Gives a key made of the inputs that matter, leaving out those that were only compared."""


class Formula:
    """The new code of a variable, from a summary's inputs. `code` raises `Invalid` for a value out of range."""

    __slots__ = ("code", "known", "used", "variable")

    def __init__(self, variable: Variable, used: Picker, code: Callable[[Sequence[int]], int]) -> None:
        self.variable, self.used, self.code = variable, used, code
        self.known: dict[Any, tuple[tuple[Variable, int]]] = {}


class Summary:
    """While each input is within its range, the rule gives this lottery, with the formulas added to its effects."""

    def __init__(
        self, ranges: list[tuple[float, float]], lottery: Lottery, formulas: list[tuple[Formula, ...]], used: Picker
    ) -> None:
        self.ranges, self.used, self._lottery = list(enumerate(ranges)), used, lottery
        self._ways = [(*way, each) for way, each in zip(lottery.effects, formulas, strict=True)]
        self.codes: dict[Any, int] = {}
        """Those of the rule's lotteries, by the inputs that are used."""

    def at(self, inputs: Sequence[int]) -> Lottery | None:
        """None if a value would leave its range, which only the rule itself can put into words."""
        effects = []
        for effect, weight, formulas in self._ways:
            if formulas:
                patch = effect.patch
                for formula in formulas:
                    if (write := formula.known.get(key := formula.used(inputs))) is None:
                        try:
                            write = formula.known[key] = ((formula.variable, formula.code(inputs)),)
                        except Invalid:
                            return None
                    patch += write
                effect = Effect(patch, effect.outcome, goes_on=effect.goes_on)
            effects.append((effect, weight))
        return Lottery(tuple(effects), self._lottery.asked, self._lottery.rolled)


class Summaries:
    """Those that need the same `features` exactly, and whose inputs are the same `arguments` and then `variables`."""

    def __init__(self, features: Sequence[Feature], arguments: Sequence[bool], variables: Sequence[Variable]) -> None:
        self.reads = *features, *variables
        self._mask = sum(each.mask for each in features if isinstance(each, Variable))
        self._derived = [each for each in features if not isinstance(each, Variable)]
        self._arguments, self._exact, self._variables = arguments, [not each for each in arguments], variables
        self._by_key: dict[tuple[Any, ...], list[Summary]] = {}

    def add(self, summary: Summary, state: int, args: Sequence[Any]) -> None:
        alike = self._by_key.setdefault(self._key(state, args), [])
        alike[:] = summary, *alike[: MOST_ALIKE - 1]

    def find(self, state: int, args: Sequence[Any]) -> tuple[Summary, list[int]] | None:
        """One that covers this state, with its inputs there."""
        if (alike := self._by_key.get(self._key(state, args))) is None:
            return None
        inputs = [*compress(args, self._arguments)]
        for each in self._variables:
            inputs.append(each.values[(state & each.mask) >> each.shift])  # noqa: PERF401 - this is quicker
        for summary in alike:
            for at, (low, high) in summary.ranges:
                if type(value := inputs[at]) is not int or not low <= value <= high:
                    break
            else:
                return summary, inputs
        return None

    def _key(self, state: int, args: Sequence[Any]) -> tuple[Any, ...]:
        key = state & self._mask, len(args), *compress(args, self._exact)
        return (*key, *[each.code(state) for each in self._derived]) if self._derived else key
