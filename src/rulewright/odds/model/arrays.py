"""Many states at once, as NumPy columns of codes. Python then runs once for each distinct case, not each state."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np

from rulewright.odds.model.rules.calls import Call
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import BITS, Feature, StateSpace, Variable
from rulewright.odds.model.steps import END, Branch

_DIRECT_BITS = 22  # keys this short index a table directly
_FEW_MOVES = 5
_SET = 1 << BITS
_NONE = np.zeros(0, int)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class States:
    """A column of codes for each feature. One that is missing is 0 throughout."""

    def __init__(self, size: int, columns: Mapping[Any, Any] = {}) -> None:
        self.size, self.columns = size, dict(columns)

    def __getitem__(self, feature: Feature) -> Any:
        return self.columns[feature] if feature in self.columns else np.zeros(self.size, np.int32)

    def take(self, rows: Any) -> "States":
        return States(len(rows), {feature: column.take(rows) for feature, column in self.columns.items()})

    def without(self, variables: Collection[Variable]) -> "States":
        return States(self.size, {each: column for each, column in self.columns.items() if each not in variables})

    def as_numbers(self, rows: Any) -> list[int]:
        """Some rows, each as the one integer that a `Feature` reads."""
        varying = [it for it in self.columns if isinstance(it, Variable) and it.varies]
        if not varying:
            return [0] * len(rows)
        codes = np.zeros((len(rows), varying[0].space.width // BITS), "<i4")
        for variable in varying:
            codes[:, variable.shift // BITS] = self.columns[variable][rows]
        packed = codes.view(np.uint8).reshape(*codes.shape, 4)[:, :, : BITS // 8].tobytes()
        size = codes.shape[1] * BITS // 8
        return [int.from_bytes(packed[at : at + size], "little") for at in range(0, len(packed), size)]

    @staticmethod
    def of(numbers: Sequence[int], variables: Iterable[Variable]) -> "States":
        return States(len(numbers), {each: np.array([*map(each.code, numbers)], np.int32) for each in variables})

    @staticmethod
    def joined(parts: Sequence["States"]) -> "States":
        features = {feature: None for part in parts for feature in part.columns}
        return States(
            sum(part.size for part in parts), {it: np.concatenate([part[it] for part in parts]) for it in features}
        )


class Index:
    """Numbers the distinct rows of states, as they are met. It is a hash table whose every step takes a whole array."""

    def __init__(self) -> None:
        self.size = 0
        self._parts: list[States] = []
        self._widths: dict[Feature, int] = {}
        self._long_keys: dict[int, int] = {}
        self._rebuild(0)

    def rows(self) -> States:
        self._parts = [States.joined(self._parts)]
        return self._parts[0]

    def number(self, states: States) -> tuple[Any, Any]:
        """Each row's number, and the positions of the new rows, in order of their numbers."""
        outgrown = [each for each in states.columns if len(each.values) > 1 << self._widths.get(each, 0)]
        crowded = self._table_bits < self._bits and (self.size + states.size) * 2 > 1 << self._table_bits
        if outgrown or crowded:
            self._widths |= {each: (len(each.values) - 1).bit_length() for each in outgrown}
            if _DIRECT_BITS + 3 < sum(self._widths.values()) < 62 - 2 * len(self._widths):  # room to grow costs nothing
                self._widths = {each: (len(each.values) - 1).bit_length() + 2 for each in self._widths}
            self._rebuild(states.size)
        keys = self._keys(states)
        if not len(self._held) and np.count_nonzero(numbers := self._numbers.take(keys)) == states.size:
            numbers -= 1
            return numbers, _NONE
        slots, new = self._claim(keys) if len(self._held) else (keys, self._first_in(keys, (numbers == 0).nonzero()[0]))
        if len(new):
            self._numbers[slots[new]] = np.arange(self.size + 1, self.size + 1 + len(new))
            self.size += len(new)
            self._parts.append(states.take(new))
        numbers = self._numbers.take(slots)
        numbers -= 1
        return numbers, new

    def newest(self) -> States:
        """The rows that were last found to be new."""
        return self._parts[-1]

    def _rebuild(self, more: int) -> None:
        self._bits = sum(self._widths.values())
        needed = (3 * (self.size + more)).bit_length()
        self._table_bits = self._bits if self._bits <= max(_DIRECT_BITS, needed + 1) else max(needed, 10)
        self._numbers = np.zeros(1 << self._table_bits, np.int32)  # 0 is a free slot
        self._held = np.zeros(1 << self._table_bits if self._table_bits < self._bits else 0, np.int64)
        self._long_keys.clear()
        if self.size:
            keys = self._keys(self.rows())
            slots = self._claim(keys)[0] if len(self._held) else keys
            self._numbers[slots] = np.arange(1, self.size + 1, dtype=np.int32)

    def _keys(self, states: States) -> Any:
        kind: Any = np.int32 if self._bits < 32 else np.int64 if self._bits < 63 else object
        keys = None
        for feature, width in self._widths.items():
            column = states[feature].astype(kind, copy=False)
            if keys is None:
                keys = column
            else:
                keys = keys << width
                keys |= column
        if keys is None:
            return np.zeros(states.size, np.int64)
        if self._bits < 63:
            return keys.astype(np.int64, copy=False)
        return np.array([self._long_keys.setdefault(key, len(self._long_keys)) for key in keys.tolist()], np.int64)

    def _claim(self, keys: Any) -> tuple[Any, Any]:
        """Each key's slot, and the positions of the keys that took a free one, if keys are too long to be slots."""
        slots = (keys.view(np.uint64) * _MULTIPLIER >> np.uint64(64 - self._table_bits)).view(np.int64)
        keys, new = keys + 1, [_NONE]  # 0 is a free slot
        waiting = (self._held.take(slots) != keys).nonzero()[0]
        while len(waiting):
            tried, wanted = slots.take(waiting), keys.take(waiting)
            new.append(self._first_in(slots, waiting.compress(self._held.take(tried) == 0)))
            self._held[slots.take(new[-1])] = keys.take(new[-1])
            waiting = waiting.compress(self._held.take(tried) != wanted)
            slots[waiting] = slots.take(waiting) + 1 & len(self._numbers) - 1
        return slots, np.concatenate(new)

    def _first_in(self, slots: Any, rows: Any) -> Any:
        """One of these rows for each distinct slot: all write their positions there, and one is left."""
        if len(rows):
            self._numbers[wanted := slots.take(rows)] = marks = (~rows).astype(np.int32)
            rows = rows.compress(self._numbers.take(wanted) == marks)
        return rows


