"""The log, as one person may see it."""

from typing import Any

from msgspec import Struct

from rulewright.common.words import counted
from rulewright.core.run.choices import Choice
from rulewright.core.run.outcomes import narrate
from rulewright.dice.source import Pool
from rulewright.store import Entry, Event, Store
from rulewright.store.events import BOOKKEEPING
from rulewright.table.records import HIDDEN, SHEET, Actor
from rulewright.table.state import State
from rulewright.table.visibility.secrets import COMES_OUT

TARGETS_TOLD = 10
TARGETS_LISTED = 200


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
    revealed: list[str] = []
    """Those that tell of a secret coming out."""
    action: str
    args: dict[str, Any]
    """For the GM only."""
    each: list[str] | None = None
    outcome: dict[str, Any]
    pools: list[Pool]
    choices: list[Choice] = []
    entered: bool
    """Some faces came from real dice."""
    all_entered: bool = False
    secret: bool
    whisper: bool = False
    """Only some of the players get it."""
    bookkeeping: bool
    in_effect: bool
    """It can be undone."""
    undone: bool
    amended: bool
    targets: list[int]
    """The events that this one undoes, redoes or amends: the first 200, if there are more."""
    removes: list[str] = []
    """The names of the sheets that undoing it would remove."""

    @property
    def summary(self) -> str:
        """One short line, for an Undo button."""
        line = self.title or self.narration.partition("\n")[0]
        return line if len(line) <= 60 else line[:59] + "…"


def seen_event(store: Store, state: State, actor: Actor, entry: Entry) -> SeenEvent:
    """It is for the caller to keep a secret event from a player."""
    event, gm = entry.event, actor.gm
    told = _Telling(state, actor, event)
    hidden = told.hidden
    targets = event.targets or ([] if event.amends is None else [event.amends])
    targets = targets if gm or not targets else store.numbers(targets, actor.id)
    narration = _of_undo(store, state, actor, event, targets) if event.targets else told.narration
    if gm and event.for_gm:
        narration = ("\n" if "\n" in narration or event.targets else " ").join([narration, *event.for_gm])
    changes = {} if event.targets else event.changes if gm else event.seen_changes
    made = [after["name"] for key, (before, after) in changes.items() if before is None and key.startswith(SHEET)]
    return SeenEvent(
        id=store.numbering(actor.id).of(entry) or 0,
        at=event.at,
        kind=event.kind,
        by=event.by,
        mine=actor.id == event.actor or (not gm and actor.id == event.starter),
        title=event.title,
        narration=narration,
        effects=[*told.effects, *(event.for_gm if gm else ())],
        revealed=told.revealed,
        action=event.action,
        args=entry.current.args if gm else {},
        each=entry.current.each if gm else event.each,
        outcome=told.outcome,
        pools=[pool if gm else pool.for_players() for pool in event.pools if pool.who not in hidden],
        choices=[choice for choice in event.choices if not hidden or (choice.who and choice.who not in hidden)],
        entered=any(pool.entered for pool in event.pools),
        all_entered=bool(event.pools) and all(pool.entered for pool in event.pools),
        secret=event.secret and not event.to,
        whisper=event.secret and bool(event.to) and (gm or event.kind == "note"),
        bookkeeping=event.kind in BOOKKEEPING,
        in_effect=entry.since is not None,
        undone=entry.undone_by is not None,
        amended=entry.amended,
        targets=targets[:TARGETS_LISTED],
        removes=made[:TARGETS_TOLD],
    )


def _of_undo(store: Store, state: State, actor: Actor, event: Event, targets: list[int]) -> str:
    verb = "Undone" if event.kind == "undo" else "Redone"
    first = [each.event for number in targets[:TARGETS_TOLD] if (each := store.entry(number, actor.id))]
    lines = [f"{verb}: {_Telling(state, actor, each).narration}" for each in first]
    more = len(targets) - TARGETS_TOLD
    return "\n".join([*lines, f"And {counted(more, 'more event')}."] if more > 0 else lines)


class _Telling:
    """An event's words for one person, without the numbers of the sheets that were hidden from her then, or are now."""

    def __init__(self, state: State, actor: Actor, event: Event) -> None:
        self.event, self.hidden = event, set()
        if not actor.gm and (event.hidden or state.under(HIDDEN)):
            touched = {key.removeprefix(SHEET) for key in (*event.fetched, *event.seen_changes)}
            touched |= {*event.effects, *(pool.who for pool in event.pools)}
            now = {id for id in touched if id in state.under(HIDDEN) and not state.is_secret(SHEET + id)}
            self.hidden = {id for id in (*event.hidden, *now) if state.owner(id) != actor.id}
        self.in_parts = self.hidden <= event.parts.keys()
        """Whether the hidden sheets, if any, kept to their own parts of the story."""

    @property
    def revealed(self) -> list[str]:
        return [text for id, text in self.event.revealed if id not in self.hidden]

    @property
    def effects(self) -> list[str]:
        """That a hidden sheet has come or gone gives no number away."""
        changes = self.event.seen_changes if self.hidden else {}
        whole = {key.removeprefix(SHEET) for key, change in changes.items() if None in change}
        return [text for id, text in self.event.effects.items() if id not in self.hidden - whole]

    @property
    def outcome(self) -> dict[str, Any]:
        outcome = self.event.outcome
        if self.hidden and self.in_parts and self.event.each:
            return {"each": {id: _result(it) if id in self.hidden else it for id, it in outcome["each"].items()}}
        return _result(outcome) if self.hidden else dict(outcome)

    @property
    def narration(self) -> str:
        event, effects = self.event, self.effects
        story, notices = event.story, event.notices
        for part in (event.parts[id] for id in self.hidden) if self.in_parts else ():
            story, notices = story.replace(part.story, part.gist), [it for it in notices if it not in part.notices]
        if not self.in_parts:
            story, notices = event.gist or ("" if effects or not event.title else f"{event.title}."), []
        revealed = [COMES_OUT] if event.revealed else []
        revealed += [text.removeprefix(COMES_OUT).strip() for text in self.revealed]
        if revealed and not (story or effects or notices):
            return " ".join(revealed)
        told = narrate(story, effects, notices)
        return ("\n" if "\n" in told else " ").join([" ".join(revealed), told]) if revealed else told


def _result(outcome: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in outcome.items() if name == "result"}
