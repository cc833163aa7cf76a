"""The players, and whose sheet is whose."""

import os

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, TooBig
from rulewright.common.words import unknown
from rulewright.core.fields import Text, read_at
from rulewright.core.sheets import Sheet
from rulewright.table import secrets
from rulewright.table.state import PLAYER, Actor, Player
from rulewright.table.transaction import Transaction

MAX_PLAYERS = 200


def join(tx: Transaction, name: str) -> Actor:
    """Seat a new player."""
    player = Player(os.urandom(6).hex(), read_at("name", Text(low=1, high=200), name).strip())
    if len(tx.state.players) >= MAX_PLAYERS:
        raise TooBig(f"A table seats at most {MAX_PLAYERS} players. Ask the GM to remove some.")
    tx.state.put(PLAYER + player.id, player)
    tx.log("player", story=f"{player.name} joins the table.")
    return Actor(player.id, player.name)


def claim(tx: Transaction, id: str) -> None:
    """A player picks a character that nobody has."""
    state = tx.state
    sheet = state.rules(masked=True).records.get(Sheet, id)
    if tx.actor.gm or id in secrets.hidden_sheets(state) or state.owners.get(id, tx.actor.id) != tx.actor.id:
        raise Forbidden(f"{sheet.name} is not free to take. The GM can assign any character.")
    hand_over(tx, id, tx.actor.id)


def assign(tx: Transaction, id: str, player: str | None) -> None:
    """The GM gives a character to a player, or takes it back."""
    tx.gm_only("assign a character")
    tx.state.rules().records.get(Sheet, id)
    hand_over(tx, id, _player(tx, player).id if player else "", secret=id in secrets.unseen(tx.state))


def remove(tx: Transaction, id: str) -> None:
    """The GM sends a player away. Their characters stay."""
    tx.gm_only("remove a player")
    player = _player(tx, id)
    tx.state.put(PLAYER + id, None)
    tx.log("player", story=f"{player.name} leaves the table.")


def hand_over(tx: Transaction, sheet: str, to: str, *, secret: bool = False) -> None:
    """Make a sheet this player's alone, or with no player, the GM's."""
    state, players = tx.state, tx.state.players
    if state.owners.get(sheet, "") == (to if to in players else ""):
        return
    for id, player in players.items():
        others = tuple(each for each in player.sheets if each != sheet)
        state.put(PLAYER + id, replace(player, sheets=(*others, sheet) if id == to else others))
    name = state.rules().records.get(Sheet, sheet).name
    tx.log("player", story=f"{players[to].name if to in players else 'The GM'} plays {name}.", secret=secret)


def _player(tx: Transaction, id: str) -> Player:
    players = tx.state.players
    if id not in players:
        raise unknown("player", id, players)
    return players[id]
