"""Runs one action's rule down every way that the dice can fall, and says what each way changes."""

import random
from collections.abc import Callable, Mapping
from functools import partial
from math import gcd
from operator import attrgetter
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.actions import Action
from rulewright.core.decorators import Running
from rulewright.core.fields import read_at
from rulewright.core.hints import fields_of
from rulewright.core.inspection import has_foreign_code
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record, Sheet, key_for
from rulewright.core.tracking import KIND, Tracked
from rulewright.odds.model.branching import Branching, Sampled
from rulewright.odds.model.derived import Runner
from rulewright.odds.model.memo import Memo
from rulewright.odds.model.states import Patch, Variable, View, frozen

_RUNS_TO_TRUST = 48


class Effect(Struct, frozen=True):
    """What one run of a rule did, with the outcome's wanted fields. Or, with no outcome, why it refused."""

    patch: Patch = ()
    outcome: tuple[Any, ...] | None = None
    refusal: str = ""


Lottery = tuple[tuple[Effect, int], ...]
"""Effects with their weights."""


class Transitions(Memo):
    """The lottery that one action, with its inputs, gives in each state."""

    def __init__(self, runner: Runner, dice: Branching, action: Action, args: Mapping[str, Any]) -> None:
        super().__init__(runner.space, self._list)
        self.action, self.args, self.dice = action, args, dice
        self.wanted: list[str] = []
        """The outcome's fields that something reads."""
        named = [args.get(name) for name in action.sheet_inputs]
        ids = [id for value in named for id in (value if isinstance(value, list | tuple) else [value])]
        self.ids = list(dict.fromkeys(id for id in ids if isinstance(id, str)))
        self._keys = [key_for(Sheet, id) for id in self.ids]
        self._runner, self._tracker = runner, runner.tracker()
        self._rules = runner.space.rules.using(dice, self._tracker)
        runner.by_result(self._rules, self._tracker)
        self._bound: dict[tuple[type, ...], dict[str, Any]] = {}
        self._checked: dict[tuple[Tracked, str, type, Any], tuple[Variable, int]] = {}
        self._validates = type(self._rules).validate is not Ruleset.validate
        self._listed = 0

    def play(self, view: View, dice: Branching | Sampled) -> Lottery:
        """The lottery in one state, not memoised."""
        self._rules.dice, self._rules._running = dice, Running()
        self._tracker.start(view, self._runner.is_constant)
        return self._tracker.attempt(partial(self._run, view, dice))

    def _list(self, view: View) -> Lottery:
        if not has_foreign_code(type(self._rules)):
            return self.play(view, self.dice)
        # Rulewright's own games are held to this by the conformance kit.
        self._listed += 1
        generator, lottery = random.getstate(), self.play(view, self.dice)
        suspect = generator != (generator := random.getstate())
        if suspect or self._listed.bit_count() == 1:
            tries = 1 + _RUNS_TO_TRUST // (self._listed * len(lottery))
            if any(self.play(view, self.dice) != lottery for _ in range(tries)) or (
                suspect and generator != random.getstate()
            ):
                raise Invalid(
                    f"The rule {self.action.name} doesn't repeat itself on the same sheets and dice, so it has no "
                    "odds. Roll only with self.dice, and keep what it remembers on a sheet."
                )
        return lottery

    def _run(self, view: View, dice: Branching | Sampled) -> Lottery:
        tracker, rules, writes = self._tracker, self._rules, self._tracker.writes
        kinds = tuple([type(tracker.at(key)) for key in self._keys])
        if type(None) in kinds:
            return ((Effect(refusal=f"There is no sheet {self.ids[kinds.index(type(None))]!r}."), 1),)
        if kinds not in self._bound:
            self._bound[kinds] = self.action.bind(self.args, tracker)
        rule = self.action.bound(rules, self._bound[kinds])
        wanted: Callable[[Any], Any] | None = attrgetter(*self.wanted) if self.wanted else None
        refill = self._keys if tracker.everything else ()
        numbers: dict[Effect, int] = {}
        known: dict[Any, int] = {}

        def run() -> int:
            for key in refill:
                tracker.at(key)
            try:
                outcome = rule()
                raw = wanted and wanted(outcome), *writes
                try:
                    number = known[raw]
                except KeyError:
                    number = known[raw] = numbers.setdefault(self._effect(view, outcome), len(numbers))
                except TypeError:  # a list, a dict or a record can't be a key
                    number = numbers.setdefault(self._effect(view, outcome), len(numbers))
            except NotAllowed as refusal:
                number = numbers.setdefault(Effect(refusal=str(refusal)), len(numbers))
            if writes:
                tracker.undo()
            return number

        weights = dice.every_way(run)
        self.space.budget.spend(20 + 8 * len(numbers))
        shares = [weights[number] for number in numbers.values()]
        common = gcd(shares[-1], *shares)  # the two ends often share nothing, which settles it at once
        return tuple(zip(numbers, [share // common for share in shares] if common > 1 else shares, strict=True))

    def _effect(self, view: View, outcome: Any) -> Effect:
        """What the run that has just ended did. As in play, it is refused if it takes a sheet out of range."""
        last = {(tracked, name): value for tracked, name, value in self._tracker.writes}
        moved = [tracked for tracked, name in last if name is KIND]
        patch: dict[Variable, int] = {}
        changed: dict[Tracked, None] = {}
        try:
            for (tracked, name), value in last.items():
                if tracked not in moved:
                    variable, code = self._check(tracked, name, value)
                    if name not in tracked.filled or code != variable.code(view.state):
                        patch[variable], changed[tracked] = code, None
            for tracked in changed if self._validates else ():
                if isinstance(tracked.record, Sheet):
                    self._rules.validate(tracked.record)
            for tracked in moved:
                self._replace(tracked, patch)
        except Invalid as error:
            raise NotAllowed(f"That would take {tracked.key.partition('/')[2]} out of range: {error}") from None
        if moved:
            keys = self._tracker.moved_keys()
            earlier = [key for key in view.read(self.space.added) if key not in keys]
            patch[self.space.added] = self.space.added.write((*earlier, *filter(self._tracker.at, keys)))
        return Effect(tuple(patch.items()), tuple([frozen(getattr(outcome, name)) for name in self.wanted]))

    def _check(self, tracked: Tracked, name: str, value: Any) -> tuple[Variable, int]:
        try:
            return self._checked[tracked, name, type(value), value]
        except KeyError:
            found = self._checked[tracked, name, type(value), value] = self._code(tracked.key, tracked.record, name)
            return found
        except TypeError:
            return self._code(tracked.key, tracked.record, name)

    def _code(self, key: str, record: Record, name: str) -> tuple[Variable, int]:
        fields = fields_of(type(record))
        if name not in fields:
            raise Invalid(f"a rule can't change its {name}.")
        variable = self.space.field(key, name)
        return variable, variable.write(read_at(name, fields[name], getattr(record, name)))

    def _replace(self, tracked: Tracked, patch: dict[Variable, int]) -> None:
        """Add or remove a whole record. A removed one's fields go back to code 0, so that such states are equal."""
        key, kind = tracked.key, self.space.field(tracked.key, KIND)
        record = self._tracker.at(key)
        for name in fields_of(type(tracked.record)) if tracked.record is not None else ():
            variable = self.space.field(key, name)
            patch[variable] = variable.write(variable.values[0])
        patch[kind] = kind.write(record and type(record))
        if record is not None:
            patch |= dict(self._code(key, record, name) for name in fields_of(type(record)))
            self.space.examples.setdefault(type(record), record)
            if isinstance(record, Sheet):
                self._rules.validate(record)
