"""One keep, after any mix of rerolls and explosions, as in `10d10r1!kh5`.

The last kept die shows some value if too few dice beat that value to fill the keep, but enough match or beat it.
So for each threshold, follow only how many dice make it and what they score, and let ties fill the other places.
"""

from collections.abc import Iterable
from math import prod

from rulewright.dice.arithmetic import by_doubling, certain, lumped
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.one_die import OneDie

Leaders = dict[int, Distribution]
"""The weights of the score of the dice that make the threshold, for each number of them too few to fill the keep."""


class Thresholds:
    def __init__(self, odds: OneDie, keep: tree.Keep) -> None:
        self.odds = odds
        self.arithmetic = odds.arithmetic
        self.highest = keep.highest
        self.stage = odds.term.modifiers.index(keep)
        self.explosions = {
            stage: each
            for stage, each in enumerate(odds.term.modifiers[: self.stage])
            if isinstance(each, tree.Explode) and not each.compound
        }
        most_dice = odds.term.count * prod(each.most(odds.explode_limit) + 1 for each in self.explosions.values())
        self.places = min(keep.count, most_dice)
        self._chains: dict[int, Leaders] = {}

    def total(self) -> Distribution:
        arithmetic, values = self.arithmetic, sorted(self._values(), reverse=self.highest)
        summed, beating = Distribution({}, 1), {0: certain(0)}
        for value in arithmetic.paced(values, least_work=self.places**3 / 6):
            self._chains = {}
            threshold = tree.Match(">=" if self.highest else "<=", value)
            making = by_doubling(self._add, self._leaders(self.odds.fresh, 0, threshold), self.odds.term.count)
            too_few = arithmetic.scaled(self._filled(making, value), -1, 1)
            summed, beating = arithmetic.either([summed, self._filled(beating, value), too_few]), making
        summed = arithmetic.either([summed, *beating.values()])  # a pool too small to fill the keep is kept whole
        return Distribution({value: weight for value, weight in summed.raw.items() if weight}, summed.denominator)

    def _values(self) -> set[int]:
        """Every value that a die can bring to the keep."""
        die, stage = self.odds.advance(self.odds.fresh, 0)
        while stage < self.stage:
            die, stage = self.odds.advance(self.arithmetic.either([die, self.odds.fresh]), stage + 1)
        return set(die.raw)

    def _leaders(self, die: Distribution, stage: int, threshold: tree.Match) -> Leaders:
        """Of one die that enters at a stage, and any that it brings in."""
        if not die.raw:
            return {}
        die, stage = self.odds.advance(die, stage)
        if stage == self.stage:
            making, rest = self.arithmetic.split(die, threshold)
            return self._join([(0, lumped(rest)), (1, self.odds.score(making, stage + 1))])
        explode = self.explosions[stage]
        if stage not in self._chains:
            hit, miss = (
                self._leaders(part, stage + 1, threshold)
                for part in self.arithmetic.split(self.odds.fresh, explode.match)
            )
            chain = {0: certain(0)}
            for _ in range(explode.most(self.odds.explode_limit)):
                chain = self._join([*miss.items(), *self._add(hit, chain).items()])
            self._chains[stage] = chain
        hit, miss = (self._leaders(part, stage + 1, threshold) for part in self.arithmetic.split(die, explode.match))
        return self._join([*miss.items(), *self._add(hit, self._chains[stage]).items()])

    def _filled(self, leaders: Leaders, value: int) -> Distribution:
        """The whole score, if dice of this value take the places that are left."""
        tie, add, power = self.odds.score(certain(value), self.stage + 1), self.arithmetic.add, self.arithmetic.power
        return self.arithmetic.either(add(score, power(tie, self.places - dice)) for dice, score in leaders.items())

    def _add(self, a: Leaders, b: Leaders) -> Leaders:
        return self._join((i + j, self.arithmetic.add(a[i], b[j])) for i in a for j in b if i + j < self.places)

    def _join(self, parts: Iterable[tuple[int, Distribution]]) -> Leaders:
        return self.arithmetic.grouped((dice, score) for dice, score in parts if dice < self.places)
