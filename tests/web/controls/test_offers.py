"""Controls that can't work aren't offered."""

import json
from urllib.parse import urlencode

import pytest

from rulewright.table import Campaign
from tests.web.controls import markup
from tests.web.controls.evening import EXAMPLES, kind_of
from tests.web.controls.site import Site


class Table(Site):
    def ask(self, op, by=None, **fields):
        reply = self.post(by or self.gm, {"op": op, **fields})
        assert "error" not in reply, reply
        return reply

    def play(self, action, by=None, dice=None, secret=False, **args):
        return self.ask("play", by, action=action, args=args, dice=dice, secret=secret)

    def seat(self, sheet):
        token = self.host.seats.join("Robin")
        self.ask("claim", token, sheet=sheet)
        return token

    def offered(self, url, by=None, **query):
        query = {name: it if isinstance(it, str) else json.dumps(it) for name, it in query.items()}
        return markup.controls(self.fetch(by or self.gm, f"{url}?{urlencode(query)}")["html"])

    def kinds(self, url, by=None, **query):
        return [kind_of(it) for it in self.offered(url, by, **query)]

    def form(self, url, by=None, **query):
        return next(it for it in self.offered(url, by, **query) if it.tag == "form")

    def forces(self, event):
        buttons = markup.senders(self.form("/dialog/event", event=event["event"]["id"]))
        return [json.loads(it["data-with"])["force"] for it in buttons if "data-with" in it]


@pytest.fixture
def demo(tmp_path):
    tables = []

    def start(game):
        Campaign.demo(tmp_path / "demo.rulewright", game).close()
        tables.append(Table(tmp_path / "demo.rulewright"))
        return tables[0]

    yield start
    for table in tables:
        table.close()


def test_an_action_that_is_waiting_is_not_offered_again(demo):
    table = demo("lf2")
    robin = table.seat("sam")
    table.play("hurt", kid="sam", boxes=8, secret=True)
    assert "quiz" in table.kinds("/", robin)
    waiting = table.play("quiz", robin, kid="sam", stat="feet")["waiting"]
    assert "quiz" not in table.kinds("/", robin) + table.kinds("/dialog/sheet", robin, sheet="sam")
    table.ask("cancel", request=waiting["id"])
    assert "quiz" in table.kinds("/", robin)


def test_only_a_result_that_the_dice_can_give_is_offered_to_force(demo):
    table = demo("lf1")
    assert table.forces(table.play("fear-check", kid="theo", dice=[1])) == ["failure"]
    assert table.forces(table.play("fear-check", kid="sam")) == []  # a Screamer rolls nothing


def test_forcing_a_cost_makes_the_stakes_high(demo):
    table = demo("lf2")
    form = table.form("/dialog/event", event=table.play("quiz", kid="maya", stat="feet", dice=[6])["event"]["id"])
    button = next(it for it in markup.senders(form) if "cost" in (it["data-with"] or ""))
    assert table.post(table.gm, markup.request_of(form, button))["outcome"]["result"] == "cost"


def test_a_menu_leaves_out_what_has_nothing_to_choose_from(demo):
    table = demo("acid-age")
    assert "forget-hazard" not in table.kinds("/dialog/menu")
    table.play("save-hazard", name="Rockfall", stat="fierce", difficulty=1)
    assert "forget-hazard" in table.kinds("/dialog/menu")


def test_a_sheet_is_not_offered_to_the_player_who_has_it(demo):
    table = demo("lf2")
    table.seat("sam")
    buttons = [it for it in table.offered("/dialog/sheet", sheet="sam") if kind_of(it) == "assign"]
    assert [json.loads(it["data-post"])["player"] for it in buttons] == [None]


def test_a_form_for_several_offers_only_what_suits_them_all(demo):
    table = demo("lf1")
    table.seat("sam")
    table.play("set", sheet="sam", values={"negative": ["Bed Wetter"]})
    for kids, suits in ((["sam"], True), (["sam", "maya"], False)):
        fields = table.form("/dialog/action", action="fear-check", args={"kid": kids}).fields
        assert ("bed_wetter" in [it["data-name"] for it in fields]) == suits
        boxes = table.form("/dialog/action", action="test", args={"kid": kids}).all("input")
        assert ("wait" in [it["data-extra"] for it in boxes]) == suits


def test_notes_whose_sheet_has_gone_can_only_be_undone(demo):
    table = demo("lf2")
    event = table.play("write-notes", sheet="maya", notes="Hides things.")["event"]["id"]
    assert table.kinds("/dialog/event", event=event) == ["undo", "amend"]
    table.ask("undo", event=1, cascade=True)
    assert table.kinds("/dialog/event", event=event) == ["undo"]


