import pytest

from rulewright import Invalid, NotAllowed

BLAST = {"circle": {"x": 5, "y": 5, "radius": 2}}
DODGE = {"action": "react", "args": {"stat": "fierce", "difficulty": 1, "increment": 1}}


@pytest.fixture
def gm(warlord):
    warlord("board", width=24, height=18)
    warlord("place", sheet="brakka", x=5, y=5)
    warlord("place", sheet="beast", x=12, y=5, base=2)
    return warlord


@pytest.fixture
def ana(gm):
    return gm.seat("Ana", "brakka")


def tokens(person):
    return {id: (it["x"], it["y"]) for id, it in person("show")["board"]["tokens"].items()}


def ambush(gm, x=6, y=5):
    gm("add", sheets={"lurker": {"name": "Lurker"}}, secret=True)
    gm("place", sheet="lurker", x=x, y=y)


def test_tokens_are_kept_to_a_hundredth_and_measured_from_edge_to_edge(gm, ana):
    gm("place", sheet="beast", x=12.004, y=5)
    assert ana("show")["board"] == {
        "width": 24,
        "height": 18,
        "picture": None,
        "tokens": {"brakka": {"x": 5, "y": 5, "base": 1}, "beast": {"x": 12, "y": 5, "base": 2}},
    }
    assert ana("measure", **{"from": "brakka", "to": "beast"}) == {"inches": 5.5}


