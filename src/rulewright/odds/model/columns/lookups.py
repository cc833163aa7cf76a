"""Reads memos in many states at once. Python runs once for each distinct case, not for each state."""

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import Index, States, pick
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.tracking import KIND
from rulewright.odds.model.states import Feature, StateSpace, Variable


class Lookups:
    """Reads memos in many states. States that agree on all that a memo has ever read share one look-up."""

    def __init__(self, space: StateSpace) -> None:
        self._space = space
        self._keys: dict[Memo, tuple[int, list[Feature]]] = {}
        self._known: dict[Memo, tuple[list[Feature], Index, array[int]]] = {}
        self._by_value: dict[tuple[Memo, Variable], array[int]] = {}

    def codes(self, memo: Memo, states: States) -> Any:
        cases, codes = self.cases(memo, states)
        return pick(codes, cases)

    def cases(self, memo: Memo, states: States) -> tuple[Any, "array[int]"]:
        """The number of each state's case, and the memo's code in every case so far."""
        while True:
            features = self.key(memo)
            if memo not in self._known or self._known[memo][0] != features:
                self._known[memo] = features, Index(), array("i")
            _, index, codes = self._known[memo]
            cases, new = index.number(self.columns(features, states))
            self._space.budget.spend(15 + states.size * (1 + len(features)) / 150 + len(new) * (1 + len(features)))
            for state in states.as_numbers(new) if len(new) else ():
                codes.append(memo.code(state))
                if self._space.version != self._keys[memo][0] and self.key(memo) != features:
                    break
            else:
                return cases, codes

    def holds(self, condition: Memo, states: States) -> Any:
        codes = self.codes(condition, states)
        return np.array(list(map(bool, condition.values)), bool).take(codes)

    def columns(self, features: Iterable[Feature], states: States) -> States:
        return States(
            states.size, {it: self._derived(it, states) if isinstance(it, Memo) else states[it] for it in features}
        )

    def _derived(self, memo: Memo, states: States) -> Any:
        """Most depend on one field. Those are worked out for each of its values, since no state can make one fail."""
        features = self.key(memo)
        if len(features) == 1 and isinstance(field := features[0], Variable) and field.name is not KIND:
            codes = self._by_value.setdefault((memo, field), array("i"))
            while len(codes) < len(field.values) and self.key(memo) == features:
                self._space.budget.spend(2)
                codes.append(memo.code(len(codes) << field.shift))
            if self.key(memo) == features:
                return pick(codes, states[field])
        return self.codes(memo, states)

    def key(self, memo: Memo) -> list[Feature]:
        """The varying variables and derived values that a memo depends on, leaving out any that the others decide."""
        if memo not in self._keys or self._keys[memo][0] != self._space.version:
            features = _features(memo)
            varying = {each: {it for it in each.variables() if it.varies} for each in features}
            needed = [
                it for it in features if varying[it] and (isinstance(it, Variable) or varying[it] - features.keys())
            ]
            self._keys[memo] = self._space.version, needed
        return self._keys[memo][1]


def _features(memo: Memo) -> dict[Feature, None]:
    """Conditions and rules are looked into, not looked up, since that would run them where the step wouldn't."""
    found: dict[Feature, None] = {}
    for each in memo.features:
        found |= _features(each) if isinstance(each, Memo) and not isinstance(each, Derived) else {each: None}
    return found
