"""Groups, repeats, functions, names and sheet values, and what people type by habit from other rollers."""

import re

import pytest

from rulewright import Invalid, Random, TooBig, notation
from rulewright.dice.notation.other_rollers import looks_like_roll
from rulewright.dice.rollers import Entered

SHEET = {"feet": 3, "hands": -1, "damage": "1d6+@feet", "name": "Maya", "asleep": True}


def roll(text, *faces):
    dice = Entered(faces)
    outcome = notation.roll(text, dice, values=SHEET)
    dice.finish()
    return outcome, dice.pools


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("{1d8!, 1d6!}kh1", [8, 3, 4], "{[8!, 3] = 11, [4] dropped} → 11"),
        ("(1d8, 1d6+1, 2) dl1", [1, 5], "{[1] dropped, [5] + 1 = 6, 2} → 8"),
        ("{1d12 + 1d10 + 2d8}kh2", [3, 9, 8, 1], "{[3 dropped] + [9] + [8, 1 dropped]} → 17"),
        ("repeat(2d6, 3)cs>=7", [1, 2, 3, 4, 5, 6], "{[1, 2] = 3, [3, 4] = 7*, [5, 6] = 11*} → 2"),
        ("max(1d4-2, 1) + abs(1d4-4)", [1, 2], "max([1] - 2, 1) + abs([2] - 4) → 3"),
        ("(1d4)d6", [2, 5, 6], "([2]) then [5, 6] → 11"),
        ("(1+1)d10", [5, 6], "[5, 6] → 11"),
        ("2d(1d4)!", [3, 3, 1, 2], "([3]) then [3!, 1, 2] → 6"),
        ("3dF", ["+", "-", 0], "[+, −, 0] → 0"),
        ("3d{0,0,1,2}", [0, 2, 2], "[0, 2, 2] → 4"),
        ("4d10cs>=7f1", [7, 1, 1, 5], "[7*, 1 fails, 1 fails, 5] → -1"),
        ("2d10 cs>=7 df1", [7, 8], "[7*, 8*] → 2"),
        ("(1d20 >= 11) * 2d6", [3, 4, 4], "([3] >= 11) * [4, 4] → 0"),
        ("if(1d20+5 >= 15, 2d6, 0)", [9], "if([9] + 5 >= 15, …, 0) → 0"),
        ("let a = 1d6+1; 2d10cs<(a) + a", [4, 4, 5], "let a = [4] + 1; [4*, 5] + 5 a → 6"),
        ("1d6r2r4r6", [2, 4, 2, 6, 3], "[2→4→2→6→3] → 3"),
        ("1d6rr6", [6, 1], "[6→1] → 1"),
        ("1d6ro1ro2", [1, 2], "[1→2] → 2"),
        ("1d6!5!6", [6, 5, 1], "[6!, 5!, 1] → 12"),
        ("1d6e5!", [6, 5], "[6!, 5] → 11"),
        ("2d6r1 >= 9", [4, 5], "[4, 5] >= 9 → 1"),
        ("1d6r!=5", [1, 6, 5], "[1→6→5] → 5"),
        ("4d6 drop lowest + 1", [1, 2, 3, 4], "[1 dropped, 2, 3, 4] + 1 → 10"),
        ("3d6, keep the best two", [1, 2, 3], "[1 dropped, 2, 3] → 5"),
        ("1d20 adv + 5", [3, 17], "[3 dropped, 17] + 5 → 22"),
        ("d20 with Disadvantage", [3, 17], "[3, 17 dropped] → 3"),
        ("1d6 + @Feet + @{hands}", [4], "[4] + 3 feet + -1 hands → 6"),
        ("@feet d6cs>@feet", [3, 4, 5], "[3, 4*, 5*] → 2"),
        ("(@hands)d6 + @damage", [2], "[] + ([2] + 3 feet) damage → 5"),
    ],
)
def test_forms(text, faces, shown):
    assert roll(text, *faces)[0].story().startswith(f"{text}: {shown}. Read as ")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{d8, d6}kh1", "the sum of the totals of (one 8-sided die; one 6-sided die) (keep the highest)"),
        ("{d8+2d6}kh2", "the sum of the dice of (one 8-sided die; two 6-sided dice) (keep the highest 2)"),
        ("repeat(d6, 6)cs>=5", "six rolls of (one 6-sided die) (count those showing 5 or more)"),
        ("(d4)d6", "the sum of as many 6-sided dice as (one 4-sided die)"),
        ("d{0,1}", "one die with the faces 0, 1"),
        ("2d10cs>7f1", "two 10-sided dice (count those showing more than 7, less one for each showing 1)"),
        ("if(d6 > 3, 2, 0)", "(if one 6-sided die is more than 3, then 2; otherwise 0)"),
        (
            "let a=d4; d6ro<(a)",
            "a is one 4-sided die, rolled once; then one 6-sided die (reroll any showing less than a",
        ),
        ("d6r2r4", "one 6-sided die (reroll any showing 2 or 4, until none does)"),
        ("d66", "one 66-sided die (for tens and units, write 10*d6+d6)"),
        ("d6!>6", "one 6-sided die (on more than 6 [no face is: write >=6 to include 6]"),
    ],
)
def test_readings(text, words):
    assert f"Read as {words}" in notation.roll(text, Random(1)).story()


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        ("4d6kh3", [1, 4, 5, 6], ["(1), 4, 5, 6"]),
        ("2d6r1", [1, 3, 1, 2], ["(1), 3", "(1)", "2"]),
        ("2d6!!kl1", [6, 2, 3], ["(6), 2", "(3)"]),
        ("2d6!kh2", [6, 2, 3], ["6, (2)", "3"]),
        ("{2d4, d8}kh1", [1, 2, 8], ["(1), (2)", "8"]),
        ("min(d4, d8)", [3, 2], ["(3)", "2"]),
        ("3d10cs>=7f1", [7, 1, 5], ["7, 1, (5)"]),
    ],
)
def test_the_log_knows_which_dice_counted(text, faces, told):
    def marks(pools):
        return [", ".join(die.text if die.counted else f"({die.text})" for die in pool.shown()) for pool in pools]

    assert marks(roll(text, *faces)[1]) == told
    in_a_rule = Entered(faces)
    in_a_rule.total_of(text, None, "Roll")
    assert marks(in_a_rule.pools) == [", ".join(told)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("6d10!>=9>=8", "6d10!>=9cs>=8 to count matching dice, or (6d10!>=9)>=8"),
        ("6d10r1>7", "6d10r1cs>=7"),
        ("5d10kh3>=7", "5d10kh3cs>=7"),
        ("(3d10>7)*2", "3d10cs>=7"),
        ("{3d6, 2d8}>7", "{3d6,2d8}cs>=7"),
        ("10d10>7f1", "10d10cs>=7f1"),
        ("1d6>=4!", "1d6!cs>=4"),
        ("1d6 >= 4!", "1d6!cs>=4"),
        ("5d10>=8!>=9+1", "5d10!>=9cs>=8"),
        ("4d6r1>=4!!", "4d6r1!!cs>=4"),
        ("6d6>=5r1", "6d6r1cs>=5"),
        ("5d10>=7f1!", "5d10!cs>=7f1"),
        ("5d10cs>=7kh3", "5d10kh3cs>=7"),
        ("5d10f1", "must follow cs"),
        ("4d6k>3", "4d6kh3"),
        ("{3d20+5}cs>21", "could be for the dice or for the total"),
        ("(2d6+1d8)kh2", "{2d6+1d8}kh2"),
        ("{d8, d6}!", "straight after the dice"),
        ("max(3d6)", "3d6kh1"),
        ("repeat(6, 4d6)", "the roll first"),
        ("if(d6 > 3, 1)", "if(1d20 >= 11, 2d6, 0)"),
        ("maxx(1d8!,1d6!)", "Did you mean 'max'"),
        ("let a = d6; b", "no name or function 'b'"),
        ("let d6 = 3; d6", "can't be a name"),
        ("let a = d6; 2d6 a", "2d6 + a"),
        ("2d10cs<(1d6+1)", "let a = 1d6+1; 2d10cs<(a)"),
        ("3d6 ie", "3d6!"),
        ("3d6 exploding", "3d6!"),
        ("2d6 plus 3", "2d6+3"),
        ("2d6 fire minus one", "2d6+3"),
        ("2d6 —1", "Join"),
        ("2d6 ＋1", "Join"),
        ("8d6 halved", "* and /"),
        ("2d6 reroll ones", "2d6r1"),
        ("4d6+1 drop lowest", "4d6dl1+1"),
        ("4d6+1 drop lowest for Strength", "4d6dl1+1"),
        ("5d6kh4 drop highest", "4d6dl1+1"),
        ("2d20kh1 dis", "2d20kl1+5"),
        ("3d6 exploding for damage", "3d6!"),
        ("2 d6r1>=5", "2d6r1cs>=5"),
        ("4d6 without the lowest", "4d6dl1+1"),
        ("4d6-L", "4d6dl1"),
        ("1d4d6", "(1d4)d6"),
        ("if(1d20!=1, 2d6, 0)", "(1d20) != 1"),
        ("4d6 keep 3", "4d6kh3"),
        ("1d20+5 adv", "2d20kh1+5"),
        ("1d20+5 to hit with advantage", "2d20kh1+5"),
        ("2d20 adv", "2d20kh1"),
        ("1d20+1d4 with advantage", "1d20 adv + 1d4"),
        ("1d20+2d6kh1 with advantage", "1d20 adv + 5"),
        ("4d6kh3 keep highest 2", "4d6kh3+1"),
        ("2d6r1 reroll 2s", "2d6ro<=2"),
        ("2d6r1 reroll sixes", "2d6ro<=2"),
        ("1d6!+2d6 exploding", "3d6!"),
        ("1d4-2 min 1", "max(1d4-2, 1)"),
        ("7d10 diff 6", "7d10cs>=6"),
        ("2d20 d1", "2d20dl1"),
        ("2W6", "2d6"),
        ("W20+1", "d20"),
        ("5k3", "5d10!!kh3"),
        ("6#4d6kh3", "repeat(4d6kh3, 6)"),
        ("6x 4d6kh3", "repeat(4d6kh3, 6)"),
        ("/r 1d20+5", "only the roll: 1d20+5"),
        ("output 3d6", "only the roll: 3d6"),
        ("[highest 3 of 4d6]", "4d6kh3"),
        ("[[1d20]]", "brackets: 1d20"),
        ("floor(1d6/2)", "rounds down"),
        ("3d6!p", "no penetrating dice"),
        ("4d6mi2", "4d6min2"),
        ("4d6pl1", "4d6dl1"),
        ("1d20cs20cf1", "not marked"),
        ("1d20cs>19+5", "1d20+5 for the attack"),
        ("2d20 high", "2d20kh1"),
        ("10d10 8again", "5d10!>=9"),
        ("10d10 vs 7", "10d10cs>=6"),
        ("2d6/2 rounded up", "(2d6+1)/2"),
        ("3 dice", "3d6"),
        ("d100 under 45", "to test the total"),
        ("d00", "d100"),
        ("1d6+@fete", "Did you mean '@feet'"),
        ("1d6 @feet", "1d6 + @feet"),
        ("1d6+@asleep", "no number called @asleep"),
        ("1d6+@name", "neither a number nor a roll"),
    ],
)
def test_no_habit_is_quietly_a_different_roll(text, advice):
    with pytest.raises(Invalid, match=re.escape(advice)):
        roll(text)


