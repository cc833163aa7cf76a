"""What one person may do in a campaign. Python, the protocol and imports all write through a session.

Everyday play is here, as methods. Going back, preparing, the board, evenings and changes of rules are functions that
take the session, such as `undo.undo(session, 7)`, so that a command loads them only if it uses them.
"""

from rulewright.table import gm_controls, players
from rulewright.table.actions import committing
from rulewright.table.requests import asking, rolls
from rulewright.table.telling import handouts, pictures, talk
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets
from rulewright.table.visibility.view import View

REPLAY_REACH = 1_000
"""How many events back a view can be taken."""


class Session(Transaction):
    """Get one from `Campaign.session`. Each method checks that this person may use it, and logs what it does."""

    add = committing.add
    play = asking.take
    roll = rolls.roll
    note = talk.note
    write_handout = handouts.write
    share = handouts.share
    discard_handout = handouts.discard
    picture_side = pictures.side_allowed
    keep_picture = pictures.keep
    set_portrait = pictures.set_portrait

    ask = asking.ask
    answer = asking.answer
    correct = asking.correct
    cancel = asking.cancel

    hide = secrets.hide
    reveal = secrets.reveal
    change_settings = gm_controls.change_settings
    set_scene = gm_controls.set_scene
    retitle = gm_controls.retitle

    join = players.join
    seat = players.seat
    offer = players.offer
    claim = players.claim
    release = players.release
    assign = players.assign
    remove_player = players.remove

    def view(self, after: int | None = None) -> View:
        """The campaign for this person: as it stands, or as it stood after a recent event, given by the GM's id."""
        if after is None or self.store.last_id() - after > REPLAY_REACH:
            return View(self.store, self.actor)
        state = self.state.copy()
        for entry in self.store.entries(after, newest_first=True):
            state.apply(entry.event.changes, backward=True)
        return View(self.store, self.actor, state)
