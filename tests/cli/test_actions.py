"""Actions as commands: words, flags, names and dice."""

import json
from pathlib import Path

import pytest

from rulewright.catalog import game
from rulewright.core.described import actions_of

VARIANT = '''
from typing import Annotated
from rulewright import About, Sheet, action
from rulewright.catalog import game

class Clashing(game("lf2")):
    name = "clashing"

    @action
    def note(self, kid: Sheet, *, seed: int = 0, loud: Annotated[bool, About(short="h")] = False) -> None:
        """Take note."""
        kid.fear = seed + loud

    @action
    def stumble(self, kid: Sheet) -> None:
        """Hit a fault."""
        kid.fear = 1 // 0
'''


@pytest.mark.parametrize(
    ("line", "args", "each"),
    [
        ('quiz maya feet -q "fleet of foot"', {"kid": "maya", "stat": "feet", "qualities": ["Fleet of Foot"]}, None),
        ("QUI MA Fe -q fl,br", {"kid": "maya", "stat": "feet", "qualities": ["Fleet of Foot", "Brave"]}, None),
        ("quiz --stat feet maya -d -2", {"kid": "maya", "stat": "feet", "difficulty": -2}, None),
        ("quiz maya s feet --high-stakes", {"stat": "feet", "high_stakes": True}, ["maya", "sam"]),
        ("quiz --all feet", {"stat": "feet"}, ["maya", "sam", "theo", "june"]),
        ("fear-check maya sam", {}, ["maya", "sam"]),
        ("fear_check sam,maya", {}, ["sam", "maya"]),
        ("fear-check maya MAYA", {"kid": "maya"}, None),
        ("fear-check --all --no-partial-discharge", {"partial_discharge": False}, ["maya", "sam", "theo", "june"]),
        ("test maya sp sam", {"kid": "maya", "stat": "spirit", "opponent": "sam"}, None),
        ("test maya theo hands --rating 3", {"stat": "hands", "rating": 3}, ["maya", "theo"]),
        (
            "test maya feet theo --opponent-qualities clu",
            {"kid": "maya", "stat": "feet", "opponent": "theo", "opponent_qualities": ["Clumsy"]},
            None,
        ),
        ("hurt maya sam 1d2 + 1", {"boxes": {"roll": "1d2 + 1"}}, ["maya", "sam"]),
        ("quiz maya feet -d -d4", {"kid": "maya", "stat": "feet", "difficulty": {"roll": "-d4"}}, None),
        ("hurt maya 3", {"kid": "maya", "boxes": 3}, None),
        ("add-condition sam lost a shoe, again", {"sheet": "sam", "condition": "lost a shoe, again"}, None),
        ("rename maya Maya Jones", {"sheet": "maya", "name": "Maya Jones"}, None),
        ("set maya fear=3 name=007", {"sheet": "maya", "values": {"fear": 3, "name": "007"}}, None),
        (
            "set maya feet+=1 pos-=brave neg= just=yes",
            {
                "sheet": "maya",
                "values": {"feet": 4, "positive": ["Fleet of Foot"], "negative": [], "just_failed_fear": True},
            },
            None,
        ),
        (
            'create zoe --age 9 --positive "Small, but fierce;"',
            {"kid": "zoe", "age": 9, "positive": ["Small, but fierce"]},
            None,
        ),
    ],
)
def test_words_become_inputs(kids, line, args, each):
    event = kids.json(line)["event"]
    assert (event["args"], event["each"]) == (args, each)


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("react warriors --hazard tram", {"target": "warriors", "hazard": "trample"}),
        ("react tribal primal 2", {"target": "warriors", "stat": "primal", "difficulty": 2}),
        (
            "power walker trample warriors brakka",
            {"user": "walker", "power": "Trample", "targets": ["warriors", "brakka"]},
        ),
        ("attack brakka wooly bone axe", {"attacker": "brakka", "target": "walker", "using": "Bone Axe"}),
        ("defend brakka ilse --distance .5", {"defender": "brakka", "ally": "ilse", "distance": 0.5}),
        ("check brakka fierce", {"target": "brakka", "stat": "fierce"}),
        ("next", {}),
    ],
)
def test_words_become_inputs_in_a_fight(fight, line, args):
    assert fight.json(line)["event"]["args"] == args


