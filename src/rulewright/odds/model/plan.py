"""Checks a query against the rules, and turns its steps and expressions into functions of a state."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import unknown
from rulewright.core.described import action_named
from rulewright.core.run.choices import Choice
from rulewright.core.schema.fields import Field, Flag, Number
from rulewright.dice.source import Pool
from rulewright.expressions.nodes import Binary, Call, Node, Path, paths_in
from rulewright.expressions.parsing import parse, parse_measure
from rulewright.expressions.readers import condition, reader
from rulewright.odds.model.choosing.cases import Cases
from rulewright.odds.model.choosing.labels import Labels
from rulewright.odds.model.paths import SheetPaths
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.rules.enumerating import Deciding, Enumerating
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.running import Shared
from rulewright.odds.model.rules.transitions import Transitions
from rulewright.odds.model.states import StateView, Variable
from rulewright.odds.model.steps import Alternative, Phase, Tally
from rulewright.odds.model.terms import Terms, TermScope
from rulewright.odds.model.totals import ROUNDS, fold, outermost, rewards_in, unfolded
from rulewright.odds.query.fixed_answers import cases_in, is_policy
from rulewright.odds.query.parts import MAX_STEPS, Query, Step

EXCLUDED = object()
"""The result of a run that doesn't end as `given` says."""


