"""A large game as a graph of bundles of states, so that no edge is listed for each state.

A state has a scratch part, such as the dice on the table and the next stage, and a lasting part, such as the score. A
node here is one lasting part, with the bundle of all the scratch parts that can come with it at that point. A stage
that reads few lasting fields moves a bundle in the same way at many nodes, and that block of moves is listed once.

Any split of the variables gives the same answers, and every state in every node is one that a run can reach.
"""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct

from rulewright.odds.model.plan import Plan
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import Variable
from rulewright.odds.model.steps import END, Branch

_LEAST_SAVING = 8  # edges covered for each that is listed, or else the plain graph is quicker
_TRIAL = 300_000  # edges that may be listed before any saving shows


class Bundle:
    """Some scratch parts, its rows, at one place in the round. All of them are about to play the same stage."""

    def __init__(self, place: int, rows: Sequence[int], stage: Memo | None, opens: bool) -> None:
        self.place, self.rows, self.opens = place, rows, opens
        self.stage = stage
        """What gives a row's branch. None inside a stage, where the row holds its branch."""
        self.nodes: dict[int, int] = {}
        """By lasting part."""
        self.blocks: dict[tuple[Branch, ...], Block] = {}
        self.by_read: dict[int, Block] = {}
        """By the bits of a lasting part that are in `mask`: all that the stage has read, as of `version`."""
        self.mask, self.version = 0, -1


class Block(Struct, eq=False):
    """The moves of every row of a bundle. Each distinct state that they lead to is a column."""

    bundle: Bundle
    branches: Sequence[Branch]
    columns: list[int]
    """For each move, of one row after another."""
    exits: list[tuple[int, int, Bundle]]
    """The nodes that it leads to: each one's lasting part, as `old & keep | bits`, and its bundle."""
    exit_of: list[int]
    row_of: list[int]
    """For each column, with `exit_of`."""


class Bundles:
    """Node 0 is the start."""

    def __init__(self, plan: Plan, scratch: Collection[Variable]) -> None:
        self.plan, self._space = plan, plan.space
        self._space.pending.write(None)  # so that it has its bits
        self._scratch = sum(each.mask for each in scratch)
        self._bundles: dict[tuple[int, tuple[int, ...]], Bundle] = {}
        self.lasting: list[int] = []
        self.blocks: list[Block] = []
        self.targets: list[list[int]] = []
        """For each node, the node at each exit of its block."""
        self.levels: list[list[int]] = []
        """The nodes, in groups that lead only to later groups."""
        self.states = self.edges = self._listed = 0

    def explore(self) -> bool:
        """False if a run can come back to a node, or if bundles turn out to save little."""
        budget, met = self._space.budget, [(0, self._bundle(0, (0,)))]
        met[0][1].nodes[0] = 0
        for lasting, bundle in met:
            block, targets = self._block(lasting, bundle), []
            for keep, bits, following in block.exits:
                targets.append(target := following.nodes.setdefault(after := lasting & keep | bits, len(met)))
                if target == len(met):
                    met.append((after, following))
            self.lasting.append(lasting)
            self.blocks.append(block)
            self.targets.append(targets)
            self.states += len(bundle.rows)
            self.edges += len(block.columns)
            self._listed += 4 + len(targets)
            budget.spend(4 + len(targets))
            budget.hold(len(met) // 3)
            if self._listed > _TRIAL and self._listed * _LEAST_SAVING > self.edges:
                return False
        return self._sort()

    def _bundle(self, place: int, rows: tuple[int, ...]) -> Bundle:
        if (place, rows) not in self._bundles:
            pending, phase = self._space.pending.read(rows[0]), self.plan.phases[place]
            stage = phase if pending is None else None if type(pending) is Branch else phase.resumed(pending.stage)
            self._bundles[place, rows] = Bundle(place, rows, stage, not place and pending is None)
        return self._bundles[place, rows]

    def _block(self, lasting: int, bundle: Bundle) -> Block:
        self._note_reads(bundle)
        if (block := bundle.by_read.get(lasting & bundle.mask)) is None:
            read = (bundle.stage or self._space.pending).read
            until = self.plan.until if bundle.opens else None
            self._spend(2 * len(bundle.rows))
            branches = tuple([END if until and until.read(lasting | it) else read(lasting | it) for it in bundle.rows])
            block = bundle.blocks.get(branches) or bundle.blocks.setdefault(branches, self._list(bundle, branches))
            self._note_reads(bundle)
            bundle.by_read[lasting & bundle.mask] = block
        return block

    def _note_reads(self, bundle: Bundle) -> None:
        if bundle.version != self._space.version:
            memos = filter(None, [bundle.stage, self.plan.until if bundle.opens else None])
            read = {variable for memo in memos for each in memo.features for variable in each.variables()}
            if (mask := sum(each.mask for each in read)) != bundle.mask:
                bundle.by_read.clear()
            bundle.mask, bundle.version = mask, self._space.version

    def _list(self, bundle: Bundle, branches: Sequence[Branch]) -> Block:
        scratch, lasting, pending = self._scratch, ~self._scratch, self._space.pending
        self._spend(10 + sum([len(each.bits) for each in branches]))
        found: dict[tuple[int, int], int] = {}
        columns = [
            found.setdefault((keep | scratch, row & keep | bits), len(found))
            for row, branch in zip(bundle.rows, branches, strict=True)
            for keep, bits in branch.bits
        ]
        by_exit: dict[tuple[int, int, Any], dict[int, int]] = {}
        for (keep, state), column in found.items():
            following = pending.read(state)
            stage = following and (Branch if type(following) is Branch else following.stage)
            by_exit.setdefault((keep, state & lasting, stage), {})[state & scratch] = column
        block = Block(bundle, branches, columns, [], [0] * len(found), [0] * len(found))
        for number, ((keep, bits, stage), by_row) in enumerate(by_exit.items()):
            rows = tuple(sorted(by_row))
            block.exits.append((keep, bits, self._bundle((bundle.place + (not stage)) % len(self.plan.phases), rows)))
            for at, row in enumerate(rows):
                block.exit_of[by_row[row]], block.row_of[by_row[row]] = number, at
        return block

    def _spend(self, edges: int) -> None:
        self._listed += edges
        self._space.budget.spend(edges)

    def _sort(self) -> bool:
        """Kahn's method, a level at a time. It leaves out any node on a cycle."""
        waiting = [0] * len(self.targets)
        for targets in self.targets:
            for target in targets:
                waiting[target] += 1
        level = [] if waiting[0] else [0]
        while level:
            self.levels.append(level)
            level = []
            for target in [target for node in self.levels[-1] for target in self.targets[node]]:
                waiting[target] -= 1
                if not waiting[target]:
                    level.append(target)
        return not any(waiting)
