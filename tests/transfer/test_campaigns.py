import json
import re
from itertools import product

import pytest
from markdown_it import MarkdownIt
from msgspec import json as fast_json

from rulewright import Campaign, Invalid
from rulewright.protocol import answer
from rulewright.table import GM
from rulewright.transfer.campaigns import _Export, export_campaign, restore_campaign
from rulewright.transfer.markdown import export_log


@pytest.fixture
def campaign(tmp_path):
    with Campaign.demo(tmp_path / "ford.rulewright", "acid-age") as campaign:
        with campaign.session() as session:
            session.private["token"] = "TOKEN-THAT-STAYS"
            answer({"op": "claim", "sheet": "ilse"}, campaign, session.join("Zoë"))
        campaign.note("The ferryman lies.")
        campaign.note("It rains.", secret=False)
        campaign.play("write-notes", sheet="ilse", notes="Owes the ferryman.")
        campaign.play("damage", target="walker", amount=3)
        answer(
            {"op": "play", "action": "wound", "args": {"target": "orrin", "difficulty": 77}, "secret": True}, campaign
        )
        campaign.play("check", target="brakka", stat="fierce", dice=[7, 8, 2])
        campaign.play("damage", target="brakka", amount=2)
        campaign.undo()
        yield campaign


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_restored_campaign_is_the_same_and_plays_on(campaign, tmp_path, saved_again):
    data = export_campaign(campaign)
    assert b"TOKEN" not in data
    given = json.dumps(json.loads(data), indent=2).encode("utf-16") if saved_again else data
    restore_campaign(given, "ford.json", tmp_path / "copy.rulewright")
    with Campaign.open(tmp_path / "copy.rulewright") as copy:
        assert (copy.sheets, copy.log(), copy.title) == (campaign.sheets, campaign.log(), "Ambush at the Ford")
        assert export_campaign(copy) == data
        assert export_log(copy, players=True) == export_log(campaign, players=True)
        assert [player.sheets for player in copy.view().players] == [("ilse",)]
        with copy.session() as session:
            assert (session.private.get("token"), copy.check()) == (None, [])
        copy.redo()
        assert copy.sheets["brakka"].damage == 2


def test_exports_carry_what_is_out_of_play_and_the_players_log_only_what_they_all_have(campaign, tmp_path):
    for request in [
        {"op": "prepare", "name": "Ridge", "sheets": {"wolf": {"name": "Greyback"}}, "notes": "At *dusk*"},
        {"op": "offstage", "sheets": ["ilse"]},
        {"op": "note", "text": "Drums", "to": ["Zoë"]},
        {"op": "handout", "title": "Letter", "text": "Come alone"},
        {"op": "share", "handout": "Letter", "to": ["Zoë"]},
        {"op": "handout", "title": "Notice", "text": "Ferry closed"},
        {"op": "share", "handout": "Notice", "to": "all"},
    ]:
        answer(request, campaign)
    restore_campaign(export_campaign(campaign), "ford.json", tmp_path / "copy.rulewright")
    with Campaign.open(tmp_path / "copy.rulewright") as copy:
        zoe = copy.view().player(copy.view().players[0].id)
        for person, op in product([GM, zoe], ["show", "log"]):
            assert answer({"op": op}, copy, person) == answer({"op": op}, campaign, person)
        answer({"op": "onstage", "sheets": ["ilse"]}, copy)
        assert list(copy.view(zoe).own_sheets) == ["ilse"]
    texts = ["Ferry closed", "Greyback", r"At \*dusk\*", "Owes the ferryman", "Drums", "Come alone"]
    hers, theirs = (export_log(campaign, players=players).decode() for players in (False, True))
    assert ([it for it in texts if it in hers], [it for it in texts if it in theirs]) == (texts, texts[:1])


def with_fresh_checksum(change):
    def damage(data):
        whole = json.loads(data)
        change(whole)
        whole["checksum"] = fast_json.decode(json.dumps(whole), type=_Export).digest()
        return json.dumps(whole).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data.replace(b"It rains", b"It snows"), "changed after it was exported"),
        (lambda data: data.replace(b'"version":3', b'"version":99'), "newer Rulewright"),
        (lambda data: b'{"sheets": {}}', "not an exported campaign"),
        (lambda data: b"", "not an exported campaign"),
        (with_fresh_checksum(lambda it: it["events"].pop(2)), "Event 2 is missing"),
        (with_fresh_checksum(lambda it: it["events"].append(it["events"][1])), "is damaged"),
        (with_fresh_checksum(lambda it: it["events"].append(3)), "is damaged"),
        (with_fresh_checksum(lambda it: it["events"].clear()), "is damaged"),
    ],
)
def test_a_damaged_export_is_refused_and_makes_no_file(campaign, tmp_path, damage, said):
    with pytest.raises(Invalid, match=rf"ford\.json.*{said}"):
        restore_campaign(damage(export_campaign(campaign)), "ford.json", tmp_path / "copy.rulewright")
    assert list(tmp_path.iterdir()) == [campaign.path]


def test_restoring_never_replaces_a_file(campaign):
    with pytest.raises(Invalid, match="already exists"):
        restore_campaign(export_campaign(campaign), "ford.json", campaign.path)


def test_the_players_log_keeps_the_gms_secrets(campaign):
    ours, theirs = export_log(campaign).decode(), export_log(campaign, players=True).decode()
    for secret in ("ferryman lies", "77", "Health 16 → 13", "*(secret)*"):
        assert secret in ours
        assert secret not in theirs
    for known in (
        "# Ambush at the Ford",
        "It rains.",
        "Dice: Check 7, 8, (2) → 2 successes",
        "*(real dice)*",
        "*(undone)*",
    ):
        assert known in ours
        assert known in theirs
    assert "Owes" not in theirs
    assert re.search(r"Dice: Initiative [^;]+ \(Brakka\);", ours)


def test_a_long_log_is_exported_whole(campaign):
    with campaign.session() as session:
        for number in range(1_200):
            session.log("note", story=f"Note {number}")
    assert export_log(campaign).count(b"Note ") == 1_200


def test_what_people_write_stays_text(campaign):
    lines = ["<script>alert(1)</script> &amp;", "# Big", "[a](http://a.example) ![b](c) www.a.example", "- x", "1. y"]
    lines += ["===", "```", "> *q* _r_ ~~s~~ `t` \\", "    code", "| a | b |", "|---|---|", "2) z"]
    campaign.note("\n\n".join(lines) + "\x1b[31m", secret=False)
    campaign.play("rename", sheet="ilse", name="**Ilse**\n# <b>")
    campaign.play("check", target="ilse", stat="dark")
    text = export_log(campaign, players=True).decode()
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.tag for token in blocks + inline} == {"", "h1", "h2", "p", "ul", "li", "strong", "em", "br"}
    assert not [token for token in blocks + inline if "html" in token.type or token.level > 3]
    shown = "\n".join(token.content for token in inline)
    assert all(line.strip() in shown for line in lines)
    assert "\x1b" not in text
