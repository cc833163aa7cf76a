"""What players don't get to see, and letting them see it.

A secret change leaves each field looking as it did, and a sheet made in secret is unknown, until the GM reveals it.
A hidden sheet is another matter: players know of it, but see none of its numbers.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from rulewright.common.errors import NotAllowed
from rulewright.common.plain_data import strings_in
from rulewright.common.words import listed, titled, unknown
from rulewright.core.board.records import SURFACE, TOKEN, Token
from rulewright.core.records import Change
from rulewright.core.run.effects import tell_change
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet
from rulewright.store import Entry, Event
from rulewright.store.changes import KIND, Place, secret_key
from rulewright.table.preparing.links import follow_out_of_play
from rulewright.table.records import HIDDEN, SHEET
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction

COMES_OUT = "A secret comes out."


class StandingSecret(Struct, frozen=True):
    """Something that players don't see as it is. `reveal` takes its `record` and `field`."""

    record: str
    field: str | None
    text: str


def hidden_among(state: State, keys: Iterable[str]) -> list[str]:
    """The ids of the sheets among these records that players know of, but whose numbers they may not see."""
    ids = {key.removeprefix(SHEET) for key in keys if key.startswith(SHEET) and not state.is_secret(key)}
    return sorted(id for id in ids if state.is_hidden(id))


def standing(state: State, places: Iterable[Place] | None = None) -> list[StandingSecret]:
    """For the GM: every secret, or these, in words. A record that is not a sheet counts as one secret."""
    found = []
    for key, names in (state.secret_fields if places is None else _by_key(state, places)).items():
        true, seen = state.held().get(key), state.held(seen=True).get(key)
        name = _called(true or seen)
        if isinstance(true or seen, Token):
            found += _of_token(state, key)
        elif true is None or seen is None:
            found.append(StandingSecret(key, None, f"{name}: {'gone' if seen else 'unknown to the players'}"))
        elif KIND in names or not isinstance(true, Sheet):
            labels = [field.label for each, field in fields_of(type(true)).items() if each in names]
            found.append(StandingSecret(key, None, f"{name}: {listed(labels) or 'not as it seems'}"))
        else:
            found += [StandingSecret(key, each, f"{name}: {_from_to(seen, true, each)}") for each in names]
    return found


class Disclosure:
    """The secrets that come out in one event."""

    def __init__(self, state: State, *, telling: bool = True) -> None:
        self.state, self._telling = state, telling
        self.places: list[Place] = []
        self._told: list[tuple[str, str]] = []
        self._arrivals: list[str] = []

    @classmethod
    def on_a_copy(cls, state: State, places: Iterable[Place]) -> "Disclosure":
        """For a trial, which nobody is told of."""
        disclosure = cls(state.copy(), telling=False)
        disclosure.reveal(places)
        return disclosure

    @property
    def told(self) -> list[tuple[str, str]]:
        """As `Event.revealed` keeps them."""
        arrivals = [("", f"New in the story: {listed(self._arrivals)}.")] if self._arrivals else []
        return [(id, f"{COMES_OUT} {text}") for id, text in [*arrivals, *self._told]]

    def reveal(self, places: Iterable[Place]) -> None:
        """Let players see these fields as they are, and whatever else keeps their world whole."""
        waiting = _by_key(self.state, places)
        waiting = _by_key(self.state, [*_on_the_board(self.state, waiting), *_places_in(waiting)])
        while waiting:
            for key, names in waiting.items():
                self._reveal(key, names)
            waiting = _by_key(self.state, self._following(waiting))

    def log(self, tx: Transaction, kind: str = "reveal", story: str = "", about: Iterable[str] = ()) -> Entry:
        """As an event of its own, which is the GM's."""
        keys = sorted({*about, *(key for key, _ in self.places)})
        event = Event(kind=kind, story=story, gist=story, revealed=self.told, hidden=hidden_among(self.state, keys))
        event.fetched, event.disclosed, event.seen = list(about), self.state.seen_changes(), {}
        event.story = event.gist = story or ("" if event.revealed else COMES_OUT)
        self.places, self._told, self._arrivals = [], [], []
        return tx.as_gm().append(event)

    def _following(self, revealed: dict[str, list[str]]) -> list[Place]:
        """A field that players know may name only sheets that they know, and none that they know has gone."""
        state = self.state
        bodies = {key: state.seen(key) for key in revealed}
        values = [it if KIND in revealed[key] else [it[name] for name in revealed[key]] for key, it in bodies.items()]
        named = _on_the_board(state, revealed)
        named += [(SHEET + id, KIND) for id in dict.fromkeys(strings_in(values)) if state.is_secret(SHEET + id)]
        gone = {key.removeprefix(SHEET) for key, body in bodies.items() if body is None and key.startswith(SHEET)}
        standing = _places_in(state.secret_fields) if gone else []
        return named + [place for place in standing if not gone.isdisjoint(strings_in(state.get(secret_key(*place))))]

    def _reveal(self, key: str, names: list[str]) -> None:
        state, id = self.state, key.partition("/")[2]
        true, old = state.get(key), state.seen(key)
        new = true if KIND in names else old | {name: true[name] for name in names}
        state.put_both(key, true, new)
        self.places += [(key, name) for name in names]
        if new is None and key.startswith(SHEET):
            follow_out_of_play(state, {}, {id: None})
        if old is None and key.startswith(SHEET) and id not in state.owners:
            state.put(HIDDEN + id, True)
        if self._telling:
            self._tell(key, names, old, new)

    def _tell(self, key: str, names: list[str], old: Any, new: Any) -> None:
        state, id = self.state, key.partition("/")[2]
        if key.startswith(TOKEN):
            if (sheet := state.seen(SHEET + id)) and sheet["name"] not in self._arrivals:
                self._told.append(("", f"{sheet['name']}: {_where(new)}."))
        elif not key.startswith(SHEET):
            # A record that is new, such as a hazard, shows in the story. If it names a secret sheet, that is the news.
            named = [SHEET + text for text in strings_in(new)]
            if old and "name" not in old and not any(state.is_secret(it) or (it, KIND) in self.places for it in named):
                self._told.append(("", f"It is about the {_kind_in_words(key)}."))
        elif old is None:
            self._arrivals.append(new["name"])
        else:
            before, after = (body and decoded(state.game, key, body) for body in (old, new))
            text = tell_change(state.game, Change(key, before, after))
            if not text:  # narration leaves these fields out
                text = f"{new['name']}: {listed(_from_to(before, after, name) for name in names)}."
            self._told.append(("" if KIND in names else id, text))


