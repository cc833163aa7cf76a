"""A policy's sentence must be short, and above all true."""

import random
from itertools import product

import pytest

from rulewright.odds.results.odds import FieldWords, Words
from rulewright.reports.advice import boxes as policy_boxes
from rulewright.reports.advice.sentences import Advice


def rows(best, *ranges):
    return [[*situation, best(*situation)] for situation in product(*ranges)]


WORDS = Words(
    {"hero": "Ann", "foe": "Ogre"},
    {
        f"{owner}.{name}": FieldWords(owner, name.title(), "D" * (name == "wounds"))
        for owner in ("hero", "foe")
        for name in ("luck", "health", "mood", "wounds", "down")
    },
)
D6 = range(1, 7)


@pytest.mark.parametrize(
    ("fields", "policy", "sentence"),
    [
        ([], [["keep"]], "Always keep."),
        (["dice"], rows(lambda die: "reroll" if die < 4 else "keep", D6), "Reroll on 1 to 3. Otherwise keep."),
        (
            ["dice", "hero.luck"],
            rows(lambda die, luck: "reroll" if die < 3 + luck else "keep", D6, (1, 2)),
            "Reroll on 1 to 3; with 2 Luck, on 4 too. Otherwise keep.",
        ),
        (
            ["foe.health", "hero.mood"],
            rows(lambda hp, mood: "flee" if hp > 4 and mood == "glum" else "keep", D6, ("glum", "bold")),
            "Flee with Ogre's Health at 5 or more and Mood glum. Otherwise keep.",
        ),
        (["rounds"], rows(lambda played: "keep" if played else "flee", range(4)), "Flee in round 1. Otherwise keep."),
        (["foe.down"], [[False, "keep"], [True, "loot"]], "Loot while Ogre is down. Otherwise keep."),
        (["hero.wounds"], [[(1,), "keep"], [(1, 3), "flee"]], "Flee with Wounds (D1, D3). Otherwise keep."),
        (["dice"], rows(lambda die: die == 6, D6), "Say no on 1 to 5. Otherwise say yes."),
        (["dice"], rows(lambda die: "keep" if die % 2 else "reroll", range(20)), ""),
    ],
)
def test_sentences(fields, policy, sentence):
    entry = {"who": "hero", "fields": fields, "rows": policy, "options": ("keep", True), "more": 0}
    assert Advice(WORDS, [], entry).rule() == sentence


def test_the_clauses_cover_an_option_and_nothing_else():
    chance, told = random.Random(1), 0
    for _ in range(200):
        situations = chance.sample(list(product(range(4), range(3), "ab")), 9)
        best = {situation: chance.random() < 0.3 for situation in situations}
        values = [sorted({situation[at] for situation in best}) for at in range(3)]
        boxes = policy_boxes.cover(True, best, values)
        if len(boxes) <= policy_boxes.MOST_CLAUSES:
            told += 1
            assert best == {each: any(all(each[at] in box[at] for at in box) for box in boxes) for each in best}
    assert told > 150


def test_of_equal_first_options_the_best_is_the_one_that_the_rule_names():
    tie = {"options": [{"option": "no", "value": 1}, {"option": "yes", "value": 1}], "best": "no"}
    policy = {"who": "hero", "fields": [], "rows": [], "options": ("no", "yes"), "more": 0}
    assert Advice(WORDS, [tie], policy).best(tie) == "no"
    assert Advice(WORDS, [tie], policy | {"order": ["yes"]}).best(tie) == "yes"