@pytest.mark.parametrize(
    "comment",
    [
        *("disarm the trap", "advance", "to take advantage", "keep watch", "drop the rope", "exploding barrel"),
        *("half-orc", "double strike", "high jump", "take the high ground", "for 2 goblins", "@sam", "(for luck)"),
        *("keep high ground", "drop the top hat", "round up the horses", "divide and conquer", "hits"),
    ],
)
def test_words_that_only_look_like_habits_are_comments(comment):
    assert roll(f"1d20 {comment}", 7)[0].to_json() == {"total": 7, "comment": comment}


@pytest.mark.parametrize(
    ("text", "comment", "faces", "total"),
    [
        ("4d6kh3", "drop lowest", [1, 2, 3, 4], 9),
        ("2d20kh1", "advantage", [3, 17], 17),
        ("2d20kl1+5", "to hit with disadvantage", [3, 17], 8),
        ("2d6!", "exploding", [6, 1, 2], 9),
        ("2d6ro1", "reroll ones", [1, 2, 3], 5),
        ("2d6/2", "half damage", [4, 5], 4),
        ("2d10cs>=7", "successes", [7, 2], 1),
        ("2d6kh", "(max damage)", [4, 5], 5),
    ],
)
def test_words_that_describe_what_the_roll_already_does_are_a_comment(text, comment, faces, total):
    assert roll(f"{text} {comment}", *faces)[0].to_json() == {"total": total, "comment": comment}


