"""The odds of a whole roll. Each dice term takes the quickest way that fits its modifiers."""

from functools import partial

from rulewright.dice import tree
from rulewright.dice.dice_odds import DieOdds
from rulewright.dice.keep import exploded
from rulewright.dice.keep.general import Sieves
from rulewright.dice.keep.order_statistics import kept_ranks, kept_sum
from rulewright.dice.keep.threshold import Cutoffs
from rulewright.dice.weights import Arithmetic, Weights, certain

MAX_MODIFIERS = 60
"""On one term, in odds."""


def chances(node: tree.Node, explode_limit: int, arithmetic: Arithmetic) -> Weights:
    if isinstance(node, int):
        return certain(node)
    if isinstance(node, tree.Term):
        return _term(node, explode_limit, arithmetic)
    if isinstance(node, tree.Chain):
        weights = chances(node.first, explode_limit, arithmetic)
        for sign, operand in node.rest:
            weights = arithmetic.apply(sign, weights, chances(operand, explode_limit, arithmetic))
        return weights
    weights = chances(node.inner, explode_limit, arithmetic)
    return weights.map(int.__neg__) if isinstance(node, tree.Negated) else weights


def _term(term: tree.Term, explode_limit: int, arithmetic: Arithmetic) -> Weights:
    if term.count == 0:
        return certain(0)
    if len(term.modifiers) > MAX_MODIFIERS:
        raise arithmetic.budget.too_big(f"more than {MAX_MODIFIERS} modifiers on one term")
    exact = Arithmetic(arithmetic.budget)
    odds = DieOdds(term, explode_limit, exact)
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
        return arithmetic.given(Cutoffs(odds, keeps[0]).total())
    return arithmetic.given(Sieves(odds).total())
