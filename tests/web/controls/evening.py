"""A random evening, played only through what the pages render, with each promise checked as it goes.

It knows the attributes that `table.js` works from, and no list of controls: a new one is played as soon as it is drawn.
"""

import json
import random
import re
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import quote

from tests.web.controls import markup
from tests.web.controls.filling import Filling
from tests.web.controls.site import Site

EXAMPLES = Path(__file__).parents[3] / "examples"
HOUSE_RULES = {"lf1": "lf2.toml", "lf2": "lf2.toml", "acid-age": "luck.toml"}
EITHER_OR = ("needs an opponent", "needs a hazard", "not both", "already the opponent's stat", "give a controller")
OUT_OF_RANGE = (" away, and ",)
BOOKKEEPING = ("@request/", "@ended/", "@kept/", "@dropped/", "@order/")
WEIGHTS = {"answer": 12, "approve": 12, "correct": 5, "undo": 3, "event": 4, "sheet": 3, "redo": 3, "claim": 3}
WEIGHTS |= {"attack": 3, "hurt": 3, "damage": 2, "wound": 2, "edit": 3, "next": 2, "roll": 0.5, "evening": 0.5}
WEIGHTS |= {"hide": 4, "reveal": 3, "menu": 2, "options": 3, "end-encounter": 1.5, "remove": 2, "summon": 2}
WEIGHTS |= {"campaigns": 0, "outlook": 0, "phones": 0.2, "screen": 0, "remove-player": 0.5, "release": 0.3}
WEIGHTS |= {"/prepare": 4, "add-to-set": 3, "prepared": 2, "deploy": 6, "onstage": 6, "share": 4, "/log": 0.3}
"""How often a kind of control is picked, where that isn't 1."""


class Snapshot(NamedTuple):
    records: dict
    waiting: dict
    """What each request needs."""
    story: dict
    """The events in effect."""
    last: int

    @property
    def game(self):
        return {key: body for key, body in self.records.items() if not key.startswith(BOOKKEEPING)}


def play(path, game, seed, steps):
    """Play on the campaign in this file, and count the requests that went through."""
    chance = random.Random(seed)
    with patch("random.SystemRandom", lambda: chance), patch("os.urandom", chance.randbytes):
        evening = Evening(Site(path), game, random.Random(seed))
        try:
            evening.begin()
            for _ in range(steps):
                evening.step()
            assert evening.site.campaign.check() == []
        except Exception as error:
            error.add_note("\n".join([f"Evening {seed} of {game}:", *evening.history]))
            raise
        finally:
            evening.site.close()
    return evening.done


def opened_by(control):
    return control["data-open"] or ("data-url" in control and control["data-then"])


def kind_of(control):
    """A request's op, a dialog's name, or the action that either is for."""
    text = opened_by(control) or control["data-post"]
    found = re.search(r'action(?:=|":")([\w-]+)', text) or re.search(r'(?:/dialog/|"op":")([\w-]+)', text)
    return found[1] if found else text


