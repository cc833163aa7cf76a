"""A campaign: one file, with its sheets and everything that has happened to them."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from rulewright.catalog import RulesChoice, choose
from rulewright.common.errors import Forbidden, Invalid, RulewrightError
from rulewright.core.fields import Text, read_at
from rulewright.core.outcomes import Outcome
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet, as_json
from rulewright.dice.rollers import Face, dice_from
from rulewright.store import Entry, Event, Store
from rulewright.store.database import Database
from rulewright.table import hosting, playing, secrets, undoing
from rulewright.table import players as people
from rulewright.table.playing import Play
from rulewright.table.state import GM, RULES, TITLE, Actor, State
from rulewright.table.transaction import Sitting, now
from rulewright.table.view import SeenEvent, View


class Campaign:
    """An open campaign, used as its GM. Each change is on disk when its method returns. One thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cached: tuple[int, dict[str, Any]] | None = None

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a campaign's file."""
        campaign = cls(Store.open(Path(path)))
        try:
            View(campaign)
        except BaseException:
            campaign.close()
            raise
        return campaign

    @classmethod
    def create(
        cls,
        path: str | Path,
        rules: str | Path | RulesChoice,
        options: Mapping[str, Any] | None = None,
        title: str = "",
    ) -> Self:
        """Start a campaign in a new file, under a ruleset's name or a house-rule file, of which it keeps a copy."""
        with cls._creating(Path(path), rules, options, title):
            pass
        return cls.open(path)

    @classmethod
    def demo(cls, path: str | Path, rules: str) -> Self:
        """Start a campaign that is ready to play."""
        demo = choose(rules).make().demo()
        if demo is None:
            raise Invalid(f"{rules} has no demo.")
        with cls._creating(Path(path), rules, None, demo.title) as campaign:
            campaign.add(demo.sheets)
            for move in demo.setup:
                campaign.play(move.action, **move.args)
            for id in demo.hidden:
                with campaign._sitting() as sitting:
                    secrets.hide(sitting, id, hidden=True)
        return cls.open(path)

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Campaign {self.path}>"

    @property
    def path(self) -> Path:
        return self._store.database.path

    @property
    def title(self) -> str:
        return View(self).title

    @property
    def _choice(self) -> RulesChoice:
        """The rules in force, as data."""
        return self._state().choice

    @property
    def rules(self) -> Ruleset:
        """The rules in force, on a copy of the records. Using them changes nothing in the campaign."""
        return View(self).rules

    @property
    def sheets(self) -> dict[str, Any]:
        """A copy of each sheet, by id."""
        return {sheet.id: sheet for sheet in self.rules.records.all(Sheet)}

    def add(self, sheets: Mapping[str, Any] | Iterable[Sheet], *, hidden: bool = False) -> SeenEvent:
        """Add sheets, all or none: as objects, or as their fields by id."""
        with self._sitting() as sitting:
            if not isinstance(sheets, Mapping):
                rules = sitting.state.rules()
                sheets = {rules.records.add(sheet.__copy__()).id: as_json(sheet) for sheet in sheets}
                sheets = {id: {name: data[name] for name in data if name != "id"} for id, data in sheets.items()}
            return self._seen(playing.add(sitting, playing.read_sheets(sitting.state, sheets), hidden=hidden))

    def play(
        self, action: str, /, *, dice: Iterable[Face] | None = None, seed: int | None = None, **args: Any
    ) -> Outcome:
        """Take an action, with sheets named by id: `campaign.play("quiz", kid="maya", stat="feet")`."""
        with self._sitting() as sitting:
            play = Play(action, args)
            outcome, report = play.run(sitting.state, dice_from(dice, seed))
            playing.commit(sitting, play, outcome, report)
            return outcome

    def undo(self, event: int | None = None, *, cascade: bool = False) -> SeenEvent:
        """Take back the latest event, or any other. With `cascade`, whatever depends on it goes too."""
        with self._sitting() as sitting:
            return self._seen(undoing.undo(sitting, event, cascade=cascade))

    def redo(self) -> SeenEvent:
        """Restore what the latest undo took back, with the same dice."""
        with self._sitting() as sitting:
            return self._seen(undoing.redo(sitting))

    def note(self, text: str, *, secret: bool = True) -> SeenEvent:
        """Write in the log."""
        with self._sitting() as sitting:
            return self._seen(hosting.note(sitting, read_at("text", Text(low=1, high=20_000), text), secret=secret))

    def log(self, after: int = 0, limit: int = 1_000) -> list[SeenEvent]:
        """Events, oldest first."""
        return View(self).events(after, limit)

    def check(self) -> list[str]:
        """Verify the file, and the sheets against the log and the rules. Gives the problems found."""
        with self._store.database.transaction():
            problems, rules = self._store.problems(), self.rules
        for record in rules.records.held.values():
            try:
                rules.check_sheet(record)
            except RulewrightError as error:
                problems.append(str(error))
        return problems

    def backup(self, path: str | Path) -> None:
        """Copy the campaign to a new file. It is safe while the table is being served."""
        self._store.database.backup(Path(path))

    # For the rest of the package: the protocol, the server and the terminal.

    @property
    def _private(self) -> MutableMapping[str, Any]:
        """JSON values kept in the file, outside the log and every export."""
        return self._store.private

    def _last_event_id(self) -> int:
        """Cheap enough to poll, to notice what another process writes."""
        with self._store.database.transaction():
            return self._store.last_id()

    def _join(self, name: str) -> Actor:
        with self._sitting() as sitting:
            return people.join(sitting, name)

    def _player(self, id: str) -> Actor | None:
        player = self._state().players.get(id)
        return None if player is None else Actor(player.id, player.name)

    @contextmanager
    def _sitting(self, actor: Actor = GM, key: str | None = None, *, write: bool = True) -> Iterator[Sitting]:
        """One transaction: all of its events are saved, or none."""
        try:
            with self._store.database.transaction(write=write):
                state = self._state()
                if not actor.gm and actor.id not in state.players:
                    raise Forbidden("You are no longer at this table. Ask the GM to let you in again.")
                yield Sitting(self._store, state, actor, key)
        except BaseException:
            self._cached = None  # it may hold an event that was rolled back
            raise

    def _state(self) -> State:
        with self._store.database.transaction():
            latest = self._store.last_id()
            if self._cached is None or self._cached[0] != latest:
                self._cached = (latest, self._store.records())
        return State(self._cached[1])

    def _seen(self, entry: Entry) -> SeenEvent:
        return View(self).event(entry)

    @classmethod
    @contextmanager
    def _creating(
        cls, path: Path, rules: str | Path | RulesChoice, options: Mapping[str, Any] | None, title: str
    ) -> Iterator[Self]:
        choice = rules.with_options(options or {}) if isinstance(rules, RulesChoice) else choose(rules, options)
        title = read_at("title", Text(high=200), title or path.stem.encode(errors="replace").decode()[:200])
        changes = {RULES: (None, as_json(choice)), TITLE: (None, title)}
        with Database.create(path) as database:
            store = Store(database)
            store.insert(Entry(Event(kind="start", at=now(), by=GM.name, changes=changes), shown=0))
            yield cls(store)
