"""A secret sheet gives up its id to an open one. Otherwise the open one's number, or an error, would give it away."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from rulewright.common.words import id_from
from rulewright.core.board.records import TOKEN
from rulewright.core.described import find_action
from rulewright.store import Event
from rulewright.store.changes import SECRET, Changes
from rulewright.table.preparing.links import follow_out_of_play, following_out_of_play
from rulewright.table.records import HIDDEN, OUT_OF_PLAY, PLAYABLE, PLAYER, PORTRAIT, REQUEST, SHEET, Request
from rulewright.table.state import State
from rulewright.table.transaction import Transaction

_BY_ID = (SHEET, TOKEN, HIDDEN, PLAYABLE, PORTRAIT)
_FREE_TEXT = ("name", "notes", "conditions", "picture")


def make_room(tx: Transaction, keys: Iterable[str]) -> bool:
    """Give another id to each secret sheet that has one of these keys. False if there is none."""
    in_the_way = [key for key in keys if key.startswith(SHEET) and tx.state.is_secret(key)]
    for key in in_the_way:
        state, old = tx.state, key.removeprefix(SHEET)
        taken = {each.partition("/")[2] for each in (*state.under(""), *state.secret_fields, *keys)}
        move = _Move(state, old, id_from(f"{old}_secret", taken))
        story = f"An open sheet takes the id {old}, so {state.get(key)['name']}'s is now {move.new}."
        move.in_records()
        tx.as_gm().log("player", story=story, secret=True)
        for entry in list(tx.store.entries(bookkeeping=False, newest_first=True, mentioning=old)):
            event = entry.current
            if event.targets or key in event.seen_changes:
                continue
            tx.store.revise(replace(entry, revised=move.in_event(event)))
            if event.amends is None and event.changes.get(key, ({}, {}))[0] is None:
                break  # it was made here
    return bool(in_the_way)


class _Move:
    def __init__(self, state: State, old: str, new: str) -> None:
        self.state, self.old, self.new = state, old, new

    def in_records(self) -> None:
        state, old, new = self.state, self.old, self.new
        for prefix in (SHEET, TOKEN):
            state.put_both(prefix + new, state.get(prefix + old), None)
            state.put_both(prefix + old, None, None)
        for key, names in list(state.secret_fields.items()):
            if true := state.get(key):
                secret = true if state.is_secret(key) else {name: true[name] for name in names}
                state.put_both(key, true | self._in_body(secret), state.seen(key))
        follow_out_of_play(state, {old: new}, {})
        for key in (HIDDEN + old, PLAYABLE + old, PORTRAIT + old):
            state.put(self._key(key), state.get(key))
            state.put(key, None)
        for id, player in state.players.items():
            state.put(PLAYER + id, replace(player, sheets=self._in(player.sheets)))
        for id, request in state.requests.items():
            if not request.by:
                state.put(REQUEST + id, replace(self._in_play(request), sheet=self._in(request.sheet)))

    def in_event(self, event: Event) -> Event:
        changes: Changes = {
            self._key(key): (self._in_record(key, before), self._in_record(key, after))
            for key, (before, after) in event.changes.items()
            if not key.startswith(SECRET)
        }
        if event.kind in ("offstage", "onstage"):
            event = replace(event, args=event.args | {"sheets": self._in(event.args["sheets"])})
        moved = replace(self._in_play(event) if event.secret else event, changes=changes, seen=event.seen_changes)
        return replace(moved, fetched=[*map(self._key, event.fetched)]) if event.secret else moved

    def _in_play(self, play: Any) -> Any:
        assert isinstance(play, Event | Request)
        action = find_action(self.state.game, play.action)
        inputs = action.inputs.values() if action else ()
        ids = {*(action.sheet_inputs if action else ()), *(field.name for field in inputs if field.about.new)}
        return replace(
            play,
            args={name: self._in(value) if name in ids else value for name, value in play.args.items()},
            each=self._in(play.each),
            pools=[replace(pool, who=self._in(pool.who)) for pool in play.pools],
            choices=[replace(choice, who=self._in(choice.who)) for choice in play.choices],
        )

    def _key(self, key: str) -> str:
        return next((prefix + self.new for prefix in _BY_ID if key == prefix + self.old), key)

    def _in_record(self, key: str, body: Any) -> Any:
        if key.startswith(OUT_OF_PLAY):
            return following_out_of_play(self.state, key, body, {self.old: self.new}, {})
        return body if key[0] == "@" else self._in_body(body)

    def _in_body(self, body: Any) -> Any:
        return body and {name: it if name in ("kind", *_FREE_TEXT) else self._in(it) for name, it in body.items()}

    def _in(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self._in_body(value)
        if isinstance(value, list | tuple):
            return type(value)(map(self._in, value))
        return self.new if value == self.old else value
