"""Who sees what. Everything that leaves a campaign for a person passes through here."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from msgspec import convert
from msgspec.structs import replace

from rulewright.common.errors import NotAllowed
from rulewright.core.board.board import Board
from rulewright.core.described import action_named
from rulewright.core.presentation.layout import TurnOrder, TurnPart
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, SheetInput
from rulewright.core.sheet_data import with_derived
from rulewright.core.sheets import Sheet
from rulewright.house_rules import RulesChoice
from rulewright.store import Entry, Store
from rulewright.store.changes import digest
from rulewright.table import notes
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.gm_controls import scene_inputs
from rulewright.table.records import (
    ENDED,
    EVENING,
    PLAYABLE,
    PLAYER,
    SCENE,
    SHEET,
    TITLE,
    Actor,
    Player,
    Request,
    RequestEnding,
    Settings,
)
from rulewright.table.requests import asking, waiting
from rulewright.table.state import State
from rulewright.table.telling.handouts import SeenHandout, seen_handouts
from rulewright.table.visibility import searching
from rulewright.table.visibility.out_of_play import OutOfPlay
from rulewright.table.visibility.secrets import StandingSecret, standing
from rulewright.table.visibility.seen_board import SeenBoard, seen_board
from rulewright.table.visibility.seen_events import SeenEvent, seen_event
from rulewright.table.visibility.seen_pictures import SeenPictures
from rulewright.table.visibility.seen_requests import SeenRequest, seen_request
from rulewright.table.visibility.seen_sheets import SeenSheet, as_shown, seen_player, seen_sheet

T = TypeVar("T")


class View:
    """A campaign at one moment, for one person. It works out only what it is asked for."""

    def __init__(self, store: Store, actor: Actor, state: State | None = None) -> None:
        self.actor, self._store = actor, store
        with store.transaction():
            self._state = state or State(store.records(), store.cache)
            self.last_event_id = store.numbering(actor.id).last
        self.title: str = self._state.get(TITLE) or ""
        self.scene: dict[str, Any] = self._state.get(SCENE) or {}

    @property
    def settings(self) -> Settings:
        return self._state.settings

    @property
    def choice(self) -> RulesChoice:
        return self._state.choice

    @property
    def scene_inputs(self) -> dict[str, Field]:
        return scene_inputs(self._state.game)

    @property
    def evening(self) -> int | None:
        """The number of the evening under way."""
        evening = self._state.get(EVENING) or {}
        return evening["number"] if "since" in evening else None

    @property
    def last_recap(self) -> str:
        """The recap that the last evening ended with."""
        return str((self._state.get(EVENING) or {}).get("recap", ""))

    def remembered(self, name: str, work_out: Callable[[], T]) -> T:
        """Something of this person's that follows from the records alone, kept until any of them changes."""
        return self._state.remembered(f"{name} {self.actor.id}", self._state.groups, work_out)

    # Players and sheets.

    @property
    def players(self) -> list[Player]:
        return [seen_player(self._state, self.actor, player) for player in self._state.players.values()]

    def player(self, id: str) -> Actor | None:
        """The player with this id, unless she has been removed."""
        found = self._state.get(PLAYER + id)
        return Actor(id, found["name"]) if found else None

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self._state.may_act_for(self.actor.id, sheet)

    @cached_property
    def sheets(self) -> dict[str, SeenSheet]:
        """Every sheet that this person knows of, oldest first."""
        return {
            each.id: seen_sheet(self._state, self.actor, each)
            for each in self._held.values()
            if isinstance(each, Sheet)
        }

    @cached_property
    def own_sheets(self) -> dict[str, SeenSheet]:
        """The sheets that a player has, in the order that she got them, then those played with them, and shared."""
        state, player = self._state, self._state.players.get(self.actor.id)
        own = [id for id in (*player.sheets, *state.played_with) if state.owner(id) == player.id] if player else []
        found = self._some_sheets(own)
        return {seen.id: seen for seen in (*found, *self._some_sheets(state.shared if found else ()))}

    @property
    def offered(self) -> list[SeenSheet]:
        """The sheets that a player's page offers her."""
        free = (id for id in self._state.under(PLAYABLE) if id not in self._state.owners)
        return [seen for seen in self._some_sheets(free) if not seen.hidden]

    def stored_sheets(self) -> dict[str, Any]:
        """For the GM: each sheet's fields as the file keeps them, which needs no rules."""
        records = self._state.under("").items() if self.actor.gm else ()
        return {key.removeprefix(SHEET): body for key, body in records if key.startswith(SHEET)}

    def exported_sheets(self) -> dict[str, Any]:
        """The same, each with any notes of its player's beside the GM's."""
        sheets = self.stored_sheets()
        texts = {id: notes.of_players(self._state, id) for id in sheets}
        return {id: sheet | {"player_notes": texts[id]} if texts[id] else sheet for id, sheet in sheets.items()}

    def shown_sheets(self) -> dict[str, Any]:
        """The sheets as the protocol gives them."""
        return {
            id: with_derived(self._known, seen.sheet) if seen.sheet else seen.from_outside()
            for id, seen in self.sheets.items()
        }

    @cached_property
    def rules(self) -> Ruleset:
        """The rules, on a copy of the records whose numbers this person may see. Their options are the GM's."""
        others = [record for record in self._held.values() if not isinstance(record, Sheet)]
        sheets = (as_shown(self._state, self.actor, each) for each in self._held.values() if isinstance(each, Sheet))
        return self._state.rules([*filter(None, sheets), *others])

    @cached_property
    def turn_order(self) -> TurnOrder | None:
        order = self._known.turn_order()
        return order and replace(order, turns=tuple(turn for turn in order.turns if SHEET + turn.id in self._held))

    @cached_property
    def acting(self) -> str | None:
        """The id of the sheet whose turn it is."""
        order = self.turn_order
        return next((turn.id for turn in order.turns if turn.current), None) if order else None

    @property
    def turn_parts(self) -> list[TurnPart]:
        """What is left of this turn, unless the acting sheet's numbers are hidden from this person."""
        acting = self._some_sheets([self.acting] if self.acting else [])
        return [part for seen in acting if seen.sheet for part in self._known.turn_parts(seen.sheet)]

    def everyone(self, action: str, args: Mapping[str, Any] | None = None) -> list[str]:
        """The sheets that "Everyone" stands for: none that is secret, and none that the action would refuse."""
        described = action_named(self._state.game, action)
        subject = described.inputs.get(described.subject or "")
        if not isinstance(subject, SheetInput):
            return []
        sheets = [each for each in self._held.values() if isinstance(each, subject.kinds) and self.controls(each.id)]
        return [
            sheet.id
            for sheet in sheets
            if sheet.in_everyone
            and not self._state.is_secret(sheet.key)
            and self._known.available(action, sheet)
            and self.can_take(action, {**(args or {}), subject.name: sheet.id})
        ]

    def can_take(self, action: str, args: Mapping[str, Any]) -> bool:
        """False if the rules refuse this before any dice. Inputs that are missing or wrong aren't a refusal."""
        play = Play(action, dict(args), secret=self.actor.gm)
        return not isinstance(Run.again(self._state, play, (), (), seen=not self.actor.gm).error, NotAllowed)

    @property
    def secrets(self) -> list[StandingSecret]:
        """For the GM: everything that players don't see as it is."""
        return standing(self._state) if self.actor.gm else []

    @cached_property
    def board(self) -> SeenBoard | None:
        return seen_board(self._state, self.actor)

    def distance(self, one: str, other: str) -> float:
        """The inches between two sheets' tokens."""
        sheets = [self._known.records.get(Sheet, id) for id in (one, other)]
        if off := [sheet.name for sheet in sheets if Board(self._known.records).token(sheet) is None]:
            raise NotAllowed(f"{off[0]} is not on the board, so there is nothing to measure.")
        return Board(self._known.records).distance(*sheets) or 0

    @cached_property
    def handouts(self) -> list[SeenHandout]:
        return seen_handouts(self._state, self.actor)

    @property
    def pictures(self) -> SeenPictures:
        return SeenPictures(self._store, self._state, self.actor)

    @property
    def out_of_play(self) -> OutOfPlay:
        return OutOfPlay(self._state, self.actor)

    # Requests.

    @cached_property
    def requests(self) -> list[SeenRequest]:
        """The requests that this person has a part in. The GM sees them all."""
        return [seen for request in self._requests if (seen := self.request(request))]

    @cached_property
    def begun(self) -> set[tuple[str, str]]:
        """The actions that this person must see finished before she starts them again, each with its sheet or ""."""
        return asking.begun(self._state, self.actor.id, self._requests)

    def request(self, request: Request) -> SeenRequest | None:
        return seen_request(self._state, self.actor, request)

    @property
    def ended(self) -> list[RequestEnding]:
        """How this person's last few requests ended, where the log doesn't show it. The newest is last."""
        return convert(self._state.get(ENDED + self.actor.id) or [], list[RequestEnding])

    @property
    def requests_mark(self) -> str:
        """Changes when this person's secret requests or her handouts do, which no event may tell a player."""
        secret = (request for request in self._requests if request.secret)
        handouts = [] if self.actor.gm else self.handouts
        return digest([[seen for request in secret if (seen := self.request(request))], self.ended, handouts])

    # The log.

    def events(
        self,
        after: int = 0,
        limit: int = 1_000,
        *,
        before: int | None = None,
        latest: bool = False,
        bookkeeping: bool = False,
        most_bytes: float = inf,
        search: str = "",
    ) -> list[SeenEvent]:
        """Events, oldest first: the first so many in the range, or with `latest` the last.

        A live stream wants `bookkeeping` too, which tells of requests and players and has no gaps in its ids.
        With `search`, they are only those whose words contain it.
        """
        with self._store.transaction():
            how: dict[str, Any] = {"player": self.actor.id, "bookkeeping": bookkeeping, "newest_first": latest}
            if search:
                entries = self._store.entries(after, before, sieve=searching.sieve_for(search), **how)
                seen = searching.found(map(self.event, entries), search, limit, most_bytes)
            else:
                entries = self._store.entries(after, before, limit, most_bytes=most_bytes, **how)
                seen = [seen_event(self._store, self._state, self.actor, entry) for entry in list(entries)]
        return seen[::-1] if latest else seen

    def recent_events(self, count: int) -> list[SeenEvent]:
        """For a live page: the last so many that bear on what is in play, newest first."""
        from rulewright.table.visibility.recent_events import recent_events

        with self._store.transaction():
            return recent_events(self._store, self._state, self.actor, count)

    def gets(self, entry: Entry) -> bool:
        """Whether this person may know of an event."""
        return self.actor.gm or not entry.event.secret or self.actor.id in entry.event.to

    def event(self, entry: Entry) -> SeenEvent:
        """One event. It is for the caller to keep a secret one from a player."""
        with self._store.transaction():
            return seen_event(self._store, self._state, self.actor, entry)

    @cached_property
    def undoable(self) -> SeenEvent | None:
        """What this person's Undo would take back."""
        return self.event(self._undoable) if self._undoable else None

    @cached_property
    def undo_offer(self) -> SeenEvent | SeenRequest | None:
        """What a page's Undo takes back: `undoable`, or a later action that is still waiting. None if it couldn't."""
        from rulewright.table.history import undo

        store, state, actor, entry = self._store, self._state, self.actor, self._undoable
        with store.transaction():
            if request := undo.unfinished_since(state, actor, entry.since or 0 if entry and actor.gm else 0):
                seen = self.request(request)
                return seen if seen and seen.can_cancel else None
            return self.undoable if entry and (actor.gm or undo.is_hers_to_undo(store, state, actor, entry)) else None

    @cached_property
    def redoable(self) -> SeenEvent | None:
        """The first event that this person's Redo would restore, if it would work."""
        from rulewright.table.history import redo

        with self._store.transaction():
            entry = redo.redoable(self._store, self._state, self.actor)
            return self.event(entry) if entry and self.gets(entry) else None

    @cached_property
    def _undoable(self) -> Entry | None:
        from rulewright.table.history import undo

        with self._store.transaction():
            return undo.undoable(self._store, self.actor)

    @property
    def _requests(self) -> Iterable[Request]:
        return self._state.requests.values() if self.actor.gm else waiting.known_to(self._state, self.actor.id)

    @property
    def _held(self) -> Mapping[str, Any]:
        return self._state.held(seen=not self.actor.gm)

    @cached_property
    def _known(self) -> Ruleset:
        """The rules on the records that all views share, so nothing may be played on them."""
        return self._state.game.using(records=self._state.shared_records(seen=not self.actor.gm))

    def _some_sheets(self, ids: Iterable[str]) -> list[SeenSheet]:
        return [seen_sheet(self._state, self.actor, self._held[SHEET + id]) for id in ids if SHEET + id in self._held]
