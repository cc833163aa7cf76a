"""Random evenings in which the GM goes back on anything at all."""

import random

import pytest

from rulewright import Campaign
from rulewright.store.changes import SECRET
from rulewright.table.actions.committing import made_by
from rulewright.table.history.applying import apply, holds
from rulewright.table.history.timeline import Timeline
from rulewright.transfer.campaigns import export_campaign, restore_campaign
from tests.table.evenings import SEEDS, Evening
from tests.table.moves import PARTIES, amendment, move, table_move

SHOWN = ("sheets", "order", "rules", "scene", "settings", "options", "hidden", "secret", "secrets", "player_notes")
SHOWN += ("portraits",)


class GoingBack(Evening):
    """Each step checks what it promises."""

    def step(self, seed):
        rng, gm = random.Random(seed), self.gm
        kind, ids, secret = rng.random(), list(gm.view.sheets) or ["a"], rng.random() < 0.4
        events = self.story()[3:]
        plays = [each for each in events if each.action]
        if (held := [each for each in gm.view.requests if each.needs == "approval"]) and rng.random() < 0.7:
            self.send(gm, seed, "approve", request=held[0].id, secret=secret and held[0].may_keep_secret)
        elif kind < 0.4 or not plays:
            play = move(self.game, rng, rng.choice(ids), ids, gm=True)
            self.send(gm, seed, "play", **play, secret=secret, choices=[rng.choice(["keep", "retry"])])
        elif kind < 0.5:
            request = table_move(self.game, rng, ids)
            self.send(gm, seed, **request | ({"secret": secret} if request["op"] == "add" else {}))
        elif kind < 0.65:
            self.open_step(seed)
        elif kind < 0.77:
            self.go_back(seed, "undo", event=rng.choice(events).id, reverse=rng.random() < 0.5)
        elif kind < 0.8:
            self.undo_several_and_redo_them(seed, [each.id for each in rng.sample(events, min(3, len(events)))])
        elif kind < 0.85:
            offered = gm.view.redoable is not None
            assert ("code" not in self.send(gm, seed, "redo")) == offered
        elif kind < 0.94:
            event = rng.choice(plays[-8:])
            change = {"secret": False} if event.secret and rng.random() < 0.6 else amendment(rng, event)
            self.go_back(seed, "amend", event=event.id, **change, choices=["keep"], reverse=secret)
        elif kind < 0.99 and (standing := gm("show")["standing"]):
            one = rng.choice(standing)
            assert "event" in self.send(gm, seed, "reveal", record=one["record"], field=one["field"], numbers=secret)
        else:
            self.start_again(restored=secret)
        self.the_story_adds_up()
        self.no_text_is_lost()

    def as_it_stands(self):
        people = [self.gm, *self.players.values()]
        story = sorted(event.id for event in self.story())
        return story, [{name: part for name, part in it("show").items() if name in SHOWN} for it in people]

    def go_back(self, seed, op, *, reverse=False, **fields):
        """An undo or amendment does what its plan listed, and can be reversed."""
        gm, before = self.gm, self.as_it_stands()
        reply, plan = self.send(gm, seed, op, **fields, plan=""), {"events": []}
        if "plan" in reply:
            assert self.as_it_stands() == before
            reply = self.send(gm, f"{seed} again", op, **fields, plan=(plan := reply["plan"])["id"])
        if "code" in reply:
            assert op == "amend"
            return
        assert {*before[0]} - {it.id for it in self.story()} == {fields["event"], *(it["id"] for it in plan["events"])}
        assert "note" not in [each["kind"] for each in plan["events"]]
        if reverse:
            assert "event" in self.send(gm, seed, "redo" if op == "undo" else "undo")
            assert self.as_it_stands() == before

    def undo_several_and_redo_them(self, seed, ids):
        before = self.as_it_stands()
        for _ in [id for id in ids if "event" in self.send(self.gm, seed, "undo", event=id, cascade=True)]:
            assert "event" in self.send(self.gm, seed, "redo")
        assert self.as_it_stands() == before

    def start_again(self, *, restored):
        before, campaign = self.as_it_stands(), self.gm.campaign
        path = campaign.path.with_name(f"r{campaign.path.name}") if restored else campaign.path
        if restored:
            restore_campaign(export_campaign(campaign), "export", path)
        self.move_to(Campaign.open(path))
        assert self.as_it_stands() == before

    def the_story_adds_up(self):
        """In each world, every event starts from what those before it left, and the last leaves the present."""
        with self.gm.campaign.session(write=False) as session:
            state, now = Timeline(session.store, session.state, 0).state, session.state
            assert (dict(state.under("")), dict(state.under(SECRET))) == ({}, {})
            for entry in session.store.story_from(0):
                assert holds(state, entry.current, seen=False), entry.event.id
                assert holds(state, entry.current, seen=True), entry.event.id
                apply(state, entry.current)
            for key in {*state.under(""), *state.secret_fields, *now.under(""), *now.secret_fields}:
                bodies = [it and it | {"notes": ""} for each in (state, now) for it in (each.get(key), each.seen(key))]
                assert bodies[:2] == bodies[2:]

    def no_text_is_lost(self):
        """Whoever's latest notes on a sheet are still in effect can read them, as long as that sheet is there."""
        with self.gm.campaign.session(write=False) as session:
            story = sorted((it for it in session.store.entries() if it.since), key=lambda it: (it.place, it.event.id))
        latest = {}
        for event in (entry.current for entry in story if not entry.amended):
            latest = {(id, who): text for (id, who), text in latest.items() if id not in made_by(event.changes)}
            if event.action == "write-notes":
                latest[event.args["sheet"], event.actor] = None if event.amends else event.args["notes"]
        people = {it.actor.id: it.view.sheets for it in (self.gm, *self.players.values())}
        for (id, person), text in latest.items():
            if text and id in people[person] and people[person][id].mine:
                assert people[person][id].sheet.notes == text

    def undo_everything(self):
        while self.gm.view.undoable:
            assert "event" in self.send(self.gm, 0, "undo", cascade=True)
        assert (self.gm.sheets, self.gm("show")["standing"], self.gm.campaign.check()) == ({}, [], [])


@pytest.mark.parametrize("game", PARTIES)
def test_whatever_is_taken_back_comes_back_and_the_story_adds_up(host, monkeypatch, game):
    for seed in range(SEEDS // 4):
        evening = GoingBack(host, game, seed, monkeypatch)
        for step in range(40):
            evening.step(f"{seed} {step}")
        evening.undo_everything()