def test_a_thing_is_named_by_its_label(fight):
    fight("set brakka wounds=2,1")
    assert "Choose D2 or D1" in fight.fails("treat brakka D3")
    assert fight.json("treat brakka d1")["event"]["args"]["wound"] == "D1"
    fight("reorder orrin before ilse")
    order = [turn["id"] for turn in fight.json("show")["order"]["turns"]]
    assert order.index("orrin") + 1 == order.index("ilse")


def test_parts_of_a_sheet_can_be_set(fight):
    fight("""set brakka attacks.1.bonus=3 'attacks+={name="Kick"}' morale=4""")
    brakka = fight.sheet("brakka")
    assert [(it["name"], it["bonus"]) for it in brakka["attacks"]] == [("Bone Axe", 3), ("Kick", 0)]
    assert brakka["resolve"] == 4


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("quiz maya s", "'s' could be smarts or spirit"),
        ("quiz mya feet", "Did you mean 'maya'?"),
        ("quiz maya", "stat is missing"),
        ("quiz maya feet -q tall", "Maya has no Quality 'tall'"),
        ("quiz maya feet --dificulty 1", "--difficulty"),
        ("qiuz maya feet", "Did you mean 'quiz'?"),
        ("hurt maya 2.5", "whole number"),
        ("hurt maya -1", "not -1"),
        ("quiz", "give maya, sam, theo or june. Type: quiz KID... STAT"),
        ("create zoe", "Type: create KID --age AGE"),
        ("create zoe agee=9", "Did you mean 'age'?"),
        ("create MAYA --age 9", "in use"),
        ("hurt maya smm 2", "Did you mean 'sam'?"),
        ("quiz maya feet -q brave --dice 2 3", "--dice 2,3"),
        ("show -c kids.rulewright", "Put it before the command"),
        ("export kids.csv", "sheets, campaign or log"),
        ("hurt maya 1 2", "'2' is one word too many"),
        ("fear-check maya --all", "not both"),
        ("fear-check maya nobody", "'nobody'"),
        ("set maya fear", "name=value"),
        ("set maya fera=1", "Did you mean 'fear'?"),
        ("set maya name+=1", "needs a number or a list"),
        ("set maya fear.1=1", "only a table or a list has parts"),
        ("set maya positive.9=Tall", "items 1 to 2"),
        ("quiz maya feet --dice 7", "no face 7"),
        ("quiz maya feet --dice 1,2", "left over"),
        ("quiz maya feet --dice two", "no face 'two'"),
        ("quiz maya feet --dice 1 --seed 1", "can't go with"),
        ("fear-check maya --dice 1", "Add the faces to --dice"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(kids, line, told):
    before = kids.json("log")
    assert told in kids.fails(line)
    assert kids.json("log") == before


def test_a_script_gets_its_error_as_json(kids):
    error = json.loads(kids.fails("quiz maya feet -q brave --dice 1 --json"))["error"]
    assert (error["code"], error["count"], error["sides"]) == ("need_dice", 1, 6)


def test_entered_faces(kids):
    kids("set maya ticks=5")
    assert "Spirit 3 + die 2 = 5, needs 7: fails" in kids("fear-check maya --dice 2,3")
    assert kids.sheet("maya")["fear"] == 1


@pytest.mark.parametrize("dice", ["4s", "'4 successes'", "successes=4", "7,8,9,0,1"])
def test_entered_successes(fight, dice):
    assert fight.json(f"check warriors primal --dice {dice}")["outcome"]["successes"] == 4


def test_a_seed_repeats(fight):
    first, again, other = (fight.json(f"check brakka fierce -b 20 --seed {n}")["event"]["pools"] for n in (1, 1, 2))
    assert first == again != other


def test_real_dice_are_asked_for_pool_by_pool(kids):
    ran = kids.run("fear-check maya -q brave --ask --json", typed="9 1\n\n1\n2\n4\n")
    assert [pool["faces"] for pool in json.loads(ran.out)["event"]["pools"]] == [[1, 2], [4]]
    for words in ("roll 2d6, keeping the higher", "no face 9", "Type the faces", "1 more:", "roll 1d6"):
        assert words in ran.err


def test_the_keyboard_takes_a_count_or_faces_or_rolls(fight):
    assert fight.json("check warriors primal --ask", "6\n3\n")["outcome"]["successes"] == 3
    assert fight.json("check warriors primal --ask", "7 7\n2s\n1 0 2\n")["outcome"]["successes"] == 3
    assert len(fight.json("check warriors primal --ask --dice 7", "r\n")["event"]["pools"][0]["faces"]) == 5


def test_notices_come_before_the_roll(cli):
    cli("demo lf1")
    assert "No die can pass this for June.\nJune" in cli.run("quiz june muscle --ask", "1\n").err


def test_unanswered_dice_change_nothing(kids):
    assert "nothing has changed" in kids.fails("fear-check maya --ask", "1\n")
    assert kids.sheet("maya")["just_failed_fear"] is False


def test_secret_and_hidden(fight):
    assert "[secret]\n" in fight("check walker fierce --secret")
    fight("summon wooly --id second --hidden")
    assert fight.json("show")["hidden"] == ["walker", "second"]


@pytest.mark.parametrize("name", ["lf1", "lf2", "acid-age"])
def test_every_action_is_listed_and_has_help(cli, name):
    cli(f"new x.rulewright --rules {name}")
    listing = cli("--help")
    for action in actions_of(game(name)).values():
        assert f" {action.name} " in listing
        text = cli(f"do {action.name} --help")
        assert all(each.upper() in text or f"--{each.replace('_', '-')}" in text for each in action.inputs)


def test_a_built_in_and_an_action_share_a_name(fight):
    assert fight("check") == "fight.rulewright is sound.\n"
    assert fight.json("check") == {"problems": []}
    assert "Brakka, Fierce" in fight("check --json brakka fierce")
    assert "Brakka, Fierce" in fight("do che brakka fierce")
    assert fight.json("check --secret brakka fierce")["event"]["action"] == "check"


def test_a_variant_whose_names_clash_with_ours(cli):
    Path("clashing.py").write_text(VARIANT, encoding="utf-8")
    script = "add maya age=9\ndo note maya --input-seed 2 --loud\nstumble maya\nshow maya --json\n"
    cli("--load clashing.py new x.rulewright --rules clashing")
    assert "--load clashing.py" in cli.apart("quiz", "maya", "feet").err
    assert "--input-seed" in cli("--load clashing.py rules actions")
    ran = cli.run("--load clashing.py play", script)
    assert json.loads(ran.out.splitlines()[-1])["sheets"]["maya"]["fear"] == 3
    assert (ran.status, "ZeroDivisionError" in ran.err, "Traceback" in ran.err) == (1, True, False)


def test_a_new_sheet_is_called_what_was_typed(kids):
    kids("create 'Mary Jane' age=8 spirit=3 positive=Brave positive=Quick")
    kids("create Zoë --age 8 --name Zo")
    mary = kids.sheet("mary_jane")
    assert (mary["name"], mary["spirit"], mary["positive"]) == ("Mary Jane", 3, ["Brave", "Quick"])
    assert kids.sheet("zoe")["name"] == "Zo"


def test_free_text_may_look_like_an_input(kids):
    kids("write-notes maya notes=secret")
    assert kids.sheet("maya")["notes"] == "notes=secret"


def test_a_missing_input_lists_the_campaigns_choices(fight):
    assert "or Wooly Walker" in fight.fails("summon")


def test_an_input_may_adjust_the_sheets_own_value(kids):
    kids("set maya points=2")
    kids("spend maya positive+=Quick positive-=fleet hands+=1")
    maya = kids.sheet("maya")
    assert (maya["positive"], maya["hands"], maya["points"]) == (["Brave", "Quick"], 3, 1)
    assert "new value" in kids.fails("quiz maya feet difficulty+=1")
