"""The players, and whose sheet is whose."""

import os
import unicodedata

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, NotAllowed, TooBig
from rulewright.common.words import look_up, plain
from rulewright.core.schema.fields import Text, read_at
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.table.records import ENDED, GM, PLAYABLE, PLAYER, SHEET, Actor, Player
from rulewright.table.requests import waiting
from rulewright.table.state import State
from rulewright.table.transaction import Transaction

MAX_PLAYERS = 200


def as_it_looks(name: str) -> str:
    """A name without what a reader can't see, for telling whether two would be taken for one."""
    return plain("".join(char for char in name if unicodedata.category(char) not in ("Cc", "Cf")))


def join(tx: Transaction, name: str) -> Actor:
    """Seat a new player, under a name that nobody else has."""
    player = Player(os.urandom(6).hex(), read_at("name", Text(low=1, high=200), name).strip())
    players, looks = tx.state.players, as_it_looks(player.name)
    if len(players) >= MAX_PLAYERS:
        raise TooBig(f"A table seats at most {MAX_PLAYERS} players. Ask the GM to remove some.")
    if looks.replace(".", "") in ("", plain(GM.name), "thegm"):
        raise NotAllowed(f"A player can't be called {player.name!r}. Give your own name.")
    if any(as_it_looks(other.name) == looks for other in players.values()):
        raise NotAllowed(
            f"{player.name} is already at the table. Add an initial, or if that is you, ask for your seat."
        )
    tx.state.put(PLAYER + player.id, player)
    tx.log("player", story=f"{player.name} joins the table.")
    return Actor(player.id, player.name)


def seat(tx: Transaction, name: str) -> tuple[Actor, str]:
    """Seat a new player, and give the token that she shows to the server. The file keeps only its digest."""
    from hashlib import sha256

    tx.gm_only("seat a player")
    player, token = join(tx, name), os.urandom(18).hex()
    tx.private[f"seat/{sha256(token.encode()).hexdigest()}"] = player.id
    return player, token


def remove(tx: Transaction, id: str) -> None:
    """The GM sends a player away. Her characters stay."""
    tx.gm_only("remove a player")
    player = look_up("player", id, tx.state.players)
    begun = [request for request in waiting.unfinished(tx.state) if request.by == id]
    waiting.end(tx, begun, "dropped", f"{player.name} has left")
    tx.state.put(PLAYER + id, None)
    tx.state.put(ENDED + id, None)
    tx.log("player", story=f"{player.name} leaves the table.")


def offer(tx: Transaction, id: str, *, playable: bool = True) -> None:
    """The GM makes a sheet playable, so that pages offer it to the players, or stops offering it."""
    tx.gm_only("make a sheet playable")
    state = tx.state
    state.shared_records().get(Sheet, id)
    if bool(state.get(PLAYABLE + id)) != playable:
        state.put(PLAYABLE + id, playable or None)
        story = f"{_name(state, id)} is {'now' if playable else 'no longer'} playable."
        tx.log("player", story=story, secret=state.is_secret(SHEET + id))


def claim(tx: Transaction, id: str) -> Entry | None:
    """A player picks a playable character that nobody has."""
    state = tx.state
    sheet = state.shared_records(seen=True).get(Sheet, id)
    if not tx.actor.gm and state.owners.get(id) == tx.actor.id:
        return None
    if tx.actor.gm or not state.get(PLAYABLE + id) or state.is_hidden(id) or id in state.owners:
        raise Forbidden(f"{sheet.name} is not free to take. The GM can offer or assign any character.")
    hand_over(state, id, tx.actor.id)
    return tx.log("claim", story=f"{tx.actor.name} plays {sheet.name}.")


def release(tx: Transaction, id: str) -> Entry:
    """A player gives a character back to the GM."""
    state = tx.state
    sheet = state.shared_records(seen=True).get(Sheet, id)
    if tx.actor.gm or state.owners.get(id) != tx.actor.id:
        raise Forbidden(f"{sheet.name} is not yours to give back.")
    hand_over(state, id, "")
    return tx.log("claim", story=f"{tx.actor.name} gives {sheet.name} back.")


def assign(tx: Transaction, id: str, player: str | None) -> None:
    """The GM hands a character to a player, or takes it back."""
    tx.gm_only("assign a character")
    state = tx.state
    state.shared_records().get(Sheet, id)
    hand_over(state, id, look_up("player", player, state.players).id if player else "")
    if state.changes():
        _tell(tx, id, secret=state.is_secret(SHEET + id))


def give_new(tx: Transaction, id: str, player: str, *, secret: bool) -> None:
    """A new sheet gets its first owner, and keeps nothing of any removed sheet that had its id."""
    state = tx.state
    if id in state.owners or player in state.players:
        hand_over(state, id, "")
        hand_over(state, id, player)
        _tell(tx, id, secret=secret or id not in state.owners)  # the removed sheet may have been a secret


def hand_over(state: State, sheet: str, to: str) -> None:
    players, old = state.players, state.owners.get(sheet, "")
    if old == to:
        return
    if old:
        state.put(PLAYER + old, replace(players[old], sheets=tuple(id for id in players[old].sheets if id != sheet)))
    if to in players:
        state.put(PLAYER + to, replace(players[to], sheets=(*players[to].sheets, sheet)))


def _tell(tx: Transaction, sheet: str, *, secret: bool) -> None:
    player = tx.state.players.get(tx.state.owners.get(sheet, ""))
    tx.log("player", story=f"{player.name if player else 'The GM'} plays {_name(tx.state, sheet)}.", secret=secret)


def _name(state: State, sheet: str) -> str:
    return str((state.seen(SHEET + sheet) or state.get(SHEET + sheet))["name"])
