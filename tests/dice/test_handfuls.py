"""The calls that give a rule more than one number: their odds, real dice, kept dice and looks."""

from collections import Counter
from fractions import Fraction
from itertools import islice, product

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Dice, Die, Invalid, NeedDice, NotAllowed, Random, TooBig, notation
from rulewright.common.budget import Budget
from rulewright.dice.forcing import nudges
from rulewright.dice.handful_odds import pool_odds
from rulewright.dice.pool import Pool
from rulewright.dice.rollers import IN_ODDS, Entered, Kept, faces_of
from rulewright.dice.sampling import Sampler
from tests.properties import examples

SKILL = Die("Skill", ("", "hit", "hit hit", "hit edge"))
HARD = Die("Hard", ("", "miss", "miss"))
DECK = ("Ace of Cups", "7", "Fool")
CALLS = {
    "total_of": lambda dice: dice.total_of("2d4!+1d3", None, "Roll"),
    "faces": lambda dice: dice.faces(4, 6, None, "Roll", keep=2),
    "counts": lambda dice: dice.counts(5, 10, (range(7, 11), 1), None, "Roll"),
    "symbols": lambda dice: dice.symbols({SKILL: 2, HARD: 1}, None, "Roll"),
    "draw": lambda dice: dice.draw(DECK, None, "Roll"),
}
quick = examples(30)


def odds(*handful):
    answers, total = pool_odds(handful, Budget())
    assert len(dict(answers)) == len(answers)
    return {answer: Fraction(weight, total) for answer, weight in answers}


def every_face(dice, read):
    rolls = Counter(read(faces) for faces in product(*dice))
    return {answer: Fraction(ways, rolls.total()) for answer, ways in rolls.items()}


def rolled(call, *faces):
    dice = Entered(faces)
    answer = call(dice)
    dice.finish()
    return answer, dice.pools


@quick
@given(st.integers(1, 5), st.integers(1, 5), st.data())
def test_the_odds_of_faces_equal_trying_every_face(count, sides, data):
    keep = data.draw(st.integers(1, count))
    expected = every_face([range(1, sides + 1)] * count, lambda faces: tuple(sorted(faces)[::-1][:keep]))
    assert odds("faces", count, sides, keep) == expected


@quick
@given(st.integers(1, 4), st.integers(1, 6), st.lists(st.sets(st.integers(0, 7)), max_size=3))
def test_the_odds_of_counts_equal_trying_every_face(count, sides, groups):
    dice = Random(1)
    dice.counts(count, sides, groups, None, "Roll")
    expected = every_face(
        [range(1, sides + 1)] * count, lambda faces: tuple(sum(face in group for face in faces) for group in groups)
    )
    assert odds(*dice.pools[0].handful) == expected
    assert dice.pools[0].answer in expected


FACES = st.lists(st.lists(st.sampled_from("abc"), max_size=3).map(" ".join), min_size=1, max_size=4)


@quick
@given(st.lists(st.tuples(FACES, st.integers(1, 2)), min_size=1, max_size=3))
def test_the_odds_of_symbols_equal_trying_every_face(kinds):
    dice = Random(1)
    dice.symbols({Die(f"Die {at}", faces): count for at, (faces, count) in enumerate(kinds)}, None, "Roll")
    expected = every_face(
        [faces for faces, count in kinds for _ in range(count)],
        lambda faces: tuple(sorted(Counter(" ".join(faces).split()).items())),
    )
    assert odds(*dice.pools[0].handful) == expected
    assert dice.pools[0].answer in expected


def test_a_card_is_as_likely_as_its_places():
    assert odds("draw", ("a", "b", "a")) == {"a": Fraction(2, 3), "b": Fraction(1, 3)}


