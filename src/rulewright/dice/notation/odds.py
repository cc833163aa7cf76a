"""The odds of a whole roll. Each dice term takes the quickest way that fits its modifiers."""

from functools import partial

from rulewright.dice.arithmetic import Arithmetic, certain
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.keep import exploded
from rulewright.dice.notation.keep.general import DieByDie
from rulewright.dice.notation.keep.ranks import kept_ranks, kept_sum
from rulewright.dice.notation.keep.threshold import Thresholds
from rulewright.dice.notation.one_die import OneDie

MAX_MODIFIERS = 60
"""On one term, in odds."""


def chances(node: tree.Node, explode_limit: int, arithmetic: Arithmetic) -> Distribution:
    if isinstance(node, int):
        return certain(node)
    if isinstance(node, tree.Term):
        return _term(node, explode_limit, arithmetic)
    if isinstance(node, tree.Chain):
        weights = chances(node.first, explode_limit, arithmetic)
        for sign, operand in node.rest:
            weights = _apply(sign, weights, chances(operand, explode_limit, arithmetic), arithmetic)
        return weights
    weights = chances(node.inner, explode_limit, arithmetic)
    return weights.map(int.__neg__) if isinstance(node, tree.Negated) else weights


def _apply(sign: str, a: Distribution, b: Distribution, arithmetic: Arithmetic) -> Distribution:
    if sign in "+-":
        return arithmetic.add(a, b if sign == "+" else b.map(int.__neg__))
    return arithmetic.pairs(tree.OPERATORS[sign], a, b) if sign in "*/" else arithmetic.compare(sign, a, b)


def _term(term: tree.Term, explode_limit: int, arithmetic: Arithmetic) -> Distribution:
    if term.count == 0:
        return certain(0)
    if len(term.modifiers) > MAX_MODIFIERS:
        raise arithmetic.budget.too_big(f"more than {MAX_MODIFIERS} modifiers on one term")
    exact = Arithmetic(arithmetic.budget)
    odds = OneDie(term, explode_limit, exact)
    die, stage = odds.advance(odds.fresh, 0)
    keeps = [each for each in term.modifiers if isinstance(each, tree.Keep)]

    def keeps_start_at(start: int) -> bool:
        return list(term.modifiers[start : start + len(keeps)]) == keeps

    if keeps_start_at(stage):
        score, ranks = partial(odds.score, stage=stage + len(keeps)), kept_ranks(keeps, term.count)
        if len(ranks) == term.count:
            return arithmetic.power(arithmetic.given(score(die)), term.count)
        return arithmetic.given(kept_sum(die, term.count, ranks, score, exact))
    first = term.modifiers[0]
    if isinstance(first, tree.Explode) and exploded.fits(first, term.faces) and keeps_start_at(1):
        score = partial(odds.score, stage=1 + len(keeps))
        return arithmetic.given(exploded.kept_after_exploding(odds, first, keeps, score))
    if len(keeps) == 1 and keeps[0].count and not keeps[0].drop:
        return arithmetic.given(Thresholds(odds, keeps[0]).total())
    return arithmetic.given(DieByDie(odds).total())
