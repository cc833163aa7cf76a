"""Everything that one person may do in a campaign. Python, the protocol and imports all write through here."""

from rulewright.table import amending, hosting, players, playing, requests, secrets, undo
from rulewright.table.transaction import Transaction
from rulewright.table.view import View


class Session(Transaction):
    """Get one from `Campaign.session`. Each method checks that this person may use it, and logs what it does."""

    add = playing.add
    play = requests.take
    play_now = playing.play_now
    roll = playing.roll
    note = hosting.note

    ask = requests.ask
    answer = requests.answer
    approve = requests.approve
    cancel = requests.cancel

    amend = amending.amend
    dependents = undo.with_dependents
    redo = undo.redo
    undo = undo.undo

    hide = secrets.hide
    change_rules = hosting.change_rules
    change_settings = hosting.change_settings
    set_scene = hosting.set_scene
    start_evening = hosting.start_evening
    end_evening = hosting.end_evening

    join = players.join
    claim = players.claim
    assign = players.assign
    remove_player = players.remove

    def view(self) -> View:
        """The campaign as it now stands, for this person."""
        return View(self.store, self.actor)
