"""The log, as one person may see it."""

from typing import Any

from msgspec import Struct

from rulewright.common.words import counted
from rulewright.core.choices import Choice
from rulewright.core.outcomes import narrate
from rulewright.dice.source import Pool
from rulewright.store import Entry, Event, Store
from rulewright.store.events import BOOKKEEPING
from rulewright.table.records import HIDDEN, SHEET, Actor
from rulewright.table.state import State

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
    hidden = _hidden_in(state, actor, event)
    targets = event.targets or ([] if event.amends is None else [event.amends])
    targets = targets if gm or not targets else store.shown_numbers(targets)
    if event.targets:
        verb = "Undone" if event.kind == "undo" else "Redone"
        first = [each.event for number in targets[:TARGETS_TOLD] if (each := store.entry(number, shown=not gm))]
        lines = [f"{verb}: {_narration(each, _hidden_in(state, actor, each))}" for each in first]
        more = len(targets) - TARGETS_TOLD
        narration = "\n".join([*lines, f"And {counted(more, 'more event')}."] if more > 0 else lines)
    else:
        narration = _narration(event, hidden)
    made = {key: after for key, (before, after) in event.changes.items() if before is None and key.startswith(SHEET)}
    return SeenEvent(
        id=event.id if gm else entry.shown or 0,
        at=event.at,
        kind=event.kind,
        by=event.by,
        mine=actor.id == event.actor or (not gm and actor.id == event.starter),
        title=event.title,
        narration=narration,
        effects=[text for id, text in event.effects.items() if id not in hidden],
        revealed=[text for id, text in event.revealed if id not in hidden],
        action=event.action,
        args=event.args if gm else {},
        each=event.each,
        outcome={name: event.outcome[name] for name in event.outcome if not hidden or name == "result"},
        pools=[pool if gm else pool.for_players() for pool in event.pools if pool.who not in hidden],
        choices=[choice for choice in event.choices if not hidden or (choice.who and choice.who not in hidden)],
        entered=any(pool.entered for pool in event.pools),
        all_entered=bool(event.pools) and all(pool.entered for pool in event.pools),
        secret=event.secret,
        bookkeeping=event.kind in BOOKKEEPING,
        in_effect=entry.since is not None,
        undone=entry.undone_by is not None,
        amended=entry.amended,
        targets=targets[:TARGETS_LISTED],
        removes=[] if event.targets else [body["name"] for body in made.values()][:TARGETS_TOLD],
    )


def _hidden_in(state: State, actor: Actor, event: Event) -> set[str]:
    """The event's sheets whose numbers were hidden from this person then, or are now."""
    if actor.gm:
        return set()
    touched = {key.removeprefix(SHEET) for key in (*event.read, *event.changes)} | event.effects.keys()
    now = {id for id in touched if id in state.under(HIDDEN) and not state.is_secret(SHEET + id)}
    return {id for id in (*event.hidden, *now) if state.owner(id) != actor.id}


def _narration(event: Event, hidden: set[str]) -> str:
    revealed = [text for id, text in event.revealed if id not in hidden]
    effects = [text for id, text in event.effects.items() if id not in hidden]
    story = event.gist or (event.title and f"{event.title}.") if hidden else event.story
    notices = () if hidden else event.notices
    if revealed and not (story or effects or notices):
        return " ".join(revealed)
    told = narrate(story or ("A secret comes out." if event.revealed and not revealed else ""), effects, notices)
    return ("\n" if "\n" in told else " ").join([*revealed, told])
