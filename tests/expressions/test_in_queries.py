from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Invalid, TooBig, load
from tests.odds.asking import odds
from tests.odds.support import seated, step
from tests.properties import examples

RULES = seated(load("lf2"), {"maya": {"age": 9, "spirit": 6, "negative": ["Bed Wetter"]}, "7": {"age": 6}})
WORDS = (
    "maya.fear maya.feeling maya.positive maya.name maya.just_failed_fear 7.age outcome.result outcome.row "
    "outcome.quiz *.fear rounds step count( sum( ( ) , "
    "not and or has == != < <= > >= 1 -2 0.5 1e99 fine success true 'a b' . \" ²"
)


def read(measure):
    """She can't fail this check, so there is one value."""
    ((value, _),) = odds({"steps": [step("fear-check", kid="maya")], "measure": measure}, RULES)["distribution"]
    return value


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("maya.age == 9 or maya.age == 1 and maya.age == 2", True),
        ("maya.kind == kid", True),
        ("(maya.age == 9 or maya.age == 1) and maya.age == 2", False),
        ("not maya.age == 1 and maya.age == 2", False),
        ("not not(maya.age>8.5)", True),
        ("maya.age>-1", True),
        ("outcome.row != 3", False),
        ("not outcome.row < 3", True),
        ("maya.just_failed_fear == false", True),
        ("maya.negative has 'Bed Wetter'", True),
        ("outcome.extras has scream", False),
        ("7.age < maya.age", True),
        ("maya.name == maya", True),
    ],
)
def test_conditions(condition, holds):
    assert read(condition) is holds


def test_lists_are_values_too():
    assert read(["maya.negative", "maya.ticks"]) == [["Bed Wetter"], 1]


@pytest.mark.parametrize("text", ["(" * 500, "not " * 400, "maya.fear" + " " * 5000, "sum(" * 400])
def test_a_huge_condition_is_too_big(text):
    with pytest.raises(TooBig):
        read(text)


PIECES = st.sampled_from(WORDS.split())
TERMS = st.recursive(
    st.sampled_from(WORDS.split()[:12]),
    lambda inner: (
        st.builds("{}{})".format, st.sampled_from(["count(", "sum(", "(", "not ("]), inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["==", ">", "has", "and", "or", ","]), inner | PIECES)
    ),
    max_leaves=4,
)


@examples(50)
@given(st.text() | st.lists(PIECES).map(" ".join) | TERMS, st.sampled_from(["measure", "until", "when"]))
def test_random_text_never_crashes(text, place):
    check = step("fear-check", kid="maya") | ({"when": text} if place == "when" else {})
    with suppress(Invalid, TooBig):
        odds(
            {"steps": [check], "measure": "maya.fear", "repeat": 2} | ({} if place == "when" else {place: text}), RULES
        )
