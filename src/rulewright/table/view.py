"""Who sees what. Everything that leaves a campaign for a person passes through here."""

from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.words import listed
from rulewright.core.fields import Field
from rulewright.core.layout import TurnOrder
from rulewright.core.outcomes import narrate
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.dice.source import Pool
from rulewright.store import Entry, Event, Store
from rulewright.store.events import BOOKKEEPING
from rulewright.table import secrets
from rulewright.table.hosting import scene_inputs
from rulewright.table.playing import Play
from rulewright.table.state import EVENING, MASK, PLAYER, SCENE, SHEET, TITLE, Actor, Player, Request, State


class SeenSheet(Struct, kw_only=True):
    """A sheet, as one person may see it."""

    id: str
    name: str
    kind: str
    conditions: tuple[str, ...]
    sheet: Sheet | None
    """None if its numbers are hidden from this person."""
    player: Player | None
    mine: bool
    """This person may act for it."""
    hidden: bool
    masked: bool
    """For the GM: secret events have changed or made it, which players don't know."""


class SeenEvent(Struct, kw_only=True):
    """An event, as one person may see it."""

    id: int
    at: str
    kind: str
    by: str
    mine: bool
    title: str
    narration: str
    effects: list[str]
    """The sentences of the narration that say what changed."""
    action: str
    args: dict[str, Any]
    """For the GM only."""
    each: list[str] | None = None
    outcome: dict[str, Any]
    pools: list[Pool]
    entered: bool
    """Some faces came from real dice."""
    secret: bool
    bookkeeping: bool
    in_effect: bool
    """It can be undone."""
    undone: bool
    amended: bool
    targets: list[int]
    """The events that this one undoes, redoes or amends."""


class SeenRequest(Struct, kw_only=True):
    """A request, as one person may see it. It `needs` "dice", "approval", or "nothing" once it is answered."""

    id: str
    group: str
    action: str
    title: str
    args: dict[str, Any]
    fixed: list[str]
    needs: str
    sheet: str
    prompt: str
    pools: list[Pool]
    mine: bool
    """It is this person's to roll or approve. The GM may also roll any other."""
    can_cancel: bool
    secret: bool


