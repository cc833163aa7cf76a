import random
import shutil
from pathlib import Path

import pytest

from rulewright import Campaign, Invalid, NotAllowed
from rulewright.rulesets.acid_age import AcidAge, Figure, Member, Mob
from tests.odds.model.tracing import Traced


class Fight:
    """Ann, Bo and Cy, in that order, with 2, 1 and 0 successes for initiative."""

    def __init__(self):
        self.rules = AcidAge()
        self.ann, self.bo, self.cy = (Figure(name=name, presence=2) for name in ("Ann", "Bo", "Cy"))
        self.start = self.rules.using([1, 1, 7, 7, 7, 1]).start_encounter([self.cy, self.ann, self.bo])

    @property
    def order(self):
        order = self.rules.turn_order()
        return " ".join(turn.id + "*" * turn.current + (f"({turn.note})" * bool(turn.note)) for turn in order.turns)


@pytest.fixture
def fight():
    return Fight()


def test_initiative(fight):
    assert str(fight.start) == "Initiative: Ann, Bo, Cy. Round 1: Ann to act."
    assert (fight.start.round, fight.start.turn, fight.order) == (1, "ann", "ann* bo cy")
    with pytest.raises(NotAllowed, match="under way"):
        fight.rules.start_encounter()


def test_ties_go_to_presence_and_then_to_a_die():
    rules = AcidAge()
    for sheet in (
        Figure(name="Low", presence=1),
        Figure(name="Lucky", presence=1),
        Figure(name="Down", damage=9),
        Mob(name="Mob", members=(Member(), Member(presence=2))),
    ):
        rules.records.add(sheet)
    start = rules.using([7, 7, 7, 1, 3, 9]).start_encounter()
    assert start.order == ("Mob", "Lucky", "Low")
    assert [(pool.who, pool.purpose) for pool in start.report.pools[2:4]] == [
        ("mob", "Initiative"),
        ("low", "Initiative tie"),
    ]
    with pytest.raises(NotAllowed, match="Nobody is standing"):
        AcidAge().start_encounter()


def test_next_bleeds_skips_the_fallen_and_counts_rounds(fight):
    rules = fight.rules
    rules.wound(fight.ann, 3)
    rules.damage(fight.bo, 4)
    assert str(rules.next()) == "Ann ends the turn, and bleeds for 3. Round 1: Cy to act. Ann: Health 4 → 1."
    with pytest.raises(NotAllowed, match="It is Cy's turn, not Ann's"):
        rules.next(fight.ann)
    turns = [rules.next(fight.cy), rules.next(skip_bleed=True), rules.next(), rules.next(), rules.next()]
    assert [(turn.round, turn.turn) for turn in turns] == [(2, "ann"), (2, "cy"), (3, "ann"), (3, "cy"), (4, "cy")]
    assert fight.order == "ann(down) bo(down) cy*"
    rules.wound(fight.cy, 9)
    last = rules.next()
    assert (last.round, last.turn, last.who) == (4, None, "")
    assert last.gist() == "Cy ends the turn, bleeding. Nobody is left standing."


def test_defending_lasts_until_the_defenders_next_turn(fight):
    rules, cy = fight.rules, fight.cy
    with pytest.raises(NotAllowed, match="Reach is 1"):
        rules.defend(fight.ann, cy, distance=2)
    rules.defend(fight.ann, distance=2)
    rules.defend(fight.ann, cy, distance=1)
    assert (rules.defense(fight.ann), rules.defense(cy)) == (10, 8)
    rules.next()
    rules.next()
    rules.defend(cy)
    defenses = [rules.defense(cy)]
    for _ in range(3):
        rules.next()
        defenses.append(rules.defense(cy))
    assert defenses == [6, 8, 8, 10]
    tough = Figure(name="Tough", defense=3)
    rules.defend(tough)
    assert rules.defense(tough) == 2


def test_entering_leaving_and_moving(fight):
    rules = fight.rules
    dee, imp, eel = (Figure(name=name, presence=1) for name in ("Dee", "Imp", "Eel"))
    rules.using([7]).enter(dee)
    rules.using([1]).enter(eel)
    rules.enter(imp, controller=fight.ann)
    assert fight.order == "ann* imp(minion) bo dee cy eel"
    with pytest.raises(NotAllowed, match="already in"):
        rules.enter(dee)
    with pytest.raises(NotAllowed, match="is a minion"):
        rules.enter(dee, controller=imp)
    with pytest.raises(Invalid, match="itself"):
        rules.enter(dee, controller=dee)
    with pytest.raises(NotAllowed, match="is down"):
        rules.enter(Figure(name="Gone", damage=9))
    rules.reorder(fight.ann, 4)
    assert fight.order == "bo dee ann* imp(minion) cy eel"
    rules.enter(fight.ann, controller=eel)
    assert fight.order == "bo dee cy eel imp(minion) ann*(minion)"
    rules.reorder(imp, 1)
    rules.defend(eel, dee)
    rules.leave(eel)
    assert (fight.order, dee.defended_by) == ("imp bo dee cy ann*", ())
    rules.remove(fight.ann)
    assert (fight.order, rules.turn_order().round) == ("imp* bo dee cy", 1)
    with pytest.raises(NotAllowed, match="not in the encounter"):
        rules.leave(eel)