class Lookups:
    """Reads memos in many states. States that agree on all that a memo has ever read share one look-up."""

    def __init__(self, space: StateSpace) -> None:
        self._space = space
        self._keys: dict[Memo, tuple[int, list[Feature]]] = {}
        self._known: dict[Memo, tuple[list[Feature], Index, array[int]]] = {}

    def codes(self, memo: Memo, states: States) -> Any:
        while True:
            features = self.key(memo)
            if memo not in self._known or self._known[memo][0] != features:
                self._known[memo] = features, Index(), array("i")
            _, index, codes = self._known[memo]
            numbers, new = index.number(self.columns(features, states))
            self._space.budget.spend(15 + states.size * (1 + len(features)) / 150 + len(new) * (1 + len(features)))
            for state in states.as_numbers(new) if len(new) else ():
                codes.append(memo.code(state))
                if self._space.version != self._keys[memo][0] and self.key(memo) != features:
                    break
            else:
                return np.frombuffer(codes, np.int32).take(numbers)

    def holds(self, condition: Memo, states: States) -> Any:
        codes = self.codes(condition, states)
        return np.array(list(map(bool, condition.values)), bool).take(codes)

    def columns(self, features: Iterable[Feature], states: States) -> States:
        return States(
            states.size, {it: self.codes(it, states) if isinstance(it, Memo) else states[it] for it in features}
        )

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
        return np.frombuffer(known, np.int64).take(codes)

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
        first = starts.take(branches)
        counts = starts.take(branches + 1) - first
        rows = np.arange(len(branches)).repeat(counts)
        return rows, np.arange(len(rows)) + (first + counts - counts.cumsum()).take(rows)

    def sample(self, branches: Any, uniform: Any, widest: int) -> Any:
        """One move of each row's branch, none of which has more than `widest`: by a scan, or a binary search."""
        bounds, moves = np.frombuffer(self._bounds), np.frombuffer(self._starts, np.int64).take(branches)
        if widest <= _FEW_MOVES:
            for _ in range(widest - 1):
                moves += uniform >= bounds.take(moves)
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
                sets.extend([0] * (len(self._bounds) - len(sets)))
                codes = np.frombuffer(sets, np.int32).take(moves)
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
                    sets.extend([*[0] * (move - len(sets)), code + _SET])
            self._bounds.extend([weight / branch.total for weight in accumulate(branch.weights)])
            self._starts.append(len(self._bounds))
        return self._numbers[branch]


def distinct(numbers: Any) -> Any:
    """In order. NumPy's own `unique` hashes, which is several times slower on these."""
    numbers, first = np.sort(numbers), np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=first[1:])
    return numbers[first]


def spans(starts: Any, counts: Any) -> Any:
    """`range(start, start + count)` for each pair, end to end."""
    found = (starts - counts.cumsum() + counts).repeat(counts)
    found += np.arange(len(found))
    return found
