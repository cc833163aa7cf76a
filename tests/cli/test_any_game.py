"""Games that we did not write, in one Python file or as house rules: their dice, choices, fields and actions."""

from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from rulewright.cli.invocation import Invocation
from rulewright.cli.root import root

GAME = '''
import rulewright as rw

SKILL = rw.Die("Skill", ("", "hit", "hit hit", "hit edge"))


class Hero(rw.Sheet, kw_only=True):
    luck: int = 2
    score: int = 0
    card: str = ""


class Parlour(rw.Ruleset):
    name = "parlour"
    kinds = (Hero,)

    @rw.action
    def best(self, hero: Hero) -> None:
        """Keep two of three."""
        hero.score = sum(self.dice.faces(3, 6, hero, "Best", keep=2))

    @rw.action
    def strike(self, hero: Hero) -> None:
        """Count hits, then add Fate dice."""
        hero.score = self.dice.symbols({SKILL: 2}, hero, "Strike")["hit"] + self.dice.total_of("3dF", hero, "Fate")

    @rw.action
    def cut(self, hero: Hero) -> None:
        """Draw a card."""
        hero.card = self.dice.draw(("4S", "7", "Queen of Cups", "R"), hero, "Cut")

    @rw.action
    def attempt(self, hero: Hero) -> None:
        """Roll, perhaps again, and then bet."""
        face = self.dice.die(6, hero, "Attempt")
        if hero.luck and self.choose(hero, "Spend Luck?", ("keep", "reroll")) == "reroll":
            hero.luck -= 1
            face = self.dice.die(6, hero, "Reroll")
        hero.score = face * 2 if self.choose(hero, "Double?", (False, True)) else face
'''
CHARMS = """
extends = "lf2"
fields.luck = { help = "Shakes off a fright.", start = 2, high = 3 }
actions.rub-charm = { inputs = { cost = "number" }, steps = [{ set = "who.luck", to = "who.luck - cost" }] }
after = [{ action = "fear-check", steps = [{ set = "kid.luck", to = "kid.luck + 1" }] }]
"""


@pytest.fixture
def parlour(cli):
    Path("parlour.py").write_text(GAME, encoding="utf-8")
    cli("--load parlour.py new x.rulewright --rules parlour")
    cli("add Ann")
    return cli


def test_faces_are_shown_though_the_story_has_none(parlour):
    assert "\n  Ann: Best: 5, (1), 4\n" in parlour("best ann --dice 5,1,4")
    assert "Ann: Best: 5, (1), 4" in parlour("log")
    assert "Best 5, (1), 4" in parlour("export log")


@pytest.mark.parametrize("dice", ["'Edge Hit,blank,+,+,0'", "'hit edge; blank; ++0'", "'hit edge,blank,1 1 0'"])
def test_dice_are_entered_as_they_look(parlour, dice):
    out = parlour(f"strike ann --dice {dice}")
    assert ("hit edge, blank" in out, "+, +, 0" in out, parlour.sheet("ann")["score"]) == (True, True, 3)


def test_the_prompt_lists_the_faces_and_takes_them_one_by_one(parlour):
    asked = parlour.run("strike ann --ask", "hit hit\nmiss\nhit\n- - +\n").err
    assert ("blank, hit, hit hit, hit edge" in asked, "no face 'miss'" in asked) == (True, True)
    assert parlour.sheet("ann")["score"] == 2


@pytest.mark.parametrize("card", ["4S", "7", "Queen of Cups", "R"])
def test_a_card_is_entered_by_its_name(parlour, card):
    assert parlour.json(f"cut ann --dice '{card.lower()}'")["sheets"]["ann"]["card"] == card
    assert parlour.json("cut ann --ask", f"{card}\n")["event"]["pools"][0]["faces"] == [card]


@pytest.mark.parametrize("dice", ["--dice 2,5", "--dice 2 --ask"])
def test_choices_are_answered_in_order(parlour, dice):
    out = parlour(f"attempt ann {dice} --choose RE --choose y --choose spare", "5\n")
    assert "  Ann: Attempt: 2\n  Ann: Reroll: 5\n  Ann: Spend Luck? reroll\n  Ann: Double? yes\n" in out
    assert (parlour.sheet("ann")["score"], parlour.json("show")["requests"]) == (10, [])
    assert "Ann: Double? yes" in parlour("export log")


