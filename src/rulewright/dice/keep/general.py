"""The odds of modifiers in any order, such as `4d6r1!kh3` or `5d6kh3r1dl1`.

The dice pass down the modifiers one at a time. Each keep or drop is a sieve that holds its few highest or lowest:
a keep discards what overflows and passes on the rest at the end, and a drop does the opposite. So all that
must be remembered is what the sieves hold, and the total of the dice that are through.
"""

from collections import defaultdict
from collections.abc import Iterable

from rulewright.dice import tree
from rulewright.dice.dice_odds import DieOdds
from rulewright.dice.weights import Weights, certain

Held = tuple[tuple[int, ...], ...]
"""What each stage holds, in order of value."""
Table = dict[Held, Weights]
"""The weights of the total so far, for each way that the sieves can stand."""

_LONG_TOTAL = 4
_BITS_A_VALUE = 1_000  # what a value costs in memory, beyond its weight


class Sieves:
    def __init__(self, odds: DieOdds) -> None:
        self.odds = odds
        self.arithmetic = odds.arithmetic
        self.modifiers = odds.term.modifiers
        self.stages = [stage for stage, each in enumerate(self.modifiers) if isinstance(each, tree.Keep)]
        self._moves: dict[Held, Table] = {}

    def total(self) -> Weights:
        table: Table = {((),) * (self.stages[-1] + 1): certain(0)}
        budget = self.arithmetic.budget
        for left in reversed(range(self.odds.term.count)):
            spent = budget.spent
            table = self._next_die(table)
            budget.foresee((budget.spent - spent) * left / 4)  # later dice are seldom cheaper
        for stage in self.stages:
            table = self._empty(table, stage)
        return self.arithmetic.either(table.values())

    def _next_die(self, table: Table) -> Table:
        """Long totals are costly to carry down the stages, so what a die adds is then found once, and added after."""
        if sum(len(total.of) for total in table.values()) < _LONG_TOTAL * len(table):
            return self._feed(table, self.odds.fresh, 0)
        for held in table.keys() - self._moves.keys():
            self._moves[held] = self._feed({held: certain(0)}, self.odds.fresh, 0)
        return self._join(
            {after: self.arithmetic.add(total, added) for after, added in self._moves[held].items()}
            for held, total in table.items()
        )

    def _feed(self, table: Table, die: Weights, stage: int) -> Table:
        """The table after one more die enters at a stage."""
        if not table or not die.of:
            return {}
        if stage > self.stages[-1]:
            score = self.odds.score(die, stage)
            return {held: self.arithmetic.add(total, score) for held, total in table.items()}
        die, stage = self.odds.advance(die, stage)
        modifier = self.modifiers[stage]
        if isinstance(modifier, tree.Keep):
            return self._sift(table, die, modifier, stage)
        assert isinstance(modifier, tree.Explode)
        ended: Table = {}
        for _ in range(modifier.most(self.odds.explode_limit)):
            hit, miss = die.split(modifier.match)
            ended = self._join([ended, self._feed(table, miss, stage + 1)])
            table, die = self._feed(table, hit, stage + 1), self.odds.fresh
        return self._join([ended, self._feed(table, die, stage + 1)])

    def _sift(self, table: Table, die: Weights, keep: tree.Keep, stage: int) -> Table:
        self.arithmetic.budget.spend(len(table) * len(die.of) * (2 + min(keep.count, 1_000) / 20))
        by_overflow: dict[int | None, dict[Held, list[Weights]]] = defaultdict(lambda: defaultdict(list))
        for held, total in table.items():
            ways: dict[tuple[int | None, tuple[int, ...]], int] = defaultdict(int)
            for value, weight in die.of.items():
                sieve = sorted((*held[stage], value), reverse=keep.highest)
                overflow = sieve.pop() if len(sieve) > keep.count else None
                ways[overflow if keep.drop else None, tuple(sieve)] += weight
            for (overflow, now), weight in ways.items():
                scaled = self.arithmetic.scaled(total, weight, die.total)
                by_overflow[overflow][(*held[:stage], now, *held[stage + 1 :])].append(scaled)
        return self._join(
            self._pass_on({held: self.arithmetic.either(parts) for held, parts in group.items()}, overflow, stage)
            for overflow, group in by_overflow.items()
        )

    def _empty(self, table: Table, stage: int) -> Table:
        """All the dice are in: a keep passes on what it holds, one at a time, and a drop forgets it."""
        keep = self.modifiers[stage]
        assert isinstance(keep, tree.Keep)
        while any(held[stage] for held in table):
            by_value: dict[int | None, list[Table]] = defaultdict(list)
            for held, total in table.items():
                value, rest = (None, ()) if keep.drop or not held[stage] else (held[stage][-1], held[stage][:-1])
                by_value[value].append({(*held[:stage], rest, *held[stage + 1 :]): total})
            table = self._join(self._pass_on(self._join(parts), value, stage) for value, parts in by_value.items())
        return table

    def _pass_on(self, table: Table, value: int | None, stage: int) -> Table:
        return table if value is None else self._feed(table, certain(value), stage + 1)

    def _join(self, tables: Iterable[Table]) -> Table:
        parts: dict[Held, list[Weights]] = defaultdict(list)
        bits = 0
        for table in tables:
            self.arithmetic.budget.spend(2 + 2 * len(table))
            for held, total in table.items():
                parts[held].append(total)
                bits += len(total.of) * (total.bits + _BITS_A_VALUE)
            self.arithmetic.budget.hold(1, bits)
        return {held: self.arithmetic.either(each) for held, each in parts.items()}
