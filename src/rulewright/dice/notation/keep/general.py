"""The odds of modifiers in any order, such as `4d6r1!kh3` or `5d6kh3r1dl1`.

The dice pass down the modifiers one at a time. Each keep or drop holds its few highest or lowest: a keep discards what
overflows and passes on the rest at the end, and a drop does the opposite. So all that must be remembered is what each
holds, and the total of the dice that are through.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rulewright.dice.arithmetic import certain
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.one_die import OneDie

Held = tuple[tuple[int, ...], ...]
"""What each stage holds, in order of value."""
Table = dict[Held, Distribution]
"""The weights of the total so far, for each way that the stages can stand."""

_LONG_TOTAL = 4


def die_by_die(terms: Sequence[OneDie], shared: int) -> Distribution:
    """The total of one term, or of several whose last `shared` modifiers are keeps that act on them all together."""
    table: Table = {((),) * shared: certain(0)}
    for odds in terms:
        own = len(odds.term.modifiers) - shared
        stages = _Stages(odds)
        table = {((),) * own + held: total for held, total in table.items()}
        table = stages.run(table, until=own + shared if odds is terms[-1] else own)
        table = {held[own:]: total for held, total in table.items()}
    return terms[0].arithmetic.either(table.values())


class _Stages:
    def __init__(self, odds: OneDie) -> None:
        self.odds = odds
        self.arithmetic = odds.arithmetic
        self.modifiers = odds.term.modifiers
        self.stages = [stage for stage, each in enumerate(self.modifiers) if isinstance(each, tree.Keep)]
        self._moves: dict[Held, Table] = {}

    def run(self, table: Table, until: int) -> Table:
        """Feed in all the term's dice, and empty the stages before `until`."""
        for _ in self.arithmetic.paced(range(self.odds.term.count)):
            table = self._next_die(table)
        for stage in self.stages:
            if stage < until:
                table = self._empty(table, stage)
        return table

    def _next_die(self, table: Table) -> Table:
        """Long totals are costly to carry down the stages, so what a die adds is then found once, and added after."""
        if sum(len(total.raw) for total in table.values()) < _LONG_TOTAL * len(table):
            return self._feed(table, self.odds.fresh, 0)
        for held in table.keys() - self._moves.keys():
            self._moves[held] = self._feed({held: certain(0)}, self.odds.fresh, 0)
        return self._join(
            {after: self.arithmetic.add(total, added) for after, added in self._moves[held].items()}
            for held, total in table.items()
        )

    def _feed(self, table: Table, die: Distribution, stage: int) -> Table:
        """The table after one more die enters at a stage."""
        if not table or not die.raw:
            return {}
        if stage > self.stages[-1]:
            score = self.odds.score(die, stage)
            return {held: self.arithmetic.add(total, score) for held, total in table.items()}
        die, stage = self.odds.advance(die, stage)
        modifier = self.modifiers[stage]
        if isinstance(modifier, tree.Keep):
            return self._hold(table, die, modifier, stage)
        assert isinstance(modifier, tree.Explode)
        ended: Table = {}
        for _ in range(modifier.most(self.odds.explode_limit)):
            hit, miss = self.arithmetic.split(die, modifier.match)
            ended = self._join([ended, self._feed(table, miss, stage + 1)])
            table, die = self._feed(table, hit, stage + 1), self.odds.fresh
        return self._join([ended, self._feed(table, die, stage + 1)])

    def _hold(self, table: Table, die: Distribution, keep: tree.Keep, stage: int) -> Table:
        by_overflow: dict[int | None, dict[Held, list[Distribution]]] = defaultdict(lambda: defaultdict(list))
        for held, total in self.arithmetic.paced(table.items(), least_work=len(die.raw) * 2):
            ways: dict[tuple[int | None, tuple[int, ...]], int] = defaultdict(int)
            for value, weight in die.raw.items():
                holding = sorted((*held[stage], value), reverse=keep.highest)
                overflow = holding.pop() if len(holding) > keep.count else None
                ways[overflow if keep.drop else None, tuple(holding)] += weight
            for (overflow, now), weight in ways.items():
                scaled = self.arithmetic.scaled(total, weight, die.denominator)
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
        return self.arithmetic.grouped(pair for table in tables for pair in table.items())
