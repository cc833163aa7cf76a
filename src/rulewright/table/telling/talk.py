"""Writing in the log: for everyone, for the GM alone, or in a whisper."""

from collections.abc import Sequence

from rulewright.common.errors import Invalid
from rulewright.common.words import listed, plain, unknown
from rulewright.store import Entry
from rulewright.table.records import GM
from rulewright.table.state import State
from rulewright.table.transaction import Transaction


def note(tx: Transaction, text: str, *, secret: bool | None = None, to: Sequence[str] | None = None) -> Entry:
    """The GM's notes are hers alone, unless she says otherwise. Only she and its sender also get a whisper."""
    if to is None:
        if secret:
            tx.gm_only("write a secret note")
        return tx.log("note", story=text, secret=tx.actor.gm if secret is None else secret)
    if not to:
        raise Invalid('It must list the players to whisper to, or be ["gm"].', "to")
    hearers = players_named(tx.state, [each for each in to if each != "gm"])
    names = [tx.state.players[id].name for id in hearers] or [f"the {GM.name}"]
    hearers = list(dict.fromkeys(filter(None, [*hearers, tx.actor.id])))
    return tx.log("note", story=text, secret=True, to=hearers, title=f"Whisper to {listed(names)}")


def players_named(state: State, given: Sequence[str]) -> list[str]:
    """The ids of players, given by their ids or their names."""
    ids = {plain(player.name): id for id, player in state.players.items()}
    for each in given:
        if each not in state.players and plain(each) not in ids:
            raise unknown("player", each, [player.name for player in state.players.values()])
    return list(dict.fromkeys(each if each in state.players else ids[plain(each)] for each in given))
