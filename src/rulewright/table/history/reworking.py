"""Events that run no rule, and that no undo need take along: they are worked out again on the records as they are."""

from collections.abc import Callable
from typing import Any

from msgspec import ValidationError

from rulewright.common.errors import RulewrightError
from rulewright.core.sheet_data import read_sheet
from rulewright.store import Entry, Event
from rulewright.table.history.applying import in_story, restated
from rulewright.table.preparing import links, offstage
from rulewright.table.records import OFFSTAGE, PREPARED, SHEET
from rulewright.table.rule_changes import fitted
from rulewright.table.state import State


def as_meant(entry: Entry) -> Event:
    """What was typed is worked out from its first version, since a later one may have come to nothing."""
    return entry.event if KINDS.get(entry.event.kind) is _as_typed else entry.current


def reworked(state: State, event: Event) -> Event | None:
    """An event of one of the `KINDS`, with the changes that it makes now. None if it no longer makes sense."""
    trial = state.copy()
    try:
        KINDS[event.kind](trial, event)
    except (RulewrightError, ValidationError):
        return None
    return restated(state, event, trial.changes(), trial.seen_changes())


def _as_typed(state: State, event: Event) -> None:
    """A prepared set has to suit the rules, which may not be those that it was typed under."""
    gone = {key.removeprefix(SHEET): None for key in event.fetched if not state.get(key)}  # those that it names
    for key, (before, after) in in_story(event.changes).items():
        after = _edited(state.get(key), before, after) if event.args.get("edit") else after
        if after and key.startswith(PREPARED):
            rules, sheets = state.game, after["sheets"].items()
            after = after | {"sheets": {id: read_sheet(rules, id, fitted(rules, it)).to_json() for id, it in sheets}}
            after = links.following_out_of_play(state, key, after, gone, {})
        state.put_json(key, after)


def _edited(now: Any, before: Any, after: Any) -> Any:
    """An edit made again, changing only the parts that it did. If what it edited has gone, it brings that back."""
    if not all(isinstance(each, dict) for each in (now, before, after)):
        return after
    changed = {
        key: _edited(now.get(key), before.get(key), it) for key, it in after.items() if before.get(key, ...) != it
    }
    return {key: it for key, it in now.items() if key in after or key not in before} | changed


def _offstage(state: State, event: Event) -> None:
    offstage.put_away(state, event.args["sheets"], event.args["kept"], event.args["mark"])
    for key, (_, then) in event.changes.items():  # these don't follow the story, so only the event knows how they were
        if key.startswith(OFFSTAGE) and then:
            state.put_json(key, state.get(key) | {name: then[name] for name in ("player", "playable", "player_notes")})


def _onstage(state: State, event: Event) -> None:
    ids = dict(zip(event.args["kept"], event.args["sheets"], strict=True))
    offstage.bring_back(state, ids, secret=event.args["secret"])


KINDS: dict[str, Callable[[State, Event], None]] = {
    "prepare": _as_typed,
    "handout": _as_typed,
    "share": _as_typed,
    "offstage": _offstage,
    "onstage": _onstage,
}
