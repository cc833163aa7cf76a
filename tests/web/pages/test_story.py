"""What the log and the GM's notices say."""

import re

from rulewright.table import Actor, Campaign
from rulewright.web.pages import log


def latest(table):
    with Campaign.open(table.path) as campaign:
        return log.items(campaign.view().events(), campaign.rules)[0]


def test_the_loser_of_an_opposed_roll_is_not_shown_a_success(serve):
    table = serve()
    table.ask("play", action="quiz", args={"kid": "maya", "stat": "feet"}, dice=[6])
    assert latest(table).result == "Success"
    table.ask("play", action="test", args={"kid": "maya", "stat": "feet", "opponent": "sam"}, dice=[6, 1])
    assert (latest(table).result, [each.label for each in latest(table).pools]) == ("", ["Maya", "Sam"])


def test_dice_say_whose_they_are_and_what_for(serve):
    table = serve("acid-age")
    table.ask("place", sheet="ilse", off=True)
    table.ask(
        "play",
        action="attack",
        args={"attacker": "brakka", "target": "ilse", "using": "Bone Axe"},
        dice=[{"successes": 1}, 2],
    )
    assert [(each.label, each.summary) for each in latest(table).pools] == [
        ("Attack", "4d10: 1 success"),
        ("Defense", ""),
    ]
    table.ask("play", action="end-encounter")
    table.ask("play", action="start-encounter", seed=2)
    labels = [each.label for each in latest(table).pools]
    assert "Brakka" in labels
    assert "Initiative" not in labels


def test_the_gms_housekeeping_has_no_heading_but_a_players_undo_has_her_name(serve):
    table = serve()
    robin = table.player("Robin")
    table.ask("claim", by=robin, sheet="maya")
    assert (latest(table).heading, latest(table).told) == ("", "Robin plays Maya.")
    table.ask("scene", values={"difficulty": 1})
    assert latest(table).heading == ""
    table.ask("play", by=robin, action="belief", args={"kid": "maya"})
    table.ask("undo", by=robin)
    assert latest(table).heading == "Robin"


def test_the_gm_is_told_of_a_demo_and_of_a_shut_door(serve):
    table = serve()

    def notices():
        return re.findall(r'id="(demo|shut)"', table.gm.get("/").text)

    assert notices() == ["demo"]
    table.player("Robin")
    assert notices() == ["shut"]
    table.gm.post("/api/invitation", json={"open": True})
    assert notices() == []
    assert "Phones (0)" in table.gm.get("/").text
    table.gm.post("/api/campaigns", json={"title": "Ours", "rules": "lf2"})
    assert notices() == []


def test_a_players_own_roll_stays_in_sight_while_the_others_roll(serve):
    table = serve()
    robin = table.player("Robin")
    table.ask("claim", by=robin, sheet="maya")
    table.ask("play", by=robin, action="belief", args={"kid": "maya"})
    for kid in ("sam", "theo"):
        table.ask("play", action="belief", args={"kid": kid})
    with Campaign.open(table.path) as campaign:
        entries = log.items(campaign.view(Actor(robin.id, "Robin")).events(), campaign.rules)
    entries[2].event.at = "2030-01-01T20:00:00Z"
    for at, shown in (("20:00:05", ["Belief: Maya", "Belief: Theo"]), ("20:01:00", ["Belief: Theo"])):
        entries[0].event.at = f"2030-01-01T{at}Z"
        assert [each.heading for each in log.docked(entries, entries[2].event.id)] == shown


def test_a_player_is_told_that_she_will_not_see_a_secret_roll(serve):
    table = serve()
    robin = table.player("Robin")
    table.ask("claim", by=robin, sheet="maya")
    for secret in (True, False):
        [asked] = table.ask("ask", action="belief", args={"kid": "maya"}, secret=secret)["requests"][-1:]
        assert ("only the GM will see" in robin.get("/dialog/answer", params={"request": asked["id"]}).text) == secret
