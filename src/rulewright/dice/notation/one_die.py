"""The odds of one die through the modifiers that treat each die alone: all but keeping and dropping."""

from rulewright.dice.arithmetic import Arithmetic, certain, lumped
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree


class OneDie:
    """What happens to a term's dice one at a time. A `stage` is a place in its list of modifiers."""

    def __init__(self, term: tree.Term, explode_limit: int, arithmetic: Arithmetic, fresh: Distribution | None) -> None:
        self.term = term
        self.explode_limit = explode_limit
        self.arithmetic = arithmetic
        self.fresh = arithmetic.die(term.faces) if fresh is None else fresh
        self._chains: dict[int, Distribution] = {}

    def advance(self, die: Distribution, stage: int) -> tuple[Distribution, int]:
        """Take a die through the modifiers that leave it one die, up to the first that adds or drops any."""
        for modifier in self.term.modifiers[stage:]:
            if isinstance(modifier, tree.Keep) or (isinstance(modifier, tree.Explode) and not modifier.compound):
                break
            if isinstance(modifier, tree.Clamp):
                die = self.arithmetic.map(die, modifier)
            else:
                die = self._roll_on(die, modifier, stage)
            stage += 1
        return die, stage

    def score(self, die: Distribution, stage: int) -> Distribution:
        """What a die, and any that it brings in, add to the total. Nothing from this stage on may keep or drop."""
        if not die.raw:
            return die
        die, stage = self.advance(die, stage)
        if stage == len(self.term.modifiers):
            counting = self.term.counting
            return die if counting is None else self.arithmetic.map(die, counting)
        explode = self.term.modifiers[stage]
        assert isinstance(explode, tree.Explode)
        if stage not in self._chains:
            hit, miss = (self.score(part, stage + 1) for part in self.arithmetic.split(self.fresh, explode.match))
            self._chains[stage] = self._chain(explode, hit, miss)
        hit, miss = (self.score(part, stage + 1) for part in self.arithmetic.split(die, explode.match))
        return self.arithmetic.either([miss, self.arithmetic.add(hit, self._chains[stage])])

    def _roll_on(self, die: Distribution, modifier: tree.Reroll | tree.Explode, stage: int) -> Distribution:
        hit, miss = self.arithmetic.split(die, modifier.match)
        if not hit.raw:
            return die
        if stage not in self._chains:
            again, stop = self.arithmetic.split(self.fresh, modifier.match)
            if isinstance(modifier, tree.Explode):
                self._chains[stage] = self._chain(modifier, again, stop)
            else:
                self._chains[stage] = self.fresh if modifier.once else Distribution(stop.raw)
        so_far = lumped(hit) if isinstance(modifier, tree.Reroll) else hit
        return self.arithmetic.either([miss, self.arithmetic.add(so_far, self._chains[stage])])

    def _chain(self, explode: tree.Explode, hit: Distribution, miss: Distribution) -> Distribution:
        """What the new dice of one explosion add up to, built from the last allowed back to the first."""
        chain, most = certain(0), explode.most(self.explode_limit)
        self.arithmetic.foresee_adding(hit, most)
        for _ in self.arithmetic.paced(range(most)):
            chain = self.arithmetic.either([miss, self.arithmetic.add(hit, chain)])
        return chain
