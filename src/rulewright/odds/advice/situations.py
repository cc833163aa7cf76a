"""Best play as data that people can use: what each first option is worth, and the policy as a small table."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any, cast

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from rulewright.common.caching import cached
from rulewright.core.run.stages import argument_names
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet, kind_name
from rulewright.dice.distribution import in_order
from rulewright.odds.advice.simple_orders import priorities
from rulewright.odds.engine.best_play import following, value_of
from rulewright.odds.model.columns.arrays import Index, States, distinct
from rulewright.odds.model.columns.frontier import ArrayGraph
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.rules.calls import Call, unpacked
from rulewright.odds.model.rules.effects import Changed
from rulewright.odds.model.rules.tracking import KIND
from rulewright.odds.model.states import Feature, Variable, frozen
from rulewright.odds.model.steps import Branch
from rulewright.odds.results.odds import FieldWords, Words
from rulewright.odds.solvers import absorbing, floats
from rulewright.odds.solvers.best_play.attractors import some_policy_stalls
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy

MAX_FIRST = 200
MAX_ROWS = 20_000
"""For each question, times the effort."""

Json = dict[str, Any]
Columns = dict[str, tuple[Feature, Any]]
"""By name: each feature, with its codes."""


class _Occasions:
    """Each way to come to a choice. Like choices share a node, so what the chooser knows is read from the way in."""

    def __init__(self, plan: Plan, game: Game, play: Policy) -> None:
        edges, graph = game.edges, game.edges.graph
        assert isinstance(graph, ArrayGraph)
        self._plan, self.graph = plan, graph
        chooses = game.wants != 0
        if not play.usable.all():
            chooses &= np.bincount(edges.sources[play.usable], minlength=graph.size) > 0
        pending = plan.space.pending
        within = chooses & np.array([type(it) is Branch for it in pending.values])[graph.states[pending]]
        ways = np.flatnonzero(within[edges.targets] & play.usable if within.any() else ()).astype(np.int32)
        sources = edges.source_of(ways).astype(np.int32)
        opening = np.flatnonzero(chooses & ~within).astype(np.int32)
        self.edges = np.concatenate([np.full(len(opening), -1, np.int32), ways])
        """The edge that leads to each, or -1 where the step opens with the choice."""
        self.nodes = np.concatenate([opening, edges.targets[ways]])
        self.origins = np.concatenate([opening, sources])
        self._dice, self._changes, calls, codes, changes = Feature(plan.space), Feature(plan.space), [], [], []
        self._dice.number(())
        self._changes.number(Changed(()))
        for so_far in (it for each in graph.branches for it in each.so_far):
            calls.append(pending.number(so_far[0]) if so_far and type(so_far[0]) is Call else 0)
            changes.append(self._change_in(so_far))
            so_far = so_far[bool(calls[-1]) : -1 if changes[-1] else None]
            codes.append(self._dice.number(so_far[0] if len(so_far) == 1 else so_far) if so_far else 0)
        self._so_far, self._calls, self._changed = (
            np.concatenate([np.zeros_like(opening), np.array(each, np.int32)[edges.move_of(ways, sources)]])
            for each in (codes, calls, changes)
        )
        before = np.array([self._change_in(each.before) for each in graph.branches], np.int32)
        self._changed[: len(opening)] = before[graph.branch_of[opening]]
        only_calls = np.array([code if type(it) is Call else 0 for code, it in enumerate(pending.values)], np.int32)
        self._calls = np.where(self._calls, self._calls, only_calls[graph.states[pending][self.origins]])

    def known(self, which: Any) -> Columns:
        """All that a chooser knows on some occasions, by name: each feature, with its column."""
        graph, phase, nodes = self.graph, Feature(self._plan.space), self.origins[which]
        found = {"dice": (self._dice, self._so_far[which])}
        for variable, column in graph.states.columns.items():
            if isinstance(variable, Variable) and variable is not self._plan.space.pending:
                name = _name_of(variable)
                found[f"{name} ({len(found)})" if name in found else name] = variable, column[nodes]
        for name, argument in self._arguments(which).items():
            found[f"{name} ({len(found)})" if name in found and found[name][1].any() else name] = argument
        phase.values = list(range(1, graph.places + 1))
        return found | {"step": (phase, graph.states[graph.place][nodes])}

    def as_asked(self, which: Any) -> Columns | None:
        """What is `known`, with the fields as the rule has set them by the time that it asks. None if it sets none."""
        codes, rows = np.unique(self._changed[which], return_inverse=True)
        if not codes.any():
            return None
        changes = [{(key, name): it for key, name, it in self._changes.values[code].values} for code in codes.tolist()]
        places, found = {place for each in changes for place in each}, self.known(which)
        for name, (old, column) in list(found.items()):
            if not isinstance(old, Variable) or (place := (old.key, old.name)) not in places:
                continue
            new = Feature(self._plan.space)
            kept = np.array([*map(new.number, old.values)], np.int32)[column]
            given = np.array([new.number(each[place]) if place in each else -1 for each in changes], np.int32)[rows]
            found[name] = new, np.where(given < 0, kept, given)
            if any(each.get(place) is ... for each in changes):
                del found[name]
        return found

    def _change_in(self, so_far: tuple[Any, ...]) -> int:
        return self._changes.number(so_far[-1]) if so_far and type(so_far[-1]) is Changed else 0

    def _arguments(self, which: Any) -> Columns:
        """In a later stage of an action, the chooser knows which it is, and its arguments."""
        if not self._calls.any():
            return {}
        codes, rows = np.unique(self._calls[which], return_inverse=True)
        calls = [_by_name(self._plan.space.pending.values[code]) for code in codes.tolist()]
        found = {}
        for name in dict.fromkeys(name for call in calls for name in call):
            feature = Feature(self._plan.space)
            found[name] = feature, np.array([feature.number(call.get(name)) for call in calls], np.int32)[rows]
        return found


def words_for(plan: Plan) -> Words:
    rules, fields = plan.space.rules, {}
    sheets = {id: id for id in plan.sheets.ids()} | {each.id: each.name or each.id for each in rules.records.all(Sheet)}
    for key, variables in plan.space.fields.items():
        kinds = [kind for kind in plan.space.field(key, KIND).values if kind]
        for name, field in fields_of(kinds[0]).items() if kinds else ():
            if name in variables:
                owner = key.removeprefix("sheet/")
                owner = owner if owner in sheets else ""
                fields[_name_of(variables[name])] = FieldWords(owner, field.label, field.about.prefix)
    return Words(sheets, fields, plan.labels.words)


def advise(plan: Plan, game: Game, play: Policy, *, exact: bool, unlisted: Mapping[Any, int] = {}) -> Json:
    """`unlisted` counts the choices that the graph leaves out, by who is asked what. No pattern is then claimed."""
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
    if (rolled := ways >= 0).any():
        chances[rolled] *= (game.edges.weights if exact else game.edges.chances)[ways[rolled]]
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
    chosen = codes[game.edges.move_of(play.policy[nodes], nodes)]
    offered = dict.fromkeys(code for at in np.flatnonzero(np.bincount(graph.branch_of[nodes])) for code in moves[at])
    most = int(MAX_ROWS * max(1, plan.query.effort))

    def listed(columns: Columns, rows: Any) -> Json:
        ranks = [_ranks(feature)[column[rows]] for feature, column in columns.values()]
        rows = rows[np.lexsort(ranks[::-1])][:most] if ranks else rows
        table = [_values(feature, column[rows]) for feature, column in (*columns.values(), (options, chosen))]
        return {"fields": list(columns), "rows": list(map(list, zip(*table, strict=True)))}

    columns, rows = _deciding(plan, occasions.known(which), chosen, whole=bool(unlisted))
    found = {"options": [options.values[code] for code in offered]} | listed(columns, rows)
    found["more"] = max(0, len(rows) - most) + unlisted
    may_stall = partial(some_policy_stalls, game.edges, game.wants != 0)
    if order := [] if unlisted else priorities(game, play, distinct(nodes), codes, may_stall):
        found["order"] = [options.values[code] for code in order]
    elif not found["more"] and len(columns) > 1 and (asked := occasions.as_asked(which)):
        fewer, rows = _deciding(plan, asked, chosen, whole=False)
        if len(fewer) < len(columns) and len(rows) <= min(most, len(chosen) - 1):
            found["as_asked"] = listed(fewer, rows)
    return found


def _deciding(plan: Plan, known: Columns, chosen: Any, *, whole: bool) -> tuple[Columns, Any]:
    """The columns that decide the option, and a row for each of their situations. If they don't, it is every row."""
    columns = {name: pair for name, pair in known.items() if np.ptp(pair[1]) or (whole and "." in name)}
    rows = np.arange(len(chosen))
    for name in [None, *([] if whole else sorted(columns, key=_usefulness))]:
        others = {key: pair for key, pair in columns.items() if key != name}
        plan.space.budget.spend(100 + len(rows) * len(others) / 30)
        numbers, firsts = Index().number(States(len(rows), {it: column[rows] for it, column in others.values()}))
        if (chosen[rows] == chosen[rows[firsts]][numbers]).all():
            columns, rows = others, rows[firsts]
    return columns, rows


