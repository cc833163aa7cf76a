import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Invalid, NeedDice, Random, RulewrightError, TooBig, notation
from rulewright.dice.notation import rolling
from rulewright.dice.rollers import Entered, faces_of
from rulewright.dice.source import Pool
from tests.properties import examples


def roll(text, *faces, **options):
    dice = Entered(faces)
    outcome = notation.roll(text, dice, **options)
    dice.finish()
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("-7/2", [], -4),
        ("10-2-3*-1", [], 11),
        ("3 D 6 KH 2 + 1", [1, 2, 3], 6),
        ("4d6dh", [1, 2, 3, 4], 6),
        ("2d6dl5", [1, 2], 0),
        ("2d6k0", [1, 2], 0),
        ("1d6 r < 3", [2, 1, 3], 3),
        ("1d6r<(1+2)", [2, 3], 3),
        ("1d6ro<=6", [2, 1], 1),
        ("1d6xo", [6, 6], 12),
        ("1d6xo2", [2, 2], 4),
        ("1d6e2", [2, 2, 6], 10),
        ("1d6x>=5", [5, 1], 6),
        ("1d6!-1", [3], 2),
        ("(1d6!) >= 5", [6, 1], 1),
        ("1d6!>=5 >= 7", [5, 1], 0),
        ("2d6!!kl1", [6, 6, 6, 1, 2], 8),
        ("2d6!r1", [6, 1, 1, 2, 3], 11),
        ("1d6min3r3", [1, 3, 2], 2),
        ("2d6max3", [2, 6], 5),
        ("2dFr=-1", [-1, 1, 0], 1),
        ("2dF!", [1, 0, -1], 0),
        ("3d10 cs >= 7", [7, 6, 10], 2),
        ("3d10cs>7>=1", [7, 7, 7], 0),
        ("1d10", [0], 10),
        ("d20>d20", [3, 2], 1),
        ("4d6kh3>=15", [5, 5, 5, 1], 1),
        ("1d6 − 1", [3], 2),
        ("+".join("1" * 500), [], 500),
        ("-" * 999 + "1", [], -1),
        ("(" * 50 + "1" + ")" * 50, [], 1),
    ],
)
def test_totals(text, faces, total):
    assert roll(text, *faces).total == total


@pytest.mark.parametrize(
    "comment", ["for the door", "max damage", "x-ray", "extra", "vs DC 15", "2nd try", "level-2 spell", "(fire)", "Zoë"]
)
def test_comments(comment):
    assert roll(f"1d6 {comment}", 6).to_json() == {"total": 6, "comment": comment}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("3d10>7", "3d10cs>=7 or 3d10cs>7 to count matching dice, or (3d10)>7"),
        ("1d6x2", "1d6*2 for times 2, or 1d6!2"),
        ("1d6 x 2", "1d6*2"),
        ("(1d6)x2", "(1d6)*2"),
        ("1d6! >= 5", "1d6!>=5 to test each die, or (1d6!) >= 5"),
        ("2d6r >= 7", "(2d6r) >= 7"),
        ("1d20 != 5", "not equal"),
        ("4d6d1", "4d6dl1"),
        ("5d10 t7", "cs>=7"),
        ("2d20+5 kh", "straight after the dice"),
        ("1d8 slashing + 3", "1d8[slashing]"),
        ("1d8 and 1d6", "1d8[slashing]"),
        ("5d10cs7!", "cs must come after"),
        ("1d6!>=1", "xo"),
        ("1<2<3", "one comparison"),
        ("1d6r<(1d4)", "constant"),
        ("1d6*1.5", "whole numbers"),
        ("2d6 3", "Join"),
        ("1d6min", "a number"),
        ("1d6[fire", "closing ]"),
        ("(1d6", "closing )"),
        ("1d6/(2-2)", "divides by 0"),
        ("hello", "Start with dice"),
        (7, "notation must be text"),
    ],
)
def test_a_refusal_says_what_would_work(text, advice):
    with pytest.raises(Invalid, match=re.escape(advice)):
        roll(text)


@pytest.mark.parametrize(
    "text", ["1" * 1001, "100001d6", "60000d6+60000d6", "d1000001", "(" * 51 + "1" + ")" * 51, "20d1000000r>1"]
)
def test_limits(text):
    with pytest.raises(TooBig):
        notation.roll(text, Random(1))


def test_a_chain_stops_at_the_limit():
    assert roll("1d6!", 6, 6, 6, explode_limit=2).total == 18
    assert roll("1d6!!", *[6] * 21).total == 126
    assert roll("1d6xo", 6, explode_limit=0).total == 6