@pytest.mark.parametrize(
    ("text", "faces"), [("2d6r1>=9", [4, 5]), ("2d6ro<3>8", [4, 5]), ("2d20k>=15", [3, 15]), ("(2d6 >= 7) * 1", [3, 4])]
)
def test_a_test_that_can_only_be_for_the_total_is_read_so(text, faces):
    assert roll(text, *faces)[0].total == 1


@pytest.mark.parametrize(
    "text",
    [
        *("repeat(1, 10001)", "repeat(repeat(1, 101), 100)", "repeat(100d6, 1001)", "(100000+d2)d6", "d(1000000+d2)"),
        *("d{1..10001}", "{" * 51 + "1" + "}" * 51, "let a=1;" * 51 + "a", "let a=99;" + "let a=a*a*a;" * 9 + "a"),
    ],
)
def test_limits(text):
    for attempt in (notation.roll, notation.distribution):
        with pytest.raises(TooBig):
            attempt(text)


@pytest.mark.parametrize("level", ["1+1*-({})[x]", "1>1+1*-{{{},1}}kh1[x]", "1+1*-({})d1[x]", "1+-if(1,{},1)"])
def test_the_deepest_roll_works(level):
    text = "1"
    for _ in range(50):
        text = level.format(text)
    assert list(notation.distribution(text)) == [notation.roll(text).total]


@pytest.mark.parametrize("text", ["d(d2-1)", "let a=d2; d2r<=(a)"])
def test_a_roll_that_can_go_wrong_has_no_odds(text):
    with pytest.raises(Invalid):
        notation.distribution(text)


def test_a_quick_roll_is_refused_before_it_holds_up_the_table():
    assert notation.roll("100000d10!>2", Random(1), quick=True).total > 2_000_000
    for text in ("100000d6" + "dl1" * 20, "100000d1000r>200", "20d1000000r>1"):
        with pytest.raises(TooBig, match="keep the table waiting"):
            notation.roll(text, Random(1), quick=True)


def test_a_mistyped_roll_is_told_from_an_action():
    assert all(map(looks_like_roll, ["max(1d8!,1d6!", "mx(a)", "2W6", "{d8", "d20+", "let a = 3", "4dF"]))
    assert not any(map(looks_like_roll, ["fear-check", "attack", "add2", "end-turn", "lf2"]))
