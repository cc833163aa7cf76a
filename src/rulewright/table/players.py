"""The players, and whose sheet is whose."""

import os

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, TooBig
from rulewright.common.words import unknown
from rulewright.core.fields import Text, read_at
from rulewright.core.sheets import Sheet
from rulewright.table import secrets
from rulewright.table.state import PLAYER, Actor, Player
from rulewright.table.transaction import Sitting

MAX_PLAYERS = 200


def join(sitting: Sitting, name: str) -> Actor:
    """Seat a new player."""
    player = Player(os.urandom(6).hex(), read_at("name", Text(low=1, high=200), name).strip())
    if len(sitting.state.players) >= MAX_PLAYERS:
        raise TooBig(f"A table seats at most {MAX_PLAYERS} players. Ask the GM to remove some.")
    sitting.state.put(PLAYER + player.id, player)
    sitting.log("player", story=f"{player.name} joins the table.")
    return Actor(player.id, player.name)


def claim(sitting: Sitting, id: str) -> None:
    """A player picks a character that nobody has."""
    state = sitting.state
    sheet = state.rules(masked=True).records.get(Sheet, id)
    if sitting.actor.gm or id in secrets.veiled(state) or state.owners.get(id, sitting.actor.id) != sitting.actor.id:
        raise Forbidden(f"{sheet.name} is not free to take. The GM can assign any character.")
    hand_over(sitting, id, sitting.actor.id)


def assign(sitting: Sitting, id: str, player: str | None) -> None:
    """The GM gives a character to a player, or takes it back."""
    sitting.gm_only("assign a character")
    sitting.state.rules().records.get(Sheet, id)
    hand_over(sitting, id, _player(sitting, player).id if player else "", secret=id in secrets.unseen(sitting.state))


def remove(sitting: Sitting, id: str) -> None:
    """The GM sends a player away. Their characters stay."""
    sitting.gm_only("remove a player")
    player = _player(sitting, id)
    sitting.state.put(PLAYER + id, None)
    sitting.log("player", story=f"{player.name} leaves the table.")


def hand_over(sitting: Sitting, sheet: str, to: str, *, secret: bool = False) -> None:
    """Make a sheet this player's alone, or with no player, the GM's."""
    state, players = sitting.state, sitting.state.players
    if state.owners.get(sheet, "") == (to if to in players else ""):
        return
    for id, player in players.items():
        others = tuple(each for each in player.sheets if each != sheet)
        state.put(PLAYER + id, replace(player, sheets=(*others, sheet) if id == to else others))
    name = state.rules().records.get(Sheet, sheet).name
    sitting.log("player", story=f"{players[to].name if to in players else 'The GM'} plays {name}.", secret=secret)


def _player(sitting: Sitting, id: str) -> Player:
    players = sitting.state.players
    if id not in players:
        raise unknown("player", id, players)
    return players[id]
