import tomllib

import pytest

from rulewright import Invalid
from rulewright.expressions.parsing import parse
from rulewright.house_rules import choose
from rulewright.house_rules.format.english import in_english
from rulewright.protocol import answer
from rulewright.reports.before_now import page
from rulewright.reports.differences import differences, same_game
from rulewright.reports.writing import as_html
from tests.house_rules.support import house

SHAKEN = """
[fields.luck]
start = 2
high = 3

[[before]]
action = "quiz"
when = "kid.ticks >= 5"
args = { negative = "negative + 1" }
"""


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("outcome.result == success and kid.age < 8", "the result is success and the kid's Age is under 8"),
        ("a - (b + 1) * 2", "a − ((b + 1) × 2)"),
        ("(a or b) and not c", "(a is true or b is true) and it is not so that c is true"),
        ("max(a / 2, options.die)", "the higher of (a ÷ 2 (rounded down)) and the option Die"),
    ],
)
def test_expressions(text, said):
    assert in_english(parse(text), {}) == said


def test_a_diff_says_what_a_mechanic_changes():
    quiz = "Roll a die and add a stat, to reach 7."
    hook = "Before Quiz, if the kid's Ticks is at least 5: its negative goes up by 1."
    assert [(each.title, each.before, each.now) for each in differences(house(""), house(SHAKEN))] == [
        ("Luck", "", "Every kid has Luck, a number from 0 to 3, starting at 2."),
        ("Quiz", quiz, f"{quiz}\n{hook}"),
    ]
    [changed] = differences(house(SHAKEN), house(SHAKEN.replace(">= 5", ">= 7")))
    assert ("least 5" in changed.before, "least 7" in changed.now) == (True, True)


def test_two_games_with_house_rules_are_still_two_games():
    assert not same_game(house("[fields.luck]"), house("[fields.luck]", "acid-age"))


def test_text_stays_text_on_the_page():
    text = "extends = 'lf2'\nname = '<i>'\n[actions.a]\nlabel = '<i>'\nhelp = '<i>'\nsteps = [{ say = '<i>{{ 7*7 }}' }]"
    html = as_html(page(choose("lf2"), choose(tomllib.loads(text))))
    assert ("<i>" in html, "&lt;i&gt;{{ 7*7 }}" in html) == (False, True)


def test_a_new_action_does_nothing_under_the_old_rules():
    new = {"extends": "lf2", "actions": {"rest": {"steps": [{"set": "who.fear", "to": "who.fear - 1"}]}}}

    def compared(action):
        steps = [{"action": action, "args": {"who": "maya"}}]
        question = {"sheets": {"maya": {"age": 9, "fear": 3}}, "steps": steps, "measure": "maya.fear"}
        return answer({"op": "compare", "sides": ["lf2", {"rules": new}], **question})["sides"]

    assert [(side["mean"], side["dropped"]) for side in compared("rest")] == [("3", ["action rest"]), ("2", [])]
    with pytest.raises(Invalid, match="no lf2 action 'rst'"):
        compared("rst")
