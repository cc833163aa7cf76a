"""Runs a play once, on the truth or on what players see. No record of the campaign is changed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from rulewright.common.errors import RulewrightError
from rulewright.common.plain_data import strings_in
from rulewright.core.board.records import TOKEN
from rulewright.core.records import R, Records, snapshot
from rulewright.core.run.choices import Answers, Choice, Chooser, KeptChoices, NeedChoice
from rulewright.core.run.outcomes import Outcome, Report
from rulewright.core.run.performing import perform
from rulewright.core.sheets import Record, Sheet, key_for
from rulewright.dice.rollers import Entered, Kept, Roller
from rulewright.dice.source import NeedDice, Pool
from rulewright.store.changes import KIND, Changes, difference
from rulewright.table import notes
from rulewright.table.actions.areas import caught
from rulewright.table.actions.plays import Play
from rulewright.table.records import SHEET
from rulewright.table.state import State


class WatchedRecords(Records):
    """Gives a rule its own copy of each record that it asks for, and notes which those are."""

    def __init__(
        self, shared: Mapping[str, Record], notes_of: Callable[[str], str] | None = None, unlisted: Collection[str] = ()
    ) -> None:
        """The `unlisted` records are found only by their ids."""
        super().__init__()
        self._unlisted = unlisted
        self.held, self.shared, self._notes_of = dict(shared), shared, notes_of
        self._copies: dict[str, Record] = {}
        self.fetched: set[str] = set()
        """The keys that were asked for, whether or not there were such records."""
        self.looked_up: set[str] = set()
        """Those that the rule itself asked for, as against being given as inputs."""
        self.listed: set[str] = set()
        """How the keys begin of each kind that it went through."""

    def find(self, kind: type[R], id: str) -> R | None:
        self._note(key_for(kind, id))
        return self._find(kind, id)

    def all(self, kind: type[R]) -> list[R]:
        self.listed.add("" if kind is Record else key_for(kind, ""))
        ids = [(type(it), it.id) for key, it in self.held.items() if isinstance(it, kind) and key not in self._unlisted]
        return [record for each, id in ids if (record := self._find(each, id))]

    def add(self, record: R) -> R:
        if not record.id:  # it gets one that no other has
            self.listed.add(SHEET)
        elif self.held.get(record.key) is not record:
            self._note(record.key)
        return super().add(record)

    def roll_back(self, savepoint: Any) -> None:
        super().roll_back(savepoint)
        for key in self._copies:
            self._use_copy(key)

    def _note(self, key: str) -> None:
        self.fetched.add(key)
        if self.journal is not None:
            self.looked_up.add(key)

    def _find(self, kind: type[R], id: str) -> R | None:
        key = key_for(kind, id)
        if key in self.shared and key not in self._copies:
            copy = self._copies[key] = snapshot(self.shared[key])
            if self._notes_of and isinstance(copy, Sheet):
                copy.notes = self._notes_of(id)
            self._use_copy(key)
        return super().find(kind, id)

    def _use_copy(self, key: str) -> None:
        for held in (self.held, self.journal and self.journal.held_before):
            if held and held.get(key) is self.shared[key]:
                held[key] = self._copies[key]


class Run:
    """How far a play got: to its `outcome` and `report`, or to an `error`, which may be a need for dice or a choice."""

    outcome: Outcome
    report: Report

    def __init__(self, state: State, play: Play, dice: Roller, chooser: Chooser, *, seen: bool = False) -> None:
        self.play, self.error, self.each = play, None, play.each
        held, unlisted = state.held(seen=seen), set() if seen else _unnamed(state, play)
        if absent := _off_the_board(state, unlisted):
            held = {key: record for key, record in held.items() if key not in absent}
        self.records = WatchedRecords(
            held, partial(notes.text_of, state, person=play.by) if play.by else None, unlisted
        )
        self.pools: Sequence[Pool]
        self.choices: Sequence[Choice]
        self.notices: Sequence[str]
        try:
            rules = state.game.using(dice, self.records, chooser)
            if play.area is not None:
                self.each = None
                self.each = caught(rules, play, lambda alone: Run.again(state, alone, (), (), seen=seen).refusal)
            self.outcome, self.report = perform(rules, play.action, play.args, self.each)
            self.pools, self.choices, self.notices = self.report.pools, self.report.choices, self.report.notices
        except Exception as error:  # even a rule's own bug may happen in one world alone
            self.error = error
            self.pools, self.choices, self.notices = (vars(error).get(it, ()) for it in ("pools", "made", "notices"))

    @classmethod
    def again(cls, state: State, play: Play, pools: Sequence[Pool], made: Sequence[Choice], *, seen: bool) -> "Run":
        """With these dice and choices, and no more."""
        return cls(state, play, Kept(pools, Entered([])), KeptChoices(made, Answers()), seen=seen)

    @property
    def refusal(self) -> Exception | None:
        """Its error, unless it only needs dice or a choice."""
        return None if isinstance(self.error, NeedDice | NeedChoice) else self.error

    def finished(self) -> "Run":
        if self.error:
            raise self.error
        return self

    def touches(self, key: str) -> bool:
        return key in self.records.fetched or key.startswith(tuple(self.records.listed))

    def meets_a_secret(self, state: State) -> bool:
        """If not, it goes just the same in the other world."""
        secrets, records = state.secret_fields, self.records
        return any(map(self.touches, secrets)) if records.listed else not records.fetched.isdisjoint(secrets)

    def hidden(self, state: State) -> list[str]:
        """The ids of the sheets that it found, and whose numbers are hidden."""
        found = self.records.shared
        keys = filter(self.touches, found) if self.records.listed else self.records.fetched & found.keys()
        return sorted(filter(state.is_hidden, (key.removeprefix(SHEET) for key in keys if key.startswith(SHEET))))

    @cached_property
    def changes(self) -> Changes:
        """What it would do to the records of its world."""
        bodies = {it.key: [each and each.to_json() for each in (it.before, it.after)] for it in self.report.changes}
        return {key: difference(key, *both) for key, both in bodies.items()}

    @cached_property
    def told(self) -> dict[str, Any]:
        """Its outcome, as an event keeps it."""
        forced, outcome = any(pool.forced for pool in self.pools), self.outcome
        story = outcome.forced_story() if forced else outcome.story()
        return {"outcome": outcome.to_json(), "story": story, "gist": outcome.gist()}

    @cached_property
    def course(self) -> tuple[Any, ...]:
        """All that people would be asked or told on the way, and how it ends."""
        error = self.error
        if error is None:
            ending: Any = self.told, list(self.report.approvals)
        elif isinstance(error, NeedDice | NeedChoice):
            ending = asked_for([error.pool]) if isinstance(error, NeedDice) else error.choice
        else:
            ending = str(error) if isinstance(error, RulewrightError) else repr(error)
        names = [pool.name for pool in self.pools]
        return self.each, asked_for(self.pools), names, list(self.choices), list(self.notices), ending


def asked_for(pools: Sequence[Pool]) -> list[tuple[Any, ...]]:
    """The dice that a rule asked for, whatever they showed."""
    return [(pool.who, pool.purpose, pool.handful) for pool in pools]


def unmet(state: State, play: Play) -> set[str]:
    """The secret sheets that an open action can't meet: nothing names them, and they are not on the board."""
    return _off_the_board(state, _unnamed(state, play))


def _off_the_board(state: State, keys: set[str]) -> set[str]:
    return {key for key in keys if state.get(TOKEN + key.removeprefix(SHEET)) is None}


def _unnamed(state: State, play: Play) -> set[str]:
    """The secret sheets that neither an open action's inputs nor another record name. "All sheets" leaves them out."""
    if not state.secret_fields or play.is_secret(state):
        return set()
    unknown = {key for key, names in state.secret_fields.items() if KIND in names and state.is_secret(key)}
    absent = {key for key in unknown if key.startswith(SHEET)} - {SHEET + id for id in play.sheets(state)}
    if not absent:
        return absent
    naming = [
        body if name == KIND else body[name]
        for key, names in state.secret_fields.items()
        if key not in absent and (body := state.get(key))
        for name in names
    ]
    return absent - {SHEET + text for text in strings_in(naming)}
