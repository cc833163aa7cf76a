"""From format 2 to format 3.

An event now says what it did to the records as players see them, and has a place in the story. It names the records
that it fetched, and not their fields. A player's notes on a sheet are always kept apart from the GM's.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright.store.changes import KIND, SECRET, Changes, applied, as_seen, difference, record_of, secret_key
from rulewright.store.migrations.counters import Counters
from rulewright.store.migrations.encounters import completed

NOTES = "@notes/"

Json = dict[str, Any]
Bodies = dict[str, Any]


def upgraded(log: Callable[[], Iterable[Json]]) -> Iterator[Json]:
    counters, upgrade, entry = Counters(log()), _Upgrade(log()), None
    for entry in completed(lambda: map(counters.entry, log())):
        yield upgrade.entry(entry)
    if entry and (changes := upgrade.notes_apart()):
        id, story = entry["event"].get("id", 0) + 1, "Each player's notes are kept apart from the GM's."
        event = {"id": id, "kind": "player", "at": entry["event"].get("at", ""), "by": "GM", "secret": True}
        yield {"event": event | {"story": story, "changes": changes}, "place": id}


class _Upgrade:
    def __init__(self, log: Iterable[Json]) -> None:
        """The first pass finds what later events have made of earlier ones."""
        self._places: dict[int, float] = {}
        self._amends: dict[int, int] = {}
        self._redoable: set[int] = set()
        for entry in log:
            event = entry["event"]
            id, targets = event.get("id", 0), event.get("targets", [])
            if event["kind"] == "redo":
                self._places |= {target: id + at / len(targets) for at, target in enumerate(targets)}
            if event.get("amends") is not None:
                self._amends[id] = event["amends"]
            if entry.get("undone_by") is not None:
                self._redoable.add(entry["undone_by"])
        self._amended: dict[int, tuple[Changes, Changes]] = dict.fromkeys(self._amends.values(), ({}, {}))
        """The true and seen changes of each event that is later amended."""
        self._writers: dict[int, dict[str, str]] = {}
        """For each event in which a player saved notes: her id, by the sheet's key."""
        self._records: Bodies = {}
        self._secrets: Bodies = {}

    def entry(self, old: Json) -> Json:
        event, id = dict(old["event"]), old["event"].get("id", 0)
        read, changes = event.pop("read", ()), event.get("changes", {})
        event["fetched"] = [key for key in read if key[0] not in "@*"]
        event["listed"] = ["sheet/"] if "*" in read else []
        keys = {*map(record_of, changes)}
        earlier = self._amended.get(event.get("amends", -1), ({}, {}))
        keys |= {*earlier[0], *earlier[1]}
        true_before, seen_before = self._worlds(keys)
        for key, change in changes.items():
            records, name = (self._secrets, key[len(SECRET) :]) if key.startswith(SECRET) else (self._records, key)
            records[name] = applied(key, records.get(name), *change)
            if records[name] is None:
                del records[name]
        true, seen = self._worlds(keys)

        entry = old | {"event": event, "place": self._place(id), "redoable": id in self._redoable}
        if "revealed" in event:
            event["revealed"] = [
                (it, text.replace("out about", "out. It is about", 1)) for it, text in event["revealed"]
            ]
        if targets := event.get("targets"):
            writers = {key: player for target in targets for key, player in self._writers.get(target, {}).items()}
            if hers := _as_players_notes(_between(seen_before, seen), writers):
                entry["revised"] = event | {"changes": changes | hers}
            return entry
        if "amends" in event:  # it changed the result of the version before it, and now stands in its place
            true_before, seen_before = _without(true_before, earlier[0]), _without(seen_before, earlier[1])
        elif event.get("revealed"):
            told = {key: _told(key, changes, true_before[key], body) for key, body in seen_before.items()}
            event["disclosed"], seen_before = _between(seen_before, told), told
        own, seen_changes = _between(true_before, true), _between(seen_before, seen)
        if id in self._amended:
            self._amended[id] = own, _between(_without(seen_before, event.get("disclosed", {})), seen)
        if event.get("action") == "write-notes" and event.get("actor"):
            self._writers[id] = dict.fromkeys(seen_changes, event["actor"])
            own |= _as_players_notes(seen_changes, self._writers[id])
        if own != {key: tuple(change) for key, change in changes.items() if not key.startswith(SECRET)}:
            entry["revised"] = event | {"changes": own, "seen": seen_changes}
        elif seen_changes != ({} if event.get("secret") else {key: own[key] for key in own if key[0] != "@"}):
            event["seen"] = seen_changes
        return entry

    def notes_apart(self) -> Changes:
        """Each player gets her own copy of the notes that she could read. The GM's then need no secret version."""
        changes: Changes = {}
        for key, player in self._records.items():
            for sheet in player["sheets"] if key.startswith("@player/") else ():
                hers = f"{NOTES}{sheet}/{player['id']}"
                seen = as_seen(f"sheet/{sheet}", self._records.get(f"sheet/{sheet}"), self._secrets)
                if hers not in self._records and seen and seen.get("notes"):
                    changes[hers] = (None, seen["notes"])
        return changes | {SECRET + name: (it, None) for name, it in self._secrets.items() if name.endswith("/notes")}

    def _place(self, id: int) -> float:
        while id in self._amends and self._amends[id] < id:
            id = self._amends[id]
        return self._places.get(id, id)

    def _worlds(self, keys: Iterable[str]) -> tuple[Bodies, Bodies]:
        true = {key: self._records.get(key) for key in sorted(keys)}
        return true, {key: as_seen(key, body, self._secrets) for key, body in true.items() if key[0] != "@"}


def _between(before: Bodies, after: Bodies) -> Changes:
    return {key: difference(key, before[key], body) for key, body in after.items() if body != before[key]}


def _without(bodies: Bodies, changes: Changes) -> Bodies:
    return bodies | {key: applied(key, bodies[key], after, before) for key, (before, after) in changes.items()}


def _told(key: str, changes: Changes, true: Any, seen: Any) -> Any:
    """A record as players saw it once the secrets that an event ended had come out."""
    names = (KIND, *(true or ()))
    ended = [name for name in names if secret_key(key, name) in changes and changes[secret_key(key, name)][1] is None]
    return true if KIND in ended else seen and seen | {name: true[name] for name in ended}


def _as_players_notes(changes: Changes, writers: dict[str, str]) -> Changes:
    """Undoing or redoing what a player wrote must now reach her own copy too."""
    return {
        f"{NOTES}{key.removeprefix('sheet/')}/{writers[key]}": (before["notes"] or None, after["notes"] or None)
        for key, (before, after) in changes.items()
        if key in writers and before and after and "notes" in after
    }
