"""Plays moves on sheets in memory, and holds each one to what every ruleset promises."""

import json
import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from rulewright.common.caching import cached
from rulewright.common.errors import Invalid, RulewrightError, TooBig
from rulewright.core.described import action_named, derived_attribute, derived_of, record_kinds
from rulewright.core.presentation.demo import Move
from rulewright.core.presentation.layout import Meter, Tags, Track, Value, Values
from rulewright.core.records import Records, snapshot
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import Answers, Choice, Chooser, KeptChoices, Option
from rulewright.core.run.outcomes import Outcome, Report, narrate
from rulewright.core.run.performing import perform
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import check_sheet, read_record, read_sheet
from rulewright.core.sheets import Record, Sheet
from rulewright.dice.entering import Face
from rulewright.dice.pool import Pool
from rulewright.dice.rollers import Random, faces_of
from rulewright.dice.source import Dice
from rulewright.testing.generating import Maker

_TRIES = 6
_MAX_POOLS = 500


class Nonconforming(AssertionError):
    """A ruleset broke one of the promises that the rest of Rulewright relies on."""


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise Nonconforming(problem)


class PlayedMove(Struct, frozen=True):
    """A move that the rules allowed, with copies of the records as they were before it."""

    before: list[Record]
    move: Move
    faces: list[Face]
    choices: Sequence[Choice] = ()
    previous: "PlayedMove | None" = None


class _Impatient(Random):
    """Made-up sheets can be huge, and a move that rolls for each of thousands would show nothing new."""

    def fill(self, pool: Pool) -> None:
        if len(self.pools) >= _MAX_POOLS:
            raise TooBig(f"The kit rolls at most {_MAX_POOLS} pools in a move.")
        super().fill(pool)


class _Whims(Chooser):
    """Picks any option, so that play goes down every path."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def answer(self, choice: Choice) -> Option:
        return self._random.choice(choice.options)


class Scene:
    """A ruleset with some sheets, and the moves that it has allowed so far."""

    def __init__(self, rules: Ruleset, sheets: Mapping[str, Mapping[str, Any]]) -> None:
        self.sheets = sheets
        self.rules = rules.using(records=Records(read_sheet(rules, id, fields) for id, fields in sheets.items()))
        self.played: list[PlayedMove] = []
        self._seed = len(repr(sheets))  # so that scenes don't all roll the same
        self._check_records()

    @classmethod
    def resume(cls, rules: Ruleset, played: PlayedMove) -> None:
        """Make a move again under other rules, if its sheets are valid under them."""
        scene = cls(rules, {})
        try:
            for record in copies(played.before):
                check_sheet(rules, scene.rules.records.add(record))
        except Invalid:
            return
        scene.play(played.move)

    def improvise(self, maker: Maker, name: str) -> None:
        """Try an action with one set of inputs after another, until the rules allow it or patience runs out."""
        maker.rules = self.rules
        for _ in range(_TRIES):
            if self.play(maker.move(action_named(self.rules, name))) is None:
                return

    def play(self, move: Move) -> RulewrightError | None:
        """Make a move, checking all that it does. Gives the refusal, if there is one."""
        before = copies(self.rules.records.held.values())
        try:
            return self._play(move, before)
        except Exception as error:
            error.add_note(f"Move: {move.action} {move.args}\nOn: {before}")
            raise

    def _play(self, move: Move, before: list[Record]) -> RulewrightError | None:
        try:
            seed = self._seed + len(self.played)
            outcome, report = perform(self.rules.using(_Impatient(seed), choices=_Whims(seed)), move.action, move.args)
        except RulewrightError as refusal:
            require(bool(str(refusal)), "A refusal must say why.")
            require(self._held() == before, "A refused move changed a sheet.")
            return refusal
        except Exception as error:
            raise Nonconforming(f"A rule may raise only a RulewrightError, not {error!r}.") from error
        previous = self.played[-1] if self.played else None
        played = PlayedMove(before, move, faces_of(report.pools), report.choices, previous)
        self._check_records(before)
        self._check_outcome(move, outcome, report)
        self._check_replay(played, outcome)
        self.played.append(played)
        return None

    def _check_outcome(self, move: Move, outcome: Outcome, report: Report) -> None:
        declared = action_named(self.rules, move.action).outcome
        try:
            for name, field in declared.items():
                field.read(getattr(outcome, name))
        except Invalid as error:
            raise Nonconforming(f"The outcome's {name} is not as declared. {error}") from None
        try:
            json.dumps(outcome.to_json(), allow_nan=False)
            narrate(outcome.story(), report.effects().values(), report.notices)
            narrate(outcome.gist(), (), ())
        except Exception as error:
            raise Nonconforming(f"The outcome can't be narrated: {error!r}.") from error

    def _check_replay(self, played: PlayedMove, outcome: Outcome) -> None:
        problem = f"Entering the recorded faces {played.faces} gave another result. Roll only with self.dice."
        try:
            again, rules = replay(self.rules, played, played.faces)
        except RulewrightError as error:
            raise Nonconforming(problem) from error
        require(again == outcome and list(rules.records.held.values()) == self._held(), problem)

    def _check_records(self, earlier: Sequence[Record] = ()) -> None:
        """Check those that differ from the `earlier` ones, and every sheet's views if one of them is not a sheet."""
        rules, before = self.rules, copies(self._held())
        changed = [record for record in self._held() if record not in earlier]
        only_sheets = len(earlier) == len(before) and all(isinstance(record, Sheet) for record in changed)
        for record in changed:
            known = (*rules.kinds, *record_kinds(rules).values())
            require(type(record) in known, f"{type(record).__name__} is missing from the ruleset's kinds.")
            try:
                saved = json.loads(json.dumps(record.to_json()))
                same = read_record(rules, record.id, saved, {record.kind: type(record)}) == record
            except Invalid as error:
                raise Nonconforming(f"A sheet is no longer valid: {error}") from None
            require(same, f"{record.id} is not the same after saving and reading it.")
        try:
            for sheet in rules.records.all(Sheet):
                if sheet in changed or not only_sheets:
                    _check_views(rules, sheet)
            if order := rules.turn_order():
                action_named(rules, order.action)
                for turn in order.turns:
                    rules.records.get(Sheet, turn.id)
        except Nonconforming:
            raise
        except Exception as error:
            raise Nonconforming(f"A sheet or the turn order can't be shown: {error!r}.") from error
        require(self._held() == before, "Showing a sheet changed it.")

    def _held(self) -> list[Record]:
        return list(self.rules.records.held.values())


