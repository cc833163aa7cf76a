"""A campaign's current records: the game's own, and the table's, whose keys start with @."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from operator import is_
from typing import Any, TypeVar

from msgspec import convert, json

from rulewright.common.plain_data import as_json
from rulewright.core.described import kind_named
from rulewright.core.records import Records, snapshot
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record
from rulewright.house_rules import RulesChoice
from rulewright.store.changes import (
    KIND,
    SECRET,
    Body,
    Change,
    Changes,
    applied,
    as_seen,
    difference,
    record_of,
    secrets_between,
)
from rulewright.store.log import ORDER, Groups, group_of
from rulewright.table.records import HIDDEN, PLAYER, REQUEST, RULES, SETTINGS, SHEET, Player, Request, Settings

T = TypeVar("T")

_EMPTY: dict[str, Any] = {}


class State:
    """The records as JSON, with any edits that are not logged yet. What it gives is shared, so only read it."""

    def __init__(self, stored: Groups, cache: dict[str, Any]) -> None:
        self._cache = cache
        self.reset(stored)

    def reset(self, stored: Groups) -> None:
        """Start again from these records, with no edits."""
        self.stored, self.groups = stored, dict(stored)
        self._edited: dict[str, None] = {}
        self._copied: set[str] = set()
        self._checked: dict[str, Any] = {}
        """What `remembered` has given since the last edit."""

    def copy(self) -> "State":
        """The records as they stand, to edit apart. What it remembers doesn't crowd out what this one does."""
        self._copied = set()
        return State(dict(self.groups), dict(self._cache))

    def unedited(self) -> "State":
        return State(self.stored, self._cache)

    def get(self, key: str) -> Any:
        group, name = group_of(key)
        return self.under(group).get(name)

    def under(self, prefix: str) -> Mapping[str, Any]:
        """The records whose keys start so, by the rest of the key. With "", the game's own."""
        return self.groups.get(prefix, _EMPTY)

    def put(self, key: str, value: Any) -> None:
        """Set a record to JSON or a struct, or with None, remove it."""
        self.put_json(key, as_json(value))

    def put_json(self, key: str, body: Any) -> None:
        if body == self.get(key):
            return
        group, name = group_of(key)
        if group not in self._copied:
            self.groups[group] = dict(self.under(group))
            self._copied.add(group)
        if body is None:
            del self.groups[group][name]
        else:
            self.groups[group][name] = body
        self._edited[key] = None
        self._checked.clear()

    def apply(self, changes: Mapping[str, Change], *, backward: bool = False) -> None:
        """Make an event's changes again, or take them back."""
        for key, change in changes.items():
            self.put_json(key, applied(key, self.get(key), *(change[::-1] if backward else change)))

    def changes(self) -> dict[str, Change]:
        """What the edits come to."""
        before = self.unedited()
        bodies = {key: (before.get(key), self.get(key)) for key in self._edited}
        return {key: difference(key, old, new) for key, (old, new) in bodies.items() if old != new}

    def seen_changes(self) -> Changes:
        """What the edits come to for the game's records as players see them."""
        return self.seen_since(self.unedited(), map(record_of, self._edited))

    def seen_since(self, before: "State", keys: Iterable[str]) -> Changes:
        """How these records, as players see them, have changed from another state. The GM's notes are no part of it."""
        bodies = {key: (before.seen(key), self.seen(key)) for key in keys if key[0] != "@"}
        found = {key: difference(key, old, new) for key, (old, new) in bodies.items() if old != new}
        return {key: change for key, change in found.items() if not (change[0] and change[0].keys() == {"notes"})}

    # The table's records.

    @property
    def choice(self) -> RulesChoice:
        return self.remembered("choice", [RULES], lambda: convert(self.get(RULES), RulesChoice))

    @property
    def settings(self) -> Settings:
        return convert(self.get(SETTINGS) or {}, Settings)

    @property
    def players(self) -> dict[str, Player]:
        return self.remembered("players", [PLAYER], lambda: convert(self.under(PLAYER), dict[str, Player]))

    @property
    def requests(self) -> dict[str, Request]:
        return self.remembered("requests", [REQUEST], lambda: convert(self.under(REQUEST), dict[str, Request]))

    @property
    def owners(self) -> dict[str, str]:
        """The id of each controlled sheet's player."""
        players = self.under(PLAYER).items()
        return self.remembered(
            "owners", [PLAYER], lambda: {sheet: id for id, each in players for sheet in each["sheets"]}
        )

    def owner(self, sheet: str) -> str:
        """Who rolls and chooses for a sheet. It is the GM, "", while players don't know of it."""
        return "" if self.is_secret(SHEET + sheet) else self.player_of(sheet)

    def player_of(self, sheet: str) -> str:
        """The id of whoever has been given a sheet, unless the game says that it is for now played with another."""
        owners = self.owners
        return owners.get(self.played_with.get(sheet, sheet), "") if owners else ""

    def may_act_for(self, player: str, sheet: str) -> bool:
        """Never for one that has gone, since whether its id is still hers depends on whether a secret has taken it."""
        return (self.owner(sheet) == player and self.seen(SHEET + sheet) is not None) or sheet in self.shared

    @property
    def played_with(self) -> dict[str, str]:
        """Each sheet that goes with another, and the last in that line, as players see them."""

        def lines() -> dict[str, str]:
            played_with, sheets = self.game.played_with, self.held(seen=True).items()
            above = {it.id: other for key, it in sheets if key.startswith(SHEET) and (other := played_with(it))}
            found = {}
            for id in above:
                line = [id]
                while line[-1] in above and above[line[-1]] not in line:
                    line.append(above[line[-1]])
                found[id] = line[-1]
            return found

        return self.remembered("played with", ["", RULES, SECRET], lines)

    @property
    def shared(self) -> list[str]:
        """The sheets that every player may act for."""

        def ids() -> list[str]:
            kinds = self.game.shared_kinds
            return [
                it.id for it in self.held(seen=True).values() if isinstance(it, kinds) and not self.is_hidden(it.id)
            ]

        return self.remembered("shared", ["", RULES, SECRET, HIDDEN], ids)

    # Secrets.

    @property
    def secret_fields(self) -> dict[str, list[str]]:
        """The fields that players don't see as they are, by record key."""

        def by_key() -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            for place in self.under(SECRET):
                key, _, name = place.rpartition("/")
                found.setdefault(key, []).append(name)
            return found

        return self.remembered("secret fields", [SECRET], by_key)

    def is_secret(self, key: str) -> bool:
        """Whether a record was made in secret, so that players don't know of it."""
        return bool(self.under(SECRET).get(f"{key}/{KIND}") == [None])

    def is_hidden(self, sheet: str) -> bool:
        """Whether players may not see a sheet's numbers."""
        return sheet in self.under(HIDDEN) or self.is_secret(SHEET + sheet)

    def seen(self, key: str) -> Any:
        """A game's record as players think it is."""
        return as_seen(key, self.get(key), self.under(SECRET))

    def put_both(self, key: str, true: Body | None, seen: Body | None) -> None:
        """Set a game's record, and what players see in its place. They never get the GM's notes from it."""
        if true and seen and true.keys() != seen.keys() and true.get(KIND) == seen.get(KIND):
            true, seen = self._filled_in(true, seen), self._filled_in(seen, true)
        if true and seen and key.startswith(SHEET):
            seen = seen | {"notes": true["notes"]}
        secrets, names = self.under(SECRET), {KIND: None, **(self.get(key) or {})}
        old = [f"{SECRET}{key}/{name}" for name in names if f"{key}/{name}" in secrets] if secrets else []
        self.put_json(key, true)
        for place, value in (dict.fromkeys(old) | secrets_between(key, true, seen)).items():
            self.put_json(place, value)

    def _filled_in(self, body: Body, like: Body) -> Body:
        """A record from before its game had some field lacks it. It gains the default once the other world has one."""
        fields = fields_of(kind_named(self.game, body.get(KIND)))
        lacking = (fields[name] for name in like if name not in body and name in fields)
        return body | {field.name: as_json(field.default) for field in lacking if not field.required}

    # The game.

    @property
    def game(self) -> Ruleset:
        """The rules in force, with no records."""
        return self.remembered("game", [RULES], lambda: _made(json.encode(self.get(RULES))))

    def held(self, *, seen: bool = False) -> dict[str, Record]:
        """The game's records by key: as they are, or as players think they are."""
        if seen:
            return self.remembered("seen", ["", RULES, SECRET], self._decode_seen)
        return self.remembered("held", ["", RULES], self._decode_all)

    def rules(self, records: Iterable[Record] | None = None) -> Ruleset:
        """The rules in force, on a copy of these records or of them all, which is the caller's to change."""
        return self.game.using(records=Records(map(snapshot, self.held().values() if records is None else records)))

    def shared_records(self, *, seen: bool = False) -> Records:
        """The same records with no copying, to look things up in. Nothing may be played on them."""
        records = Records()
        records.held = self.held(seen=seen)
        return records

    def _decode_all(self) -> dict[str, Record]:
        """Only the records that have changed since the last time are decoded again."""
        game, bodies = self.game, self.under("")
        last_game, last_bodies, last = self._cache.get("decoded", (None, _EMPTY, _EMPTY))
        held = {
            key: last[key] if game is last_game and last_bodies.get(key) is body else decoded(game, key, body)
            for key, body in bodies.items()
        }
        self._cache["decoded"] = (game, dict(bodies), held)
        return held

    def _decode_seen(self) -> dict[str, Record]:
        """Likewise, unless the secrets themselves have changed."""
        if not self.secret_fields:
            return self.held()
        held, game, secrets, bodies = dict(self.held()), self.game, self.under(SECRET), self.under("")
        last_game, last_secrets, last_bodies, last = self._cache.get("decoded seen", (None, None, _EMPTY, _EMPTY))
        as_before = game is last_game and secrets is last_secrets
        for key in self.secret_fields:
            if as_before and key in last and last_bodies.get(key) is bodies.get(key):
                held[key] = last[key]
            elif (body := self.seen(key)) is None:
                held.pop(key, None)
            else:
                held[key] = decoded(game, key, body)
        if not bodies.keys() >= self.secret_fields.keys():  # one that was removed in secret must not seem to move
            held = {key: held[key] for key in {**self.under(ORDER), **held} if key in held}
        self._cache["decoded seen"] = (game, secrets, bodies, held)
        return held

    def remembered(self, name: str, prefixes: Collection[str], work_out: Callable[[], T]) -> T:
        """Something that follows from these groups of records, remembered until one of them is replaced."""
        if name in self._checked:
            return self._checked[name]  # type: ignore[no-any-return]
        sources = list(map(self.groups.get, prefixes))
        last_sources, value = self._cache.get(name, ((), None))
        if len(sources) != len(last_sources) or not all(map(is_, sources, last_sources)):
            self._copied.difference_update(prefixes)  # the next edit must replace these groups, not change them
            value = work_out()
            self._cache[name] = (sources, value)
        self._checked[name] = value
        return value  # type: ignore[no-any-return]


def decoded(rules: Ruleset, key: str, body: Body) -> Record:
    """A stored record as a struct. No rule runs, so a later change of rules can't lock anyone out."""
    fields = convert(body, dict[str, Any]) | {"id": key.partition("/")[2]}
    return convert(fields, kind_named(rules, fields.get(KIND)))


@lru_cache(maxsize=16)
def _made(choice: bytes) -> Ruleset:
    return json.decode(choice, type=RulesChoice).make()
