"""Items, worked by hand."""

from fractions import Fraction

import pytest

from rulewright import Invalid, NotAllowed
from rulewright.common.errors import Forbidden
from rulewright.rulesets.acid_age import AcidAge, Figure, Item, Member, Mob, Stash
from rulewright.transfer.sheets import read_sheets
from rulewright.transfer.writing import write_sheets
from tests.odds.asking import odds


def hunter(*items, fierce=1):
    return Figure(id="hunter", name="Hunter", fierce=fierce, items=tuple(items))


def labels(sheet):
    return [item.label for item in AcidAge().carried_items(sheet)]


def chances(reply):
    return {str(each["value"]): Fraction(each["chance"]) for each in reply["distribution"]}


def test_an_items_dice_come_after_the_stats_and_each_1_wears_it():
    figure = hunter(Item("Spear"))
    check = AcidAge().using([7, 9, 1]).check(figure, "fierce", item="SPEAR")
    assert (check.successes, check.worn, labels(figure)) == (2, 1, ["Spear +1"])
    assert [(pool.purpose, pool.count) for pool in check.report.pools] == [("Check", 1), ("Check, Spear", 2)]
    assert str(check) == "Hunter, Fierce, 1 die and 2 for the Spear: 2 successes. The Spear wears to +1."
    assert AcidAge().using([1, 2]).check(figure, "fierce", item="spear").worn == 0


def test_at_nothing_it_rolls_a_die_that_can_only_break_it():
    figure = hunter(Item("club", 0))
    assert AcidAge().using([1, 10]).check(figure, "fierce", item="club").successes == 0
    assert str(AcidAge().using([7, 1]).check(figure, "fierce", item="club")).endswith("1 success. The club breaks.")
    assert figure.items[0].bonus == -1
    with pytest.raises(NotAllowed, match="club is broken"):
        AcidAge().check(figure, "fierce", item="club")


@pytest.mark.parametrize(("item", "counts"), [(Item("spear"), [2]), (Item("spear", 0), [2, 1]), (Item("net"), [2])])
def test_with_no_dice_in_the_stat_an_item_that_can_succeed_is_rolled_alone(item, counts):
    pools = AcidAge().check(hunter(item, fierce=0), "fierce", item=item.name).report.pools
    assert [pool.count for pool in pools] == counts
    assert (pools[0].purpose == "Check, spear") == (item == Item("spear"))


def test_an_attack_has_its_items_range_and_a_reaction_its_dice():
    figure, foe = hunter(Item("bow"), Item("talisman")), Figure(id="foe", name="Foe")
    strike = AcidAge().using([7, 7, 1, 10, 2]).attack(figure, foe, item="bow", distance=18)
    assert (strike.successes, strike.blocked, strike.damage, strike.worn) == (2, 1, 1, 1)
    with pytest.raises(NotAllowed, match=r"18\.5 inches away, and the range is 18\."):
        AcidAge().attack(figure, foe, item="bow", distance=18.5)
    reaction = AcidAge().using([7, 8]).react(figure, "fierce", 3, increment=2, item="talisman")
    assert (reaction.successes, reaction.failed_by, reaction.damage) == (2, 1, 2)


def test_only_a_figure_that_carries_it_rolls_it():
    with pytest.raises(NotAllowed, match="no 'bow'"):
        AcidAge().check(hunter(Item("spear")), "fierce", item="bow")
    with pytest.raises(NotAllowed, match="doesn't roll them"):
        AcidAge().check(Mob(members=(Member(),), items=(Item("spear"),)), "fierce", item="spear")


def test_slots_and_stacks():
    rules, figure = AcidAge(), hunter()
    for name in ("Spear", "spear", "arrows", "12 Arrows", "sling"):
        rules.add_item(figure, name)
    assert labels(figure) == ["spear +2", "spear +2", "12 arrows ×2", "sling +1"]
    assert (rules.slots_used(figure), rules.slots(figure)) == (6.25, 12)
    assert rules.slots(Mob(members=(Member(count=3, fierce=1, max_health=2),), damage=2)) == 24
    with pytest.raises(Invalid, match="spear"):
        rules.add_item(figure, "speer")
    stash = Stash(id="stash")
    rules.give(figure, stash, "arrows")
    assert (labels(figure)[2], labels(stash)) == ("12 arrows", ["12 arrows"])


