"""Many states at once, as NumPy columns of codes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rulewright.odds.model.states import BITS, Feature, Variable

_DIRECT_BITS = 22  # keys this short index a table directly
_FEW_ROWS = 5
_NONE = np.zeros(0, int)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class States:
    """A column of codes for each feature. One that is missing is 0 throughout."""

    def __init__(self, size: int, columns: Mapping[Any, Any] = {}) -> None:
        self.size, self.columns = size, dict(columns)

    def __getitem__(self, feature: Feature) -> Any:
        return self.columns[feature] if feature in self.columns else np.zeros(self.size, np.int32)

    def take(self, rows: Any) -> "States":
        return States(len(rows), {feature: column.take(rows, mode="wrap") for feature, column in self.columns.items()})

    def without(self, variables: Collection[Variable]) -> "States":
        return States(self.size, {each: column for each, column in self.columns.items() if each not in variables})

    def as_numbers(self, rows: Any) -> list[int]:
        """Some rows, each as the one integer that a `Feature` reads."""
        varying = [it for it in self.columns if isinstance(it, Variable) and it.varies]
        if len(rows) <= _FEW_ROWS or not varying:
            return [sum([self.columns[it].item(row) << it.shift for it in varying]) for row in rows.tolist()]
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
        if not len(self._held) and np.count_nonzero(numbers := pick(self._numbers, keys)) == states.size:
            numbers -= 1
            return numbers, _NONE
        slots, new = self._claim(keys) if len(self._held) else (keys, self._first_in(keys, (numbers == 0).nonzero()[0]))
        if len(new):
            self._numbers[slots[new]] = np.arange(self.size + 1, self.size + 1 + len(new))
            self.size += len(new)
            self._parts.append(states.take(new))
        numbers = pick(self._numbers, slots)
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
            self._numbers[wanted := pick(slots, rows)] = marks = (~rows).astype(np.int32)
            rows = rows.compress(pick(self._numbers, wanted) == marks)
        return rows


def pick(table: Any, places: Any) -> Any:
    """Some items of an array of either sort. The places are known to be in range, and "wrap" spares the check."""
    return (table if type(table) is np.ndarray else np.frombuffer(table, table.typecode)).take(places, mode="wrap")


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