@pytest.mark.parametrize(
    ("call", "faces", "answer", "instruction", "told"),
    [
        ("total_of", [4, 1, 2, 3], 10, "roll 2d4, for 2d4!+1d3", "4, 1, 2, 3 → 10"),
        ("faces", [2, 6, 5, 5], (6, 5), "roll 4d6, keeping the highest 2", "(2), 6, 5, (5)"),
        ("counts", [7, 0, 1, 3, 6], (2, 1), "roll 5d10", "7, 10, 1, (3), (6) → 2 showing 7–10, 1 showing 1"),
        (
            "symbols",
            ["Edge  hit", "blank", "miss"],
            Counter(hit=1, edge=1, miss=1),
            "roll 2 Skill and 1 Hard",
            "hit edge, blank, miss → 1 edge, 1 hit, 1 miss",
        ),
        ("draw", ["ace of cups"], "Ace of Cups", "draw a card", "Ace of Cups"),
        ("draw", [7], "7", "draw a card", "7"),
    ],
)
def test_real_dice_are_entered_as_they_look_and_logged_as_one_pool(call, faces, answer, instruction, told):
    found, (pool,) = rolled(CALLS[call], *faces)
    assert (found, pool.told) == (answer, told)
    assert msgspec.json.decode(msgspec.json.encode(pool), type=Pool) == pool
    with pytest.raises(NeedDice) as need:
        rolled(CALLS[call])
    assert need.value.pool.instruction == instruction


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_roll_repeats_from_its_faces_or_its_pools(call):
    for seed in range(20):
        dice = Random(seed)
        answer = call(dice)
        assert rolled(call, *faces_of(dice.pools))[0] == answer
        kept = Kept(dice.pools, Entered([]))
        assert (call(kept), kept.pools) == (answer, dice.pools)


def test_the_keypad_is_told_the_dice_that_are_lacking():
    with pytest.raises(NeedDice) as need:
        rolled(CALLS["symbols"], "hit")
    skill, hard = need.value.to_json()["dice"]
    assert (skill["label"], hard["keys"]) == ("1 Skill", [["", "blank"], ["miss", "miss"]])


def test_fate_dice_are_entered_and_shown_as_signs():
    total, (pool,) = rolled(lambda dice: dice.total_of("4dF+1", None, "Roll"), "+", "-", "0", 1)
    assert (total, pool.told) == (2, "+, −, 0, + → 2")


def test_no_dice_ask_for_nothing():
    dice = Entered([])
    assert dice.faces(0, 6, None, "A") == dice.faces(3, 6, None, "A", keep=0) == ()
    assert dice.counts(0, 6, (1, [2, 3]), None, "A") == (0, 0)
    assert dice.symbols({SKILL: 0}, None, "A") == Counter()
    assert (dice.total_of("0d6+3", None, "A"), dice.pools) == (3, [])


def test_a_roll_that_waits_for_an_explosion_keeps_its_dice():
    first = Entered([4, 1])
    with pytest.raises(NeedDice, match="Roll, explosion: roll 1d4"):
        CALLS["total_of"](first)
    assert CALLS["total_of"](Kept(first.pools, Entered([2, 3]))) == 10


def test_amended_dice_keep_the_faces_of_each_kind():
    _, pools = rolled(CALLS["symbols"], "hit", "hit hit", "miss")
    more = Kept(pools, Entered(["hit edge"])).symbols({SKILL: 3, HARD: 1}, None, "Roll")
    assert more == Counter(hit=4, edge=1, miss=1)
    _, pools = rolled(CALLS["total_of"], 1, 2, 3)
    assert Kept(pools, Entered([6])).total_of("1d6+1d3+1d4", None, "Roll") == 10
    _, pools = rolled(CALLS["draw"], "Fool")
    assert Kept(pools, Entered([])).draw(("Fool", "Sun"), None, "Roll") == "Fool"
    assert Kept(pools, Entered(["Sun"])).draw(("Moon", "Sun"), None, "Roll") == "Sun"
    assert pools[0].for_players().dice[0].faces == ("Fool",)