def _check_views(rules: Ruleset, sheet: Sheet) -> None:
    for name, field in derived_of(rules, type(sheet)).items():
        try:
            field.read(getattr(rules, derived_attribute(rules, name))(sheet))
        except Invalid as error:
            raise Nonconforming(f"The derived value {name} is not as declared. {error}") from None
    rules.creation_warnings(sheet)
    rules.layout(rules.blank(sheet.__copy__()))
    for name, subject in (dict.fromkeys(rules.gm_buttons()) | dict.fromkeys(rules.buttons(sheet), sheet)).items():
        starting = rules.form_values(name, subject)
        require(starting.keys() <= action_named(rules, name).inputs.keys(), f"{name} has no inputs like {starting}.")
    shown: list[Value | Track | Meter | Tags] = [*rules.glance(sheet)]
    for part in rules.layout(sheet):
        if isinstance(part, Values) and part.action:
            require(part.input in action_named(rules, part.action).inputs, f"{part.action} has no input {part.input}.")
        elif isinstance(part, Values):
            shown += part.values
        else:
            shown += [part, part.rating] if isinstance(part, Track) and part.rating else [part]
    for each in shown:
        require(not each.field or each.field in fields_of(type(sheet)), f"The layout names no stored field: {each}.")


def replay(rules: Ruleset, played: PlayedMove, dice: Dice | list[Face]) -> tuple[Outcome, Ruleset]:
    """Make a move again, on copies of the records that it started from."""
    fresh = rules.using(dice, Records(copies(played.before)), KeptChoices(played.choices, Answers()))
    return perform(fresh, played.move.action, played.move.args)[0], fresh


def options_read(rules: Ruleset, played: PlayedMove) -> set[str]:
    """The options that a move's rule reads."""
    noting = rules.using()
    noting.options, noting._checked = _noting(type(rules.options))(**asdict(rules.options)), {}
    read = vars(noting.options)["_read"] = set[str]()
    replay(noting, played, played.faces)
    return read


@cached
def _noting(options: Any) -> Any:
    def note(self: Any, name: str) -> Any:
        object.__getattribute__(self, "__dict__").get("_read", set()).add(name)
        return object.__getattribute__(self, name)

    return defstruct(options.__name__, [], bases=(options,), namespace={"__getattribute__": note}, dict=True)


def copies(records: Iterable[Record]) -> list[Record]:
    return list(map(snapshot, records))
