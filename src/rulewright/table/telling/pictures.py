"""Taking pictures in, and the portraits on sheets.

A portrait is as well known as its sheet: whoever knows of the sheet sees it, even if the numbers are hidden.
"""

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.common.pictures import SIDE, Picture
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.store.pictures import KeptPicture
from rulewright.table.records import PORTRAIT, SHEET
from rulewright.table.transaction import Transaction

MAX_FROM_A_PLAYER = 100
PLAYERS_SIDE = 800
"""A player gives only portraits."""


def side_allowed(tx: Transaction) -> int:
    """The longest side, in pixels, that is kept of this person's pictures. Refuses one who may give none."""
    if tx.actor.gm:
        return SIDE
    if not any(tx.controls(id) and tx.state.seen(SHEET + id) for id in tx.state.players[tx.actor.id].sheets):
        raise Forbidden("A picture is for your character's portrait, and you have no character yet.")
    if tx.store.pictures.count_from(tx.actor.id) >= MAX_FROM_A_PLAYER:
        raise TooBig(f"You have given {MAX_FROM_A_PLAYER} pictures, the most for a player. Ask the GM to add this one.")
    return PLAYERS_SIDE


def keep(tx: Transaction, picture: Picture) -> str:
    """Gives its id. This is no event: nothing shows until the picture is used."""
    side_allowed(tx)
    return tx.store.pictures.keep(KeptPicture(picture, tx.actor.id))


def check_usable(tx: Transaction, id: object) -> None:
    """A player may use only her own, or she could keep a handout that the GM takes back."""
    giver = tx.store.pictures.giver(id) if isinstance(id, str) else None
    if id and (giver is None or not (tx.actor.gm or giver == tx.actor.id)):
        raise Invalid("It must be the id of a picture that you have added. Add the file first.", "picture")


def set_portrait(tx: Transaction, id: str, picture: str | None) -> Entry:
    """With no picture, take the portrait away."""
    state, key = tx.state, SHEET + id
    sheet = state.shared_records(seen=not tx.actor.gm).get(Sheet, id)
    if not tx.controls(id):
        raise Forbidden(f"{sheet.name} is not your character.")
    story = portrait_change(tx, (state.seen(key) or state.get(key))["name"], state.get(PORTRAIT + id), picture)
    state.put(PORTRAIT + id, picture or None)
    return tx.log("portrait", story=story, gist=story, fetched=[key], secret=state.is_secret(key))


def portrait_change(tx: Transaction, name: str, old: str | None, new: str | None) -> str:
    """Checks it, and gives it in words."""
    check_usable(tx, new)
    if (old or None) == (new or None):
        raise NotAllowed(f"{name} has {'that portrait already' if new else 'no portrait'}.")
    return f"{name} has a new portrait." if new else f"{name} no longer has a portrait."
