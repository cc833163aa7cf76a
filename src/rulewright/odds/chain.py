"""The graph of every state that a run can reach."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Endless
from rulewright.odds.branching import Branching
from rulewright.odds.plan import Plan
from rulewright.odds.steps import Stage

_BATCH = 256


class Ending(Struct):
    """The weight of each state that a run can stop in, their sum, and the mean number of rounds."""

    weights: dict[int, Any]
    total: int
    rounds: Fraction
    error: float = 0


class Chain:
    """Nodes are a state and a place in the round. Node 0 is the start, and a node with no exits is an end."""

    def __init__(self, plan: Plan, stages: Sequence[Stage], dice: Branching, ceiling: int | None) -> None:
        self.plan, self.budget, self.steps = plan, plan.world.budget, len(stages)
        self.states, self.places = [0], [0]
        self.exits: list[tuple[int, ...]] = []
        self.weights: list[tuple[int, ...]] = []
        self.totals: list[int] = []
        self.budget.stage = "Playing out the rules"
        self._explore(stages, dice, ceiling)
        self.budget.stage = "Adding up the chances"

    def _explore(self, stages: Sequence[Stage], dice: Branching, ceiling: int | None) -> None:
        """Breadth first, so that a ceiling leaves unplayed just the states that no run can play from."""
        states, places, until = self.states, self.places, self.plan.until
        nodes: list[dict[int, int]] = [{} for _ in stages]
        nodes[0][0] = 0
        depth, depth_ends, edges = 0, 1, 0
        last_depth = None if ceiling is None else ceiling * len(stages)
        hurry = ceiling is None and self.plan.clock is None
        for stage in stages:
            stage.start_over()

        def node_at(place: int, state: int) -> int:
            nonlocal edges
            while hurry and place:  # when time doesn't matter, a step with only one move needs no node
                stage = stages[place]
                moves = (stage.known.get(state & stage.mask) or stage.moves(state, dice))[0]
                if len(moves) > 1:
                    break
                place, state, edges = (place + 1) % len(stages), state + moves[0], edges + 1
            node = nodes[place].setdefault(state, len(states))
            if node == len(states):
                states.append(state)
                places.append(place)
            return node

        for node, state in enumerate(states):
            if node == depth_ends:
                depth, depth_ends = depth + 1, len(states)
            place = places[node]
            if depth == last_depth or (not place and until is not None and until(state)):
                moves: Any = ()
                weights, total = moves, 1
            else:
                stage = stages[place]
                moves, weights, total = stage.known.get(state & stage.mask) or stage.moves(state, dice)
            place = (place + 1) % len(stages)
            known = nodes[place].get
            self.exits.append(tuple([known(state + move) or node_at(place, state + move) for move in moves]))
            self.weights.append(weights)
            self.totals.append(total)
            edges += len(moves) + 4
            if edges > _BATCH:
                self.budget.spend(edges)
                self.budget.hold(len(states))
                edges = 0

    def parts(self) -> list[list[int]]:
        """The strongly connected parts, each before any that it leads to, by Tarjan's method without recursion."""
        exits, done = self.exits, len(self.exits) + 1
        self.budget.spend(3 * len(exits))
        low = [0] * len(exits)
        low[0] = 1
        waiting, parts = [0], []
        path: list[tuple[int, int, Iterator[int]]] = [(0, 1, iter(exits[0]))]
        while path:
            node, height, untried = path[-1]
            for target in untried:
                if not low[target]:
                    waiting.append(target)
                    low[target] = len(waiting)
                    path.append((target, len(waiting), iter(exits[target])))
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                path.pop()
                if low[node] == height:
                    parts.append(waiting[height - 1 :])
                    del waiting[height - 1 :]
                    for member in parts[-1]:
                        low[member] = done
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
        parts.reverse()
        return parts

    def must_end(self, parts: list[list[int]]) -> None:
        """Raise `Endless` if a run can get into a part that it can never leave."""
        exits = self.exits
        for part in parts:
            inside = set(part)
            if exits[part[0]] and all(inside.issuperset(exits[node]) for node in part):
                refused = "".join(f" Step {each['step']} gets skipped: {each['why']}" for each in self.plan.skipped())
                raise Endless(
                    f"until may never come true: a run can get where {self.plan.query.until!r} is out of reach."
                    f"{refused} Change the condition, or give repeat as a ceiling."
                )

    def stopped(self, node: int, rounds: int) -> int:
        """The state that the measure reads when a run stops at a node."""
        clock = self.plan.clock
        return self.states[node] if clock is None else clock.write(self.states[node], rounds)
