import pickle
import random
from collections import Counter
from math import comb

import pytest

from rulewright import Dice, Invalid, NeedDice, Random, Sheet, TooBig, load, notation
from rulewright.dice.entering import MAX_COUNTED_DICE
from rulewright.dice.pool import MAX_DICE, Pool
from rulewright.dice.rollers import Entered, Kept, dice_from, faces_of

MAYA = Sheet(id="maya", name="Maya")


def counted(count, value, at_least=7):
    return Pool("successes", count, 10, at_least, "maya", "Maya", "Check", value=value, entered=True)


def test_each_summary_reads_its_faces():
    dice = Entered([4, 2, 5, 2, 5, 2, 5, 7, 6, 0.0])
    answers = [dice.die(6, MAYA, "A")]
    answers += [ask(2, 6, MAYA, "B") for ask in (dice.highest, dice.lowest, dice.total)]
    assert [*answers, dice.successes(3, 10, 7, None, "C")] == [4, 5, 2, 7, 2]
    assert dice.pools[0] == Pool("total", 1, 6, 0, "maya", "Maya", "A", faces=(4,), value=4, entered=True)
    assert [pool.at_least for pool in dice.pools] == [0, 0, 0, 0, 7]
    assert [(pool.label, pool.instruction) for pool in dice.pools] == [
        ("Maya: A", "roll 1d6"),
        ("Maya: B", "roll 2d6, keeping the higher"),
        ("Maya: B", "roll 2d6, keeping the lower"),
        ("Maya: B", "roll 2d6"),
        ("C", "roll 3d10, counting each 7 or more"),
    ]
    dice.finish()


def test_one_die_is_a_pool_and_no_dice_are_not():
    dice = Entered([3, 3, 3, 3])
    for count, expected in ((0, [0, 0, 0, 0]), (1, [3, 3, 3, 1])):
        asks = [ask(count, 6, MAYA, "A") for ask in (dice.highest, dice.lowest, dice.total)]
        assert [*asks, dice.successes(count, 6, 1, MAYA, "A")] == expected
    assert {(pool.who, pool.purpose) for pool in dice.pools} == {("maya", "A")}


def test_too_few_faces_say_what_is_lacking():
    with pytest.raises(NeedDice) as need:
        Entered([1]).highest(3, 6, MAYA, "Quiz")
    assert need.value.to_json() == {
        "dice": [{"count": 2, "sides": 6, "name": "", "label": "2d6", "keys": []}],
        "takes_count": False,
        "code": "need_dice",
        "message": "Maya: Quiz: roll 3d6, keeping the highest (2 more to enter).",
        "count": 2,
        "sides": 6,
        "label": "Maya: Quiz",
        "instruction": "roll 3d6, keeping the highest",
        "reading": "highest",
        "first_face": 1,
        "notices": [],
    }


@pytest.mark.parametrize(
    ("faces", "at_least", "message"),
    [
        ([11, 1], 7, "no face 11. Enter 1 to 10"),
        ([-1, 1], 7, "no face -1"),
        ([True], 7, "whole numbers"),
        ([2.5], 7, "whole numbers"),
        ([1, {"successes": 1}], 7, "not some of each"),
        ([{"successes": 3}], 7, "2d10 can't give 3 successes"),
        ([{"successes": 1}], 1, "can't give 1 success"),
        ([{"successes": 1}], 11, "can't give 1 success"),
        ([{"sucesses": 1}], 7, "Did you mean 'successes'"),
        ([1, 1, 1, 1], 7, "2 faces left over: this roll takes 2"),
    ],
)
def test_wrong_faces(faces, at_least, message):
    with pytest.raises(Invalid, match=message):
        dice = Entered(faces)
        dice.successes(2, 10, at_least, MAYA, "Check")
        dice.finish()


def test_a_count_stands_only_for_a_counted_pool():
    dice = Entered([{"successes": 0}, {"successes": 2}, {"successes": 2}, 5, {"successes": 1}])
    assert [dice.successes(2, 10, at_least, MAYA, "A") for at_least in (2, 10, 1)] == [0, 2, 2]
    assert dice.die(6, MAYA, "B") == 5
    assert faces_of(dice.pools) == [{"successes": 0}, {"successes": 2}, {"successes": 2}, 5]
    with pytest.raises(Invalid, match="needs the faces"):
        dice.die(6, MAYA, "C")


def test_random_dice_show_every_face_and_repeat_from_a_seed():
    def faces(seed, first_face=1):
        return Random(seed).roll(Pool("total", 200, 3, 0, "", "", "A", first_face)).faces

    assert faces(1) == faces(1) != faces(2)
    assert faces(None) != faces(None)
    assert (set(faces(1)), set(faces(1, -1)), len(faces(1))) == ({1, 2, 3}, {-1, 0, 1}, 200)


def test_a_huge_pool_is_counted_without_its_faces():
    dice = Random(1)
    assert abs(dice.successes(10_000_000, 10, 7, MAYA, "A") - 4_000_000) < 8_000  # five standard deviations
    assert abs(dice.successes(10_000, 10, 10, MAYA, "A") - 1_000) < 150
    assert [dice.successes(1_001, 10, at_least, MAYA, "A") for at_least in (0, 1, 11, 50)] == [1_001, 1_001, 0, 0]
    dice.successes(1_000, 10, 7, MAYA, "A")
    assert [len(pool.faces) for pool in dice.pools] == [0] * 6 + [1_000]