def test_the_story_shows_the_dice_and_the_reading():
    assert roll("4d6r1kh3[might] + 2 for the door", 1, 4, 5, 6, 2).story() == (
        "4d6r1kh3[might] + 2 (for the door): [1→2 dropped, 4, 5, 6] might + 2 → 17. Read as the sum of four "
        "6-sided dice (reroll any showing 1, until none does, then keep the highest 3) [might], plus 2."
    )


def test_real_dice_are_asked_for_chain_by_chain():
    with pytest.raises(NeedDice) as need:
        roll("2d6!", 6, 6)
    assert (need.value.count, need.value.pool.label) == (1, "2d6!, explosion")


def test_a_huge_roll_is_told_briefly_and_can_be_entered_again():
    dice = Random(1)
    outcome = notation.roll("100000d6!r1dl10", dice)
    assert len(outcome.story()) < 700
    assert len(dice.pools) < 200
    assert roll("100000d6!r1dl10", *faces_of(dice.pools)).total == outcome.total


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("-(2d10cs>=7)", [7, 6], "-([7*, 6]) → -1"),
        ("1d6![fire]", [6, 6, 2], "[6!, 6!, 2] fire → 14"),
        ("3d6!+1+1", [1, 1, 6, 6, 2], "[1, 1, 6!, 6!, 2] + 1 + 1 → 18"),
        ("1d6!", [6, 6, 6, 1], "[6!, 6!, 6!, 1] → 19"),
        ("40d6", [1] * 40, f"[{', '.join('1' * 40)}] → 40"),
        ("42d6", [1] * 42, f"[{'1, ' * 40}and 2 more] → 42"),
        ("1d6r1", [1] * 31 + [2], f"[…{'→1' * 29}→2] → 2"),
        ("20d10cs>6", [{"successes": 7}], "[7 of 20] → 7"),
        ("0d10cs>=7", [], "[] → 0"),
    ],
)
def test_how_dice_are_shown(text, faces, shown):
    assert roll(text, *faces).story().startswith(f"{text}: {shown}. Read as ")


@pytest.mark.parametrize("text", ["5d10", "5d10cs7", "5d10cs<7", "5d10r1cs>=7", "5dFcs>0"])
def test_a_count_stands_only_for_a_pool_that_just_counts_high_faces(text):
    with pytest.raises(Invalid, match="needs the faces"):
        roll(text, {"successes": 1})


def test_the_log_gets_each_handful():
    dice = Entered([1, 3, 2, 8, 7])
    notation.roll("2d6r1 + 0d6 + 2d10cs>7", dice)
    assert dice.pools == [
        Pool("total", 2, 6, 0, "", "", "2d6r1", faces=(1, 3), value=4, entered=True, uncounted=(0,)),
        Pool("total", 1, 6, 0, "", "", "2d6r1, reroll", faces=(2,), value=2, entered=True),
        Pool("successes", 2, 10, 8, "", "", "2d10cs>7", faces=(8, 7), value=1, entered=True, uncounted=(1,)),
    ]


@pytest.mark.parametrize("modifier", ["r1", "!1"])
def test_many_waiting_dice_take_no_face_too_many(modifier):
    again = [1] + [2] * 30
    assert roll(f"30d6{modifier}", *[1] * 30, *again).total == (60 if modifier == "r1" else 91)


@pytest.mark.parametrize(("limit", "needs"), [("MAX_FACES", 6), ("MAX_HANDFULS", 3), ("MAX_STEPS", 8)])
def test_a_roll_may_reach_each_limit_but_not_pass_it(monkeypatch, limit, needs):
    monkeypatch.setattr(rolling, limit, needs)
    assert roll("4d6r1min2", 1, 1, 3, 3, 2, 2).total == 10
    monkeypatch.setattr(rolling, limit, needs - 1)
    with pytest.raises(TooBig):
        roll("4d6r1min2", 1, 1, 3, 3, 2, 2)


PIECES = [*"0126dDfF%+-*/()[]<>=!#xekr .é²\n", "kh", "dl", "ro", "xo", "min", "max", "cs", "2d6", "d4", "door"]
PIECES += [*"{},;@a", "let a=", "if(", "max(", "repeat(", "d(", "d{", "!=", "f1", " adv", " drop lowest", "@hit"]


@examples(150)
@given(
    st.tuples(
        st.sampled_from(["", "2d4", "d6", "{d4,", "let a=d4;2d6"]),
        st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(),
    )
)
def test_random_text_never_crashes(parts):
    try:
        outcome = notation.roll("".join(parts), Random(1), values={"a": 2, "hit": "1d4+@a"})
    except RulewrightError as error:
        assert error.code in ("invalid", "too_big")
    else:
        assert f"→ {outcome.total}. Read as " in outcome.story()
