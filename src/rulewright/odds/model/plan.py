"""Checks a question against the rules, and turns its steps and expressions into functions of a state."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import floor
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import unknown
from rulewright.core.fields import Field, Flag, Number, Whole, Word
from rulewright.expressions import (
    Call,
    Lacking,
    Lookup,
    Node,
    Path,
    Reader,
    condition,
    parse,
    parse_measure,
    paths_in,
    reader,
    uses,
)
from rulewright.odds.model.branching import Branching
from rulewright.odds.model.derived import Runner
from rulewright.odds.model.memo import Memo
from rulewright.odds.model.paths import SheetPaths, with_words
from rulewright.odds.model.stages import After, Stage, Tally
from rulewright.odds.model.states import Variable
from rulewright.odds.model.transitions import Transitions
from rulewright.odds.query import MAX_STEPS, Query

ROUNDS, STEP = Path("", "rounds"), Path("", "step")

Amounts = Callable[[], Iterator[tuple[Stage, Callable[[After], Any]]]]
"""Lists the stages that add to a total, each with what it adds."""


class Plan:
    """A question, ready to run. With `lenient`, a path or word that the rules lack goes in `lacking`, not an error."""

    def __init__(self, runner: Runner, query: Query, dice: Branching, *, lenient: bool = False) -> None:
        self.space, self.query, self._lenient = runner.space, query, lenient
        if not query.steps:
            raise Invalid('steps must list at least one step, such as {"action": …, "args": {…}}.')
        if sum(step.repeat for step in query.steps) > MAX_STEPS:
            raise TooBig(f"A round can have at most {MAX_STEPS:,} steps. Use repeat for the rounds instead.")
        until = None if query.until is None else parse(query.until, "until")
        measure = parse_measure(query.measure)
        self.measured = measure if isinstance(measure, tuple) else (measure,)
        self.stages: list[Stage] = []
        actions: dict[str, Transitions] = {}
        whens: dict[Stage, Node] = {}
        for number, step in enumerate(query.steps, 1):
            if (key := repr((step.action, step.args))) not in actions:
                actions[key] = Transitions(runner, dice, self.space.rules.action(step.action), step.args)
            for _ in range(step.repeat):
                self.stages.append(Stage(self.space, number, actions[key]))
                if step.when is not None:
                    whens[self.stages[-1]] = parse(step.when, f"when of step {number}")
        self.sheets = SheetPaths(runner, actions.values())
        self._played = list(self.stages)
        self.totals: dict[Path | Call, list[Variable]] = {}
        self.lacking: dict[str, None] = {}
        self.parts: dict[Node, Memo] = {}

        conditions = [*whens.values(), *([] if until is None else [until])]
        self._uses = [use for node in (*self.measured, *conditions) for use in uses(node)]
        inner = [part for term, _ in self._uses if isinstance(term, Call) for part in term.parts]
        self.rounds = Variable(self.space, "", "rounds", 0)
        self.timed = _reads(ROUNDS, self.measured) and not _reads(ROUNDS, conditions + inner)
        """Whether only the measure reads the rounds, so that they are set as a run stops and not kept in the state."""
        self.timed &= query.ceiling is not None or self._cap(ROUNDS) is None
        self.clock: Stage | None = None
        if not self.timed and any(term == ROUNDS for term, _ in self._uses):
            self.clock = self._at_end()
            self.clock.tallies.append(Tally(self.rounds, lambda _: 1, self._fold(ROUNDS)))

        sources = {stage: self._played[at - 1] for at, stage in enumerate(self._played) if stage in whens}
        for stage, source in sources.items():
            stage.when = Memo(self.space, condition(whens[stage], partial(self._lookup, source)))
            stage.sheets |= {path.owner for path in paths_in(whens[stage])}
        self.until = None if until is None else Memo(self.space, condition(until, partial(self._lookup, None)))
        self._last = self._played[-1] if until is None else None
        self.measure = Memo(self.space, reader(measure, partial(self._lookup, self._last)).read)
        for stage, source in sources.items():
            if source is not self._last or not any(path.owner == "outcome" for path in self._measured_paths()):
                stage.forgets += source.outcome.values()
        self.endless_totals = [
            term
            for term in self.totals
            if self._cap(term) is None and not any(term == used for node in conditions for used, _ in uses(node))
        ]
        """The totals that only the measure reads, and that could grow without limit."""

    def part(self, node: Node) -> Memo:
        """A part of the measure."""
        if node not in self.parts:
            self.parts[node] = Memo(self.space, reader(node, partial(self._lookup, self._last)).read)
        return self.parts[node]

    def stopped(self, state: int, rounds: int) -> int:
        """The state that the measure reads when a run stops."""
        return state | self.rounds.write(rounds) << self.rounds.shift if self.timed else state

    def _measured_paths(self) -> Iterator[Path]:
        """The measure's paths, apart from those inside a running total."""
        waiting = list(self.measured)
        while waiting:
            if isinstance(node := waiting.pop(), Path):
                yield node
            elif node not in self.totals:
                waiting += getattr(node, "parts", ())

    def _at_end(self) -> Stage:
        self.stages.append(Stage(self.space, 0, None))
        return self.stages[-1]

    def _lookup(self, source: Stage | None, term: Path | Call) -> Reader | None:
        try:
            return self._allowing(term, self._find(source, term))
        except Invalid:
            if not self._lenient or (isinstance(term, Path) and not term.owner):
                raise
        self.lacking[str(term)] = None
        return Reader(lambda _: None, Lacking())

    def _allowing(self, term: Path | Call, found: Reader | None) -> Reader | None:
        """When lenient, let a field be compared with words that it can never be under these rules."""
        if not self._lenient or found is None or not isinstance(found.field, Word):
            return found
        words = [word for used, word in self._uses if used == term and isinstance(word, str)]
        self.lacking |= {f"{term} == {word}": None for word in words if word not in found.field.choices}
        return Reader(found.read, Word(choices=(*found.field.choices, *words)))

    def _find(self, source: Stage | None, term: Path | Call) -> Reader | None:
        """The reader of a path or a call, where `outcome` is that of `source`."""
        if isinstance(term, Call):
            return self._call(term, partial(self._lookup, source))
        if term == ROUNDS:
            return Reader(lambda view: view.read(self.rounds), Whole())
        if not term.owner:
            example = f"{next(iter(self.sheets.ids()), 'ID')}.{term.field}"
            raise Invalid(f"{term.field!r} is not a path. Write ID.FIELD, such as {example}, or outcome.FIELD.")
        if term.owner != "outcome":
            return self.sheets.reader(term)
        if source is None:
            raise Invalid(f"{term} can't be used with until. Measure a sheet's field, or use count(…) or sum(…).")
        field = self._want(source, term.field)
        variable = source.outcome.setdefault(term.field, Variable(self.space, "", str(term), None))
        return Reader(lambda view: view.read(variable), field)

    def _want(self, stage: Stage, name: str) -> Field:
        """Have a stage's action report a field of its outcome."""
        assert stage.transitions is not None
        action, wanted = stage.transitions.action, stage.transitions.wanted
        if name not in action.outcome:
            raise unknown(f"field in the outcome of {action.name} called", name, action.outcome)
        if name not in wanted:
            wanted.append(name)
        return with_words(action.outcome[name], self.space.rules, self.sheets.first(stage.transitions.ids))

    def _call(self, call: Call, lookup: Lookup) -> Reader | None:
        if call.function not in ("count", "sum", "max", "min", "abs"):
            raise unknown("function", call.function, ["count", "sum", "max", "min", "abs"])
        if call.function == "count" and len(call.parts) > 1:
            raise Invalid("count(…) takes one condition. Join several with 'and' or 'or', or use sum(…).")
        paths = [path for part in call.parts for path in paths_in(part)]
        if call.function in ("count", "sum") and (STEP in paths or any(path.owner == "outcome" for path in paths)):
            return self._total(call, partial(self._after_steps, call, lookup))
        if call.function == "count" and not any(path.owner == "*" for path in paths):
            return self._total(call, partial(self._after_rounds, call))
        parts = tuple(each for part in call.parts for each in self.sheets.for_each(part))
        if call.function in ("count", "sum"):
            return Reader(_amount(call, parts, lookup), Number())
        return None if parts == call.parts else reader(Call(call.function, parts), lookup)

    def _after_rounds(self, call: Call) -> Iterator[tuple[Stage, Callable[[After], Any]]]:
        amount, stage = _amount(call, call.parts, partial(self._lookup, None)), self._at_end()
        stage.sheets |= {path.owner for path in paths_in(call)}
        yield stage, amount

    def _after_steps(self, call: Call, outer: Lookup) -> Iterator[tuple[Stage, Callable[[After], Any]]]:
        """What each step whose outcome has the fields adds to a total. A word need only be possible for one."""
        fields = {path.field for path in paths_in(call) if path.owner == "outcome"}
        errors = []
        for stage in self._played:

            def lookup(term: Path | Call, stage: Stage = stage) -> Reader | None:
                if term == STEP:
                    return Reader(lambda _: stage.step, Whole())
                if isinstance(term, Call) and term.function not in ("count", "sum"):
                    return self._call(term, lookup)
                if isinstance(term, Call) or term.owner != "outcome":
                    return outer(term)
                name = term.field
                return self._allowing(term, Reader(lambda after: after.outcome.get(name), self._want(stage, name)))

            assert stage.transitions is not None
            try:
                yield stage, _amount(call, call.parts, lookup)
            except Invalid as error:
                errors.append((not fields <= stage.transitions.action.outcome.keys(), error))
        if len(errors) == len(self._played):
            raise min(errors, key=lambda pair: pair[0])[1]

    def _total(self, call: Call, amounts: Amounts) -> Reader:
        """A running total. Each sheet's steps keep their own share of it, so that they can be worked out apart."""
        if call not in self.totals:
            shares: dict[tuple[str, ...], Variable] = {}
            for stage, amount in amounts():
                owner = tuple(stage.transitions.ids[:1]) if stage.transitions and self.query.until is None else ()
                share = shares.setdefault(owner, Variable(self.space, "", str(call), 0))
                stage.tallies.append(Tally(share, amount, self._fold(call)))
            self.totals[call] = list(shares.values())
        variables = self.totals[call]
        return Reader(lambda view: sum([view.read(variable) for variable in variables]), Number())

    def _cap(self, term: Path | Call) -> int | None:
        """Where a count can stop, if it is only ever compared with numbers."""
        bounds = [bound for used, bound in self._uses if used == term]
        numbers = [bound for bound in bounds if isinstance(bound, int | float)]
        if (isinstance(term, Call) and term.function == "sum") or len(numbers) < len(bounds):
            return None
        return floor(max([0, *numbers])) + 1

    def _fold(self, term: Path | Call) -> Callable[[Any], Any]:
        cap = self._cap(term)
        return (lambda total: total) if cap is None else partial(min, cap)


def _amount(call: Call, parts: Sequence[Node], lookup: Lookup) -> Callable[[Any], Any]:
    """The sum of some numbers, or the number of some conditions that hold. Null adds nothing."""
    reads = []
    for part in parts:
        if call.function == "count":
            reads.append(condition(part, lookup))
            continue
        found = reader(part, lookup)
        if not isinstance(found.field, Number | Flag | Lacking) and type(found.field) is not Field:
            raise Invalid(f"{part} is not a number, so it has no sum. Use count({part} == …).")
        reads.append(found.read)
    return lambda view: sum([value for read in reads if isinstance(value := read(view), int | float)])


def _reads(path: Path, nodes: Sequence[Node]) -> bool:
    return any(path in paths_in(node) for node in nodes)
