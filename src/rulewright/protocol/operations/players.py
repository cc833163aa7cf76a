"""Who is at the table, and whose characters are whose."""

from rulewright.protocol.operation import Reply, writing
from rulewright.protocol.parameters import (
    Playable,
)
from rulewright.protocol.replies import result
from rulewright.table import Session


@writing
def claim(session: Session, *, sheet: str) -> Reply:
    """As a player, pick a character that nobody has."""
    return result(session, session.claim(sheet))


@writing
def release(session: Session, *, sheet: str) -> Reply:
    """As a player, give a character back."""
    return result(session, session.release(sheet))


@writing
def offer(session: Session, *, sheet: str, playable: Playable = True) -> Reply:
    """Make a sheet playable, or no longer so."""
    session.offer(sheet, playable=playable)
    return result(session)


@writing
def seat(session: Session, *, name: str) -> Reply:
    """Seat a player, such as a bot, and give her Bearer token."""
    player, token = session.seat(name)
    return {"player": player.id, "token": token}


@writing
def assign(session: Session, *, sheet: str, player: str | None = None) -> Reply:
    """Give a character to a player, or with none, take it back."""
    session.assign(sheet, player)
    return result(session)


@writing
def remove_player(session: Session, *, player: str) -> Reply:
    """Send a player away. Their characters stay."""
    session.remove_player(player)
    return {}
