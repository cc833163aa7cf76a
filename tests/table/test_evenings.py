"""Random evenings of each game, to show that secrets stay secret and that what players see is true."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from msgspec import convert

from rulewright import NeedDice, RulewrightError
from rulewright.common.plain_data import as_json
from rulewright.core.records import Change, Records, snapshot
from rulewright.core.run.choices import Answers, KeptChoices
from rulewright.core.run.outcomes import tell_change
from rulewright.core.run.performing import perform
from rulewright.dice import rollers
from rulewright.protocol import encode
from rulewright.transfer import export_log

SEEDS = int(os.environ.get("RULEWRIGHT_TEST_SEEDS", "8"))  # for a long search, set it to 100
LUCK = Path(__file__).parents[2] / "examples" / "luck.toml"  # Acid Age, with a choice after most rolls
KID = {"age": 9, "spirit": 3, "muscle": 2, "positive": ["Brave"]}
FIGURE = {"fierce": 2, "primal": 1, "presence": 1, "max_health": 9}
PARTIES = {"lf1": KID, "lf2": KID, "acid-age": FIGURE}


def move(game, rng, who, *, gm):
    """An action for a sheet: one that its player could take, or any."""
    other, small = rng.choice([each for each in "abc" if each != who]), rng.randint(1, 3)
    if game == "acid-age":
        own = [
            ("check", {"target": who, "stat": "fierce"}),
            ("attack", {"attacker": who, "target": other}),
            ("defend", {"defender": who}),
            ("treat", {"target": who}),
            ("grow", {"figure": who, "stat": "dark"}),
        ]
        hers = [
            ("damage", {"target": who, "amount": small}),
            ("heal", {"target": who, "amount": small}),
            ("wound", {"target": who, "difficulty": small}),
            ("set", {"sheet": who, "values": {rng.choice(["defense", "speed", "presence"]): small + 3}}),
            ("start-encounter", {}),
            ("next", {}),
        ]
    else:
        own = [
            ("quiz", {"kid": who, "stat": "feet", "qualities": ["Brave"][: small - 1]}),
            ("test", {"kid": who, "stat": "hands", "opponent": other}),
            ("fear-check", {"kid": who}),
            ("belief", {"kid": who}),
            ("birthday", {"kid": who}),
            *([("sleep", {"kid": who})] if game == "lf2" else []),
        ]
        hers = [
            ("hurt", {"kid": who, "boxes": small}),
            ("heal", {"kid": who, "boxes": small}),
            ("set", {"sheet": who, "values": {rng.choice(["fear", "innocence", "smarts"]): small}}),
        ]
    own.append(("write-notes", {"sheet": who, "notes": str(small)}))
    hers.append(("add-condition", {"sheet": who, "condition": str(small)}))
    action, args = rng.choice(own + hers if gm else own)
    return {"action": action, "args": args}


class Evening:
    """Ana plays a, Bo plays b, and c is the GM's. `heard` is every reply and error that the players have had."""

    def __init__(self, host, game, seed, monkeypatch):
        self.game, self.monkeypatch, self.heard = game, monkeypatch, []
        rules = LUCK if game == "acid-age" and seed % 2 else game
        self.gm = host(rules, {id: {"name": id.upper(), **PARTIES[game]} for id in "abc"})
        self.players = {"a": self.gm.seat("Ana", "a"), "b": self.gm.seat("Bo", "b")}
        self.gm("evening", do="start")

    def send(self, person, seed, op, *, real=False, **fields):
        """The dice follow from the seed: the computer's, or real ones that are entered as they are asked for."""
        self.monkeypatch.setattr(rollers.random, "SystemRandom", lambda: random.Random(seed))
        faces, rng = [], random.Random(seed)
        while True:
            try:
                reply = person(op, **fields, **({"dice": faces} if real else {}))
            except NeedDice as need:
                faces += [rng.randint(1, need.pool.sides) for _ in range(need.count)]
                reply = need.to_json()
            except RulewrightError as error:
                reply = error.to_json()
            if person is not self.gm:
                self.heard.append(reply)
            self.gm_was_refused = person is self.gm and "code" in reply
            if not real or reply.get("code") != "need_dice":
                return reply

    def open_step(self, seed):
        rng = random.Random(seed)
        id, real, kind = rng.choice("ab"), rng.random() < 0.5, rng.random()
        player, play = self.players[id], move(self.game, rng, id, gm=False)
        if waiting := [request for request in player.requests if request["mine"]]:
            self.send(player, seed, "preview", request=waiting[0]["id"])
            choice = rng.choice(waiting[0]["options"] or [None])
            self.send(player, seed, "answer", request=waiting[0]["id"], choice=choice, real=real)
        elif kind < 0.45:
            self.send(player, seed, "preview", **play)
            self.send(player, seed, "play", **play, real=real)
        elif kind < 0.65:
            self.send(player, seed, rng.choice(["undo", "undo", "redo"]))
        elif kind < 0.8:
            self.send(self.gm, seed, "ask", **play, secret=real)
        elif kind < 0.95:
            self.send(self.gm, seed, "play", **move(self.game, rng, rng.choice("abc"), gm=True))
        else:
            self.send(self.gm, seed, rng.choice(["hide", "note"]), **({"sheet": "c"} if real else {"text": "Rain."}))

    def secret_step(self, seed):
        rng = random.Random(seed)
        kind = rng.random()
        if kind < 0.15:
            self.send(self.gm, seed, "add", sheets={f"x{rng.randrange(999)}": PARTIES[self.game]}, secret=True)
        elif kind < 0.25 and self.gm.view.undoable.secret:
            self.send(self.gm, seed, "undo")
        elif kind < 0.5:  # a change that most rolls will read, and few will write
            harm = {"damage": rng.randint(0, 9)}
            self.send(
                self.gm, seed, "play", action="set", args={"sheet": rng.choice("ab"), "values": harm}, secret=True
            )
        elif kind < 0.6:
            id = rng.choice([id for id in self.gm.sheets if id not in "ab"] or "c")
            action, args = rng.choice([("remove", {"sheet": id}), ("enter", {"target": id})])
            self.send(self.gm, seed, "play", action=action, args=args, secret=True)
        else:
            play = move(self.game, rng, rng.choice("abcc"), gm=True)
            self.send(self.gm, seed, "play", **play, secret=True, choices=["retry"])

    def all_that_players_can_get(self, *, whole_log):
        """As bytes, with random ids numbered in the order that they appear, and no times."""
        views = [player.view for player in self.players.values()]
        logs = [view.events(limit=1_000 if whole_log else 3, latest=True, bookkeeping=True) for view in views]
        screens = [
            [player("show"), view.undoable, view.players]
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
        asked = any(request["reveals"] for request in self.gm.requests)
        return asked or any(event.revealed for event in self.gm.view.events(limit=4, latest=True))


@pytest.mark.parametrize("game", PARTIES)
def test_two_evenings_that_differ_only_in_secrets_look_the_same_until_the_gm_is_asked(host, monkeypatch, game):
    steps_with_secrets = 0
    for seed in range(SEEDS):
        twins = [Evening(host, game, seed, monkeypatch) for _ in range(2)]
        for step in range(20):
            for number, evening in enumerate(twins):
                if random.Random(f"{seed} {step} {number}").random() < 0.3:
                    evening.secret_step(f"{seed} {step} {number} secret")
                evening.open_step(f"{seed} {step}")
            if any(evening.the_gm_was_asked() for evening in twins):
                break
            if twins[0].gm_was_refused != twins[1].gm_was_refused:  # so the evenings now differ in the open too
                break
            one, other = (evening.all_that_players_can_get(whole_log=step % 5 == 4) for evening in twins)
            assert one == other, (seed, step)
            steps_with_secrets += twins[0].gm.sheets != twins[1].gm.sheets
    assert steps_with_secrets > 2 * SEEDS


def replayed(evening, start):
    """The true sheets and the phones', each from playing its own events in the story's order, from the start."""
    with evening.gm.campaign.session(write=False) as session:
        events = [entry.current for entry in session.store.story_from(0)]
    true, seen = (start.using(records=Records(map(snapshot, start.records.held.values()))) for _ in range(2))
    for event in events:
        for key, (_, shown) in event.disclosed.items():
            record = seen.records.held.get(key)
            if not shown:
                del seen.records.held[key]
            else:
                kind = type(record or true.records.held[key])
                seen.records.held[key] = convert((as_json(record) or {"id": key.partition("/")[2]}) | shown, kind)
        plays = event.kind == "play" and event.action != "write-notes"
        for rules in ([true] if event.secret else [true, seen]) if plays else ():
            dice = rollers.Kept(event.pools, rollers.Entered([]))
            perform(rules.using(dice, choices=KeptChoices(event.choices, Answers())), event.action, event.args)
    return [{id: rules.records.held[f"sheet/{id}"].to_json() for id in "abc"} for rules in (true, seen)]


def as_it_stands(evening):
    people = [evening.gm, *evening.players.values()]
    story = [[each["id"] for each in it.log if each["in_effect"] and not each["amended"]] for it in people]
    return story, [{name: it("show")[name] for name in ("sheets", "order")} for it in people]


def go_back(evening, rng, op, **fields):
    """An undo or amendment does what its plan listed, and can be reversed. False if the worlds then disagree."""
    gm, before = evening.gm, as_it_stands(evening)
    reply, plan = evening.send(gm, rng.random(), op, **fields, plan=""), {"events": [], "warnings": []}
    if "plan" in reply:
        assert as_it_stands(evening) == before
        reply = evening.send(gm, rng.random(), op, **fields, plan=(plan := reply["plan"])["id"])
    if "code" in reply:
        assert op == "amend"
        return True
    after = as_it_stands(evening)
    assert {*before[0][0]} - {*after[0][0]} == {fields["event"], *(each["id"] for each in plan["events"])}
    if rng.random() < 0.5:
        gm("redo" if op == "undo" else "undo")
        assert as_it_stands(evening) == before
    return not plan["warnings"]


@pytest.mark.parametrize("game", PARTIES)
def test_each_world_is_what_its_own_events_come_to_and_the_recap_is_true(host, monkeypatch, game):
    steps_with_secrets = 0
    for seed in range(SEEDS // 2):
        evening, rng = Evening(host, game, seed, monkeypatch), random.Random(seed)
        gm, first, agree = evening.gm, evening.gm.view, True
        for step in range(40):
            kind = rng.random()
            plays = [each["id"] for each in gm.log if each["in_effect"] and each["action"] and not each["amended"]]
            if held := [request for request in gm.requests if request["needs"] == "approval"]:
                evening.send(
                    gm, kind, "approve", request=held[0]["id"], secret=kind < 0.3 and held[0]["may_keep_secret"]
                )
            elif kind < 0.5 or not plays:
                play = move(game, rng, rng.choice("abc"), gm=True)
                evening.send(gm, rng.random(), "play", **play, secret=kind < 0.25, choices=["keep"])
            elif kind < 0.7:
                evening.open_step(f"{seed} {step}")
            elif kind < 0.8:
                agree &= go_back(evening, rng, "undo", event=rng.choice(plays))
            elif kind < 0.85:
                offered = gm.view.redoable is not None
                assert ("code" not in evening.send(gm, 0, "redo")) == offered
            elif kind < 0.97:
                change = rng.choice([{"secret": False}, {"force": "success"}, {"force": "failure"}, {}])
                agree &= go_back(evening, rng, "amend", event=rng.choice(plays[-6:]), **change)
            else:
                with suppress(RulewrightError):
                    gm("reveal", sheet=rng.choice("abc"), numbers=False)
            agree &= not any("really go differently" in each["narration"] for each in gm.log[-2:])
            if agree:
                true, seen = replayed(evening, first.rules)
                assert without_notes(gm.campaign.sheets) == true, (seed, step)
                for id, player in evening.players.items():
                    assert without_notes({id: player.view.sheets[id].sheet})[id] == seen[id], (seed, step)
                steps_with_secrets += true != seen
        if agree:
            now = {id: first.rules.read_sheet(id, seen[id]) for id in "abc"}
            told = [tell_change(first.rules, Change("", first.sheets[id].sheet, now[id])) for id in "abc"]
            assert gm("evening", do="end")["event"]["effects"] == [text for text in told if text]
    assert steps_with_secrets > 2 * SEEDS


def without_notes(sheets):
    return {id: sheet.to_json() | {"notes": ""} for id, sheet in sheets.items()}