@pytest.mark.parametrize(
    ("op", "fields", "message"),
    [
        ("board", {"width": 241, "height": 3}, "240"),
        ("board", {}, "width, height or picture"),
        ("place", {"sheet": "brakka", "x": 25, "y": 1}, "24 by 18"),
        ("place", {"sheet": "brakka", "x": 2}, "y is missing"),
        ("place", {"sheet": "braka", "x": 2, "y": 2}, "brakka"),
        ("play", DODGE | {"area": {"square": {}}}, "circle"),
        ("play", DODGE | {"area": {"circle": {"x": 1, "y": 1}}}, "radius"),
        ("play", DODGE | {"area": {"line": {"from": [1], "to": [1, 2], "width": 1}}}, "area.line.from"),
        ("play", DODGE | {"area": BLAST, "each": ["beast"]}, "not both"),
        ("play", DODGE | {"area": {"circle": {"x": 20, "y": 15, "radius": 1}}}, "Nobody in that area"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(gm, op, fields, message):
    before = gm.all_she_sees()
    with pytest.raises((Invalid, NotAllowed), match=message):
        gm(op, **fields)
    assert gm.all_she_sees() == before


def test_only_the_gm_places_and_a_player_moves_only_her_own_where_the_game_has_no_rule(host):
    gm = host("lf2", {"maya": {"age": 9}, "sam": {"age": 7}})
    ana = gm.seat("Ana", "maya")
    gm("board", width=10, height=10)
    for id in ("maya", "sam"):
        gm("place", sheet=id, x=1, y=1)
    assert ana.play("board.move", sheet="maya", x=4, y=5)["narration"] == "maya: moved 5 inches."
    for refused in (
        lambda: ana.play("board.move", sheet="sam", x=2, y=2),
        lambda: ana("place", sheet="maya", off=True),
    ):
        with pytest.raises(NotAllowed):
            refused()
    ana("undo")
    assert tokens(gm) == {"maya": (1, 1), "sam": (1, 1)}


def test_a_smaller_board_keeps_its_tokens_and_undo_puts_everything_back(gm):
    before = gm("show")["board"]
    gm("board", width=8)
    assert tokens(gm) == {"brakka": (5, 5), "beast": (8, 5)}
    gm("board", width=16, height=9, stretch=True)
    assert tokens(gm) == {"brakka": (10, 2.5), "beast": (16, 2.5)}
    gm.play("remove", sheet="beast")
    assert list(tokens(gm)) == ["brakka"]
    gm("board", clear=True)
    assert gm("show")["board"] is None
    for _ in range(4):
        gm("undo")
    assert gm("show")["board"] == before


def test_a_secret_sheets_token_leaves_no_trace_until_the_sheet_is_revealed(gm, ana):
    before = ana.all_she_sees()
    ambush(gm)
    gm("place", sheet="lurker", x=7, y=7)
    assert ana.all_she_sees() == before
    with pytest.raises(Invalid, match="lurker") as error:
        ana("measure", **{"from": "brakka", "to": "lurker"})
    assert "Lurker" not in str(error.value)
    assert [it["text"] for it in gm("show")["standing"]] == ["Lurker: unknown to the players"]
    gm("reveal", sheet="lurker")
    assert tokens(ana)["lurker"] == (7, 7)
    assert gm("show")["standing"] == []


def test_a_secret_move_stays_one_until_the_gm_lets_it_out(gm, ana):
    gm("place", sheet="beast", x=7, y=9, secret=True)
    assert tokens(ana)["beast"] == (12, 5)
    assert ana("measure", **{"from": "brakka", "to": "beast"}) == {"inches": 5.5}
    waiting = gm("place", sheet="beast", x=7.5, y=9)["waiting"]
    assert waiting["reveals"] == ["Beast: at (7, 9), but seems at (12, 5)"]
    gm.approve(secret=True)
    assert tokens(ana)["beast"] == (12, 5)
    gm("reveal", sheet="beast", numbers=False)
    assert tokens(ana) == tokens(gm) == {"brakka": (5, 5), "beast": (7.5, 9)}


def test_an_area_stands_for_those_that_it_overlaps_and_that_can_take_the_action(gm):
    touching = {"line": {"from": [0, 5], "to": [10, 5], "width": 2}}
    assert gm("preview", **DODGE, area=touching)["each"] == ["brakka"]
    touching["line"]["to"] = [10.01, 5]
    assert gm("play", **DODGE, area=touching, seed=1)["event"]["each"] == ["brakka", "beast"]
    assert [it["sheet"] for it in gm("ask", **DODGE, area=BLAST)["requests"]] == ["brakka"]


def test_the_rules_say_who_in_an_area_can_take_the_action_and_not_the_buttons(gm):
    everyone = {"circle": {"x": 5, "y": 5, "radius": 9}}
    assert gm("preview", action="attack", args={"target": "beast", "range": 9}, area=everyone)["each"] == ["brakka"]
    gm.play("damage", target="brakka", amount=99)
    assert gm("preview", **DODGE, area=everyone)["each"] == ["beast"]
    assert gm("play", action="damage", args={"amount": 1}, area=everyone)["event"]["each"] == ["brakka", "beast"]


def test_a_blast_that_would_catch_an_ambusher_waits_and_one_that_misses_keeps_the_secret(gm, ana):
    ambush(gm, x=9)
    assert gm("play", **DODGE, area=BLAST, seed=1)["event"]["each"] == ["brakka"]
    gm("place", sheet="lurker", x=6, y=6)
    before = ana.all_she_sees()
    assert gm("play", **DODGE, area=BLAST)["waiting"]["reveals"] == ["Lurker: unknown to the players"]
    assert ana.all_she_sees() == before
    assert gm.approve()["event"]["each"] == ["brakka", "lurker"]
    assert "lurker" in tokens(ana)
    gm("undo")
    assert "lurker" not in tokens(ana)


def test_nobody_is_asked_to_dodge_it_until_the_gm_agrees(gm, ana):
    ambush(gm)
    before = ana.all_she_sees()
    (held,) = gm("ask", **DODGE, area=BLAST, prompt="Duck!")["requests"]
    assert held["needs"] == "approval"
    assert ana.all_she_sees() == before
    gm.approve()
    assert [(it["sheet"], it["prompt"]) for it in gm.requests] == [("brakka", "Duck!"), ("lurker", "Duck!")]
    assert [it["sheet"] for it in ana.requests] == ["brakka"]


def test_undoing_a_move_takes_the_blast_that_caught_the_figure_there_and_no_other(gm):
    moved = gm("place", sheet="beast", x=6, y=7)["event"]["id"]
    caught = gm("play", **DODGE, area=BLAST, seed=1)["event"]["id"]
    gm("play", **DODGE, area={"circle": {"x": 4, "y": 4, "radius": 1}}, seed=1)
    assert caught in gm("undo", event=moved, cascade=True)["event"]["targets"]
    assert tokens(gm)["beast"] == (12, 5)


def test_an_ambusher_on_the_board_is_not_one_of_everyone(gm, ana):
    ambush(gm, x=20)
    gm("play", action="start-encounter", seed=1)
    assert {turn["id"] for turn in gm("show")["order"]["turns"]} == {"brakka", "beast"}


def test_a_secret_sheet_takes_its_token_along_when_it_gives_up_its_id(gm, ana):
    ambush(gm)
    gm("add", sheets={"lurker": {"name": "Decoy"}})
    assert tokens(gm)["lurker_secret"] == (6, 5)
    assert "lurker" not in tokens(gm)
    assert set(tokens(ana)) == {"brakka", "beast"}
