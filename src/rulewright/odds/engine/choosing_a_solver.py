"""Solves a plan exactly or in floats: builds the graph of its states, and picks a solver for it."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rulewright.common.errors import Endless, TooBig
from rulewright.dice.sampling import variance
from rulewright.odds.model.bundles import Bundles
from rulewright.odds.model.graph import Graph, explore
from rulewright.odds.model.pilot import Pilot
from rulewright.odds.model.plan import EXCLUDED, Plan
from rulewright.odds.model.steps import Branch, Phase
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.reductions.independence import solve_apart
from rulewright.odds.solvers import finite_horizon
from rulewright.odds.solvers.ending import Ending, Stopping

if TYPE_CHECKING:
    from rulewright.odds.solvers.edges import Edges

_FEW_ROUNDS = 100  # for which whole numbers are quicker than loading SciPy
_LISTABLE = 8_000_000  # edges
_CLOSE = 1e-8  # as a share of the mean

Explored = tuple[Graph, list[Branch], list[Branch]]
"""A graph, with the branches of any steps left out of it: those that runs take, and those that they perhaps do."""


class Tuning(Struct, frozen=True):
    """Which short cuts to take. None changes an answer, and the tests hold each to that."""

    widest: float = 60
    """The most nodes in a frontier that Python moves one by one. With a ceiling it is more, to spare loading NumPy."""
    split: bool = True
    slice: bool = True
    bundle_after: float = 250_000
    """The work that a game's graph may take before bundles are tried. With 0 they are, whether or not they suit."""
    least_group: float = 100
    """The fewest nodes at a time for which a one-way graph is solved by levels."""
    few: float = 4
    """The most cases of a rule, and values of a field, that are not worth running on symbols."""


