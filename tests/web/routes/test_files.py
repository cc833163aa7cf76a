"""Sheets, campaigns and logs, in and out over HTTP."""

import pytest


@pytest.mark.parametrize("format", ["csv", "toml", "json"])
def test_sheets_go_from_one_table_to_another(serve, format):
    first, second = serve(), serve(demo=False)
    exported = first.gm.get(f"/api/export/sheets.{format}")
    assert exported.headers["content-disposition"].endswith(f"the_house_on_alder_lane_sheets.{format}")
    reply = second.gm.post("/api/import/sheets", params={"name": f"party.{format}"}, content=exported.content)
    assert reply.json()["sheets"] == ["maya", "sam", "theo", "june"]
    assert second.ask("show")["sheets"] == first.ask("show")["sheets"]
    assert second.ask("undo")["sheets"] == {}


def test_a_bad_cell_is_named_and_nothing_is_added(serve):
    table = serve(demo=False)
    reply = table.gm.post("/api/import/sheets", params={"name": "kids.csv"}, content=b"name,age\nAda,9\nBo,nine\n")
    assert reply.status_code == 400
    assert "row 3" in reply.json()["error"]["message"]
    assert table.ask("show")["sheets"] == {}


def test_an_encoding_can_be_chosen(serve):
    table, czech = serve(demo=False), "name,age\nJiří,9".encode("cp1250")
    reply = table.gm.post("/api/import/sheets", params={"name": "a.csv", "encoding": "windows-1250"}, content=czech)
    assert (reply.json()["warnings"], table.ask("show")["sheets"]["jiri"]["name"]) == ([], "Jiří")


def test_a_restored_campaign_has_the_story_but_none_of_the_tokens(serve):
    table = serve()
    player = table.player("Ann")
    table.ask("play", action="fear-check", args={"kid": "maya"}, dice=[6])
    log, exported = table.ask("log"), table.gm.get("/api/export/campaign.json").content
    assert not any(
        token.encode() in exported for token in (table.token, table.host.seats.invitation, *player.cookies.values())
    )
    assert table.gm.post("/api/import/campaign", content=exported[:-40]).status_code == 400
    assert len(table.gm.post("/api/import/campaign", content=exported).json()["campaigns"]) == 2
    assert table.ask("log")["events"][:-1] == log["events"]  # the last gives it a title of its own
    assert player.post("/api", json={"op": "show"}).status_code == 401


def test_only_the_gms_log_has_her_notes(serve):
    table = serve()
    table.ask("note", text="The butler did it")
    logs = [(table.gm, "0"), (table.gm, "1"), (table.player("Ann"), "0")]
    told = ["butler" in client.get("/api/export/log.md", params={"players": which}).text for client, which in logs]
    assert told == [True, False, False]
