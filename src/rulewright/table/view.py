"""Who sees what. Everything that leaves a campaign for a person passes through here."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from rulewright.catalog import RulesChoice
from rulewright.common.errors import NotAllowed, RulewrightError
from rulewright.core.fields import Field, SheetInput
from rulewright.core.hints import fields_of
from rulewright.core.layout import TurnOrder
from rulewright.core.outcomes import in_words
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.store import Entry, Store
from rulewright.store.changes import SECRET, digest
from rulewright.table import notes, undo, waiting
from rulewright.table.hosting import scene_inputs
from rulewright.table.plays import Play
from rulewright.table.records import (
    ENDED,
    EVENING,
    PLAYABLE,
    PLAYER,
    SCENE,
    SHEET,
    TITLE,
    Actor,
    Ending,
    Player,
    Request,
    Settings,
)
from rulewright.table.seen_events import SeenEvent, seen_event
from rulewright.table.seen_requests import SeenRequest, seen_request
from rulewright.table.state import State


class Secret(Struct, frozen=True):
    """A field that players don't see as it is, with both values in words."""

    field: str
    label: str
    seen: str
    true: str


class SeenSheet(Struct, kw_only=True):
    """A sheet, as one person may see it."""

    id: str
    name: str
    label: str
    """Its name, with its player or id if another sheet has the same."""
    kind: str
    conditions: tuple[str, ...]
    sheet: Sheet | None
    """None if its numbers are hidden from this person."""
    player: Player | None
    mine: bool
    """This person may act for it."""
    playable: bool
    hidden: bool
    secret: bool = False
    """For the GM: players don't know of it."""
    secrets: list[Secret] = []
    """For the GM."""
    player_notes: str = ""
    """For the GM: its player's own notes, if she may not read those on the sheet."""

    @property
    def masked(self) -> bool:
        """For the GM: there is something to reveal."""
        return self.secret or bool(self.secrets)