def test_the_encounter_ends(fight):
    rules = fight.rules
    rules.defend(fight.bo)
    fight.bo.treatments = 1
    rules.end_encounter()
    assert (rules.turn_order(), fight.bo.defended_by, fight.bo.treatments) == (None, (), 0)
    with pytest.raises(NotAllowed, match="no encounter"):
        rules.next()
    rules.defend(fight.bo, fight.cy)
    rules.remove(fight.bo)
    assert fight.cy.defended_by == ()
    rules.start_encounter([fight.ann])
    rules.leave(fight.ann)
    assert rules.turn_order() is None


def test_a_split_mob_takes_the_next_place_and_gives_it_up_on_joining(fight):
    rules, mob = fight.rules, Mob(name="Mob", members=(Member(count=4, presence=1),))
    rules.using([7, 1, 1, 1]).enter(mob)
    rear = rules.split(mob, "rear", 1)
    assert fight.order == "ann* bo mob rear cy"
    rules.join(mob, rear)
    assert (fight.order, mob.members[0].count) == ("ann* bo mob cy", 4)


def test_starting_an_encounter_ends_the_first_ones_defending():
    rules, ann = AcidAge(), Figure(name="Ann")
    rules.defend(ann)
    rules.start_encounter([ann])
    assert ann.defended_by == ()


def test_a_newcomer_keeps_its_successes_for_those_who_come_later(fight):
    fight.rules.using([7, 7, 7]).enter(Figure(name="Di", presence=3))
    fight.rules.using([7, 7, 7, 7]).enter(Figure(name="Ed", presence=4))
    assert fight.order == "ed di ann* bo cy"


def test_leaving_frees_only_ones_own_minions(fight):
    fight.rules.enter(Figure(name="Dog"), controller=fight.ann)
    fight.rules.leave(fight.cy)
    assert [place.controller for place in fight.rules.encounter().order] == ["", "ann", ""]


def test_removing_a_bystander_leaves_the_order_alone(fight):
    fight.rules.remove(fight.rules.records.add(Figure(name="Di")))
    assert fight.order == "ann* bo cy"


@pytest.mark.parametrize("seed", range(20))
def test_everyone_gets_one_turn_a_round_however_the_order_changes(fight, seed):
    rules, chance, turns = fight.rules, random.Random(seed), [(1, "ann")]
    everyone = [fight.ann, fight.bo, fight.cy, Figure(name="Di")]
    rules.enter(everyone[3])
    while turns[-1][0] < 5:
        one, other = chance.sample(everyone, 2)
        match chance.randrange(4):
            case 0:
                rules.reorder(one, chance.randint(1, 4))
            case 1 if not rules.encounter().order[rules.position(rules.encounter(), other)].controller:
                rules.enter(one, controller=other)
            case 2 if one.id != rules.encounter().turn:
                rules.leave(one)
                rules.enter(one)
        turn = rules.next()
        turns.append((turn.round, turn.turn))
    assert sorted(turns[:-1]) == [(round, id) for round in range(1, 5) for id in ("ann", "bo", "cy", "di")]


def test_those_split_from_a_mob_that_has_acted_wait_for_the_next_round(fight):
    rules, mob = fight.rules, Mob(name="Mob", members=(Member(count=4, presence=1),))
    rules.using([7, 7, 7, 7]).enter(mob)
    assert [rules.next().turn, rules.next().turn] == ["mob", "bo"]
    rules.split(mob, "rear", 1)
    assert [rules.next().turn for _ in range(3)] == ["cy", "mob", "rear"]


def test_a_turn_bleeds_once(fight):
    rules, ann = fight.rules, fight.ann
    rules.wound(ann, 1)
    rules.wound(fight.bo, 1)
    rules.end_turn(ann)
    assert [rules.next().ended.damage for _ in range(4)] == [0, 1, 0, 1]
    assert ann.damage == 2


def test_a_try_between_fights_is_not_the_first_turns():
    rules, ann, bo = AcidAge(), Figure(name="Ann", wounds=(1,)), Figure(name="Bo", wounds=(1,))
    for figure in (ann, bo):
        rules.using([1]).treat(figure)
    with pytest.raises(NotAllowed, match="Bleed, which ends the turn"):
        rules.treat(ann)
    assert "end-turn" in rules.buttons(ann)
    rules.start_encounter([ann])
    rules.enter(bo)
    assert (ann.treatments, bo.treatments, "end-turn" in rules.buttons(ann)) == (0, 0, False)


def test_ending_a_turn_reads_nothing_of_bystanders_unless_they_are_defended(fight):
    rules = fight.rules
    di, _ = (rules.records.add(Figure(name=name)) for name in ("Di", "Ed"))
    rules.defend(fight.bo, di)
    report = Traced(rules, "next")
    rules.next()
    assert di.defended_by == ()
    assert "sheet/ed" not in report.reads and report.reads["sheet/cy"] <= {"kind", "id", "defended_by"}


def test_an_encounter_stored_by_the_first_release_plays_on(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "store/format-1/acid-age.sqlite", tmp_path / "old.rulewright")
    campaign = Campaign.open(path)
    was = campaign.rules.encounter()
    ids = [place.id for place in was.order]
    waiting = [id for id in ids[ids.index(was.turn) + 1 :] if not campaign.rules.down(campaign.sheets[id])]
    campaign.play("reorder", target=was.turn, position=len(ids))
    turns = []
    while campaign.play("next") and (now := campaign.rules.encounter()).round == was.round:
        turns.append(now.turn)
    campaign.close()
    assert was.acted == tuple(ids[: ids.index(was.turn)]) and turns == waiting != []
