"""Branches as arrays, so that many states can each take a move at once."""

from array import array
from collections.abc import Collection
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import States, pick
from rulewright.odds.model.rules.calls import Call
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import BITS, Feature, Variable
from rulewright.odds.model.steps import END, Branch

_FEW_MOVES = 5
_SET = 1 << BITS


class MoveTable:
    """The moves of every branch met so far, end to end. Branch 0 is `END`."""

    def __init__(self) -> None:
        self.branches: list[Branch] = []
        self._numbers: dict[Branch, int] = {}
        self._by_code: dict[Feature, array[int]] = {}
        self._stages, self._stage_by_code = dict[Memo, int](), array("i")
        self._starts = array("q", [0])
        self._sets: dict[Variable, array[int]] = {}
        """Each move's new code for a variable plus `_SET`, or else 0."""
        self._bounds = array("d")
        """The chance of each move or an earlier one of its branch."""
        self._rewards, self._rarest = list[Any](), array("i")
        self.number(END)

    def numbers(self, feature: Feature, codes: Any) -> Any:
        """The numbers of the branches that are a feature's values. Any other value counts as `END`."""
        known = self._by_code.setdefault(feature, array("q"))
        if len(known) < len(feature.values):
            known.extend([self.number(it) if type(it) is Branch else 0 for it in feature.values[len(known) :]])
        return pick(known, codes)

    def stages(self, pending: Variable, codes: Any) -> tuple[list[Memo], Any]:
        """For codes whose values are calls: the stages met so far, and which of them each one calls."""
        stages, known = self._stages, self._stage_by_code
        known.extend(
            stages.setdefault(it.stage, len(stages)) if type(it) is Call else -1 for it in pending.values[len(known) :]
        )
        return list(stages), np.frombuffer(known, np.int32).take(codes)

    def __len__(self) -> int:
        return len(self._bounds)

    def all_moves(self, branches: Any) -> tuple[Any, Any]:
        """Every move of each row's branch: the row, and the move's number."""
        starts = np.frombuffer(self._starts, np.int64)
        stops = pick(starts[1:], branches)
        counts = stops - pick(starts, branches)
        rows = np.arange(len(branches)).repeat(counts)
        moves = pick(stops - counts.cumsum(), rows)
        moves += np.arange(len(rows))
        return rows, moves

    def sample(self, branches: Any, uniform: Any, widest: int) -> Any:
        """One move of each row's branch, none of which has more than `widest`: by a scan, or a binary search."""
        bounds, moves = np.frombuffer(self._bounds), pick(self._starts, branches)
        if widest <= _FEW_MOVES:
            for _ in range(widest - 1):
                moves += uniform >= bounds.take(moves, mode="wrap")
            return moves
        last = np.frombuffer(self._starts, np.int64)[1:].take(branches) - 1
        for power in reversed(range((widest - 1).bit_length())):
            moves += (uniform >= bounds.take(np.minimum(moves + ((1 << power) - 1), last))) << power
        return moves

    def sample_oddly(self, branches: Any, uniform: Any, rarest: Any) -> Any:
        """Any move of each row's branch, whatever its chance. In the rows where `rarest` holds, the least likely."""
        starts, found = np.frombuffer(self._starts, np.int64), self._rarest
        found.extend(each.weights.index(min(each.weights)) if each.moves else 0 for each in self.branches[len(found) :])
        first = starts.take(branches)
        anywhere = (uniform * (starts.take(branches + 1) - first)).astype(int)
        return first + np.where(rarest, np.frombuffer(found, np.int32).take(branches), anywhere)

    def rewards(self, moves: Any) -> Any:
        return np.array(self._rewards, dtype=object).take(moves)

    def apply(self, states: States, moves: Any, variables: Collection[Variable]) -> None:
        """Make a move in each row, setting only these variables."""
        for variable in sorted(variables, key=attrgetter("shift")):
            if variable.varies and (sets := self._sets.get(variable)) is not None:
                if len(sets) < len(self._bounds):
                    sets.frombytes(bytes(sets.itemsize * (len(self._bounds) - len(sets))))
                codes = pick(sets, moves)
                np.maximum(codes, states[variable], out=codes)  # this and the mask are quicker than `where`
                codes &= _SET - 1
                states.columns[variable] = codes

    def number(self, branch: Branch) -> int:
        if branch not in self._numbers:
            self._numbers[branch] = len(self.branches)
            self.branches.append(branch)
            for move, (patch, reward) in enumerate(branch.moves, len(self._bounds)):
                self._rewards.append(reward)
                for variable, code in patch:
                    sets = self._sets.get(variable) or self._sets.setdefault(variable, array("i"))
                    if len(sets) < move:
                        sets.frombytes(bytes(sets.itemsize * (move - len(sets))))
                    sets.append(code + _SET)
            self._bounds.extend([weight / branch.total for weight in accumulate(branch.weights)])
            self._starts.append(len(self._bounds))
        return self._numbers[branch]
