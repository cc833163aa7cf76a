"""A game in one file, whose story prints no dice: its faces, cards and choices in the terminal."""

import sys
from pathlib import Path

import pytest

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


@pytest.fixture
def parlour(cli, monkeypatch):
    monkeypatch.setattr(sys.modules["rulewright.catalog.games"], "_variants", {})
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