class View:
    """A campaign at one moment, for one person. It works out only what it is asked for."""

    def __init__(self, store: Store, actor: Actor, state: State | None = None) -> None:
        self.actor, self._store = actor, store
        with store.transaction():
            self._state = state or State(store.records(), store.cache)
            self.last_event_id = store.last_id() if actor.gm else store.last_shown()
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

    # Players and sheets.

    @property
    def players(self) -> list[Player]:
        return [self._seen_player(player) for player in self._state.players.values()]

    def player(self, id: str) -> Actor | None:
        """The player with this id, unless she has been removed."""
        found = self._state.get(PLAYER + id)
        return Actor(id, found["name"]) if found else None

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self._state.owner(sheet) == self.actor.id

    @cached_property
    def sheets(self) -> dict[str, SeenSheet]:
        """Every sheet that this person knows of, oldest first."""
        return {each.id: self._seen_sheet(each) for each in self._held.values() if isinstance(each, Sheet)}

    @cached_property
    def own_sheets(self) -> dict[str, SeenSheet]:
        """The sheets that a player has, in the order that she got them."""
        player = self._state.players.get(self.actor.id)
        return {seen.id: seen for seen in self._some_sheets(player.sheets if player else ())}

    @property
    def offered(self) -> list[SeenSheet]:
        """The sheets that a player's page offers her."""
        free = (id for id in self._state.under(PLAYABLE) if id not in self._state.owners)
        return [seen for seen in self._some_sheets(free) if not seen.hidden]

    def stored_sheets(self) -> dict[str, Any]:
        """For the GM: each sheet's fields as the file keeps them, which needs no rules."""
        records = self._state.under("").items() if self.actor.gm else ()
        return {key.removeprefix(SHEET): body for key, body in records if key.startswith(SHEET)}

    def shown_sheets(self) -> dict[str, Any]:
        """The sheets as the protocol gives them."""
        return {
            id: self._known.show(seen.sheet)
            if seen.sheet
            else {"kind": seen.kind, "name": seen.name, "conditions": list(seen.conditions), "hidden": True}
            for id, seen in self.sheets.items()
        }

    @cached_property
    def rules(self) -> Ruleset:
        """The rules, on a copy of the records whose numbers this person may see. Their options are the GM's."""
        others = [record for record in self._held.values() if not isinstance(record, Sheet)]
        return self._state.rules([*(seen.sheet for seen in self.sheets.values() if seen.sheet), *others])

    @property
    def turn_order(self) -> TurnOrder | None:
        order = self._known.turn_order()
        return order and replace(order, turns=tuple(turn for turn in order.turns if SHEET + turn.id in self._held))

    def everyone(self, action: str, args: Mapping[str, Any] | None = None) -> list[str]:
        """The sheets that "Everyone" stands for: none that is secret, and none that the action would refuse."""
        described = self._state.game.action(action)
        subject = described.inputs.get(described.subject or "")
        if not isinstance(subject, SheetInput):
            return []
        sheets = [each for each in self._held.values() if isinstance(each, subject.kinds) and self.controls(each.id)]
        return [
            sheet.id
            for sheet in sheets
            if not self._state.is_secret(sheet.key)
            and self._known.available(action, sheet)
            and self.can_take(action, {**(args or {}), subject.name: sheet.id})
        ]

    def can_take(self, action: str, args: Mapping[str, Any]) -> bool:
        """False if the rules refuse this before any dice. Inputs that are missing or wrong aren't a refusal."""
        try:
            Play(action, dict(args)).rehearse(self._scratch)
        except RulewrightError as error:
            return not isinstance(error, NotAllowed)
        return True

    # Requests.

    @cached_property
    def requests(self) -> list[SeenRequest]:
        """The requests that this person has a part in. The GM sees them all."""
        return [seen for request in self._requests if (seen := self.request(request))]

    def request(self, request: Request) -> SeenRequest | None:
        return seen_request(self._state, self.actor, request)

    @property
    def ended(self) -> list[Ending]:
        """How this person's last few requests ended, where the log doesn't show it. The newest is last."""
        return convert(self._state.get(ENDED + self.actor.id) or [], list[Ending])

    @property
    def requests_mark(self) -> str:
        """Changes when this person's secret requests do, which no event tells a player."""
        secret = (request for request in self._requests if request.secret)
        return digest([[seen for request in secret if (seen := self.request(request))], self.ended])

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
    ) -> list[SeenEvent]:
        """Events, oldest first: the first so many in the range, or with `latest` the last.

        A live stream wants `bookkeeping` too, which tells of requests and players and has no gaps in its ids.
        """
        with self._store.transaction():
            how = {"shown": not self.actor.gm, "bookkeeping": bookkeeping, "newest_first": latest}
            entries = list(self._store.entries(after, before, limit, most_bytes=most_bytes, **how))
            seen = [seen_event(self._store, self._state, self.actor, entry) for entry in entries]
        return seen[::-1] if latest else seen

    def event(self, entry: Entry) -> SeenEvent:
        """One event. It is for the caller to keep a secret one from a player."""
        with self._store.transaction():
            return seen_event(self._store, self._state, self.actor, entry)

    @cached_property
    def undoable(self) -> SeenEvent | None:
        """What this person's Undo would take back."""
        with self._store.transaction():
            entry = undo.undoable(self._store, self.actor)
            return self.event(entry) if entry else None

    @cached_property
    def redoable(self) -> SeenEvent | None:
        """The first event that this person's Redo would restore."""
        with self._store.transaction():
            undoing = undo.redoable(self._store, self.actor)
            entry = self._store.entry(undoing.event.targets[0]) if undoing else None
            return self.event(entry) if entry else None

    @property
    def _requests(self) -> Iterable[Request]:
        return self._state.requests.values() if self.actor.gm else waiting.known_to(self._state, self.actor.id)

    @property
    def _held(self) -> Mapping[str, Any]:
        return self._state.held(seen=not self.actor.gm)

    @cached_property
    def _known(self) -> Ruleset:
        """The rules on the records that all views share, so nothing may be played on them."""
        records = Records()
        records.held = self._state.held(seen=not self.actor.gm)
        return self._state.game.using(records=records)

    @cached_property
    def _scratch(self) -> Ruleset:
        return self._state.rules(self._held.values())

    @cached_property
    def _names(self) -> Counter[str]:
        names = (each.name for each in self._held.values() if isinstance(each, Sheet))
        return self._state.remembered(f"names {self.actor.gm}", ["", SECRET], lambda: Counter(names))

    def _some_sheets(self, ids: Iterable[str]) -> list[SeenSheet]:
        return [self._seen_sheet(self._held[SHEET + id]) for id in ids if SHEET + id in self._held]

    def _seen_player(self, player: Player) -> Player:
        known = (id for id in player.sheets if self.actor.gm or not self._state.is_secret(SHEET + id))
        return replace(player, sheets=tuple(known))

    def _seen_sheet(self, sheet: Sheet) -> SeenSheet:
        state, id, gm = self._state, sheet.id, self.actor.gm
        player = state.players.get(state.owners.get(id, ""))
        mine, hidden = self.controls(id), state.is_hidden(id)
        own_notes = notes.own(state, id, player.id) if player else None
        shown: Sheet | None = sheet
        if not mine:
            shown = None if hidden else replace(sheet, notes="")
        elif not gm and own_notes is not None:
            shown = replace(sheet, notes=own_notes)
        seen = SeenSheet(
            id=id,
            name=sheet.name,
            label=sheet.name if self._names[sheet.name] < 2 else f"{sheet.name} ({self._tag(id, player)})",
            kind=sheet.kind,
            conditions=sheet.conditions,
            sheet=shown,
            player=player and self._seen_player(player),
            mine=mine,
            playable=id in state.under(PLAYABLE),
            hidden=hidden,
        )
        if gm:
            seen.secret, seen.player_notes = state.is_secret(sheet.key), own_notes or ""
            seen.secrets = self._secrets(sheet) if sheet.key in state.secret_fields and not seen.secret else []
        return seen

    def _tag(self, id: str, player: Player | None) -> str:
        """What tells a sheet from another of its name: its player, unless she has both."""
        names = [
            self._held[SHEET + each].name for each in (player.sheets if player else ()) if SHEET + each in self._held
        ]
        return player.name if player and names.count(self._held[SHEET + id].name) == 1 else id

    def _secrets(self, sheet: Sheet) -> list[Secret]:
        seen, found = self._state.held(seen=True)[sheet.key], []
        for name, field in fields_of(type(sheet)).items():
            if (values := [getattr(each, name, None) for each in (seen, sheet)])[0] != values[1]:
                found.append(Secret(name, field.label, *(in_words(value, field.about.prefix) for value in values)))
        return found
