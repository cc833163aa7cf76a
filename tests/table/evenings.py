"""A table at which random evenings are played."""

import os
import random
import re

from rulewright import NeedDice, RulewrightError
from rulewright.dice import rollers
from rulewright.protocol import encode
from rulewright.table.records import OFFSTAGE
from rulewright.transfer.markdown import export_log
from tests.pictures import give_picture
from tests.table.moves import (
    NEW_IDS,
    PARTIES,
    a_set,
    amendment,
    board_move,
    house_rules,
    move,
    preparing_move,
    table_move,
)

SEEDS = int(os.environ.get("RULEWRIGHT_TEST_SEEDS", "4"))  # for a long search, set it to 100


class Evening:
    """Ana plays a, Bo plays b, and c is the GM's. `heard` is every reply and error that the players have had."""

    def __init__(self, host, game, seed, monkeypatch, variant=None):
        self.game, self.monkeypatch, self.heard, self.sent = game, monkeypatch, [], []
        self.gm = host(variant or game, {id: {"name": id.upper(), **PARTIES[game]} for id in "abc"})
        self.players = {"a": self.gm.seat("Ana", "a"), "b": self.gm.seat("Bo", "b")}
        self.pictures = [None, *(give_picture(self.gm.campaign, colour) for colour in ("red", "green"))]
        self.gm("evening", do="start")
        if seed % 2:
            self.gm("options", rules=house_rules(game) | {"extends": variant or game})

    def story(self):
        """The events in effect, each in its latest version."""
        with self.gm.campaign.session(write=False) as session:
            return [entry.current for entry in session.store.story_from(0)]

    def move_to(self, campaign):
        self.gm.campaign.close()
        with campaign.session(write=False) as session:
            database = session.store.database
        database.execute("PRAGMA synchronous = OFF")
        for person in (self.gm, *self.players.values()):
            person.campaign = campaign

    def send(self, person, seed, op, *, real=False, **fields):
        """The dice follow from the seed: the computer's, or real ones that are entered as they are asked for."""
        self.monkeypatch.setattr(rollers.random, "SystemRandom", lambda: random.Random(seed))
        faces, rng = [], random.Random(seed)
        while True:
            self.sent.append([person.actor.name, op, fields])
            try:
                reply = person(op, **fields, **({"dice": faces} if real else {}))
            except NeedDice as need:
                faces += [rng.randint(1, need.pool.sides) for _ in range(need.count)]
                reply = need.to_json()
            except RulewrightError as error:
                reply = error.to_json()
            self.sent[-1].append(reply)
            assert reply.get("code") not in ("storage", "internal"), reply
            if person is not self.gm:
                self.heard.append(reply)
            else:
                self.gm_was_refused = "code" in reply
            if not real or reply.get("code") != "need_dice":
                return reply

    def open_step(self, seed):
        """It depends only on what players see."""
        rng, self.gm_was_refused = random.Random(f"open {seed}"), False
        id, real, kind = rng.choice("ab"), rng.random() < 0.5, rng.random()
        player, gm = self.players[id], self.gm
        ids = list(player.view.sheets) or ["a"]
        play = move(self.game, rng, id, ids, gm=False)
        if waiting := [request for request in player.view.requests if request.mine]:
            self.send(player, seed, "preview", request=waiting[0].id)
            choice = rng.choice(waiting[0].options or [None])
            self.send(player, seed, "answer", request=waiting[0].id, choice=choice, real=real)
        elif kind < 0.4:
            self.send(player, seed, "preview", **play)
            self.send(player, seed, "play", **play, real=real)
        elif kind < 0.5:
            offered = getattr(player.view.undo_offer, "in_effect", False)
            assert ("event" in self.send(player, seed, "undo")) == offered
        elif kind < 0.58:
            offered = player.view.redoable is not None
            assert ("event" in self.send(player, seed, "redo")) == offered
        elif kind < 0.68 and play["action"] != "write-notes":
            self.send(gm, seed, "ask", **play, secret=real)
        elif 0.82 < kind < 0.9:
            self.send(gm, seed, "portrait", sheet=rng.choice(ids), picture=rng.choice(self.pictures))
        elif kind < 0.9:
            self.send(gm, seed, "play", **move(self.game, rng, rng.choice(ids), ids, gm=True), choices=["keep"])
        else:
            self.send(gm, seed, **table_move(self.game, rng, ids))

    def secret_step(self, seed):
        rng, gm = random.Random(seed), self.gm
        kind, ids, new = rng.random(), list(gm.view.sheets) or ["a"], rng.choice(NEW_IDS)
        secret = [event for event in self.story() if event.secret]
        if kind < 0.15:
            self.send(gm, seed, "add", sheets={new: {"name": new.upper(), **PARTIES[self.game]}}, secret=True)
        elif kind < 0.25 and secret:
            self.send(gm, seed, "undo", event=rng.choice(secret).id, cascade=True)
        elif kind < 0.3 and (undone := gm.view.redoable) and undone.secret:
            self.send(gm, seed, "redo")
        elif kind < 0.37 and secret:
            event = rng.choice(secret)
            self.send(gm, seed, "amend", event=event.id, **amendment(rng, event), cascade=True, choices=["keep"])
        elif kind > 0.8 and (unknown := gm("show")["secret"]):
            self.send(gm, seed, "portrait", sheet=rng.choice(unknown), picture=rng.choice(self.pictures))
        elif kind < 0.5:  # a change that most rolls will read, and few will write
            args = {"sheet": rng.choice("ab"), "values": {"damage": rng.randint(0, 4)}}
            self.send(gm, seed, "play", action="set", args=args, secret=True)
        else:
            self.send(
                gm, seed, "play", **move(self.game, rng, rng.choice(ids), ids, gm=True), secret=True, choices=["retry"]
            )

    def all_that_players_can_get(self, *, whole_log):
        """As bytes, with random ids numbered in the order that they appear, and no times."""
        views = [player.view for player in self.players.values()]
        logs = [view.events(limit=1_000 if whole_log else 3, latest=True, bookkeeping=True) for view in views]
        assert all(view.recent_events(5) == view.events(limit=5, latest=True)[::-1] for view in views)
        screens = [
            [player("show"), list(view.sheets), view.undo_offer, view.redoable, view.players, sorted(view.pictures.ids)]
            for player, view in zip(self.players.values(), views, strict=True)
        ]
        text = encode([self.heard, screens, logs]).decode()
        text += export_log(self.gm.campaign, players=True).decode() if whole_log else ""
        ids = {}
        text = re.sub(r"\b[0-9a-f]{12}\b", lambda found: f"#{ids.setdefault(found[0], len(ids))}", text)
        self.heard = []
        return re.sub(r"\d{4}-\d\d-\d\d(T[\d:]+Z)?|\d\d:\d\d", "", text)

    def the_gm_was_asked(self):
        """Or has let something out by naming it."""
        asked = any(request.reveals for request in self.gm.view.requests)
        with self.gm.campaign.session(write=False) as session:
            return asked or any(it.event.disclosed for it in session.store.entries(limit=4, newest_first=True))