class Solver:
    """Graphs are kept, so that floats can take over where exact numbers grow too long."""

    def __init__(self, plan: Plan, tuning: Tuning) -> None:
        self._plan, self._query, self._budget, self._tuning = plan, plan.query, plan.space.budget, tuning
        self._graphs: dict[tuple[Phase, ...], Explored] = {}
        self._taken: dict[Phase, tuple[list[Branch], list[Branch]]] = {}
        self.built = False
        """False while a graph is being built, and so if that was too much."""
        self.advice: dict[str, Any] | None = None

    def branches(self) -> tuple[list[Branch], list[Branch]]:
        """The branches that runs take, and others that they perhaps do."""
        groups = {id(each): each for each in self._taken.values()}.values()
        return [it for sure, _ in groups for it in sure], [it for _, perhaps in groups for it in perhaps]

    def solve(self, *, exact: bool) -> Ending:
        plan = self._plan
        if self._query.best is not None:
            return self._best(exact)
        if plan.until is not None or not self._tuning.split:
            return self._solve(plan.phases, self._result, exact)
        ending = solve_apart(plan, lambda phases, label: self._solve(phases, label, exact))
        weights: dict[Any, int] = {}
        for state, weight in ending.weights.items():
            value = self._result(state, self._query.ceiling or 0)
            weights[value] = weights.get(value, 0) + weight
        ending.weights = weights
        return ending

    def variance(self) -> float | None:
        """The variance of the measure. None if it is not always a number."""
        plan, ceiling = self._plan, self._query.ceiling
        if plan.reward is None:
            ending = self.solve(exact=ceiling is not None and ceiling <= _FEW_ROUNDS)
            return variance({it: weight for it, weight in ending.weights.items() if it is not EXCLUDED and weight})
        from rulewright.odds.solvers import absorbing, rewards

        edges = self._edges(self._graph(plan.phases), exact=False)
        stopping = Stopping(self._result, None, early=True, timed=False)
        return absorbing.variance(edges, stopping, rewards.rewards_of(plan, edges))

    def _result(self, state: int, rounds: int) -> Hashable:
        value: Hashable = self._plan.result.read(self._plan.stopped(state, rounds))
        return value

    def _graph(self, phases: Sequence[Phase]) -> Graph:
        if tuple(phases) not in self._graphs:
            self.built, self._budget.task = False, "Playing out the rules"
            self._graphs[tuple(phases)] = self._explore(phases)
        self.built, self._budget.task = True, "Adding up the chances"
        graph, others, perhaps = self._graphs[tuple(phases)]
        self._taken |= dict.fromkeys(phases, ([*graph.used(), *others], perhaps))
        return graph

    def _explore(self, phases: Sequence[Phase]) -> Explored:
        plan, ceiling = self._plan, None if self._query.best else self._query.ceiling
        widest = self._tuning.widest * (1 if ceiling is None else 5)
        if not self._query.best and (graph := explore(phases, plan.until, ceiling, widest)):
            return graph, [], []
        from rulewright.odds.model.columns.frontier import explore_frontiers
        from rulewright.odds.model.columns.lookups import Lookups  # NumPy and SciPy are slow to load
        from rulewright.odds.reductions.slicing import explore_sliced

        if not self._tuning.slice:
            return explore_frontiers(phases, plan.until, ceiling, Lookups(plan.space)), [], []
        return explore_sliced(plan, phases, ceiling)

    def _solve(self, phases: Sequence[Phase], label: Callable[[int, int], Hashable], exact: bool) -> Ending:
        plan, graph = self._plan, self._graph(phases)
        stopping = Stopping(label, self._query.ceiling, plan.until is not None, plan.timed and plan.until is not None)
        if stopping.ceiling is not None and exact:
            return finite_horizon.walk(graph, stopping)
        from rulewright.odds.solvers import floats

        edges = self._edges(graph, exact)
        if stopping.ceiling is None and not stopping.timed:
            return self._absorb(edges, stopping, exact)
        if not exact:
            return floats.walk(edges, stopping) if plan.reward is None else self._listed_if_short(edges, stopping)
        if not edges.has_cycle():
            return finite_horizon.walk(graph, stopping)
        if plan.reward is None:
            raise TooBig(
                "This run can last any number of rounds, so no exact list of them ends.",
                remedy="Give {repeat} as a ceiling, "
                'measure rounds for their mean or a condition such as "rounds <= 10", or use {method "float"}.',
            )
        return self._absorb(edges, stopping, exact)

    def _edges(self, graph: Graph, exact: bool) -> "Edges":
        from rulewright.odds.solvers import levels
        from rulewright.odds.solvers.edges import Edges

        edges = Edges(graph)
        if self._query.ceiling is None and not exact:
            edges.visits = levels.visits(edges, self._tuning.least_group)
        if self._query.ceiling is None and edges.visits is None and edges.can_stall():
            refused = "".join(f" Step {at} gets skipped: {why}" for at, why in refusals(self.branches()[0]).items())
            raise Endless(
                f"It may never come true: a run can get where {self._query.until!r} is out of reach.{refused}",
                "until",
                remedy="Change it, or give {repeat} as a ceiling.",
            )
        return edges

    def _listed_if_short(self, edges: "Edges", stopping: Stopping) -> Ending:
        """In floats, a measure that adds up the rounds has its values listed, if the runs left out don't matter."""
        from rulewright.odds.solvers import floats

        whole, budget = self._absorb(edges, stopping, exact=False), self._budget
        if whole.reward is None:
            return whole
        with suppress(TooBig), budget.limited((budget.max_work - budget.spent) / budget.queries_left / 2):
            listed = floats.walk(edges, stopping)
            if listed.rounds_error <= _CLOSE * whole.rounds and None not in whole.weights:
                largest = max((abs(label) for label in whole.weights if label is not EXCLUDED), default=0)
                listed.reward_error = listed.rounds_error * abs(self._plan.terms.rewards[ROUNDS])
                listed.reward_error += listed.error * largest
                return listed
        return whole

    def _absorb(self, edges: "Edges", stopping: Stopping, exact: bool) -> Ending:
        from rulewright.odds.solvers import absorbing, rewards

        total = self._plan.reward
        if total is None:
            return absorbing.solve(edges, stopping, exact=exact)
        amounts = rewards.rewards_of(self._plan, edges)
        if not rewards.is_bounded(edges, amounts):
            return absorbing.solve(edges, stopping, exact=exact, rewards=amounts)
        listed = Stopping(lambda state, _: self._plan.result.read(state), None, early=True, timed=False)
        return absorbing.solve(rewards.with_total(edges, amounts, total), listed, exact=exact)

    def _best(self, exact: bool) -> Ending:
        from rulewright.odds.advice.situations import advise
        from rulewright.odds.engine.best_play import following, solve_game
        from rulewright.odds.model.columns.frontier import check_size
        from rulewright.odds.solvers import levels

        plan, bundles = self._plan, self._bundles
        if bundles is not None and not exact:
            return self._best_in_bundles(bundles)
        if bundles is not None:
            check_size(bundles.states // 2, bundles.edges // 2, 0, plan.phases[0])  # bundles may hold a state twice
        graph: Any = self._graph(plan.phases)
        self._budget.task = "Finding the best play"
        game, play = solve_game(plan, graph, self._tuning.least_group, exact=exact)
        self.advice = advise(plan, game, play, exact=exact)
        edges, nodes = following(game, play)
        if play.visits is not None:
            edges.visits = play.visits[0].take(nodes), play.visits[1].take(nodes)
        elif not exact:
            edges.visits = levels.visits(edges, self._tuning.least_group)
        self._taken = {plan.phases[0]: (edges.graph.used(), [])}
        ending = self._absorb(edges, Stopping(self._result, None, early=True, timed=False), exact)
        ending.reward_error = (ending.reward_error or 0) + play.error
        return ending

    @cached_property
    def _bundles(self) -> Bundles | None:
        """The game in bundles, if it is large and they suit it. The rules that are run on the way are not run again."""
        plan, work = self._plan, self._tuning.bundle_after
        self._budget.task = "Playing out the rules"
        pilot = Pilot(plan)
        if work and not pilot.suits_bundles:
            return None
        with suppress(TooBig), self._budget.limited(work):
            self._graph(plan.phases)
            return None
        bundles = Bundles(plan, pilot.scratch)
        if not bundles.explore():
            return None
        return None if work and plan.reward and bundles.edges < _LISTABLE else bundles  # they give a total's mean alone

    def _best_in_bundles(self, bundles: Bundles) -> Ending:
        from rulewright.odds.advice.situations import advise
        from rulewright.odds.engine.large_games import solve_bundles

        self._budget.task = "Finding the best play"
        solved = solve_bundles(bundles)
        self.advice = advise(self._plan, solved.game, solved.play, exact=False, unlisted=solved.unlisted)
        self._taken = {self._plan.phases[0]: (solved.taken, [])}
        return solved.ending


def refusals(branches: Sequence[Branch]) -> dict[int, str]:
    """The first reason that each step was refused for, by its number."""
    return dict(sorted({each.step: each.refusal for each in reversed(branches) if each.refusal}.items()))
