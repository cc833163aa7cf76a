"""Derived values as features. A rule that asks only whether a figure is down then needn't depend on its damage."""

from collections.abc import Callable, Collection
from functools import cache
from math import inf
from typing import Any, NoReturn

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.core.described import derived_attribute, derived_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import TRACKED
from rulewright.dice.source import Dice
from rulewright.odds.model.lessons import StartAgain
from rulewright.odds.model.rules.inspection import can_hide_reads
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.tracking import KIND, Tracker
from rulewright.odds.model.states import Feature, StateSpace, StateView, Variable, frozen


class Unusual(Struct, frozen=True, eq=False):
    """A derived value that a rule must work out for itself: it raised an error, changed a sheet, or is mutable."""

    value: Any = None
    error: Exception | None = None


class _NoDice(Dice):
    def summary(self, *_: Any, **__: Any) -> NoReturn:
        raise Invalid("A derived value can't roll dice. Roll in an action, and store the result on the sheet.")


class Derived(Memo):
    """One derived value of one record. It is None while the record doesn't have it."""

    def __init__(self, runner: "Runner", key: str, name: str) -> None:
        super().__init__(runner.space, self._work_out)
        self.key, self.name, self.method = key, name, derived_attribute(runner.space.rules, name)
        self._runner, self._tracker = runner, runner.tracker()
        self._rules = runner.space.rules.using(_NoDice(), self._tracker)
        self._has = cache(lambda kind: name in derived_of(runner.space.rules, kind))
        self._ignored: set[Variable] = set()
        """What rules have changed and then gone by its old value, since it had never been seen to read those."""
        for used in self.space.lessons.used:
            if used[:2] == (key, name):
                self._depend_on(self.space.field(*used[2:]))

    def ignores(self, changed: Collection[Variable]) -> bool:
        """Whether it stays the same when these change. If that proves wrong in some state, the query starts again."""
        for variable in changed:
            if variable in self.features or variable.name is KIND:
                return False
        self._ignored.update(changed)
        return True

    def _depend_on(self, feature: Feature) -> None:
        if isinstance(feature, Variable) and feature in self._ignored:
            self.space.lessons.used.append((self.key, self.name, feature.key, feature.name))
            raise StartAgain
        super()._depend_on(feature)

    def _work_out(self, view: StateView) -> Any:
        kind, tracker = view.value(self.key, KIND), self._tracker
        if kind is None or not self._has(kind):
            return None
        self.space.budget.spend(10)
        tracker.start(view, self._runner.is_constant, self.space.varying)
        try:
            return tracker.attempt(self._call)
        except Exception as error:  # it is worked out in states where no rule would ask for it
            if isinstance(error, TypeError):
                self.space.suspect_stand_ins()
            return Unusual(error=error)

    def _call(self) -> Any:
        value = getattr(self._rules, self.method)(self._tracker.at(self.key))
        key = frozen(value)
        changed = self._tracker.writes and any(name not in each.mutable for each, name, _ in self._tracker.writes)
        return value if key is value and not changed else Unusual(key)


class Runner:
    """What the rules of one query share: their derived values, and the trackers to close at the end."""

    def __init__(self, space: StateSpace) -> None:
        self.space = space
        self._derived: dict[tuple[str, str], Derived] = {}
        self._trackers: list[Tracker] = []
        self.paths: dict[str, float] = {}
        """For each rule and stage, the most paths that it has had in one state."""
        self.few: float = inf
        """Rules that are run in more cases than this are run on symbols, for the fields with more values than this."""

    def tracker(self) -> Tracker:
        self._trackers.append(Tracker(everything=can_hide_reads(type(self.space.rules))))
        return self._trackers[-1]

    def close(self) -> None:
        for tracker in self._trackers:
            tracker.close()

    def is_constant(self, key: str, name: str) -> bool:
        return not self.space.fields[key][name].varies

    def derived(self, key: str, name: str) -> Derived:
        if (key, name) not in self._derived:
            self._derived[key, name] = Derived(self, key, name)
        return self._derived[key, name]

    def by_result(self, rules: Ruleset, tracker: Tracker) -> None:
        """Make these rules read derived values from the state, so long as the rule hasn't changed what they use."""
        for name in {name for kind in rules.kinds for name in derived_of(rules, kind)}:
            method = derived_attribute(rules, name)
            setattr(rules, method, self._reading(name, getattr(rules, method), tracker))

    def _reading(self, name: str, method: Callable[..., Any], tracker: Tracker) -> Callable[..., Any]:
        features: dict[int, Derived] = {}
        ignored: dict[tuple[Any, ...], bool] = {}
        writes = tracker.writes

        def read(sheet: Any = None, /, *more: Any, **named: Any) -> Any:
            if more or named:
                return method(**named) if sheet is None else method(sheet, *more, **named)
            feature = features.get(id(sheet))
            if feature is None:
                if id(sheet) not in TRACKED or name not in derived_of(self.space.rules, type(sheet)):
                    return method(sheet)
                feature = features[id(sheet)] = self.derived(TRACKED[id(sheet)].key, name)
            view: Any = tracker.source
            code = view.seen.get(feature)
            value = view.read(feature) if code is None else feature.values[code]
            for tracked, written, _ in writes:
                if (key := (feature, tracked, written)) not in ignored:
                    ignored[key] = feature.ignores([self.space.field(tracked.key, written)])
                if not ignored[key]:
                    return method(sheet)
            return method(sheet) if type(value) is Unusual else value

        return read
