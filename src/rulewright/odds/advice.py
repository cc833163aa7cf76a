"""Best play as data that people can use: what each first option is worth, and the policy as a small table."""

from fractions import Fraction
from typing import Any

import numpy as np

from rulewright.core.sheets import kind_name
from rulewright.dice.distribution import in_order
from rulewright.odds.best_play import following, value_of
from rulewright.odds.model.arrays import Index, States
from rulewright.odds.model.frontier import ArrayGraph
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.states import Feature, Variable, frozen
from rulewright.odds.solvers import absorbing, floats
from rulewright.odds.solvers.policy_iteration import Game, Policy

MAX_FIRST = 200
MAX_ROWS = 20_000

Json = dict[str, Any]


def advise(plan: Plan, game: Game, play: Policy, *, exact: bool) -> Json:
    graph = game.edges.graph
    assert isinstance(graph, ArrayGraph)
    nodes = np.flatnonzero((game.wants != 0) & (np.bincount(game.edges.sources[play.usable], minlength=graph.size) > 0))
    questions: dict[tuple[str, str], int] = {}
    asks = [
        questions.setdefault((it.choice.who, it.choice.question), len(questions)) if it.choice else -1
        for it in graph.branches
    ]
    asked = np.array(asks)[graph.branch_of[nodes]]
    policy = [
        {"who": who or None, "question": question} | _table(plan, graph, game, play, nodes[asked == number])
        for (who, question), number in questions.items()
        if (asked == number).any()
    ]
    return {"first": _first(plan, graph, game, play, exact), "policy": policy}


def _first(plan: Plan, graph: ArrayGraph, game: Game, play: Policy, exact: bool) -> list[Json]:
    """Each situation that the first choice can come in, since dice may be rolled before it."""
    edges, nodes = following(game, play, stop_at_choices=True)
    shares, total = absorbing.visits(edges) if exact else (floats.visits(edges)[0], 1)
    stops = np.flatnonzero(game.wants[nodes] != 0)
    stops = np.sort(stops[np.argsort(-shares[stops], kind="stable")[:MAX_FIRST]])
    columns = _situations(plan, graph, nodes[stops])
    shown = (
        {name: (it, column) for name, (it, column) in columns.items() if name == "dice" or np.ptp(column)}
        if len(stops)
        else {}
    )
    found = []
    for row, stop in enumerate(stops.tolist()):
        node, first = nodes[stop], game.edges.starts[nodes[stop]]
        choice = graph.branches[graph.branch_of[node]].choice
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
                "chance": Fraction(int(shares[stop]), total) if exact else Fraction(shares[stop]),
                "options": options,
                "best": choice.options[play.policy[node] - first],
            }
        )
    return sorted(found, key=lambda each: in_order(list(each["situation"].values())))


def _table(plan: Plan, graph: ArrayGraph, game: Game, play: Policy, nodes: Any) -> Json:
    """The policy for one question. A field is left out if the others still decide the option."""
    options = Feature(plan.space)
    moves = [[*map(options.number, it.choice.options)] if it.choice else [0] * len(it.moves) for it in graph.branches]
    codes = np.array([code for each in moves for code in each])
    chosen = codes[game.edges.moves[play.policy[nodes]]]
    offered = dict.fromkeys(code for at in np.unique(graph.branch_of[nodes]).tolist() for code in moves[at])
    columns = {name: pair for name, pair in _situations(plan, graph, nodes).items() if np.ptp(pair[1])}
    rows = np.arange(len(nodes))
    for name in [None, *sorted(columns, key=_usefulness)]:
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
        "more": max(0, len(rows) - MAX_ROWS),
    }


def _situations(plan: Plan, graph: ArrayGraph, nodes: Any) -> dict[str, tuple[Feature, Any]]:
    """All that a chooser knows at some nodes, by name: each feature, with its column."""
    dice, stage = Feature(plan.space), Feature(plan.space)
    so_far = [dice.number(it.so_far[0] if len(it.so_far) == 1 else it.so_far) for it in graph.branches]
    places = [stage.number(at) for at in range(1, graph.places + 1)]
    found = {"dice": (dice, np.array(so_far)[graph.branch_of[nodes]])}
    for variable, column in graph.states.columns.items():
        if isinstance(variable, Variable) and variable is not plan.space.pending:
            owner = variable.key.removeprefix("sheet/").partition("/")[0]
            name = f"{owner}.{variable.name}" if owner else variable.name
            found[f"{name} ({len(found)})" if name in found else name] = variable, column[nodes]
    return found | {"step": (stage, np.array(places)[graph.states[graph.place][nodes]])}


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