def test_another_edition_is_not_offered_while_requests_wait(demo):
    table = demo("lf2")
    assert table.kinds("/dialog/edition", rules="lf1") == ["options"]
    table.ask("ask", action="belief", args={"kid": "maya"})
    assert table.kinds("/dialog/edition", rules="lf1") == []
    reply = table.fetch(table.gm, "/api/import/rules", (EXAMPLES / "lf2.toml").read_bytes())
    assert "still waiting" in reply["error"]["message"]


def test_an_input_given_as_dice_does_not_let_an_impossible_request_through(demo):
    table, args = demo("lf1"), {"kid": "theo", "stat": "smarts", "positive": {"roll": "1d4"}}
    reply = table.post(table.gm, {"op": "ask", "action": "test", "args": args})
    assert "needs an opponent" in reply["error"]["message"]
    table.ask("ask", action="test", args=args | {"rating": {"roll": "1d4"}})


def test_nobody_who_is_picked_to_act_is_offered_as_the_opponent(demo):
    form = demo("lf2").form("/dialog/action", action="test", args={"kid": ["maya", "sam"]})
    assert [it.value for it in form.all("input") if it["name"] == "opponent"] == ['"theo"', '"june"', "null"]


def test_a_power_is_dropped_when_its_second_target_falls(demo):
    table = demo("acid-age")
    table.seat("brakka")
    args = {"user": "walker", "power": "Trample", "targets": ["brakka", "ilse"]}
    table.ask("play", action="power", args=args, wait=True)
    assert "answer" in table.kinds("/")
    table.play("damage", target="ilse", amount=50)
    assert "answer" not in table.kinds("/")


def test_a_player_can_correct_her_dice_after_a_hidden_sheets(demo):
    table = demo("acid-age")
    robin = table.seat("brakka")
    table.ask("settings", values={"physical_dice": True, "gm_rolls": True})
    table.ask("hide", sheet="walker")
    args = {"user": "ilse", "power": "Dread", "targets": ["walker", "brakka", "orrin"]}
    request = table.ask("play", action="power", args=args, wait=True, dice=[{"successes": 0}])["waiting"]["id"]
    table.ask("answer", robin, request=request, dice=[{"successes": 0}])
    assert "correct" in table.kinds("/", robin)


def test_undoing_the_showing_of_a_secret_event_leaves_out_what_had_come_out(demo):
    table = demo("lf2")
    hurt = table.play("hurt", kid="maya", boxes=3, secret=True)["event"]["id"]
    table.ask("play", action="heal", args={"kid": "maya", "boxes": 2}, reveal=True)
    table.ask("amend", event=hurt, secret=False)
    table.ask("undo")
    assert table.ask("show")["standing"] == []


def test_an_attack_is_offered_for_as_long_as_anyone_else_stands(demo):
    table = demo("acid-age")
    table.play("end-encounter")
    table.play("start-encounter", combatants=["walker"])
    assert "target" in [it["data-name"] for it in table.form("/dialog/action", action="attack", sheet="walker").fields]
    for id in ("brakka", "ilse", "orrin", "warriors"):
        assert "attack" in table.kinds("/")
        table.play("damage", target=id, amount=50)
    assert "attack" not in table.kinds("/")


def test_redo_is_offered_for_playable_sheets_after_the_story_has_gone_on(demo):
    table = demo("lf2")
    table.ask("undo", event=1)
    table.ask("options", options={"tick_limit": 12})
    assert "redo" in table.kinds("/dialog/menu")


def test_every_button_of_an_area_and_of_a_move_through_others_works(demo):
    """A gesture opens these, so no random evening comes to them."""
    table = demo("acid-age")
    area = {"circle": {"x": 13, "y": 8, "radius": 2.5}}
    sweep = table.form("/dialog/sweep", sheet="walker", to={"x": 16, "y": 8})
    requests = [markup.request_of(sweep, button) for button in markup.senders(sweep)]
    for action, args in {"react": {"hazard": "trample"}, "damage": {"amount": 1}, "wound": {"difficulty": 1}}.items():
        form = table.form("/dialog/area", area=area, action=action)
        assert args.keys() <= {field["data-name"] for field in form.fields}
        requests += [markup.request_of(form, button) | {"args": args} for button in markup.senders(form)]
    assert [request["action"] for request in requests] == ["move", "move", "react", "damage", "wound"]
    before = table.ask("show")
    for request in requests:
        assert table.ask(**request)["event"]["each" if "area" in request else "args"]
        table.ask("undo")
        assert [table.ask("show")[part] for part in ("sheets", "board")] == [before["sheets"], before["board"]]