def test_a_choice_is_asked_under_the_dice_so_far(parlour):
    asked = parlour.run("attempt ann --ask", "4\nmaybe\nreroll\n4\n\n").err
    assert "Ann: Attempt: 4\nAnn: Spend Luck? (keep or reroll)\n" in asked
    assert ("'maybe' is not on offer" in asked, "Ann: Reroll: 4\nAnn: Double? (no or yes)" in asked) == (True, True)
    assert (parlour.sheet("ann")["score"], parlour.sheet("ann")["luck"]) == (4, 1)


def test_with_nobody_to_ask_it_waits_and_keeps_its_dice(parlour):
    out = parlour("attempt ann --dice 1")
    assert ("Ann: Attempt: 1" in out, "`rulewright answer CHOICE`" in out) == (True, True)
    assert "Spend Luck? (keep or reroll)" in parlour("show")
    assert "not on offer" in parlour.fails("answer push")
    for walking_away in ("attempt ann --seed 1", "answer --cancel", "attempt ann --dice 6"):
        parlour(walking_away)
    assert "Double?" in parlour("answer reroll --dice 1")
    assert [pool["faces"] for pool in parlour.json("answer yes")["event"]["pools"]] == [[1], [1]]
    assert "Nothing is waiting" in parlour.fails("answer yes")
    parlour("undo")
    assert (parlour.sheet("ann")["luck"], parlour.json("show")["requests"]) == (2, [])


def test_one_of_several_requests_is_named(parlour):
    parlour("add Bo")
    first = parlour.json("attempt ann --dice 3 --choose keep")["waiting"]["id"]
    assert "--request" in parlour("attempt bo")
    assert f"{first}  Attempt: Ann" in parlour.fails("answer no")
    assert parlour.json(f"answer no --request {first[:8]}")["sheets"]["ann"]["score"] == 3


def test_she_is_asked_again_only_if_the_question_has_changed(parlour):
    parlour("play", "attempt ann --dice 3\nset ann luck=1")
    assert "Double?" in parlour("answer keep")
    assert parlour.json("attempt ann --choose keep --choose no")["sheets"]["ann"]["score"] == 3


def test_amending_asks_only_the_new_choices(parlour):
    parlour("play", "add Bo luck=0\nattempt bo --dice 3 --choose yes")
    assert "--choose" in parlour.fails("amend hero=ann")
    event = parlour.json("amend hero=ann --choose reroll --choose no")["event"]
    assert [choice["answer"] for choice in event["choices"]] == ["reroll", False]


def test_a_house_rules_counter_and_action_are_like_the_games_own(cli):
    Path("charms.toml").write_text(CHARMS, encoding="utf-8")
    Path("party.csv").write_text("Name,Age,Luck\nMaya,9,3", encoding="utf-8")
    cli("new x.rulewright --rules charms.toml")
    cli("play", "import party.csv\nrub maya 1d2 --dice 2\noptions tick_limit=8\nexport campaign all.json")
    assert "Luck 1" in cli("show maya")
    assert '"luck": 1' in cli("export sheets --format json")
    assert "luck must be a whole number from 0 to 3" in cli.fails("set maya luck=4")
    assert "After Fear check" in cli("rules fear-check")
    assert "After Fear check" not in cli("rules quiz")
    assert "Shakes off a fright. 0 to 3." in cli("rules luck")
    shell = ShellComplete(root, {"obj": (invocation := Invocation())}, "rulewright", "")
    offered = [
        [item.value for item in shell.get_completions(*typed)] for typed in (([], "rub"), (["set", "maya"], "lu"))
    ]
    invocation.close()
    assert offered == [["rub-charm"], ["luck="]]
    cli("restore all.json copy.db")
    assert cli.json("-c copy.db rub maya 1")["sheets"]["maya"]["luck"] == 0
