"""The odds of a whole roll. Each term and group takes the quickest way that fits its modifiers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice

from rulewright.dice.arithmetic import Arithmetic, certain
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.keep import exploded, general, mixed
from rulewright.dice.notation.keep.ranks import as_drops_if_fewer, kept_ranks, kept_sum
from rulewright.dice.notation.keep.threshold import Thresholds
from rulewright.dice.notation.one_die import OneDie
from rulewright.dice.notation.tree import Node, Term

MAX_MODIFIERS = 60
"""On one term, in odds."""

_SPARSE = 50

Names = dict[str, int]


def chances(node: Node, explode_limit: int, arithmetic: Arithmetic) -> Distribution:
    """The distribution of a roll's total."""
    return _Odds(explode_limit, arithmetic).of(node, {})


class _Odds:
    def __init__(self, explode_limit: int, arithmetic: Arithmetic) -> None:
        self.explode_limit, self.arithmetic = explode_limit, arithmetic
        self.exact = self if type(arithmetic) is Arithmetic else _Odds(explode_limit, Arithmetic(arithmetic.budget))
        """Keeping dice subtracts weights, which floats would do badly."""
        self._used: dict[int, frozenset[str]] = {}
        self._known: dict[tuple[object, ...], Distribution] = {}

    def of(self, node: Node, names: Names) -> Distribution:
        """Under a `let`, a part is worked out again only for the names that it uses."""
        self.arithmetic.step()
        if isinstance(node, int | tree.Name):
            return certain(node if isinstance(node, int) else names[node.name])
        if not names or len(used := self._names_in(node)) == len(names):
            return self._work_out(node, names)
        own = {name: names[name] for name in used}
        key = (id(node), *own.values())
        if key not in self._known:
            self._known[key] = self._work_out(node, own)
        return self._known[key]

    def _names_in(self, node: Node) -> frozenset[str]:
        if id(node) not in self._used:
            inside = list(map(self._names_in, tree.parts(node)))
            if isinstance(node, tree.Let):
                inside[1] -= {node.name}
            self._used[id(node)] = frozenset([node.name] if isinstance(node, tree.Name) else []).union(*inside)
        return self._used[id(node)]

    def _work_out(self, node: Node, names: Names) -> Distribution:
        arithmetic = self.arithmetic
        match node:
            case Term():
                return self._given(node.unknowns, names, lambda values: self._term(_settled(node, iter(values))))
            case tree.RollGroup():
                inner = [each for item in node.items if node.of_dice for each in tree.parts(item)]
                return self._given([*node.unknowns, *inner], names, partial(self._group, node, names))
            case tree.Chain():
                total = self.of(node.first, names)
                for sign, operand in node.rest:
                    total = self._apply(sign, total, self.of(operand, names))
                return total
            case tree.FunctionCall(function="abs"):
                return arithmetic.map(self.of(node.parts[0], names), abs)
            case tree.FunctionCall():
                extreme = partial(arithmetic.extreme, highest=node.function == "max")
                return reduce(extreme, [self.of(part, names) for part in node.parts])
            case tree.If():
                passed = arithmetic.map(self.of(node.test, names), bool)
                return arithmetic.mixed(passed, lambda yes: self.of(node.then if yes else node.otherwise, names))
            case tree.Let():
                named = self.of(node.value, names)
                return arithmetic.mixed(named, lambda value: self.of(node.body, names | {node.name: value}))
        inner_odds = self.of(tree.parts(node)[0], names)
        return arithmetic.map(inner_odds, int.__neg__) if isinstance(node, tree.Negated) else inner_odds

    def _given(self, unknowns: Sequence[Node], names: Names, then: Callable[[list[int]], Distribution]) -> Distribution:
        """What follows from each set of values that the unknowns can take."""
        if len(unknowns) > MAX_MODIFIERS:
            raise self.arithmetic.budget.too_big(f"more than {MAX_MODIFIERS} rolled numbers on one term")
        odds = [self.of(unknown, names) for unknown in unknowns]

        def after(values: list[int]) -> Distribution:
            if len(values) == len(odds):
                return then(values)
            return self.arithmetic.mixed(odds[len(values)], lambda value: after([*values, value]))

        return after([])

    def _apply(self, sign: str, a: Distribution, b: Distribution) -> Distribution:
        arithmetic = self.arithmetic
        if sign in "+-":
            return arithmetic.add(a, b if sign == "+" else b.map(int.__neg__))
        return arithmetic.pairs(tree.OPERATORS[sign], a, b) if sign in "*/" else arithmetic.compare(sign, a, b)

    def _one_die(self, term: Term, fresh: Distribution | None = None) -> OneDie:
        if len(term.modifiers) > MAX_MODIFIERS:
            raise self.arithmetic.budget.too_big(f"more than {MAX_MODIFIERS} modifiers on one term")
        return OneDie(term, self.explode_limit, self.exact.arithmetic, fresh)

    def _term(self, term: Term, fresh: Distribution | None = None) -> Distribution:
        if term.count == 0:
            return certain(0)
        arithmetic, odds = self.arithmetic, self._one_die(term, fresh)
        die, stage = odds.advance(odds.fresh, 0)
        keeps = [each for each in term.modifiers if isinstance(each, tree.Keep)]

        def keeps_start_at(start: int) -> bool:
            return list(term.modifiers[start : start + len(keeps)]) == keeps

        if keeps_start_at(stage):
            score, ranks = partial(odds.score, stage=stage + len(keeps)), kept_ranks(keeps, term.count)
            if len(ranks) == term.count:
                return arithmetic.power(arithmetic.given(score(die)), term.count)
            sparse = max(die.raw) - min(die.raw) > _SPARSE * len(die.raw)  # too wide for polynomials
            if sparse and stage + len(keeps) == len(term.modifiers):
                kinds = [(die, term.count)]
                return arithmetic.given(mixed.kept_sum(kinds, keeps, term.counting or int, odds.arithmetic))
            return arithmetic.given(kept_sum(die, term.count, ranks, score, odds.arithmetic))
        first = term.modifiers[0]
        if isinstance(first, tree.Explode) and exploded.fits(first, term.faces) and keeps_start_at(1):
            score = partial(odds.score, stage=1 + len(keeps))
            return arithmetic.given(exploded.kept_after_exploding(odds, first, keeps, score))
        if len(keeps) == 1 and keeps[0].count and not keeps[0].drop:
            return arithmetic.given(Thresholds(odds, keeps[0]).total())
        return arithmetic.given(general.die_by_die([odds], shared=0))

    def _group(self, node: tree.RollGroup, names: Names, numbers: list[int]) -> Distribution:
        """A group's item is a die whose faces are its totals, so the group is a pool of such dice."""
        values, arithmetic = iter(numbers), self.arithmetic
        group = _settled(node, values)
        keeps, counting = group.modifiers, group.counting
        sources: list[tuple[Term, Distribution | None]]
        if group.of_dice:
            sources = [(_settled(term, values), None) for term in group.items if isinstance(term, Term)]
        else:
            alike = Counter(group.items if group.copies else ())
            sources = [(Term("", n * group.copies, ()), self.exact.of(item, names)) for item, n in alike.items()]
        sources = [(term, die) for term, die in sources if term.count]
        if all(not term.modifiers for term, _ in sources):
            keeps = as_drops_if_fewer(keeps, sum(term.count for term, _ in sources))
        whole = [(Term("", term.count, term.faces, term.modifiers + keeps, counting), die) for term, die in sources]
        if len(whole) < 2 or not keeps:
            return reduce(arithmetic.add, [self._term(term, die) for term, die in whole], certain(0))
        dice = [self._one_die(term, die) for term, die in whole]
        advanced = [(odds.advance(odds.fresh, 0), odds.term) for odds in dice]
        if all(stage == len(term.modifiers) - len(keeps) for (_, stage), term in advanced):
            kinds = [(die, int(term.count)) for (die, _), term in advanced]
            if mixed.is_quick(kinds, keeps):
                return arithmetic.given(mixed.kept_sum(kinds, keeps, counting or int, self.exact.arithmetic))
        return arithmetic.given(general.die_by_die(dice, shared=len(keeps)))


def _settled(node: tree.Modified, values: Iterator[int]) -> tree.Modified:
    return tree.settled(node, list(islice(values, len(node.unknowns)))) if node.unknowns else node