class View:
    """A campaign as it stands now, for one person."""

    def __init__(self, store: Store, actor: Actor) -> None:
        self.actor, self._store = actor, store
        with store.transaction():
            self._state = state = State(store.records())
            self.last_event_id = store.last_id() if actor.gm else store.last_shown()
        self.title: str = state.get(TITLE) or ""
        self.scene: dict[str, Any] = state.get(SCENE) or {}
        self.settings, self.choice = state.settings, state.choice

    @cached_property
    def players(self) -> list[Player]:
        return list(self._state.players.values())

    def player(self, id: str) -> Actor | None:
        """The player with this id, unless she has been removed."""
        found = self._state.get(PLAYER + id)
        return Actor(id, found["name"]) if found else None

    @cached_property
    def _known(self) -> Ruleset:
        return self._state.rules(masked=not self.actor.gm)

    @cached_property
    def _owners(self) -> dict[str, str]:
        return self._state.owners

    @cached_property
    def _hidden(self) -> set[str]:
        return secrets.hidden_sheets(self._state)

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self._owners.get(sheet) == self.actor.id

    @cached_property
    def sheets(self) -> dict[str, SeenSheet]:
        """Every sheet that this person knows of, oldest first. Notes are for a sheet's player and the GM."""
        players, seen = {player.id: player for player in self.players}, {}
        for sheet in self._known.records.all(Sheet):
            mine, hidden = self.controls(sheet.id), sheet.id in self._hidden
            seen[sheet.id] = SeenSheet(
                id=sheet.id,
                name=sheet.name,
                kind=sheet.kind,
                conditions=sheet.conditions,
                sheet=sheet if mine else None if hidden else replace(sheet, notes=""),
                player=players.get(self._owners.get(sheet.id, "")),
                mine=mine,
                hidden=hidden,
                masked=self.actor.gm and self._state.get(MASK + sheet.key) is not None,
            )
        return seen

    @cached_property
    def rules(self) -> Ruleset:
        """The rules, on the records whose numbers this person may see. Their options are not for players' eyes."""
        others = [record for record in self._known.records.held.values() if not isinstance(record, Sheet)]
        return self._known.using(
            records=Records([*(seen.sheet for seen in self.sheets.values() if seen.sheet), *others])
        )

    @property
    def turn_order(self) -> TurnOrder | None:
        order = self._known.turn_order()
        return replace(order, turns=tuple(turn for turn in order.turns if turn.id in self.sheets)) if order else None

    @property
    def scene_inputs(self) -> dict[str, Field]:
        return scene_inputs(self._known)

    @property
    def evening(self) -> int | None:
        """The number of the evening under way."""
        evening = self._state.get(EVENING) or {}
        return evening["number"] if "since" in evening else None

    @property
    def requests(self) -> list[SeenRequest]:
        """The requests that this person has a part in. The GM sees them all."""
        return [seen for request in self._state.requests.values() if (seen := self.request(request))]

    def shown_sheets(self) -> dict[str, Any]:
        """The sheets as the protocol gives them."""
        return {
            id: self._known.show(seen.sheet)
            if seen.sheet
            else {"kind": seen.kind, "name": seen.name, "conditions": list(seen.conditions), "hidden": True}
            for id, seen in self.sheets.items()
        }

    def events(
        self,
        after: int = 0,
        limit: int = 1_000,
        *,
        before: int | None = None,
        latest: bool = False,
        bookkeeping: bool = False,
    ) -> list[SeenEvent]:
        """Events, oldest first: the first so many in the range, or with `latest` the last.

        A live stream wants `bookkeeping` too, which tells of requests and players and has no gaps in its ids.
        """
        with self._store.transaction():
            how = {"shown": not self.actor.gm, "bookkeeping": bookkeeping, "newest_first": latest}
            seen = [self.event(entry) for entry in list(self._store.entries(after, before, limit, **how))]
        return seen[::-1] if latest else seen

    def event(self, entry: Entry) -> SeenEvent:
        """One event. It is for the caller to keep a secret one from a player."""
        event, gm = entry.event, self.actor.gm
        hidden = self._hidden_in(event)
        with self._store.transaction():
            numbers = event.targets or ([] if event.amends is None else [event.amends])
            targets = [each for id in numbers if (each := self._store.entry(id)) and (gm or not each.event.secret)]
        if event.targets and not gm:
            verb = event.story.partition(":")[0]
            narration = "\n".join(f"{verb}: {self._narration(target.event)}" for target in targets)
        else:
            narration = self._narration(event)
        return SeenEvent(
            id=event.id if gm else entry.shown or 0,
            at=event.at,
            kind=event.kind,
            by=event.by,
            mine=event.actor == self.actor.id,
            title=event.title,
            narration=narration,
            effects=[text for id, text in event.effects.items() if id not in hidden],
            action=event.action,
            args=event.args if gm else {},
            each=event.each,
            outcome={name: event.outcome[name] for name in event.outcome if not hidden or name == "result"},
            pools=[pool for pool in event.pools if pool.who not in hidden],
            entered=any(pool.entered for pool in event.pools),
            secret=event.secret,
            bookkeeping=event.kind in BOOKKEEPING,
            in_effect=entry.since is not None,
            undone=entry.undone_by is not None,
            amended=entry.amended,
            targets=[target.event.id if gm else target.shown or 0 for target in targets],
        )

    def request(self, request: Request) -> SeenRequest | None:
        """One request, if this person has a part in it."""
        gm, action = self.actor.gm, self._known.action(request.action)
        named = Play(request.action, request.args).sheets(self._state)
        if not gm and request.by != self.actor.id and not any(map(self.controls, [*named, request.sheet])):
            return None
        hidden = {id for id in (*named, *self._hidden) if not (id in self.sheets and self.sheets[id].sheet)}
        names = listed(self.sheets[id].name if id in self.sheets else "something" for id in named)
        discreet = not gm and (request.secret or not hidden.isdisjoint(named))
        withheld = {name for name, field in action.inputs.items() if discreet and field.about.gm}
        if not gm and not all(id in self.sheets for id in named):
            withheld |= {name for name in action.sheet_inputs if request.args.get(name) != request.sheet}
        args = {name: value for name, value in request.args.items() if name not in withheld}
        awaited = self._owners.get(request.sheet, "") if request.needs == "dice" else ""
        return SeenRequest(
            id=request.id,
            group=request.group,
            action=request.action,
            title=f"{action.label}: {names}" if names else action.label,
            args=args,
            fixed=[name for name in request.fixed if name in args],
            needs=request.needs,
            sheet=request.sheet if gm or request.sheet in self.sheets else "",
            prompt="" if discreet and request.needs == "approval" else request.prompt,
            pools=[pool for pool in request.pools if gm or not (request.secret or pool.who in hidden)],
            mine=request.needs != "nothing" and awaited == self.actor.id,
            can_cancel=request.needs != "nothing" and (gm or (request.by == self.actor.id and not request.pools)),
            secret=request.secret,
        )

    def _hidden_in(self, event: Event) -> set[str]:
        """The event's sheets whose numbers were hidden from this person then, or are now."""
        if self.actor.gm:
            return set()
        touched = {key.removeprefix(SHEET) for key in (*event.read, *event.changes)} | event.effects.keys()
        return {id for id in (*event.hidden, *(self._hidden & touched)) if not self.controls(id)}

    def _narration(self, event: Event) -> str:
        hidden = self._hidden_in(event)
        if not hidden:
            return narrate(event.story, event.effects.values(), event.notices)
        return narrate(
            event.gist or f"{event.title}.", (text for id, text in event.effects.items() if id not in hidden), ()
        )