@pytest.mark.parametrize("call", ["faces", "counts", "symbols", "draw"])
def test_forcing_reaches_every_answer_and_keeps_the_faces(call):
    dice = Random(3)
    CALLS[call](dice)
    reached = set()
    for tried in islice(nudges(dice.pools), 500):
        kept = Kept(tried, Entered([]))
        CALLS[call](kept)
        assert kept.pools[0].faces == dice.pools[0].faces
        reached.add(kept.pools[0].answer)
    assert reached == odds(*dice.pools[0].handful).keys()


def test_a_source_with_only_a_summary_answers_every_call():
    class Highest(Dice):
        def summary(self, reading, count, sides, at_least, who, purpose):
            return sides

    answers = [call(Highest()) for call in CALLS.values()]
    assert answers == [171, (6, 6), (5, 0), Counter(hit=2, edge=2, miss=1), "Fool"]
    assert notation.roll("2d6+3", Highest()).total == 15


def test_dice_of_a_rules_own_are_refused_in_odds():
    token = IN_ODDS.set(True)
    try:
        with pytest.raises(Invalid, match=r"self\.dice\.total_of"):
            notation.roll("2d6+3")
        assert len(Sampler(1, Budget()).of(("faces", 50, 20, 50))()) == 50
    finally:
        IN_ODDS.reset(token)


@pytest.mark.parametrize(("successes", "value"), [(0, 6), (1, 7)])
def test_a_kept_die_with_a_target_is_entered_as_a_count(successes, value):
    def call(dice):
        return dice.summary("lowest", 2, 10, 7, None, "Check")

    found, pools = rolled(call, {"successes": successes})
    assert (found, faces_of(pools), call(Kept(pools, Entered([])))) == (value, [{"successes": successes}], value)
    with pytest.raises(Invalid, match="keeping one, can't give 2 successes"):
        rolled(call, {"successes": 2})


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda _: rolled(CALLS["symbols"], "hti"), Invalid, "Skill die has no face 'hti'. Did you mean 'hit'"),
        (lambda _: rolled(CALLS["draw"], "Sun"), Invalid, "no card 'Sun'. Choose from Ace of Cups"),
        (lambda _: rolled(CALLS["faces"], {"successes": 1}), Invalid, "needs the faces"),
        (lambda dice: dice.draw((), None, "A"), NotAllowed, "no cards left"),
        (lambda dice: dice.draw("ace", None, "A"), Invalid, "tuple of cards"),
        (lambda dice: dice.draw((1, 2), None, "A"), Invalid, "as words"),
        (lambda dice: dice.counts(2, 6, 6, None, "A"), Invalid, "tuple of what to count"),
        (lambda dice: dice.counts(2, 6, ("6",), None, "A"), Invalid, "whole numbers"),
        (lambda dice: dice.symbols({"Skill": 2}, None, "A"), Invalid, "Die"),
        (lambda dice: dice.faces(2, 0, None, "A"), Invalid, "from 1 up"),
        (lambda dice: dice.total_of("2d6+", None, "A"), Invalid, "dice or a number"),
        (lambda _: Die("Skill", "hit"), Invalid, "tuple of faces"),
        (lambda dice: dice.total_of("100000d10!>2", None, "A"), TooBig, "keep the table waiting"),
        (lambda dice: dice.total_of("repeat(d6+d8, 1001)", None, "A"), TooBig, "2,000 terms"),
        (lambda dice: dice.faces(100_001, 6, None, "A"), TooBig, "100,000 dice"),
        (lambda _: odds("faces", 50_000, 50_000, 50_000), TooBig, "states"),
        (lambda _: odds("counts", 5_000, 10, ((1,), (2,), (3,))), TooBig, "needs more than"),
    ],
)
def test_bad_calls_say_what_would_work(call, error, words):
    with pytest.raises(error, match=words):
        call(Random(1))
