"""The stream: live, in order, with nothing lost."""

import socket
from itertools import islice

from rulewright.table import Campaign
from rulewright.web.server import feed


def told(messages, count):
    events = (message for message in messages if message["event"] is None)
    return [(int(message["id"]), message["data"]["narration"]) for message in islice(events, count)]


def say(table, *texts, secret=False):
    for text in texts:
        table.ask("note", text=text, secret=secret)


def test_an_event_is_on_disk_when_it_arrives(serve):
    table = serve()
    with table.stream(table.gm) as messages:
        say(table, "one\ntwo")
        assert (event := told(messages, 1)[0])[1] == "one\ntwo"
        with Campaign.open(table.path) as campaign:
            assert campaign.log()[-1].id == event[0]


def test_a_screen_catches_up_after_a_restart(serve, monkeypatch):
    monkeypatch.setattr(feed, "PAGE", 2)
    table = serve()
    player = table.player("Ann")
    with table.stream(player) as messages:
        say(table, "seen")
        [(last, _)] = told(messages, 1)
    say(table, "a", "b", "c")
    table.restart()
    say(table, "d", "e")
    with table.stream(player, headers={"Last-Event-ID": str(last)}, params={"after": 0}) as messages:
        say(table, "f")
        assert told(messages, 6) == list(enumerate("abcdef", last + 1))


def test_secret_events_leave_no_gap_in_a_players_ids(serve):
    table = serve()
    with table.stream(table.player("Ann")) as theirs, table.stream(table.gm) as hers:
        say(table, "a")
        say(table, "hush", secret=True)
        say(table, "b")
        (first, _), second = told(theirs, 2)
        assert second == (first + 1, "b")
        assert [text for _, text in told(hers, 3)] == ["a", "hush", "b"]


def test_each_player_gets_her_own_version_of_an_event(serve):
    table = serve("acid-age")
    keeper, other = table.player("Ann"), table.player("Bo")
    table.ask("assign", sheet="walker", player=keeper.id)
    with table.stream(keeper) as hers, table.stream(other) as his:
        table.ask("play", keeper, action="check", args={"target": "walker", "stat": "fierce"})
        seen = [next(messages)["data"] for messages in (hers, his)]
    assert [(event["mine"], len(event["pools"])) for event in seen] == [(True, 1), (False, 0)]


def test_the_terminals_writes_appear(serve):
    table = serve()
    with table.stream(table.player("Ann")) as messages, Campaign.open(table.path) as terminal:
        terminal.note("From the terminal.", secret=False)
        assert told(messages, 1)[0][1] == "From the terminal."


def test_a_screen_that_stops_reading_holds_nobody_up_and_loses_nothing(serve):
    table = serve()
    long = "x" * 20_000
    with socket.socket() as stalled, table.stream(table.gm) as messages:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.settimeout(30)
        stalled.connect(("127.0.0.1", table.port))
        stalled.sendall(
            f"GET /api/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {table.token}\r\n\r\n".encode()
        )
        received = stalled.recv(1)
        with Campaign.open(table.path) as terminal, terminal.session():
            for _ in range(400):  # 8 MB, which is more than the system will buffer
                terminal.note(long)
        assert len(told(messages, 400)) == 400
        say(table, "The end.")
        assert told(messages, 1)[0][1] == "The end."
        while b"The end." not in received[-2000:]:
            received += stalled.recv(2**20)
        assert received.count(b"\ndata: ") == 401


def test_a_screen_from_another_campaign_is_told_to_reload(serve):
    table = serve()
    for params in ({"after": 9999}, {"campaign": "other"}):
        with table.stream(table.gm, params=params) as messages:
            assert [message["event"] for message in messages] == ["reload"]
    for after in ("-1", "x", "²", "9" * 30):
        assert table.gm.get("/api/events", params={"after": after}).status_code == 400
