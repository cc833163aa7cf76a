"""What players don't get to see.

A secret change leaves each field looking as it did, until an open action reads or writes that field. Then it comes
out: the sheet updates and the log says so. A sheet made in secret is unknown until it takes part in something open.
A hidden sheet is another matter: players know of it, but see none of its numbers.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from rulewright.common.errors import NotAllowed
from rulewright.common.words import listed, titled, unknown
from rulewright.core.hints import fields_of
from rulewright.core.outcomes import in_words, tell_change
from rulewright.core.records import Change
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.store.changes import KIND, Body, Place, secret_key, secrets_between
from rulewright.table.records import HIDDEN, SHEET
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction


def put(state: State, key: str, true: Body | None, seen: Body | None) -> None:
    """Set a record, and what players see in its place."""
    old = secrets_between(key, state.get(key), state.seen(key))
    state.put(key, true)
    for place, value in (dict.fromkeys(old) | secrets_between(key, true, seen)).items():
        state.put(place, value)


def among(state: State, places: Iterable[Place]) -> list[Place]:
    """Those of these fields that are secret."""
    return [place for place in sorted(places) if state.get(secret_key(*place))]


def strings_in(value: Any) -> Iterator[str]:
    """Every piece of text in some JSON, which is how one record names another."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def named_by(state: State, values: Iterable[Any]) -> list[Place]:
    """The secret sheets that these values name."""
    return [(SHEET + id, KIND) for id in sorted({*strings_in(list(values))}) if state.is_secret(SHEET + id)]


def hidden_among(state: State, keys: Iterable[str]) -> list[str]:
    """The ids of the sheets among these records whose numbers players may not see."""
    ids = {key.removeprefix(SHEET) for key in keys if key.startswith(SHEET)}
    return sorted(id for id in ids if state.is_hidden(id))


class Disclosure:
    """The secrets that come out in one event."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.told: list[tuple[str, str]] = []
        """As `Event.revealed` keeps them."""
        self.places: set[Place] = set()

    def reveal(self, places: Iterable[Place]) -> None:
        """Let players see these fields as they are."""
        by_key: dict[str, list[str]] = {}
        for key, name in among(self._state, places):
            by_key.setdefault(key, []).append(name)
        for key, names in by_key.items():
            self._reveal(key, names)

    def follow(self, places: Iterable[Place] = ()) -> None:
        """Keep what players see whole: a field that they know may name only sheets that they know."""
        state, places = self._state, set(places)
        while state.secret_fields:
            values = [(state.seen(key) or {}).get(name) for key, name in places | self.places if name != KIND]
            gone = {key.removeprefix(SHEET) for key, name in self.places if name == KIND and not state.get(key)}
            following = named_by(state, values) + [
                (key, name)
                for key, names in (state.secret_fields.items() if gone else ())
                for name in names
                if not gone.isdisjoint(strings_in(state.get(secret_key(key, name))))
            ]
            if not following:
                return
            self.reveal(following)

    def _reveal(self, key: str, names: list[str]) -> None:
        state, id = self._state, key.partition("/")[2]
        true, old = state.get(key), state.seen(key)
        new = true if KIND in names else old | {name: true[name] for name in names}
        put(state, key, true, new)
        self.places |= {(key, name) for name in ([KIND, *(true or ())] if KIND in names else names)}
        if not key.startswith(SHEET):
            if not named_by(state, [new]):  # if it names a secret sheet, that sheet is the news
                self.told.append(("", f"A secret comes out about the {key.partition('/')[0]}."))
            return
        if old is None and id not in state.owners:
            state.put(HIDDEN + id, True)
        before, after = (body and decoded(state.game, key, body) for body in (old, new))
        text = tell_change(state.game, Change(key, before, after))
        if not text:  # narration leaves these fields out
            text = f"{new['name']}: {listed(_unnarrated(before, after, name) for name in names)}."
        self.told.append(("" if KIND in names else id, f"A secret comes out. {text}"))


def _unnarrated(before: Any, after: Any, name: str) -> str:
    """A field's label. A flag also says which way it went, or its label alone would read as a yes."""
    field, value = fields_of(type(after)).get(name), getattr(after, name, None)
    label = field.label if field else titled(name)
    return f"{label} {in_words(getattr(before, name))} → {in_words(value)}" if isinstance(value, bool) else label


def come_out(tx: Transaction, places: Iterable[Place]) -> None:
    """Reveal what has stopped or steered an action that is not finished. It stands even if the action is refused."""
    table = tx.as_gm()
    disclosure = Disclosure(table.state)
    disclosure.reveal(places)
    disclosure.follow()
    if disclosure.told:
        _log(table, "reveal", "", disclosure)
        tx.keep = True


def hide(tx: Transaction, id: str) -> Entry:
    """Hide a sheet's numbers."""
    tx.gm_only("hide a sheet")
    state, key = tx.state, SHEET + id
    state.rules().records.get(Sheet, id)
    state.put(HIDDEN + id, True)
    story = f"{(state.seen(key) or state.get(key))['name']}'s numbers are hidden."
    return tx.log("hide", story=story, gist=story, read={key: []}, secret=state.is_secret(key))


def reveal(tx: Transaction, id: str, field: str | None = None, *, numbers: bool = True) -> Entry:
    """Reveal one secret field of a sheet, or all its secrets and, with `numbers`, its numbers."""
    tx.gm_only("reveal a sheet")
    state, key = tx.state, SHEET + id
    names = state.secret_fields.get(key, [])
    if not names:
        state.rules().records.get(Sheet, id)
    if field is not None and field not in names:
        raise unknown("secret field", field, names)
    if not names and not numbers:
        raise NotAllowed(f"{state.get(key)['name']} has no secrets.")
    disclosure = Disclosure(state)
    disclosure.reveal((key, name) for name in ([field] if field else names))
    disclosure.follow()
    story = ""
    if numbers and not field and state.get(key) and (state.get(HIDDEN + id) or not names):
        state.put(HIDDEN + id, None)
        story = f"{state.get(key)['name']}'s numbers are revealed."
    disclosure.places.add((key, KIND))
    return _log(tx, "hide", story, disclosure)


def as_read(places: Iterable[Place]) -> dict[str, list[str]]:
    """Fields as `Event.read` keeps them."""
    read: dict[str, list[str]] = {}
    for key, name in sorted(places):
        read.setdefault(key, []).extend([] if name == KIND else [name])
    return read


def _log(tx: Transaction, kind: str, story: str, disclosure: Disclosure) -> Entry:
    read = as_read(disclosure.places)
    hidden = hidden_among(tx.state, read)
    return tx.log(kind, story=story, gist=story, revealed=disclosure.told, read=read, hidden=hidden)