class Evening:
    def __init__(self, site, game, random):
        self.site, self.game, self.random = site, game, random
        self.people = {"GM": site.gm}
        self.habits = {"secret": random.choice([0.1, 0.5, 0.8]), "real dice": random.choice([0, 0.3, 0.8])}
        self.history, self.done, self.numbers = [], Counter(), count(1)
        self.prose = {}
        """Each word written, with its event and the sheet that it is on, if any."""
        self.before = {}
        """How things stood before each request, by the last event that it logged."""
        self.now = self.snapshot()

    def begin(self):
        for name in ("Robin", "Alex"):
            self.people[name] = self.site.host.seats.join(name)
            self.now = self.snapshot()
            claims = [it for it in self.offered(name, "/dialog/menu") if kind_of(it) == "claim"]
            self.use(name, self.random.choice(claims))
        if self.random.random() < 0.5:
            self.prepare()
        if self.random.random() < (0.6 if self.game == "acid-age" else 0.25):
            self.load_house_rules()
        for switch in self.offered("GM", "/dialog/menu"):
            if kind_of(switch) == "settings" and self.random.random() < (0.6 if "dice" in switch["id"] else 0.2):
                self.use("GM", switch)

    def prepare(self):
        """A set and a handout, so that the evening has some to use."""
        for url in ("/dialog/set", "/dialog/handout"):
            self.use("GM", next(it for it in self.offered("GM", url) if it.tag == "form"))
        for _ in range(3):
            self.browse("GM", "/prepare")

    def step(self):
        luck = self.random.random()
        if luck < 0.02:
            self.history.append("The server restarts.")
            self.site.restart()
            assert self.snapshot() == self.now, "A restart changed something."
        elif luck < 0.03:
            self.load_house_rules()
        else:
            seated = [player.name for player in self.site.campaign.view().players]
            self.browse(self.random.choice(["GM", "GM", "GM", *seated]), "/")

    # Finding a control.

    def offered(self, who, url):
        reply = self.site.fetch(self.people[who], url)
        assert "html" in reply, f"{url} won't open: {reply['error']['message']}"
        # What goes to another address works the server rather than the campaign.
        return [it for it in markup.controls(reply["html"]) if "data-url" not in it or "data-then" in it]

    def browse(self, who, url):
        kinds = {}
        for control in self.offered(who, url):
            kinds.setdefault(kind_of(control), []).append(control)
        if not kinds:
            return
        weights = [9 if url != "/" and it[0].tag == "form" else WEIGHTS.get(kind, 1) for kind, it in kinds.items()]
        control = self.random.choice(self.random.choices(list(kinds.values()), weights)[0])
        if url := opened_by(control):
            self.history.append(f"{who} opens {url}")
            self.browse(who, url)
        else:
            self.use(who, control)

    def load_house_rules(self):
        self.history.append("The GM loads house rules.")
        body, url = (EXAMPLES / HOUSE_RULES[self.game]).read_bytes(), "/api/import/rules?name=house.toml"
        preview = self.site.fetch(self.site.gm, url, body).get("html")
        if preview is None:  # the file is for another edition, which she is told before any button is offered
            assert self.now.waiting and self.site.campaign.rules.name == "lf2"
            return
        seen = next(it["data-seen"] for it in markup.parse(preview).all("button") if "data-seen" in it)
        reply = self.site.fetch(self.site.gm, f"{url}&seen={seen}", body)
        assert "error" not in reply, f"Refused: {reply['error']['message']}"
        self.now = self.snapshot()

    # Using it.

    def use(self, who, control):
        filling = Filling(self.random, lambda: f"Word{next(self.numbers)}x")
        if control.tag == "button":
            request, idle = json.loads(control["data-post"]), False
        else:
            control = self.filled(who, control, filling)
            button = self.random.choice(markup.senders(control))
            filling.flip_switches(control, button, self.habits)
            request = markup.request_of(control, button)
            # Saving a form that she has left as it was need change nothing.
            idle = bool(control.fields) and not filling.edited and not (button and button["data-with"])
        before = self.now
        # Dice that were typed for an input are rolled when its request goes on, and may give what the rules refuse.
        filling.typed |= "'roll':" in repr(before.records.get(f"@request/{request.get('request')}", {}).get("args"))
        reply = self.send(who, request)
        if reply is None:
            return
        if "error" in reply:
            message = reply["error"]["message"]
            assert filling.typed or self.is_unfinished(who, request, message), f"Refused: {message}"
            assert self.now.game == before.game, "A refusal changed something."
            return
        self.done[request["op"]] += 1
        self.before[self.now.last] = before
        assert idle or filling.typed or self.has_done_something(before, reply), "It did nothing."
        self.follow_text(request, reply, filling)
        if request["op"] in ("undo", "amend") and self.random.random() < 0.5:
            self.go_back(who, request["op"], reply, before)

    def is_unfinished(self, who, request, message):
        """A form that takes one input or another isn't finished with neither or both, nor is one with a target that is
        too far away. It must say so beforehand.
        """
        if request["op"] == "amend":  # it has no preview, and the inputs that she changed may rule out what she forces
            return bool(request["args"]) and any(words in message for words in (*EITHER_OR, "No reading of the dice"))
        if not any(words in message for words in (*EITHER_OR, *OUT_OF_RANGE)):
            return False
        asked = {name: request[name] for name in ("action", "args", "request", "each", "secret") if name in request}
        return self.site.post(self.people[who], {"op": "preview", **asked}).get("error", {}).get("message") == message

    def filled(self, who, form, filling):
        """A control that the rest depends on is filled first, and the form is then drawn again."""
        for name in [it["data-name"] for it in form.fields if "data-reloads" in it and "data-source" in form]:
            for field in (it for it in form.fields if it["data-name"] == name):
                for _ in range(9):
                    filling.fill(field, 0.2)
                    if not markup.is_unfilled(field):
                        break
            url = f"{form['data-source']}&args={quote(json.dumps(markup.values_of(form)))}"
            form = next(it for it in self.offered(who, url) if it.tag == "form")
        for field in form.fields:
            if not ("data-reloads" in field and "data-source" in form):
                filling.fill(field, min(0.3, 1 / len(form.fields)))
        for field in form.fields * 9:
            if markup.is_unfilled(field):
                filling.fill(field, 1)
        missing = [it["data-required"] for it in form.fields if markup.is_unfilled(it)]
        assert not missing, f"There is nothing to choose for {missing}."
        return form

    def send(self, who, request, *, sure=False):
        """As `sending.js` does, with whatever the replies ask for. None if she thinks better of it."""
        before, plan = self.now, None
        for _ in range(200):
            reply = self.site.post(self.people[who], request | {"key": str(next(self.numbers)), "brief": True})
            need = reply.get("error", {})
            if need.get("code") == "need_dice":
                assert "dice" in request, "She is asked for real dice that she didn't offer."
                request = request | {"dice": [*request["dice"], *self.faces(need)]}
            elif need.get("code") == "need_choice":
                request = request | {"choices": [*request.get("choices", []), self.random.choice(need["options"])]}
            elif "plan" in reply:
                assert plan is None or plan["id"] != reply["plan"]["id"], "The plan that she agreed to is shown again."
                plan = reply["plan"]
                request = request | {"plan": plan["id"]}
                self.done["plan"] += 1
            else:
                break
            if not sure and self.random.random() < 0.05:
                reply = None
                break
        else:
            raise AssertionError("It never stops asking.")
        told = "gives up" if reply is None else need.get("message") or reply.get("narration", "waits")
        self.now = self.snapshot()
        self.history.append(f"{who} sends {json.dumps(request)}\n    {self.now.last}: {told[:300]}")
        if reply is None:
            assert (self.now.game, self.now.story) == (before.game, before.story), "Giving up changed something."
        elif not need and request["op"] in ("undo", "amend"):
            self.check_plan(who, request, reply, plan, before)
        return reply

    def faces(self, need):
        if need["takes_count"]:
            return [{"successes": self.random.randint(0, need["count"] if need["reading"] == "successes" else 1)}]
        kinds = [kind for kind in need["dice"] for _ in range(kind["count"])]
        return [self.random.choice([key for key, _ in it["keys"]] or range(1, it["sides"] + 1)) for it in kinds]

    # The promises.

    def snapshot(self):
        with self.site.campaign.session(write=False) as session:
            store = session.store
            records = {group + name: body for group, held in store.records().items() for name, body in held.items()}
            waiting = {id: it.needs for id, it in session.state.requests.items() if it.needs != "nothing"}
            story = {it.event.id: it for it in store.entries(0, bookkeeping=False) if it.since is not None}
            return Snapshot(records, waiting, {id: it.event for id, it in story.items()}, store.last_id())

    def has_done_something(self, before, reply):
        new = [event for id, event in self.now.story.items() if id not in before.story]
        told = any(event.kind in ("play", "roll", "note") for event in new)
        return told or self.now.records != before.records or before.story.keys() - self.now.story.keys()

    def check_plan(self, who, request, reply, plan, before):
        """What went is the event and those listed, give or take other versions of an amended one."""
        events = before.story | self.now.story

        def first(id):
            return id if events[id].amends is None else first(events[id].amends)

        gone = {first(id) for id in before.story.keys() - self.now.story.keys()}
        if who != "GM":  # she has numbers of her own, and no secret stops her
            assert len([id for id in gone if not events[id].secret]) <= 1, f"A player's undo took {gone}."
            ids = before.story.keys() - self.now.story.keys()
        else:
            target, listed = request["event"], {first(it["id"]) for it in (plan["events"] if plan else ())}
            warned = plan and any("can't come back" in warning for warning in plan["warnings"])
            assert warned or gone - {first(target)} == listed - {first(target)}, f"{gone} went, not {listed}."
            standing = {secret.text for secret in self.site.campaign.view().secrets}
            assert request["op"] == "undo" or standing.isdisjoint(plan["reveals"] if plan else ()), "A secret stayed."
            ids = [id for id in events if first(id) == first(target)] if request["op"] == "undo" else []
            if ids:
                assert target not in self.now.story, "It is still in effect."
                if earlier := target == before.last and self.before.get(target):
                    assert_same(sheets_of(self.now), sheets_of(earlier), "Undoing the last event")
        self.prose = {word: it for word, it in self.prose.items() if it[0] not in ids}  # she took these back herself

    def go_back(self, who, op, reply, before):
        """Redo after an undo, or undo after an amendment, must be on offer and must restore everything."""
        wanted = {"op": "redo"} if op == "undo" else {"op": "undo", "event": reply["event"]["id"], "plan": ""}
        page = self.offered(who, "/" if who == "GM" else "/dialog/menu")
        assert wanted in [json.loads(it["data-post"] or "{}") for it in page], f"{wanted['op']} is not offered."
        back = self.send(who, wanted, sure=True)
        assert "error" not in back, f"Refused: {back['error']['message']}"
        assert_same(self.now.game, before.game, f"{op} and then {wanted['op']}")
        assert self.now.story.keys() == before.story.keys(), f"{op} and then {wanted['op']} left other events."
        assert self.now.waiting.keys() >= before.waiting.keys(), f"{op} and then {wanted['op']} lost a request."
        self.done[f"{op} and back"] += 1

    def follow_text(self, request, reply, filling):
        """A word is stored at once, and prose stays for as long as its sheet does."""
        if not (filling.words or self.prose):
            return
        kept = repr([self.now.records, [it.story for it in self.now.story.values() if it.kind == "note"]])
        for word in filling.words:
            assert word.lower() in f"{kept}{reply}".lower(), f"{word} was never stored."
        event = reply.get("event") and max(self.now.story, default=0)
        for word in filling.prose if event else ():
            on = [key for key, body in self.now.records.items() if word in repr(body)]
            self.prose[word] = (event, on and holder_of(on[0]))
        if "remove" in request:  # she has taken a sheet out of a set herself
            self.prose = {word: it for word, it in self.prose.items() if word in kept or "@prepared" not in it[1]}
        for word, (_, holder) in list(self.prose.items()):
            if word not in kept:
                assert holder and holder not in self.now.records, f"{word} is lost."
            if holder and holder not in self.now.records:  # another may take its id or its name
                del self.prose[word]


def holder_of(key):
    """The record that some prose goes with."""
    return "sheet/" + key.split("/")[1] if key.startswith("@notes/") else key


def sheets_of(snapshot):
    return {key: body for key, body in snapshot.records.items() if not key.startswith("@")}


def assert_same(found, wanted, what):
    keys = [key for key in found | wanted if found.get(key) != wanted.get(key)]
    assert not keys, f"{what} left {keys[0]} changed.\n{found.get(keys[0])}\n{wanted.get(keys[0])}"
