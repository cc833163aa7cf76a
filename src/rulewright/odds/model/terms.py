"""Gives an expression's paths and calls their meaning in a query: sheets, outcomes, rounds and totals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from math import inf
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.intervals import TRUTH, ZERO, Interval
from rulewright.common.words import unknown
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, Whole, Word
from rulewright.expressions.bounds import bounds
from rulewright.expressions.functions import called
from rulewright.expressions.nodes import Call, Node, Path, paths_in, uses
from rulewright.expressions.readers import Lacking, Lookup, Reader, condition, reader
from rulewright.odds.model.paths import SheetPaths, with_words
from rulewright.odds.model.states import StateSpace, Variable
from rulewright.odds.model.steps import After, Phase, Tally
from rulewright.odds.model.totals import ROUNDS, STEP, counts_rounds, counts_steps, fold, is_total, unfolded

_FUNCTIONS = ("count", "sum", "max", "min", "abs", "len", "among", "if")

Amounts = Iterator[tuple[Phase, Callable[[After], Any]]]
"""The phases that add to a total, each with what it adds."""


class TermScope(Struct, frozen=True):
    """Where an expression is read."""

    source: Phase | None = None
    """The phase whose outcome is `outcome`, if there is one."""
    rounds: Variable | None = None
    """What to read for `rounds`, in place of the clock."""


class Terms:
    """`nodes` are all the query's expressions. If `lenient`, what the rules lack goes in `lacking`, not an error."""

    def __init__(
        self, space: StateSpace, sheets: SheetPaths, phases: Sequence[Phase], nodes: Sequence[Node], *, lenient: bool
    ) -> None:
        self._space, self._sheets, self._phases, self._nodes, self._lenient = space, sheets, phases, nodes, lenient
        self.clock = Variable(space, "", "rounds", 0)
        self.totals: dict[Path | Call, list[Variable]] = {}
        self.at_end: list[Phase] = []
        """Phases that end the round, and only keep count."""
        self.lacking: dict[str, None] = {}
        self.rewards: dict[Node, Any] = {}
        """The totals that moves add to as rewards, each with its factor. The state holds them at 0."""
        self.shared = False
        """Whether each sheet's steps keep their own share of a total, so that they can be solved apart."""

    def lookup(self, scope: TermScope) -> Lookup:
        return partial(self._lookup, scope)

    def bounds(self, node: Node, ceiling: int | None) -> Interval:
        """Limits that an expression can't pass. Of fields, only the stored ones are held to their ranges."""
        rounds = Interval(0, inf if ceiling is None else ceiling)

        def known(term: Path | Call) -> Interval | None:
            if isinstance(term, Path):
                return rounds if term == ROUNDS else self._sheets.bounds(term)
            if is_total(term):
                times = rounds * Interval(0, len(self._phases) if counts_steps(term) else 1)
                return times * (TRUTH if term.function == "count" else sum((of(it) | ZERO for it in term.parts), ZERO))
            parts = tuple(each for part in term.parts for each in self._sheets.for_each(part))
            return None if parts == term.parts else of(Call(term.function, parts))

        of = partial(bounds, known=known)
        return of(node)

    def _lookup(self, scope: TermScope, term: Path | Call) -> Reader | None:
        try:
            return self._allowing(term, self._find(scope, term))
        except Invalid:
            if not self._lenient or (isinstance(term, Path) and not term.owner):
                raise
        self.lacking[str(term)] = None
        return Reader(lambda _: None, Lacking())

    def _allowing(self, term: Path | Call, found: Reader | None) -> Reader | None:
        """When lenient, let a field be compared with words that it can never be under these rules."""
        if not self._lenient or found is None or not isinstance(found.field, Word):
            return found
        words = [word for node in self._nodes for used, word in uses(node) if used == term and isinstance(word, str)]
        self.lacking |= {f"{term} == {word}": None for word in words if word not in found.field.choices}
        return Reader(found.read, Word(choices=(*found.field.choices, *words)))

    def _find(self, scope: TermScope, term: Path | Call) -> Reader | None:
        if isinstance(term, Call):
            return self._call(term, self.lookup(scope))
        if term == ROUNDS:
            return Reader(lambda view: view.read(scope.rounds or self.clock), Whole())
        if not term.owner:
            example = f"{next(iter(self._sheets.ids()), 'ID')}.{term.field}"
            raise Invalid(f"{term.field!r} is not a path. Write ID.FIELD, such as {example}, or outcome.FIELD.")
        if term.owner != "outcome":
            return self._sheets.reader(term)
        if scope.source is None:
            raise Invalid(f"{term} can't be used with until. Measure a sheet's field, or use count(…) or sum(…).")
        name, *way = term.field.split(".")
        field = self._want(scope.source, name)
        variable = scope.source.outcome.setdefault(name, Variable(self._space, "", f"outcome.{name}", None))
        return reduce(_part, way, Reader(lambda view: view.read(variable), field))

    def _want(self, phase: Phase, name: str) -> Field:
        """Have a phase's actions report a field of their outcomes. Any one of them may have it."""
        fields = []
        for each in phase.actions:
            if name in each.action.outcome:
                fields.append(with_words(each.action.outcome[name], self._space.rules, self._sheets.first(each.ids)))
                each.wanted += [] if name in each.wanted else [name]
        if not fields:
            actions = " or ".join(dict.fromkeys(each.action.name for each in phase.actions)) or "an empty step"
            known = [field for each in phase.actions for field in each.action.outcome]
            raise unknown(f"field in the outcome of {actions} called", name, known)
        words = [field.choices for field in fields if isinstance(field, Word)]
        if len(set(words)) > 1 and len(words) == len(fields):
            return Word(choices=tuple(dict.fromkeys(word for each in words for word in each)))
        return fields[0] if len(set(map(type, fields))) == 1 else Field()

    def _call(self, call: Call, lookup: Lookup) -> Reader | None:
        if call.function not in _FUNCTIONS:
            raise unknown("function", call.function, _FUNCTIONS)
        if call.function == "count" and len(call.parts) > 1:
            raise Invalid("count(…) takes one condition. Join several with 'and' or 'or', or use sum(…).")
        if counts_steps(call) or counts_rounds(call):
            return self._total(call)
        if call.function in ("len", "among", "if"):
            return called(call, lookup)
        parts = tuple(each for part in call.parts for each in self._sheets.for_each(part))
        if call.function in ("count", "sum"):
            return Reader(_amount(call, parts, lookup), Number())
        return called(call, lookup) if parts == call.parts else reader(Call(call.function, parts), lookup)

    def _total(self, call: Call) -> Reader:
        if call not in self.totals:
            shares: dict[tuple[str, ...], Variable] = {}
            folding = None if call in self.rewards else fold(call, self._nodes) or unfolded
            for phase, amount in self._after_steps(call) if counts_steps(call) else self._after_rounds(call):
                owner = tuple(phase.actions[0].ids[:1]) if phase.actions and self.shared else ()
                share = shares.setdefault(owner, Variable(self._space, "", str(call), 0))
                phase.tallies.append(Tally(share, amount, folding, self.rewards.get(call, 1)))
                phase.sheets |= {path.owner for path in paths_in(call)}
            self.totals[call] = list(shares.values())
        variables = self.totals[call]
        return Reader(lambda view: sum([view.read(variable) for variable in variables]), Number())

    def _after_rounds(self, call: Call) -> Amounts:
        amount = _amount(call, call.parts, self.lookup(TermScope()))
        self.at_end.append(Phase(self._space))
        yield self.at_end[-1], amount

    def _after_steps(self, call: Call) -> Amounts:
        """What each step whose outcome has the fields adds to a total. A word need only be possible for one."""
        fields = {path.field.partition(".")[0] for path in paths_in(call) if path.owner == "outcome"}
        errors = []
        for phase in self._phases:
            try:
                yield phase, _amount(call, call.parts, partial(self._in_step, phase))
            except Invalid as error:
                errors.append((not any(fields <= each.action.outcome.keys() for each in phase.actions), error))
        if len(errors) == len(self._phases):
            raise min(errors, key=lambda pair: pair[0])[1]

    def _in_step(self, phase: Phase, term: Path | Call) -> Reader | None:
        if term == STEP:
            return Reader(lambda _: phase.step, Whole())
        if isinstance(term, Call) and term.function not in ("count", "sum"):
            return self._call(term, partial(self._in_step, phase))
        if isinstance(term, Call) or term.owner != "outcome":
            return self._lookup(TermScope(), term)
        name, *way = term.field.split(".")
        whole = Reader(lambda after: after.outcome.get(name), self._want(phase, name))
        return self._allowing(term, reduce(_part, way, whole))


def _part(whole: Reader, name: str) -> Reader:
    """One field of a field of an outcome, as in `outcome.r.total`."""
    fields = whole.field.fields if isinstance(whole.field, Group) else {}
    if name not in fields:
        raise unknown(f"part of {whole.field.name or 'that field'} called", name, fields)

    def read(view: Any) -> Any:
        found = whole.read(view)
        return found.get(name) if isinstance(found, Mapping) else getattr(found, name, None)

    return Reader(read, fields[name])


def _amount(call: Call, parts: Sequence[Node], lookup: Lookup) -> Callable[[Any], Any]:
    """The sum of some numbers or lists of them, or the number of some conditions that hold. Null adds nothing."""
    reads = []
    for part in parts:
        if call.function == "count":
            reads.append(condition(part, lookup))
            continue
        found = reader(part, lookup)
        if isinstance(found.field, ListOf):
            found = called(Call("sum", (part,)), lookup) or found
        if not isinstance(found.field, Number | Flag | Lacking) and type(found.field) is not Field:
            raise Invalid(f"{part} is not a number, so it has no sum. Use count({part} == …).")
        reads.append(found.read)
    return lambda view: sum([value for read in reads if isinstance(value := read(view), int | float)])
