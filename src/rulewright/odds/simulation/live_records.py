"""The records of one simulated run, which rules change as they would in play."""

from collections.abc import Iterable
from typing import Any

from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet
from rulewright.odds.model.rules.derived import Derived
from rulewright.odds.model.rules.tracking import KIND, Tracked, Tracker
from rulewright.odds.model.states import Feature, StateSpace, Variable, frozen


class NotDirectly(BaseException):
    """The run needs what only the memoised model has: records that come and go, or going back to a choice."""


class LiveRecords:
    """It is the `Source` of a tracker, which can undo a refused action, and a view for the query's expressions."""

    def __init__(self, space: StateSpace, tracker: Tracker, rules: Ruleset) -> None:
        self._space, self._tracker, self._rules = space, tracker, rules
        self._validate = None if type(rules).validate is Ruleset.validate else rules.validate
        self._changed: dict[tuple[str, str], Any] = {}
        self._checked: set[tuple[Tracked, str, int]] = set()
        self.others: dict[Feature, Any] = {}
        """The values of the variables that are on no record: outcomes, totals and the rounds."""
        self.outcome: dict[str, Any] = {}
        """The wanted fields of the last outcome."""

    def start_again(self) -> None:
        changed, self._changed, self.others = self._changed, {}, {}
        self._tracker.start(self, lambda key, name: (key, name) not in changed, self._tracker.era + 1)

    def keep(self) -> None:
        """Check what the rule has written, and make it the records' own."""
        tracker = self._tracker
        if tracker.moved:
            raise NotDirectly
        last = {(tracked, name): value for tracked, name, value in tracker.writes}
        for (tracked, name), value in last.items():
            if type(value) is not int or (tracked, name, value) not in self._checked:
                value = fields_of(type(tracked.record))[name].read(value)
                self._checked.update([(tracked, name, value)] if type(value) is int else ())
            self._changed[tracked.key, name] = value
            if name not in tracked.filled:
                tracker.fresh.append((tracked, name))
            tracked.filled[name] = value
        if self._validate:
            for tracked in {tracked for tracked, _ in last if isinstance(tracked.record, Sheet)}:
                self._validate(tracked.record)
        tracker.undo()  # to the new values

    def read(self, feature: Feature) -> Any:
        if isinstance(feature, Derived):
            return frozen(getattr(self._rules, feature.method)(self._tracker.at(feature.key)))
        if isinstance(feature, Variable) and feature.key:
            return self.value(feature.key, feature.name)
        return self.others[feature] if feature in self.others else feature.values[0]

    def value(self, key: str, name: str) -> Any:
        if (key, name) in self._changed:
            return self._changed[key, name]
        record = self._space.first.get(key)
        return (record and type(record)) if name is KIND else getattr(record, name)

    def example(self, key: str) -> Record:
        return self._space.first[key]

    def keys(self, kind: type[Record]) -> Iterable[str]:
        return [key for key, record in self._space.first.items() if isinstance(record, kind)]
