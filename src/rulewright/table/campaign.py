"""A campaign: one file, with its sheets and everything that has happened to them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from rulewright.catalog import is_game
from rulewright.common.errors import Invalid, NotAllowed, RulewrightError, StorageError
from rulewright.common.plain_data import as_json
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import NeedChoice, Option
from rulewright.core.run.outcomes import Outcome
from rulewright.core.schema.fields import Text, read_at
from rulewright.core.sheet_data import check_sheet
from rulewright.core.sheets import Sheet
from rulewright.dice.entering import Face
from rulewright.house_rules import RulesChoice, choose
from rulewright.store import Entry, Event, Store
from rulewright.store.database import Database
from rulewright.table.actions.committing import Played
from rulewright.table.actions.plays import Play
from rulewright.table.records import GM, RULES, TITLE, Actor, Request
from rulewright.table.requests.tidying import tidy
from rulewright.table.session import Session
from rulewright.table.transaction import now
from rulewright.table.visibility.seen_events import SeenEvent
from rulewright.table.visibility.view import View


class Campaign:
    """An open campaign, used as its GM. Each change is on disk when its method returns. One thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a campaign's file."""
        campaign = cls(Store.open(Path(path)))
        try:
            with campaign.session(write=False) as session:
                if _has_its_game(session.state.choice):
                    session.state.held(seen=True)  # a damaged record is found now, not in the middle of play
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
    def demo(cls, path: str | Path, rules: str | RulesChoice) -> Self:
        """Start a campaign that is ready to play."""
        from rulewright.table import demos

        demo = choose(rules).make().demo()
        if demo is None:
            raise Invalid(f"{rules} has no demo.")
        with cls._creating(Path(path), rules, None, demo.title) as campaign, campaign.session() as session:
            demos.fill(session, demo)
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
        return self.view().title

    @property
    def rules(self) -> Ruleset:
        """The rules in force, on a copy of the records. Using them changes nothing in the campaign."""
        return self.view().rules

    @property
    def sheets(self) -> dict[str, Any]:
        """A copy of each sheet, by id."""
        return {sheet.id: sheet for sheet in self.rules.records.all(Sheet)}

    @contextmanager
    def session(self, actor: Actor = GM, *, write: bool = True) -> Iterator[Session]:
        """One person's transaction: all of its events are saved, or none. Inside another, it is part of that one."""
        refusal = None
        with self._store.transaction(write=write):
            session = Session(self._store, actor)
            try:
                yield session
            except RulewrightError as error:
                if not session.keep or isinstance(error, StorageError):
                    raise
                refusal = error
            tidy(session)
        if refusal:
            raise refusal

    def view(self, actor: Actor = GM) -> View:
        """The campaign as it stands now, for one person."""
        return View(self._store, actor)

    def add(self, sheets: Mapping[str, Any] | Iterable[Sheet], *, hidden: bool = False) -> SeenEvent:
        """Add sheets, all or none: as objects, or as their fields by id."""
        with self.session() as session:
            if not isinstance(sheets, Mapping):
                records = session.state.rules().records
                sheets = {added.id: added.to_json() for added in (records.add(each.__copy__()) for each in sheets)}
            return self._seen(session.add(sheets, hidden=hidden))

    def play(
        self,
        action: str,
        /,
        *,
        dice: Iterable[Face] | None = None,
        seed: int | None = None,
        choices: Iterable[Option] = (),
        reveal: bool = False,
        **args: Any,
    ) -> Outcome:
        """Take an action, with sheets named by id: `campaign.play("quiz", kid="maya", stat="feet")`.

        If the `choices` run out, it saves the dice and raises `NeedChoice`. Play it again with them all to go on.
        If a secret makes a difference to it, it waits in the same way until it is played with `reveal`.
        """
        with self.session() as session:
            played = session.play(Play(action, args), session.dice(dice, seed), list(choices), reveal=reveal)
        if isinstance(played, Played):
            return played.outcome
        if not isinstance(played, Request):
            raise NotAllowed(played.event.story)
        if played.held:
            raise NotAllowed(f"{played.title} would give away a secret, so it waits. Play it again with reveal=True.")
        if played.choice is None:
            raise NotAllowed(f"{played.title} is still waiting for dice. Finish or cancel it first.")
        need = NeedChoice(played.choice)
        need.pools, need.made = played.pools, played.choices
        raise need

    def undo(self, event: int | None = None, *, cascade: bool = False) -> SeenEvent:
        """Take back the latest event, or any other. With `cascade`, whatever depends on it goes too."""
        from rulewright.table.history.undo import undo

        with self.session() as session:
            undone = undo(session, event, cascade=cascade)
            assert isinstance(undone, Entry), "only one who was shown a plan is shown another"
            return self._seen(undone)

    def redo(self) -> SeenEvent:
        """Restore what the latest undo took back, with the same dice."""
        from rulewright.table.history.redo import redo

        with self.session() as session:
            return self._seen(redo(session))

    def note(self, text: str, *, secret: bool = True) -> SeenEvent:
        """Write in the log."""
        with self.session() as session:
            return self._seen(session.note(read_at("text", Text(low=1, high=20_000), text), secret=secret))

    def log(self, after: int = 0, limit: int = 1_000) -> list[SeenEvent]:
        """Events, oldest first."""
        return self.view().events(after, limit)

    def check(self) -> list[str]:
        """Verify the file, and the sheets against the log and the rules. Gives the problems found."""
        with self._store.transaction():
            problems = self._store.problems()
            if not _has_its_game(self.view().choice):
                return problems
            rules = self.rules
        for record in rules.records.held.values():
            try:
                check_sheet(rules, record)
            except RulewrightError as error:
                problems.append(str(error))
        return problems

    def backup(self, path: str | Path) -> None:
        """Copy the campaign to a new file, even while it is being served. A damaged campaign is refused."""
        from rulewright.store.backups import back_up

        back_up(self._store, Path(path))

    def _seen(self, entry: Entry) -> SeenEvent:
        return self.view().event(entry)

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


def _has_its_game(choice: RulesChoice) -> bool:
    """Without its variant a campaign can't be played, but its log can still be read, checked and exported."""
    return not choice.variant or is_game(choice.game)
