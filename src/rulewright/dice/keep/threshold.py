"""One keep, after any mix of rerolls and explosions, as in `10d10r1!kh5`.

The last kept die shows some value if too few dice beat that value to fill the keep, but enough match or beat it.
So for each cutoff, follow only how many dice make it and what they score, and let ties fill the other places.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import prod

from rulewright.dice import tree
from rulewright.dice.dice_odds import DieOdds
from rulewright.dice.weights import Weights, by_doubling, certain

Leaders = dict[int, Weights]
"""The weights of the score of the dice that make the cutoff, for each number of them too few to fill the keep."""


class Cutoffs:
    def __init__(self, odds: DieOdds, keep: tree.Keep) -> None:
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

    def total(self) -> Weights:
        arithmetic, values = self.arithmetic, sorted(self._values(), reverse=self.highest)
        arithmetic.budget.foresee(len(values) * self.places**3 / 6)
        summed, beating = Weights({}, 1), {0: certain(0)}
        for done, value in enumerate(values, 1):
            spent = arithmetic.budget.spent
            self._chains = {}
            cutoff = tree.Match(">=" if self.highest else "<=", value)
            making = by_doubling(self._add, self._leaders(self.odds.fresh, 0, cutoff), self.odds.term.count)
            too_few = arithmetic.scaled(self._filled(making, value), -1, 1)
            summed, beating = arithmetic.either([summed, self._filled(beating, value), too_few]), making
            arithmetic.budget.foresee((arithmetic.budget.spent - spent) * (len(values) - done) / 2)
        summed = arithmetic.either([summed, *beating.values()])  # a pool too small to fill the keep is kept whole
        return Weights({value: weight for value, weight in summed.of.items() if weight}, summed.total)

    def _values(self) -> set[int]:
        """Every value that a die can bring to the keep."""
        die, stage = self.odds.advance(self.odds.fresh, 0)
        while stage < self.stage:
            die, stage = self.odds.advance(self.arithmetic.either([die, self.odds.fresh]), stage + 1)
        return set(die.of)

    def _leaders(self, die: Weights, stage: int, cutoff: tree.Match) -> Leaders:
        """Of one die that enters at a stage, and any that it brings in."""
        if not die.of:
            return {}
        self.arithmetic.budget.spend(2 + len(die.of))
        die, stage = self.odds.advance(die, stage)
        if stage == self.stage:
            making, rest = die.split(cutoff)
            return self._join([(0, rest.lumped()), (1, self.odds.score(making, stage + 1))])
        explode = self.explosions[stage]
        if stage not in self._chains:
            hit, miss = (self._leaders(part, stage + 1, cutoff) for part in self.odds.fresh.split(explode.match))
            chain = {0: certain(0)}
            for _ in range(explode.most(self.odds.explode_limit)):
                chain = self._join([*miss.items(), *self._add(hit, chain).items()])
            self._chains[stage] = chain
        hit, miss = (self._leaders(part, stage + 1, cutoff) for part in die.split(explode.match))
        return self._join([*miss.items(), *self._add(hit, self._chains[stage]).items()])

    def _filled(self, leaders: Leaders, value: int) -> Weights:
        """The whole score, if dice of this value take the places that are left."""
        tie, add, power = self.odds.score(certain(value), self.stage + 1), self.arithmetic.add, self.arithmetic.power
        return self.arithmetic.either(add(score, power(tie, self.places - dice)) for dice, score in leaders.items())

    def _add(self, a: Leaders, b: Leaders) -> Leaders:
        self.arithmetic.budget.spend(2 + len(a) * len(b))
        return self._join((i + j, self.arithmetic.add(a[i], b[j])) for i in a for j in b if i + j < self.places)

    def _join(self, parts: Iterable[tuple[int, Weights]]) -> Leaders:
        joined: Leaders = defaultdict(lambda: Weights({}, 1))
        for dice, score in parts:
            if score.of and dice < self.places:
                joined[dice] = self.arithmetic.either([joined[dice], score])
        self.arithmetic.budget.hold(1, sum(len(score.of) * score.bits for score in joined.values()))
        return dict(joined)