def test_of_two_alike_a_roll_uses_the_first_whole_one_and_the_most_worn_is_dropped():
    figure = hunter(Item("club", -1), Item("club", count=2))
    AcidAge().using([2, 1]).check(figure, "fierce", item="club")
    AcidAge().drop(figure, "club")
    assert labels(figure) == ["club +0", "club +1"]


def test_a_house_rule_adds_to_the_items():
    rules, figure = AcidAge(items={"shield": {"bonus": 3, "slots": 4}}), hunter()
    rules.add_item(figure, "Shield")
    rules.add_item(figure, "bow")
    assert figure.items == (Item("shield", 3, 4), Item("bow", 2, 1, 18))


def test_the_odds_of_a_spear():
    ask = {
        "rules": "acid-age",
        "sheets": {"a": {"fierce": 1, "items": [{"name": "spear"}]}},
        "steps": [{"action": "check", "args": {"target": "a", "stat": "fierce", "item": "spear"}}],
    }
    mean = lambda **more: Fraction(odds(ask | more)["mean"])  # noqa: E731
    assert (mean(measure="outcome.worn"), mean(measure="outcome.successes")) == (Fraction(2, 10), Fraction(12, 10))
    assert mean(measure="outcome.worn == 2 and outcome.successes == 1") == Fraction(1, 100) * Fraction(4, 10)
    # It lasts 10 rolls at +0, and 20 from +1. From +2, 18 rolls in 100 leave +1, and 1 leaves +0.
    assert mean(until="a.item_bonus < 0", measure="rounds") == Fraction(100 + 18 * 20 + 1 * 10, 19)


def test_spreadsheets_take_items_by_name_and_give_them_back():
    rules = AcidAge()
    typed = b'name,kind,items\nAsh,,"spear; Bow (bonus=0); net (count=2)"\nCamp,stash,arrows\n'
    sheets, _ = read_sheets(rules, typed, "tribe.csv")
    assert labels(rules.sheet("ash", **sheets["ash"])) == ["spear +2", "Bow +0", "net ×2"]
    assert read_sheets(rules, write_sheets(rules, sheets, "csv"), "again.csv")[0] == sheets


def test_items_can_be_typed_as_a_sheet_shows_them():
    rules = AcidAge()
    typed = 'name,items\nAsh,"spear +1, Bow+0 (9 in), net ×3, 12 arrows x2, axe (broken), rope-2"\n'.encode()
    sheets, _ = read_sheets(rules, typed, "tribe.csv")
    ash = rules.sheet("ash", **sheets["ash"])
    assert labels(ash) == ["spear +1", "Bow +0", "net ×3", "12 arrows ×2", "axe (broken)", "rope-2"]
    assert [(it.name, it.range) for it in ash.items[:3]] == [("spear", None), ("Bow", 9), ("net", None)]
    sheets["ash"]["items"] = [{**sheets["ash"]["items"][-1], "name": "Mark +1"}]
    assert read_sheets(rules, write_sheets(rules, sheets, "csv"), "again.csv")[0] == sheets


def test_players_pass_items_round_and_share_the_stash(gm):
    ana, bo = gm.seat("Ana", "brakka"), gm.seat("Bo", "ilse")
    gm("add", sheets={"camp": {"kind": "stash", "name": "Camp"}})
    assert (
        "Ilse is carrying too much: 12 slots of 10."
        in gm.play("add-item", target="ilse", item="spear", count=6)["narration"]
    )
    assert bo.play("give", giver="ilse", taker="camp", item="spear")["narration"] == "Spear +2 goes from Ilse to Camp."
    assert list(ana.view.own_sheets) == ["brakka", "camp"]
    assert len(ana.play("give", giver="camp", taker="brakka", item="spear")["sheets"]["brakka"]["items"]) == 1
    gm("hide", sheet="camp")
    for action, args in [
        ("give", {"giver": "ilse", "taker": "brakka"}),
        ("drop", {"target": "camp"}),
        ("add-item", {"target": "brakka"}),
    ]:
        with pytest.raises(Forbidden):
            ana.play(action, item="spear", **args)