def hide(tx: Transaction, id: str) -> Entry:
    """Hide a sheet's numbers."""
    tx.gm_only("hide a sheet")
    state, key = tx.state, SHEET + id
    state.shared_records().get(Sheet, id)
    state.put(HIDDEN + id, True)
    story = f"{(state.seen(key) or state.get(key))['name']}'s numbers are hidden."
    return tx.log("hide", story=story, gist=story, fetched=[key], secret=state.is_secret(key))


def reveal(tx: Transaction, key: str, field: str | None = None, *, numbers: bool = True) -> Entry:
    """Reveal one secret field of a record, or all its secrets and, with `numbers`, a sheet's numbers."""
    tx.gm_only("reveal a secret")
    state, id = tx.state, key.removeprefix(SHEET)
    names = state.secret_fields.get(key, [])
    token = [] if field else [(TOKEN + id, name) for name in state.secret_fields.get(TOKEN + id, ())]
    if not names and not key.startswith(SHEET):
        raise unknown("record with a secret", key, state.secret_fields)
    if not names:
        state.shared_records().get(Sheet, id)
    if field is not None and field not in names:
        raise unknown("secret field", field, names)
    if not names and not token and not numbers:
        raise NotAllowed(f"{state.get(key)['name']} has no secrets.")
    disclosure, story = Disclosure(state), ""
    disclosure.reveal([*((key, name) for name in ([field] if field else names)), *token])
    if (
        numbers
        and not field
        and key.startswith(SHEET)
        and state.get(key)
        and (state.get(HIDDEN + id) or not (names or token))
    ):
        state.put(HIDDEN + id, None)
        story = f"{state.get(key)['name']}'s numbers are revealed."
    return disclosure.log(tx, "hide", story, [key] if state.seen(key) else [])


def _by_key(state: State, places: Iterable[Place]) -> dict[str, list[str]]:
    """Those of these fields that are secret."""
    found: dict[str, list[str]] = {}
    for key, name in dict.fromkeys(places):
        if state.get(secret_key(key, name)):
            found.setdefault(key, []).append(name)
    return found


def _places_in(fields: dict[str, list[str]]) -> list[Place]:
    return [(key, name) for key, names in fields.items() for name in names]


def _on_the_board(state: State, revealed: dict[str, list[str]]) -> list[Place]:
    """A sheet comes or goes with its token. A token comes out whole, after its sheet and the board under it."""
    sheets, tokens = [], []
    for key, names in revealed.items():
        id = key.partition("/")[2]
        if key.startswith(TOKEN) or (key.startswith(SHEET) and KIND in names):
            sheets.append((SHEET + id, KIND))
            tokens += [(TOKEN + id, name) for name in state.secret_fields.get(TOKEN + id, ())]
    surface = [(SURFACE, KIND)] if tokens and state.is_secret(SURFACE) else []
    if SURFACE in revealed and state.get(SURFACE) is None:  # it was put away in secret
        tokens += [(key, KIND) for key in state.secret_fields if key.startswith(TOKEN)]
    return [*sheets, *surface, *tokens]


def _of_token(state: State, key: str) -> list[StandingSecret]:
    """That of a sheet which came or went in secret is part of that secret."""
    sheet = SHEET + key.removeprefix(TOKEN)
    if KIND in state.secret_fields.get(sheet, ()) or not state.get(sheet):
        return []
    text = f"{state.get(sheet)['name']}: {_where(state.get(key))}, but seems {_where(state.seen(key))}"
    return [StandingSecret(key, None, text)]


def _where(token: Any) -> str:
    return f"at ({token['x']:g}, {token['y']:g})" if token else "off the board"


def _kind_in_words(key: str) -> str:
    return "board" if key == SURFACE else key.partition("/")[0]


def _called(record: Record | None) -> str:
    assert record is not None, "a secret is about a record in one world or the other"
    return getattr(record, "name", "") or f"The {_kind_in_words(record.key)}"


def _from_to(before: Any, after: Any, name: str) -> str:
    if (field := fields_of(type(after)).get(name)) is None:
        return titled(name)
    old, new = (in_words(getattr(each, name), field.about.prefix) for each in (before, after))
    return f"{field.label} {old} → {new}"
