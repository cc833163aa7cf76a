"""Checks a question against the rules, and turns its steps and paths into functions of a state."""

from collections.abc import Callable, Iterator
from functools import partial
from math import floor
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import unknown
from rulewright.core.fields import Field, Flag, Number, Whole, Word
from rulewright.dice.source import Dice
from rulewright.odds import measures
from rulewright.odds.conditions import Call, Comparison, Logic, Node, Path, parse, paths_in, uses
from rulewright.odds.measures import Lacking, Reader
from rulewright.odds.paths import SheetPaths, with_words
from rulewright.odds.query import MAX_STEPS, Query
from rulewright.odds.replaying import Replayer
from rulewright.odds.steps import Reads, Stage, Tally
from rulewright.odds.world import Slot, World

ROUNDS, STEP = Path("", "rounds"), Path("", "step")


class Plan:
    """A question, ready to run. With `lenient`, a path or word that the rules lack goes in `lacking`, not an error."""

    def __init__(self, world: World, query: Query, dice: Dice, *, lenient: bool = False) -> None:
        self.world, self.query = world, query
        if not query.steps:
            raise Invalid('steps must list at least one step, such as {"action": …, "args": {…}}.')
        if sum(step.repeat for step in query.steps) > MAX_STEPS:
            raise TooBig(f"A round can have at most {MAX_STEPS:,} steps. Use repeat for the rounds instead.")
        until = None if query.until is None else parse(query.until, "until")
        measure = measures.parse_measure(query.measure)
        measured = measure if isinstance(measure, tuple) else (measure,)
        self.stages: list[Stage] = []
        whens: list[Node | None] = []
        for number, step in enumerate(query.steps, 1):
            replayer = Replayer(world, dice, world.rules.action(step.action), step.args)
            self.stages += [Stage(world, number, replayer) for _ in range(step.repeat)]
            whens += [None if step.when is None else parse(step.when, f"when of step {number}")] * step.repeat
        self._sheets = SheetPaths(world, [stage.replayer for stage in self.stages if stage.replayer])
        self._end = Stage(world, 0, None)
        self._totals: dict[Path | Call, list[Slot]] = {}
        self._kept: set[Stage] = set()
        self._lenient = lenient
        self.lacking: dict[str, None] = {}
        self.ties: list[Reads] = []

        conditions = [node for node in (until, *whens) if node is not None]
        self._uses = [use for node in (*measured, *conditions) for use in uses(node)]
        self.clock: Slot | None = None
        """Where to write the number of rounds as a run stops, if only the measure reads it."""
        capped = query.ceiling is None and self._cap(ROUNDS) is not None
        inner = [part for term, _ in self._uses if isinstance(term, Call) for part in term.parts]
        if _reads(ROUNDS, measured) and not _reads(ROUNDS, conditions + inner) and not capped:
            self.clock = Slot(world, 0)
            self._totals[ROUNDS] = [self.clock]

        for index, when in enumerate(whens):
            if when is not None:
                stage, before = self.stages[index], self.stages[index - 1]
                stage.when = measures.test(when, partial(self._lookup, stage.reads, before))
        self.until_reads, self.measure_reads = Reads(), Reads()
        self.until = None if until is None else measures.test(until, partial(self._lookup, self.until_reads, None))
        lookup = partial(self._lookup, self.measure_reads, self.stages[-1] if until is None else None)
        self.measure = measures.reader(measure, lookup).read
        self.gist = measures.reader(tuple(leaf for node in measured for leaf in _leaves(node)), lookup).read
        """Enough of a state to work out the measure, even after other sheets change."""
        self._forget_outcomes()
        if self._end.tallies:
            self.stages.append(self._end)

    def skipped(self) -> list[dict[str, Any]]:
        """The steps that were ever refused, each with one reason."""
        why = {stage.number: stage.refusal for stage in reversed(self.stages) if stage.refusal}
        return [{"step": at, "action": self.query.steps[at - 1].action, "why": why[at]} for at in sorted(why)]

    def counts_for_ever(self) -> bool:
        """Whether a total that only the measure reads could grow without limit."""
        read = self.until_reads.mask
        for stage in self.stages:
            read |= stage.reads.mask if stage.when else 0
        tallies = [tally for stage in self.stages for tally in stage.tallies]
        return any(tally.cap is None for tally in tallies) and not any(tally.slot.mask & read for tally in tallies)

    def _lookup(self, reads: Reads, source: Stage | None, term: Path | Call) -> Reader:
        if not self._lenient:
            return self._find(reads, source, term)
        try:
            found = self._find(reads, source, term)
        except Invalid:
            self.lacking[str(term)] = None
            return Reader(lambda _: None, Lacking())
        return self._allowing(term, found)

    def _allowing(self, term: Path | Call, found: Reader) -> Reader:
        """When lenient, let a field be compared with words that it can never be under these rules."""
        if not self._lenient or not isinstance(found.field, Word):
            return found
        words = [word for used, word in self._uses if used == term and isinstance(word, str)]
        self.lacking |= {f"{term} == {word}": None for word in words if word not in found.field.choices}
        return Reader(found.read, Word(choices=(*found.field.choices, *words)))

    def _find(self, reads: Reads, source: Stage | None, term: Path | Call) -> Reader:
        """The reader of a path, where `outcome` is that of `source`."""
        if isinstance(term, Call):
            return self._call(reads, term)
        if term == ROUNDS:
            return self._total(reads, term, lambda: [(self._end, lambda _: 1)])
        if not term.owner:
            example = f"{next(iter(self._sheets.ids()), 'ID')}.{term.field}"
            raise Invalid(f"{term.field!r} is not a path. Write ID.FIELD, such as {example}, or outcome.FIELD.")
        if term.owner == "outcome" and source is None:
            raise Invalid(f"{term} can't be used with until. Measure a sheet's field, or use count(…) or sum(…).")
        if source is None or term.owner != "outcome":
            return self._sheets.reader(term, reads)
        self._kept.add(source)
        return self._outcome(reads, source, term.field)

    def _outcome(self, reads: Reads, stage: Stage, name: str) -> Reader:
        assert stage.replayer is not None
        action, wanted = stage.replayer.action, stage.replayer.wanted
        if name not in action.outcome:
            raise unknown(f"field in the outcome of {action.name} called", name, action.outcome)
        if name not in wanted:
            wanted.append(name)
        slot = stage.outcome = stage.outcome or Slot(self.world, None)
        reads.slots |= slot.mask
        stage.reads.slots |= slot.mask
        position = wanted.index(name)
        field = with_words(action.outcome[name], self.world.rules, self._sheets.first(stage.replayer.ids))
        return Reader(lambda state: (fields := slot.read(state)) and fields[position], field)

    def _call(self, reads: Reads, call: Call) -> Reader:
        if call.function not in ("count", "sum"):
            raise unknown("function", call.function, ["count", "sum"])
        if call.function == "count" and len(call.parts) > 1:
            raise Invalid("count(…) takes one condition. Join several with 'and' or 'or', or use sum(…).")
        paths = [path for part in call.parts for path in paths_in(part)]
        fields = [path.field for path in paths if path.owner == "outcome"]
        if fields or STEP in paths:
            return self._total(reads, call, lambda: self._after_steps(call, fields))
        if call.function == "count" and not any(path.owner == "*" for path in paths):
            lookup = partial(self._lookup, self._end.reads, None)
            return self._total(reads, call, lambda: [(self._end, _amount(call, call.parts, lookup))])
        parts = [each for part in call.parts for each in self._sheets.for_each(part)]
        for part in parts:
            if not isinstance(part, Path):  # its sheets count together, so they can't be worked out apart
                self.ties.append(Reads())
                measures.reader(part, partial(self._lookup, self.ties[-1], None))
        return Reader(_amount(call, parts, partial(self._lookup, reads, None)), Number())

    def _after_steps(self, call: Call, fields: list[str]) -> Iterator[tuple[Stage, Callable[[int], Any]]]:
        """What each step whose outcome has these fields adds to a total. A word need only be possible for one."""
        errors, found = [], False
        for stage in self.stages:

            def lookup(term: Path | Call, stage: Stage = stage) -> Reader:
                if term == STEP:
                    return Reader(lambda _: stage.number, Whole())
                if isinstance(term, Path) and term.owner == "outcome":
                    return self._allowing(term, self._outcome(stage.reads, stage, term.field))
                return self._lookup(stage.reads, None, term)

            assert stage.replayer is not None
            try:
                yield stage, _amount(call, call.parts, lookup)
                found = True
            except Invalid as error:
                errors.append((not set(fields) <= stage.replayer.action.outcome.keys(), error))
        if not found:
            raise min(errors, key=lambda pair: pair[0])[1]

    def _total(self, reads: Reads, term: Path | Call, adders: Callable[[], Any]) -> Reader:
        """A running total. Each sheet's steps keep their own share of it, so that they can be worked out apart."""
        if term not in self._totals:
            shares: dict[tuple[str, ...], Slot] = {}
            for stage, amount in adders():
                owner = tuple(stage.replayer.ids[:1]) if stage.replayer and self.query.until is None else ()
                slot = shares[owner] = shares.get(owner) or Slot(self.world, 0)
                stage.tallies.append(Tally(slot, amount, self._cap(term)))
                stage.reads.slots |= slot.mask
                self.world.written |= slot.mask
            self._totals[term] = list(shares.values())
        slots = self._totals[term]
        reads.slots |= sum(slot.mask for slot in slots)
        return Reader(lambda state: sum([slot.read(state) for slot in slots]), Number())

    def _cap(self, term: Path | Call) -> int | None:
        """Where a count can stop, if it is only ever compared with numbers."""
        bounds = [bound for used, bound in self._uses if used == term]
        numbers = [bound for bound in bounds if isinstance(bound, int | float)]
        if (isinstance(term, Call) and term.function == "sum") or len(numbers) < len(bounds):
            return None
        return floor(max([0, *numbers])) + 1

    def _forget_outcomes(self) -> None:
        for index, stage in enumerate(self.stages):
            if stage.outcome is not None:
                self.world.written |= stage.outcome.mask
                following = self.stages[(index + 1) % len(self.stages)]
                if stage not in self._kept:
                    stage.forgets |= stage.outcome.mask
                elif following is not stage and following.reads.slots & stage.outcome.mask:
                    following.forgets |= stage.outcome.mask


def _amount(call: Call, parts: Any, lookup: measures.Lookup) -> Callable[[int], Any]:
    """The sum of some numbers, or the number of some conditions that hold. Null adds nothing."""
    reads = []
    for part in parts:
        if call.function == "count":
            reads.append(measures.test(part, lookup))
            continue
        found = measures.reader(part, lookup)
        if not isinstance(found.field, Number | Flag | Lacking) and type(found.field) is not Field:
            raise Invalid(f"{part} is not a number, so it has no sum. Use count({part} == …).")
        reads.append(found.read)
    return lambda state: sum([value for read in reads if isinstance(value := read(state), int | float)])


def _reads(path: Path, nodes: Any) -> bool:
    return any(path in paths_in(node) for node in nodes)


def _leaves(node: Node) -> Iterator[Node]:
    """The parts of a measure that each depend on one sheet, or add up over several."""
    if isinstance(node, Logic):
        for part in node.parts:
            yield from _leaves(part)
    elif isinstance(node, Comparison) and (isinstance(node.term, Call) or isinstance(node.value, Path)):
        yield from _leaves(node.term)
        yield from [node.value] if isinstance(node.value, Path) else []
    else:
        yield node