class CampaignEvening(Evening):
    """With a board, prepared sets, offstage, whispers and handouts. What only Cy gets is kept from the others."""

    def __init__(self, *given):
        super().__init__(*given)
        self.cy = self.gm.seat("Cy")
        self.gm("board", width=6, height=6)
        for at, id in enumerate("abc"):
            self.gm("place", sheet=id, x=2 * at, y=2)
        self.gm("handout", title="Letter", text="Rain again.")
        self.gm("handout", title="Clue")
        self.gm(**a_set(self.game, random.Random(0), "Plot"))

    def offstage(self, *, known):
        """The names that sheets have offstage, which may owe something to secrets, in an order that doesn't."""
        with self.gm.campaign.session(write=False) as session:
            away = [(name, it["seen"]) for name, it in session.state.under(OFFSTAGE).items()]
        away = [(name, seen and seen | {"notes": ""}) for name, seen in away if bool(seen) == known]
        return [name for name, _ in sorted(away, key=lambda each: encode(each[1]))]

    def open_step(self, seed):
        rng, gm, self.gm_was_refused = random.Random(f"campaign {seed}"), self.gm, False
        kind, player = rng.random(), self.players[rng.choice("ab")]
        ids, to = list(player.view.sheets) or ["a"], rng.sample(["Ana", "Bo"], rng.randint(1, 2))
        if kind < 0.25:
            super().open_step(seed)
        elif kind < 0.35:
            self.send(gm, seed, **a_set(self.game, rng, "Tonight"))
            self.send(gm, seed, "deploy", name="Tonight", hidden=kind < 0.3)
        elif kind < 0.45:
            self.send(gm, seed, "offstage", sheets=rng.sample(ids, min(len(ids), rng.randint(1, 2))))
        elif kind < 0.55 and (away := self.offstage(known=True)):
            self.send(gm, seed, "onstage", sheets=[rng.choice(away)])
        elif kind < 0.6:
            self.send(gm, seed, "duplicate", sheet=rng.choice(ids))
        elif kind < 0.66:
            self.send(rng.choice([gm, player]), seed, "note", text="Rain, softly.", to=rng.choice([to, ["gm"]]))
        elif kind < 0.72:
            self.send(gm, seed, "share", handout="Letter", to=rng.choice([to, "all", []]))
        elif kind < 0.85:
            self.send(gm, seed, **board_move(self.game, rng, ids))
        elif recent := [event for event in self.story() if not event.secret][6:][-4:]:
            self.go_back(rng, rng.choice(recent))
        self.send(player, seed, "log", search=rng.choice(["rain", "x", "plot", "clue", "story", "whisper"]), limit=3)

    def secret_step(self, seed):
        rng, gm = random.Random(f"campaign {seed}"), self.gm
        kind, ids = rng.random(), list(gm.view.sheets) or ["a"]
        unknown = [id for id, seen in gm.view.sheets.items() if seen.secret]
        own = [event for event in self.story() if event.secret and self._is_kept_from_both(event)]
        if kind < 0.12:
            self.send(
                gm, seed, "play", **move(self.game, rng, rng.choice(ids), ids, gm=True), secret=True, choices=["keep"]
            )
        elif kind < 0.22:
            self.send(gm, seed, **preparing_move(self.game, rng, ids))
        elif kind < 0.42:
            self.send(gm, seed, "deploy", name="Plot", secret=True)
        elif kind < 0.52 and unknown:
            self.send(gm, seed, "offstage", sheets=[rng.choice(unknown)])
        elif kind < 0.58 and unknown:
            self.send(gm, seed, "duplicate", sheet=rng.choice(unknown))
        elif kind < 0.66 and (away := self.offstage(known=False)):
            self.send(gm, seed, "onstage", sheets=[rng.choice(away)])
        elif kind < 0.7:
            gm("note", text="Rain, for Cy.", to=["Cy"]) if kind < 0.68 else self.cy("note", text="Rain?", to=["gm"])
        elif kind < 0.74:
            self.send(gm, seed, "share", handout="Clue", to=rng.choice([["Cy"], []]))
        elif kind < 0.87:
            self.send(gm, seed, **board_move(self.game, rng, ids), secret=True)
        elif own:
            self.go_back(rng, rng.choice(own))

    def go_back(self, rng, event):
        """Undo an event, and half the time redo it, which must put everything back."""

        def everything():
            shown = self.gm("show")
            shown |= {"hidden": {*shown["hidden"]}, "handouts": {each["id"]: each for each in shown["handouts"]}}
            return [
                shown[part] for part in ("sheets", "board", "prepared", "offstage", "handouts", "hidden", "portraits")
            ]

        before, seed = everything(), rng.random()
        if "event" in self.send(self.gm, seed, "undo", event=event.id, cascade=True) and seed < 0.5:
            assert "event" in self.send(self.gm, seed, "redo")
            assert everything() == before

    def _is_kept_from_both(self, event):
        """They have the Letter or not as the GM pleases, and a request's answer is theirs."""
        theirs = {player.actor.id for player in self.players.values()}
        return "Letter" not in event.story and theirs.isdisjoint([*event.to, event.actor])
