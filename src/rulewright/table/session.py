"""Everything that one person may do in a campaign. Python, the protocol and imports all write through here."""

from rulewright.table import board, gm_controls, players, rule_changes
from rulewright.table.actions import committing
from rulewright.table.history import amending, redo, undo
from rulewright.table.history.timeline import Timeline
from rulewright.table.preparing import copies, editing, offstage, sets
from rulewright.table.requests import approving, asking, rolls
from rulewright.table.telling import evenings, handouts, pictures, talk
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets
from rulewright.table.visibility.seen_events import SeenEvent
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

    prepare = sets.prepare
    edit_prepared = editing.edit_sheet
    edit_set = editing.edit_set
    add_to_set = editing.add_to_set
    deploy = sets.deploy
    discard = sets.discard
    set_prepared_portrait = sets.set_portrait
    duplicate = copies.duplicate
    onstage = offstage.onstage
    offstage = offstage.offstage

    ask = asking.ask
    answer = asking.answer
    approve = approving.approve
    correct = asking.correct
    cancel = asking.cancel

    amend = amending.amend
    forcible = amending.forcible
    plan_undo = undo.planned
    redo = redo.redo
    undo = undo.undo

    set_up_board = board.set_up
    place = board.place

    hide = secrets.hide
    reveal = secrets.reveal
    change_rules = rule_changes.change_rules
    change_settings = gm_controls.change_settings
    set_scene = gm_controls.set_scene
    retitle = gm_controls.retitle
    start_evening = evenings.start_evening
    recap = evenings.draft
    end_evening = evenings.end_evening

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

    def as_found(self, number: int | None) -> tuple[SeenEvent, View]:
        """An action that the GM may amend, and the campaign as it found it, under the rules that it had."""
        self.gm_only("amend a roll")
        entry = amending.amendable(self, number)
        return self.view().event(entry), View(
            self.store, self.actor, Timeline(self.store, self.state, entry.place).state
        )
