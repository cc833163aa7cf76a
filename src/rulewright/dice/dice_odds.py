"""The odds of one die through the modifiers that treat each die alone: all but keeping and dropping."""

from rulewright.dice import tree
from rulewright.dice.weights import Arithmetic, Weights, certain


class DieOdds:
    """What happens to a term's dice one at a time. A `stage` is a place in its list of modifiers."""

    def __init__(self, term: tree.Term, explode_limit: int, arithmetic: Arithmetic) -> None:
        arithmetic.budget.spend(len(term.faces) / 5)
        self.term = term
        self.explode_limit = explode_limit
        self.arithmetic = arithmetic
        self.fresh = Weights(dict.fromkeys(term.faces, 1), len(term.faces))
        self._chains: dict[int, Weights] = {}

    def advance(self, die: Weights, stage: int) -> tuple[Weights, int]:
        """Take a die through the modifiers that leave it one die, up to the first that adds or drops any."""
        for modifier in self.term.modifiers[stage:]:
            if isinstance(modifier, tree.Keep) or (isinstance(modifier, tree.Explode) and not modifier.compound):
                break
            self.arithmetic.budget.spend(2 + len(die.of) / 2)
            die = die.map(modifier) if isinstance(modifier, tree.Clamp) else self._roll_on(die, modifier, stage)
            stage += 1
        return die, stage

    def score(self, die: Weights, stage: int) -> Weights:
        """What a die, and any that it brings in, add to the total. Nothing from this stage on may keep or drop."""
        if not die.of:
            return die
        die, stage = self.advance(die, stage)
        if stage == len(self.term.modifiers):
            counting = self.term.counting
            return die if counting is None else die.map(lambda value: int(counting(value)))
        explode = self.term.modifiers[stage]
        assert isinstance(explode, tree.Explode)
        if stage not in self._chains:
            hit, miss = (self.score(part, stage + 1) for part in self.fresh.split(explode.match))
            self._chains[stage] = self._chain(explode, hit, miss)
        hit, miss = (self.score(part, stage + 1) for part in die.split(explode.match))
        return self.arithmetic.either([miss, self.arithmetic.add(hit, self._chains[stage])])

    def _roll_on(self, die: Weights, modifier: tree.Reroll | tree.Explode, stage: int) -> Weights:
        hit, miss = die.split(modifier.match)
        if not hit.of:
            return die
        if stage not in self._chains:
            again, stop = self.fresh.split(modifier.match)
            if isinstance(modifier, tree.Explode):
                self._chains[stage] = self._chain(modifier, again, stop)
            else:
                self._chains[stage] = self.fresh if modifier.once else Weights(stop.of, len(stop.of))
        so_far = hit.lumped() if isinstance(modifier, tree.Reroll) else hit
        return self.arithmetic.either([miss, self.arithmetic.add(so_far, self._chains[stage])])

    def _chain(self, explode: tree.Explode, hit: Weights, miss: Weights) -> Weights:
        """What the new dice of one explosion add up to, built from the last allowed back to the first."""
        chain = certain(0)
        for _ in range(explode.most(self.explode_limit)):
            chain = self.arithmetic.either([miss, self.arithmetic.add(hit, chain)])
        return chain
