"""What a rule does over whole ranges of its numbers, from which comes its lottery in any state within them."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress
from math import inf
from operator import itemgetter
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.core.run.choices import Choice
from rulewright.odds.model.rules.effects import Effect, Lottery
from rulewright.odds.model.states import Feature, Patch, Variable
from rulewright.odds.model.symbolic.symbols import Sum

MOST_ALIKE = 64
"""How many summaries may differ only in their ranges, since those are searched one by one."""


class Formula:
    """The new code of a variable, from some of a summary's inputs. `code` raises `Invalid` for a value out of range."""

    __slots__ = ("code", "inputs", "key", "known", "variable")

    def __init__(self, variable: Variable, inputs: Sequence[int], code: Callable[[Sequence[int]], int]) -> None:
        self.variable, self.inputs, self.code, self.key = variable, inputs, code, _picker(inputs)
        self.known: dict[Any, Patch] = {}


class Summary:
    """While each input is within its range, the rule has these effects and weights, with what the formulas add."""

    def __init__(
        self,
        ranges: list[tuple[float, float]],
        ways: list[tuple[Effect, int, list[Formula]]],
        asked: tuple[Choice, ...],
        rolled: bool,
    ) -> None:
        limited = [(at, low, high) for at, (low, high) in enumerate(ranges) if low > -inf or high < inf]
        self.ranges = sorted(limited, key=lambda each: each[2] - each[1])
        """The narrowest first, since it is the likeliest to rule a state out."""
        self._ways, self._asked, self._rolled = ways, asked, rolled
        self.key = _picker({at for _, _, formulas in ways for formula in formulas for at in formula.inputs})
        self.codes: dict[Any, int] = {}
        """Those of the rule's lotteries, by a key that leaves out the inputs that were only compared."""

    def at(self, inputs: Sequence[int]) -> Lottery | None:
        """None if a value would leave its range, which only the rule itself can put into words."""
        effects = []
        for effect, weight, formulas in self._ways:
            patch = effect.patch
            for formula in formulas:
                if (write := formula.known.get(key := formula.key(inputs))) is None:
                    try:
                        write = formula.known[key] = ((formula.variable, formula.code(inputs)),)
                    except Invalid:
                        return None
                patch += write
            effects.append((Effect(patch, effect.outcome, "", None, False, effect.goes_on), weight))
        return Lottery(tuple(effects), self._asked, self._rolled)


def _picker(inputs: Collection[int]) -> Callable[[Sequence[int]], Any]:
    return itemgetter(*inputs) if inputs else lambda _: None


class Summaries:
    """Those that need the same `features` exactly, and whose inputs are the same `arguments` and then `sources`."""

    def __init__(
        self, features: Sequence[Feature], arguments: Sequence[bool], sources: Sequence[Variable | Sum]
    ) -> None:
        self._mask = sum(each.mask for each in features if isinstance(each, Variable))
        self._derived = [each for each in features if not isinstance(each, Variable)]
        self._arguments, self._exact, self._sources = arguments, [not each for each in arguments], sources
        self._by_key: dict[tuple[Any, ...], list[Summary]] = {}

    def add(self, summary: Summary, state: int, args: Sequence[Any]) -> None:
        alike = self._by_key.setdefault(self._key(state, args), [])
        alike[:] = summary, *alike[: MOST_ALIKE - 1]

    def find(self, state: int, args: Sequence[Any]) -> tuple[Summary, list[int]] | None:
        """One that covers this state, with its inputs there."""
        if (alike := self._by_key.get(self._key(state, args))) is None:
            return None
        inputs = [*compress(args, self._arguments)]
        for value in inputs:
            if type(value) is not int:
                return None
        for each in self._sources:
            if isinstance(each, tuple):
                value = inputs[each[0]] * each[1] + inputs[each[2]] * each[3]
            elif type(value := each.values[(state & each.mask) >> each.shift]) is not int:
                return None
            inputs.append(value)
        for summary in alike:
            for at, low, high in summary.ranges:
                if not low <= inputs[at] <= high:
                    break
            else:
                if summary is not alike[0]:  # the next state is likely to need it too
                    alike.remove(summary)
                    alike.insert(0, summary)
                return summary, inputs
        return None

    def _key(self, state: int, args: Sequence[Any]) -> tuple[Any, ...]:
        key = state & self._mask, len(args), *compress(args, self._exact)
        return (*key, *[each.code(state) for each in self._derived]) if self._derived else key