def _name_of(variable: Variable) -> str:
    owner = variable.key.removeprefix("sheet/").partition("/")[0]
    return f"{owner}.{variable.name}" if owner else variable.name


def _by_name(call: Any) -> dict[str, Any]:
    """A stage's name and arguments, with each sheet as its id."""
    if type(call) is not Call:
        return {}
    function = cast(Any, call.stage).function
    values = [unpacked(each, lambda key: key.partition("/")[2]) for each in call.args]
    names = _argument_names(function)
    if len(values) > len(names):
        values[len(names) - 1 :] = [tuple(values[len(names) - 1 :])]
    found = {"stage": function.__name__}
    for name, value in zip(names, values, strict=False):
        parts = {f"{name}_{key}": it for key, it in asdict(value).items()} if isinstance(value, Struct) else None
        found |= {key: frozen(it) for key, it in (parts or {name: value}).items()}
    return found


_argument_names = cached(argument_names)


def _usefulness(name: str) -> int:
    """Where either of two fields would do, the one that a player would rather look at is tried last, and so stays."""
    return 3 if name == "dice" else 0 if name in ("step", "stage") or "(" in name else 2 if "." in name else 1


def _shown(value: Any) -> Any:
    return kind_name(value) if isinstance(value, type) else frozen(value)


def _values(feature: Feature, codes: Any) -> list[Any]:
    return list(map([*map(_shown, feature.values)].__getitem__, codes.tolist()))


def _ranks(feature: Feature) -> Any:
    """Each code's place when the values are sorted."""
    return np.argsort(sorted(range(len(feature.values)), key=lambda code: in_order(_shown(feature.values[code]))))
