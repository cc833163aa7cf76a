"""Only the GM can ask "How will this go?", and asking leaves no trace."""


def test_the_outlook_is_the_gms_alone(serve):
    table = serve("lf2")
    player = table.player("Robin")
    table.ask("play", action="rename", args={"sheet": "maya", "name": "<b>Maya"})
    events = table.ask("log")["events"]
    chart = table.gm.get("/dialog/outlook/chart", params={"request": '{"dials": {"checks": 3}}'}).text
    assert "&lt;b&gt;Maya" in chart and "Each kid faces 3 Fear checks" in chart
    assert table.ask("log")["events"] == events
    assert "How will this go?" in table.gm.get("/").text and "How will this go?" not in player.get("/").text
    refused = [player.get("/dialog/outlook/chart"), player.post("/api", json={"op": "outlook"})]
    assert [reply.status_code for reply in refused] == [403, 403]
