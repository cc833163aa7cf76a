"""A policy of one's own: the first case whose `when` holds, on the sheets as the rule has them when it asks."""

from collections.abc import Callable, Sequence
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.expressions.nodes import Node, Path
from rulewright.expressions.parsing import parse
from rulewright.expressions.readers import Lookup, condition
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.tracking import KIND
from rulewright.odds.model.states import Feature, Variable
from rulewright.odds.model.totals import outermost
from rulewright.odds.query.fixed_answers import Case


class Cases:
    """Called with running rules, it gives the answer, or None if no case holds. `compile` it first."""

    def __init__(self, question: str, cases: Sequence[Case]) -> None:
        self._cases = [
            (None if case.when is None else parse(case.when, "choices", question, at, "when"), case.answer)
            for at, case in enumerate(cases)
        ]
        self.conditions: list[Node] = [when for when, _ in self._cases if when is not None]
        if any(isinstance(term, Path) and term.owner == "outcome" for term in outermost(self.conditions)):
            raise Invalid("It can read the sheets, but no outcome: the action isn't over.", "choices", question)
        self._tests: list[tuple[Callable[[Any], Any] | None, Any]] = []

    def compile(self, lookup: Lookup) -> None:
        self._tests = [(None if when is None else condition(when, lookup), answer) for when, answer in self._cases]

    def __call__(self, rules: Any) -> Any:
        view = _PartWay(rules)
        return next((answer for holds, answer in self._tests if holds is None or holds(view)), None)


class _PartWay:
    """A view of the state with what the running rule has changed so far. Its reads count as the rule's."""

    def __init__(self, rules: Any) -> None:
        self._rules, self._tracker = rules, rules.records

    def read(self, feature: Feature) -> Any:
        if isinstance(feature, Derived):
            return getattr(self._rules, feature.method)(self._tracker.at(feature.key))
        if not (isinstance(feature, Variable) and feature.key):  # the rounds, or a total
            return self._tracker.source.read(feature)
        record = self._tracker.at(feature.key)
        return (record and type(record)) if feature.name == KIND else getattr(record, feature.name)
