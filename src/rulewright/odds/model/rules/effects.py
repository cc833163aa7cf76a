"""What a run of a rule did, as new codes for the state's variables."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, OutOfRange
from rulewright.core.clocks_and_lists import STAND_INS
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import Choice
from rulewright.core.schema.fields import read_at
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet
from rulewright.odds.model.lessons import StartAgain
from rulewright.odds.model.rules.tracking import KIND, Tracked, Tracker, Write
from rulewright.odds.model.states import Patch, StateSpace, StateView, Variable

_SIMPLE = frozenset({int, bool, float, str, type(None)})
_AS_THEY_ARE = frozenset({int, bool, str, type(None), *STAND_INS})


class Effect(Struct, frozen=True):
    """What a rule changed, with its outcome's wanted fields. With none, its refusal, choice or next stage."""

    patch: Patch = ()
    outcome: tuple[Any, ...] | None = None
    refusal: str = ""
    decision: "Decision | None" = None
    out_of_range: bool = False
    """Whether the refusal is that a value left its range."""
    goes_on: bool = False
    """Whether the patch names a next stage."""


Effects = tuple[tuple[Effect, int], ...]
"""Each with its weight."""


class Changed(Struct, frozen=True):
    """What a stage has set by the time that it asks, for advice: each record's key, field and value.

    Anything but a number, flag, word or None is given as `...`.
    """

    values: tuple[tuple[str, str, Any], ...]

    @classmethod
    def by(cls, writes: Sequence[Write]) -> tuple["Changed", ...]:
        """One to end a `Decision.so_far` with, or none."""
        last = {(it.key, name): value if type(value) in _SIMPLE else ... for it, name, value in writes}
        return (cls(tuple([(*place, value) for place, value in last.items()])),) if last else ()


class Decision(Struct, frozen=True):
    """A choice that is left to best play, after some dice and earlier choices, with what follows each option."""

    choice: Choice
    so_far: tuple[Any, ...]
    """Any `Call` of its stage, those answers, and then any `Changed`."""
    options: tuple[Effects, ...]


class Lottery(Struct, frozen=True):
    """All that an action, or one stage of it, can do in one state."""

    effects: Effects
    asked: tuple[Choice, ...] = ()
    rolled: bool = False
    """Whether it rolls any dice."""

    @property
    def allowed(self) -> bool:
        """False if the rules refuse it before any dice or choice."""
        return bool(self.rolled or self.asked or not self.effects[0][0].refusal)

    @property
    def sure_to_be_refused(self) -> bool:
        return all(effect.refusal for effect, _ in self.effects)


def comparable(value: Any) -> Any:
    """A written value as the engine may hash and compare it, which for a stand-in would count as a rule's reading."""
    return (type(value), value._parts) if type(value) in STAND_INS else value


class PatchReader:
    """Reads a patch off a tracker's writes. As in play, a run is refused if it takes a sheet out of range."""

    def __init__(self, space: StateSpace, rules: Ruleset, tracker: Tracker) -> None:
        self._space, self._tracker = space, tracker
        self._validate = None if type(rules).validate is Ruleset.validate else rules.validate
        self._written: dict[tuple[Tracked, str], tuple[Variable, dict[Any, int]]] = {}
        """Each field's variable, and the codes of the values that have passed its check."""

    def patch(self, view: StateView, writes: Sequence[Write] = ()) -> Patch:
        """That of all the tracker's writes, or else of these."""
        moved, state = self._tracker.moved, view.state
        patch: dict[Variable, int] = {}
        same: list[Variable] = []
        changed: dict[Tracked, None] = {}
        try:
            for tracked, name, value in reversed(writes or self._tracker.writes):
                if moved and tracked.key in moved:
                    changed[tracked] = None
                    continue
                variable, codes = self._written.get((tracked, name)) or self._first_written(tracked, name)
                if variable in patch or variable in same:  # only the last write counts
                    continue
                code = codes.get(value) if type(value) is int else None
                if code is None:
                    code = self._check(tracked, name, value, codes)
                if name in tracked.filled and code == (state & variable.mask) >> variable.shift:
                    same.append(variable)
                else:
                    patch[variable], changed[tracked] = code, None
            for tracked in changed if moved or self._validate else ():
                self.validate(self._replace(tracked, patch) if tracked.key in moved else tracked.record)
        except Invalid as error:
            raise OutOfRange(f"That would take {tracked.key.partition('/')[2]} out of range: {error}") from None
        if moved:
            added = self._space.added
            earlier = [key for key in view.read(added) if key not in moved]
            patch[added] = added.write((*earlier, *filter(self._tracker.at, moved)))
        return tuple(patch.items())

    def would_be_tidied(self, writes: Sequence[Write]) -> bool:
        """Whether a field would be stored otherwise than it was written, as a list is. A later stage could tell."""
        for tracked, name, value in writes:
            if type(value) not in _AS_THEY_ARE and name is not KIND and value is getattr(tracked.record, name):
                stored = fields_of(type(tracked.record))[name].read(value)
                if stored != value or (type(value) is float and type(stored) is int):
                    return True
        return False

    def validate(self, record: Record | None) -> None:
        if self._validate and isinstance(record, Sheet):
            self._validate(record)

    def code(self, tracked: Tracked, name: str, value: Any) -> int:
        """The code of a field's new value, which is checked as in play."""
        _, codes = self._written.get((tracked, name)) or self._first_written(tracked, name)
        return self._check(tracked, name, value, codes)

    def _first_written(self, tracked: Tracked, name: str) -> tuple[Variable, dict[Any, int]]:
        return self._written.setdefault((tracked, name), (self._space.field(tracked.key, name), {}))

    def _check(self, tracked: Tracked, name: str, value: Any, codes: dict[Any, int]) -> int:
        key = value if type(value) is int else (type(value), comparable(value))
        try:
            code = codes.get(key)
        except TypeError:
            return self._code(tracked.key, tracked.record, name, value)[1]
        if code is None:
            code = codes[key] = self._code(tracked.key, tracked.record, name, value)[1]
        return code

    def _code(self, key: str, record: Record, name: str, value: Any) -> tuple[Variable, int]:
        fields = fields_of(type(record))
        if name not in fields:
            raise Invalid(f"a rule can't change its {name}.")
        variable, coarse = self._space.field(key, name), self._space.coarse.get(name)
        value = coarse.written(fields[name], value) if coarse else read_at(name, fields[name], value)
        self._space.budget.spend(3 + (len(value) if isinstance(value, tuple | dict) else 0))
        return variable, variable.write(value)

    def _replace(self, tracked: Tracked, patch: dict[Variable, int]) -> Record | None:
        """Add or remove a whole record. A removed one's fields go back to code 0, so that such states are equal."""
        key, kind = tracked.key, self._space.field(tracked.key, KIND)
        record: Record | None = self._tracker.at(key)
        for name in fields_of(type(tracked.record)) if tracked.record is not None else ():
            variable = self._space.field(key, name)
            patch[variable] = variable.write(variable.values[0])
        patch[kind] = kind.write(record and type(record))
        if record is not None:
            patch |= dict(self._code(key, record, name, getattr(record, name)) for name in fields_of(type(record)))
            self._space.examples.setdefault(type(record), record)
            if isinstance(record, Sheet) and record.id not in (self._space.starred or [record.id]):
                self._space.lessons.added.append(record.id)
                raise StartAgain
        return record