@pytest.mark.parametrize(("winning", "sides"), [(4, 10), (1, 2), (5, 6)])
def test_the_quick_count_is_binomial(winning, sides):
    dice, tries, chance = Random(1), 20_000, winning / sides
    seen = Counter(dice.binomial(4, winning, sides) for _ in range(tries))
    for count in range(5):
        assert seen[count] / tries == pytest.approx(
            comb(4, count) * chance**count * (1 - chance) ** (4 - count), abs=0.015
        )


def test_pools_have_limits():
    assert Random().highest(MAX_DICE, 2, MAYA, "A") == 2
    with pytest.raises(TooBig, match="100,001 dice"):
        Random().highest(MAX_DICE + 1, 6, MAYA, "A")
    with pytest.raises(TooBig):
        Random().successes(MAX_COUNTED_DICE + 1, 6, 6, MAYA, "A")


def test_kept_pools_are_found_by_whose_they_are_and_what_for():
    first = Entered([2, 5, 6, 1])
    first.highest(2, 6, MAYA, "Quiz")
    first.die(6, MAYA, "Table")
    first.die(6, None, "Quiz")
    dice = Kept(first.pools, Entered([4, 3]))
    for _ in range(2):
        dice.start()
        again = [dice.die(6, None, "Quiz"), dice.highest(1, 6, MAYA, "Quiz"), dice.total(2, 6, MAYA, "Table")]
        assert [*again, dice.die(6, MAYA, "Quiz")] == [1, 2, 10, 3]
        dice.finish()
    assert all(pool.entered for pool in dice.pools)
    dice.start()
    with pytest.raises(Invalid, match="left over"):
        dice.finish()


@pytest.mark.parametrize(
    ("count", "at_least", "more", "value"),
    [(5, 7, [], 3), (2, 7, [], 2), (7, 7, [9, 1], 4), (5, 8, [{"successes": 1}], 1)],
)
def test_a_kept_count_follows_the_pools_size(count, at_least, more, value):
    assert Kept([counted(5, 3)], Entered(more)).successes(count, 10, at_least, MAYA, "Check") == value


def test_a_kept_pool_adds_a_count_to_its_faces():
    old = Pool("successes", 2, 10, 7, "maya", "Maya", "Check", faces=(9, 1), value=1)
    dice = Kept([old], Entered([{"successes": 2}]))
    assert (dice.successes(4, 10, 7, MAYA, "Check"), dice.pools[0].faces) == (3, ())
    assert Kept([old], Random(1)).successes(2_000, 10, 1, MAYA, "Check") == 2_000


def test_no_dice_leave_no_pool():
    dice = Random(1)
    assert (dice.total(0, 6, MAYA, "A"), dice.successes(0, 10, 7, MAYA, "A"), dice.pools) == (0, 0, [])


def test_a_request_for_dice_can_pass_between_processes():
    need = NeedDice(counted(5, 0), 2)
    assert pickle.loads(pickle.dumps(need)).to_json() == need.to_json()


def test_a_seed_in_a_request_repeats():
    assert len({dice_from(seed=1).total(1_000, 1_000_000, MAYA, "A") for _ in range(3)}) == 1


def test_a_forced_pool_stays_forced_only_while_its_dice_are_the_same():
    forced = Pool("highest", 1, 6, 0, "maya", "Maya", "Quiz", faces=(2,), value=6, forced=True)
    assert Kept([forced], Entered([])).highest(1, 6, MAYA, "Quiz") == 6
    assert Kept([forced], Entered([3])).highest(2, 6, MAYA, "Quiz") == 3


def test_a_kept_pool_that_lacks_nothing_is_not_marked_as_entered():
    rolled = Pool("highest", 2, 6, 0, "maya", "Maya", "Quiz", faces=(2, 5), value=5)
    dice = Kept([rolled], Entered([]))
    dice.lowest(2, 6, MAYA, "Quiz")
    assert dice.pools == [Pool("lowest", 2, 6, 0, "maya", "Maya", "Quiz", faces=(2, 5), value=2)]


def test_numbers_that_would_favour_low_faces_are_drawn_again(monkeypatch):
    dice, numbers = Random(1), iter([2**32 - 4, 2**32 - 5])  # 2**32 is 4 past a multiple of 7
    monkeypatch.setattr(random.Random, "randbytes", lambda *_: next(numbers).to_bytes(4, "little"))
    assert dice.die(7, MAYA, "A") == 7


def test_unseeded_dice_come_from_the_systems_entropy(monkeypatch):
    monkeypatch.setattr(random.SystemRandom, "randbytes", lambda *_: (12_345).to_bytes(4, "little"))
    assert Random().die(100_000, MAYA, "A") == 12_346


def test_random_dice_add_to_the_faces_that_a_pool_has(monkeypatch):
    dice, numbers = Random(1), iter([2])
    monkeypatch.setattr(random.Random, "randbytes", lambda *_: next(numbers).to_bytes(4, "little"))
    assert dice.roll(Pool("total", 2, 6, 0, "", "", "A", faces=(6,))).faces == (6, 3)


class Sixes(Dice):
    def summary(self, reading, count, sides, at_least, who, purpose):
        return {"total": count * sides, "successes": count}.get(reading, sides)


def test_a_source_that_has_only_summary_plays_any_rule():
    rules = load("acid-age").using(source := Sixes())
    ann = rules.sheet("ann", primal=2, max_health=50)
    checked = rules.check(ann, "primal")
    assert (checked.successes, [pool.told for pool in checked.report.pools]) == (2, ["2 successes of 2d10"])
    assert rules.damage(ann, {"roll": "2d6+1"}).report.pools[0].faces == (6, 6)
    assert (ann.damage, rules.dice) == (13, source)
    assert notation.roll("3d4kh2", source).total == 8