class Plan:
    """A query, ready to run. `rolled` and `made` are the dice and choices of an action that has begun."""

    def __init__(
        self, runner: Runner, query: Query, *, lenient: bool, rolled: Sequence[Pool] = (), made: Sequence[Choice] = ()
    ) -> None:
        self.space, self.query, self.runner, self._made = runner.space, query, runner, made
        self._begun = bool(rolled or made)
        self.dice = Enumerating(self.space.budget, rolled)
        policies = {asked: Cases(asked, cases_in(asked, it)) for asked, it in query.choices.items() if is_policy(it)}
        self.deciding = Deciding(self.dice, query.choices | policies, best=bool(query.best), against=query.against)
        self.labels = Labels(runner)
        self.actions: dict[str, Transitions] = {}
        self._whens: list[tuple[Phase | Alternative, Phase, Node]] = []
        self._subjects: dict[Phase, str] = {}
        if not query.steps:
            raise Invalid('steps must list at least one step, such as {"action": …, "args": {…}}.')
        if sum(step.repeat * (len(step.each) or 1) for step in query.steps) > MAX_STEPS:
            raise TooBig(
                f"A round can have at most {MAX_STEPS:,} steps.", remedy="Use {repeat} for the rounds instead."
            )
        until = None if query.until is None else parse(query.until, "until")
        given = None if query.given is None else parse(query.given, "given")
        measure = parse_measure(query.measure)
        self.measured = [*(measure if isinstance(measure, tuple) else [measure]), *filter(None, [given])]
        """The expressions that are read as a run stops."""
        self._played = [
            self._phase(number, step, id)
            for number, step in enumerate(query.steps, 1)
            for _ in range(step.repeat)
            for id in step.each or [""]
        ]
        self.sheets = SheetPaths(runner, self.actions.values(), self.space.lessons.added)
        conditions = [*(node for _, _, node in self._whens), *filter(None, [until])]
        conditions += [node for policy in policies.values() for node in policy.conditions]
        self.terms = Terms(self.space, self.sheets, self._played, [*self.measured, *conditions], lenient=lenient)
        self.terms.shared = until is None and query.best is None
        self._decide_on_rounds(conditions)
        self.space.asked = {path.field for node in (*self.measured, *conditions) for path in paths_in(node)}

        self._scope = TermScope(self._played[-1] if until is None else None, self.last_round)
        self._read_whens()
        for policy in policies.values():
            policy.compile(self.terms.lookup(TermScope()))
        self.until = self._until(until)
        found = reader(measure, self.terms.lookup(self._scope))
        holds = condition(given, self.terms.lookup(self._scope)) if given else None
        self.result = Memo(self.space, partial(self._result, found.read, holds))
        """The measure of a state where a run stops."""
        self.parts: dict[Node, Memo] = {}
        self.phases = [*self._played, *filter(None, [self.clock]), *self.terms.at_end]
        self._forget_outcomes()
        self._check_best(found.field)
        endless = [
            each for each in self.terms.totals if each not in self.terms.rewards and each not in outermost(conditions)
        ]
        self.keeps_endless_total = any(fold(each, self.measured) is None for each in endless)
        """Whether the state holds a total that only the measure reads, and that could grow without limit."""

    def part(self, node: Node) -> Memo:
        """A part of the measure."""
        if node not in self.parts:
            self.parts[node] = Memo(self.space, reader(node, self.terms.lookup(self._scope)).read)
        return self.parts[node]

    @cached_property
    def inputs(self) -> list[Memo]:
        """Each path and total in the measure, read alone: all that it could ever depend on."""
        terms = [each for term in outermost(self.measured) for each in self.sheets.for_each(term)]
        found = [self.part(it) for it in terms if isinstance(it, Path) and (it.owner or it == ROUNDS)]
        return found + [self.part(each) for each in terms if isinstance(each, Call)]

    def stopped(self, state: int, rounds: int) -> int:
        """The state that the measure reads when a run stops."""
        return self.last_round.set(state, rounds) if self.last_round and self.timed else state

    def _result(
        self, measure: Callable[[StateView], Any], given: Callable[[StateView], Any] | None, view: StateView
    ) -> Any:
        if given is not None and not given(view):
            return EXCLUDED
        value = measure(view)
        return value + view.read(self.reward) if self.reward and value is not None else value

    def _phase(self, number: int, step: Step, subject: str) -> Phase:
        steps = step.one_of or [replace(step, when=None)]
        phase = Phase(
            self.space, number, [Alternative(it.action or "nothing", self._action(it, subject)) for it in steps]
        )
        holders: list[Phase | Alternative] = [phase, *phase.alternatives]
        for holder, each in zip(holders, [step, *steps], strict=True):
            if each.when is not None:
                node = parse(each.when, "steps", number - 1, "when")
                self._whens.append((holder, phase, _own(node, subject) if subject else node))
        if self.query.best is not None:
            phase.forgets.append(self.space.pending)
            phase.chooser = Choice(step.by or subject, "", f"Which action at step {number}?", ())
            self.labels.give(phase.alternatives)
        self._subjects[phase] = subject
        return phase

    def _action(self, step: Step, subject: str) -> Transitions | None:
        if not step.action:
            return None
        action, args = action_named(self.space.rules, step.action), step.args
        if subject and (action.subject is None or action.subject in args):
            raise Invalid(
                f"each lists the sheets that take {action.name}, in place of {action.subject or 'one sheet'}."
            )
        args = {action.subject or "": subject, **args} if subject else args
        if (key := repr((action.name, args))) not in self.actions:
            shared = Shared(self.runner, self.dice, self.deciding, action.name, [])
            self.actions[key] = Transitions(shared, action, args, self._made, whole=self._begun)
        return self.actions[key]

    def _decide_on_rounds(self, conditions: list[Node]) -> None:
        """The state keeps the rounds only as far as conditions need. Totals with no end stay out of it if they can."""
        query, terms = self.query, list(outermost(self.measured))
        nodes = [*conditions, *(term for term in terms if term != ROUNDS)]
        endless, rewards = query.ceiling is None, self.terms.rewards
        if endless and not isinstance(query.measure, list | tuple):
            rewards |= rewards_in(self.measured[0], self.measured[1:], conditions)
        if ROUNDS in terms and ROUNDS not in rewards and not fold(ROUNDS, self.measured):
            rewards.clear()  # the rounds are then counted off one by one, which only states can follow
        kept = (endless and fold(ROUNDS, self.measured)) or (query.best and ROUNDS not in rewards)
        self.last_round = Variable(self.space, "", "rounds", 0) if ROUNDS in terms and not kept else None
        self.timed = self.last_round is not None and not query.best and rewards.keys() <= {ROUNDS}
        """Whether the measure is told how many rounds were played, which the state doesn't keep."""
        self.reward = Variable(self.space, "", "reward", 0) if rewards else None
        """Where to put the sum of a run's rewards, for the measure to add."""
        nodes += self.measured if kept else []
        self.clock: Phase | None = None
        if (query.best and not endless) or any(ROUNDS in paths_in(node) for node in nodes):
            self.clock = Phase(self.space)
            folding = None if query.best and not endless else fold(ROUNDS, nodes)
            self.clock.tallies.append(Tally(self.terms.clock, lambda _: 1, folding or unfolded))

    def _read_whens(self) -> None:
        for holder, phase, node in self._whens:
            holder.when = Memo(self.space, condition(node, self.terms.lookup(TermScope(self._source(phase)))))
            phase.sheets |= {path.owner for path in paths_in(node)}

    def _source(self, phase: Phase) -> Phase:
        """The phase whose outcome a `when` reads: the one before, or for one of `each`, that sheet's own last."""
        at, subject = self._played.index(phase), self._subjects[phase]
        earlier = [*self._played[at:], *self._played[:at]][::-1]
        return next(each for each in earlier if not subject or self._subjects[each] in ("", subject))

    def _forget_outcomes(self) -> None:
        """The last phase to read an outcome clears it, unless the measure reads it too."""
        readers = {phase for _, phase, node in self._whens if any(it.owner == "outcome" for it in paths_in(node))}
        measured = any(isinstance(term, Path) and term.owner == "outcome" for term in outermost(self.measured))
        for source in {self._source(phase) for phase in readers} - ({self._scope.source} if measured else set()):
            at = self._played.index(source) + 1
            later = [each for each in [*self._played[at:], *self._played[:at]] if each in readers]
            [each for each in later if self._source(each) is source][-1].forgets += source.outcome.values()

    def _until(self, node: Node | None) -> Memo | None:
        """Under best play the rounds are part of the state, so the ceiling is one more way to stop."""
        stops: Callable[[StateView], Any] | None = condition(node, self.terms.lookup(TermScope())) if node else None
        if self.query.best is None or (ceiling := self.query.ceiling) is None:
            return Memo(self.space, stops) if stops else None
        return Memo(self.space, lambda view: view.read(self.terms.clock) >= ceiling or bool(stops and stops(view)))

    def _check_best(self, measure: Field) -> None:
        query = self.query
        for id in (*query.against, *(step.by for step in query.steps if step.by is not None)):
            if id not in self.sheets.ids():
                raise unknown("sheet", id, self.sheets.ids())
        if query.best is None:
            if query.against:
                raise Invalid(
                    "It needs to know what the other side wants.", "against", remedy='Give {best}, "max" or "min".'
                )
        elif query.given is not None:
            raise Invalid("It can't go with a condition on the runs.", "best", remedy="Leave out {best} or {given}.")
        elif isinstance(query.measure, list | tuple):
            raise Invalid("It needs one measure, not a list.", "best")
        elif not isinstance(measure, Number | Flag) and type(measure) is not Field:
            raise Invalid(f"It needs a number or a condition to measure, such as {query.measure} == WORD.", "best")
        elif query.method == "simulate":
            raise Invalid("It can't be simulated.", "best", remedy='Use {method "exact"}, or fix the choices.')


def _own(node: Node, id: str) -> Node:
    """An expression with a sheet in place of `each`."""
    if isinstance(node, Path):
        return Path(id, node.field) if node.owner == "each" else node
    if isinstance(node, Binary):
        return Binary(node.sign, _own(node.left, id), _own(node.right, id))
    return replace(node, parts=tuple(_own(part, id) for part in node.parts)) if hasattr(node, "parts") else node
