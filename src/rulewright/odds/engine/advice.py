"""Best play as data that people can use: what each first option is worth, and the policy as a small table."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from rulewright.core.sheets import kind_name
from rulewright.dice.distribution import in_order
from rulewright.odds.engine.best_play import following, value_of
from rulewright.odds.model.arrays import Index, States
from rulewright.odds.model.frontier import ArrayGraph
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.states import Feature, Variable, frozen
from rulewright.odds.solvers import absorbing, floats
from rulewright.odds.solvers.policy_iteration import Game, Policy

MAX_FIRST = 200
MAX_ROWS = 20_000

Json = dict[str, Any]


class _Occasions:
    """Each way to come to a choice. Like choices share a node, so what the chooser knows is read from the way in."""

    def __init__(self, plan: Plan, game: Game, play: Policy) -> None:
        edges, graph = game.edges, game.edges.graph
        assert isinstance(graph, ArrayGraph)
        self._plan, self.graph = plan, graph
        chooses = (game.wants != 0) & (np.bincount(edges.sources[play.usable], minlength=graph.size) > 0)
        within = chooses & (graph.states[plan.space.pending] != 0)
        ways = np.flatnonzero(within[edges.targets] & play.usable).astype(np.int32)
        opening = np.flatnonzero(chooses & ~within).astype(np.int32)
        self.edges = np.concatenate([np.full(len(opening), -1, np.int32), ways])
        """The edge that leads to each, or -1 where the step opens with the choice."""
        self.nodes = np.concatenate([opening, edges.targets[ways]])
        self.origins = np.concatenate([opening, edges.sources[ways]])
        self._dice = Feature(plan.space)
        self._dice.number(())
        codes = [self._dice.number(it[0] if len(it) == 1 else it) for each in graph.branches for it in each.so_far]
        self._so_far = np.concatenate([np.zeros_like(opening), np.array(codes, np.int32)[edges.moves[ways]]])

    def known(self, which: Any) -> dict[str, tuple[Feature, Any]]:
        """All that a chooser knows on some occasions, by name: each feature, with its column."""
        graph, phase, nodes = self.graph, Feature(self._plan.space), self.origins[which]
        found = {"dice": (self._dice, self._so_far[which])}
        for variable, column in graph.states.columns.items():
            if isinstance(variable, Variable) and variable is not self._plan.space.pending:
                owner = variable.key.removeprefix("sheet/").partition("/")[0]
                name = f"{owner}.{variable.name}" if owner else variable.name
                found[f"{name} ({len(found)})" if name in found else name] = variable, column[nodes]
        phase.values = list(range(1, graph.places + 1))
        return found | {"step": (phase, graph.states[graph.place][nodes])}


def advise(plan: Plan, game: Game, play: Policy, *, exact: bool, unlisted: Mapping[tuple[str, str], int] = {}) -> Json:
    """If the game is only the opening of a larger one, `unlisted` counts the choices past it, by who and question."""
    occasions = _Occasions(plan, game, play)
    questions: dict[tuple[str, str], int] = {}
    asks = [
        questions.setdefault((it.choice.who, it.choice.question), len(questions)) if it.choice else -1
        for it in occasions.graph.branches
    ]
    asked = np.array(asks, np.int32)[occasions.graph.branch_of[occasions.nodes]]
    policy = [
        {"who": who or None, "question": question}
        | _table(plan, occasions, game, play, np.flatnonzero(asked == number), unlisted.get((who, question), 0))
        for (who, question), number in questions.items()
        if (asked == number).any()
    ]
    return {"first": _first(occasions, game, play, exact), "policy": policy}


def _first(occasions: _Occasions, game: Game, play: Policy, exact: bool) -> list[Json]:
    """Each situation that the first choice can come in, since dice may be rolled before it."""
    graph, (edges, nodes) = occasions.graph, following(game, play, stop_at_choices=True)
    shares, total = absorbing.visits(edges) if exact else (floats.visits(edges)[0], 1)
    directly = (occasions.edges < 0) | (game.wants[occasions.origins] == 0)
    which = np.flatnonzero(np.isin(occasions.origins, nodes) & directly)
    chances, ways = shares[np.searchsorted(nodes, occasions.origins[which])], occasions.edges[which]
    chances[ways >= 0] *= (game.edges.weights if exact else game.edges.chances)[ways[ways >= 0]]
    likeliest = np.argsort(-chances, kind="stable")[:MAX_FIRST]
    columns = occasions.known(which[likeliest])
    shown = {name: pair for name, pair in columns.items() if name == "dice" or len(set(pair[1].tolist())) > 1}
    found = []
    for row, (node, chance) in enumerate(zip(occasions.nodes[which[likeliest]], chances[likeliest], strict=True)):
        first, choice = game.edges.starts[node], graph.branches[graph.branch_of[node]].choice
        assert choice is not None
        situation = {name: _shown(feature.values[column[row]]) for name, (feature, column) in shown.items()}
        options = [
            {"option": option, "value": value_of(game, play, edge) if play.usable[edge] else None}
            for edge, option in enumerate(choice.options, first)
        ]
        found.append(
            {
                "who": choice.who or None,
                "question": choice.question,
                "situation": {name: value for name, value in situation.items() if (name, value) != ("dice", ())},
                "chance": Fraction(int(chance), total) if exact else Fraction(chance),
                "options": options,
                "best": choice.options[play.policy[node] - first],
            }
        )
    return sorted(found, key=lambda each: in_order(list(each["situation"].values())))


def _table(plan: Plan, occasions: _Occasions, game: Game, play: Policy, which: Any, unlisted: int) -> Json:
    """The policy for one question. A field is left out if the others still decide the option, wherever it comes."""
    graph, nodes, options = occasions.graph, occasions.nodes[which], Feature(plan.space)
    moves = [[*map(options.number, it.choice.options)] if it.choice else [0] * len(it.moves) for it in graph.branches]
    codes = np.array([code for each in moves for code in each])
    chosen = codes[game.edges.moves[play.policy[nodes]]]
    offered = dict.fromkeys(code for at in np.flatnonzero(np.bincount(graph.branch_of[nodes])) for code in moves[at])
    columns = {
        name: pair for name, pair in occasions.known(which).items() if np.ptp(pair[1]) or (unlisted and "." in name)
    }
    rows = np.arange(len(nodes))
    for name in [None, *([] if unlisted else sorted(columns, key=_usefulness))]:
        others = {key: pair for key, pair in columns.items() if key != name}
        plan.space.budget.spend(100 + len(rows) * len(others) / 30)
        numbers, firsts = Index().number(States(len(rows), {it: column[rows] for it, column in others.values()}))
        if (chosen[rows] == chosen[rows[firsts]][numbers]).all():
            columns, rows = others, rows[firsts]
    ranks = [_ranks(feature)[column[rows]] for feature, column in columns.values()]
    listed = rows[np.lexsort(ranks[::-1])][:MAX_ROWS] if ranks else rows
    table = [_values(feature, column[listed]) for feature, column in (*columns.values(), (options, chosen))]
    return {
        "options": [options.values[code] for code in offered],
        "fields": list(columns),
        "rows": list(map(list, zip(*table, strict=True))),
        "more": max(0, len(rows) - MAX_ROWS) + unlisted,
    }


def _usefulness(name: str) -> int:
    """Where either of two fields would do, the one that a player would rather look at is tried last, and so stays."""
    return 3 if name == "dice" else 0 if name == "step" or "(" in name else 2 if "." in name else 1


def _shown(value: Any) -> Any:
    return kind_name(value) if isinstance(value, type) else frozen(value)


def _values(feature: Feature, codes: Any) -> list[Any]:
    return list(map([*map(_shown, feature.values)].__getitem__, codes.tolist()))


def _ranks(feature: Feature) -> Any:
    """Each code's place when the values are sorted."""
    return np.argsort(sorted(range(len(feature.values)), key=lambda code: in_order(_shown(feature.values[code]))))
