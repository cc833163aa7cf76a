"""The odds of generated rules equal what a real campaign does with every face of every die, and every button."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count
from random import Random

import pytest

from rulewright import Campaign, Invalid, NeedChoice, NeedDice, NotAllowed, load
from rulewright.catalog import offered
from rulewright.common.budget import Budget
from rulewright.house_rules import choose
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from tests.odds.reference import game
from tests.odds.support import seated
from tests.properties import seeds

SEEDS = seeds(8)
OUT_OF_RANGE = "out of range"

PLAIN = ["pass", "p.x = min(3, p.x + roll(2))", "p.x = min(3, p.x + d)", "p.y = 1 - min(1, p.y)"]
REFUSED = ["raise NotAllowed('No.')", "roll(2); raise NotAllowed('Never.')", "if p.y: raise NotAllowed('Not now.')"]
REFUSED += ["p.x = 3\nif roll(2): raise NotAllowed('It slips.')", "p.x = 0\nif d: raise NotAllowed('Too late.')"]
PUSHED = ["p.y -= 1; p.x = 3", "p.x += 2", "p.y -= d", "p.x += 2 * roll(2)"]


def made_up_rule(random):
    def body(depth):
        if depth and random.random() < (0.3, 1)[depth - 1]:
            options = (0, 1, 2)[: 3 if depth == 2 and random.random() < 0.4 else 2]
            branches = [f"{'el' * bool(it)}if pick == {it}:\n{indented(body(depth - 1))}" for it in options]
            return "\n".join([f"pick = self.choose(p, 'Way {depth}?', {options})", *branches])
        return random.choice(random.choice([PLAIN, REFUSED, REFUSED, PUSHED]))

    def indented(text):
        return "\n".join(f"    {line}" for line in text.splitlines())

    return game([["d = roll(2)", body(2), random.choice([*PLAIN[2:], *PLAIN[2:], REFUSED[3], PUSHED[3]])]])


def as_played(campaign, ids, values, path=()):
    """The tree of one action. Each path is played on a new sheet, since a table keeps the dice of one that waits."""
    campaign.add({(id := f"p{next(ids)}"): {"x": values[0], "y": values[1]}})
    kind, found, out_of_range = follow(campaign, id, path)
    campaign.play("remove", sheet=id)
    if kind in ("dice", "choice"):
        found = {each: as_played(campaign, ids, values, (*path, (kind, each))) for each in found}
    return kind, found or values, out_of_range


def follow(campaign, id, path):
    """Enter some dice and answers, waiting at each choice as a player would, and say what comes next."""
    dice, choices = [], []
    for kind, given in (*path, ("end", None)):
        if kind != "dice":
            try:
                notices = campaign.play("act0", dice=dice, choices=choices, p=id).report.notices
            except NeedDice:
                return "dice", (1, 2), False
            except NeedChoice as need:
                if kind == "end":
                    return "choice", need.choice.options, OUT_OF_RANGE in str(need.notices)
            except NotAllowed as refusal:
                return "refused", None, OUT_OF_RANGE in str([refusal, refusal.notices])
        (dice if kind == "dice" else choices).append(given)
    sheet = campaign.rules.records.held[f"sheet/{id}"]
    return "done", (sheet.x, sheet.y), OUT_OF_RANGE in str(notices)


class DiceDecideTheRange(Exception):
    pass


def mean_of(tree, worth, pick):
    """`pick` takes the options of a choice, and gives those to try. Of several, the best is taken."""
    ends = []

    def mean(node):
        if node[0] == "dice":
            return sum(map(mean, node[1].values())) / Fraction(2)
        ends.append(node)
        return max(mean(node[1][it]) for it in pick(list(node[1]))) if node[0] == "choice" else worth(node[1])

    found = mean(tree)
    if any(node[2] for node in ends) and any(node[0] != "refused" for node in ends):
        raise DiceDecideTheRange
    return found


WAYS = [
    ({}, lambda options: options[:1]),
    ({"choices": {"Way 1?": 1, "Way 2?": 1}}, lambda options: [1] if 1 in options else options[:1]),
    ({"best": "max"}, lambda options: options),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_refusals_after_choices_and_dice_and_fields_out_of_range(seed, tmp_path):
    rules, ids = made_up_rule(Random(seed)), count()
    type(rules).name = "made-up"
    with (
        offered(type(rules)) as name,
        Campaign.create(tmp_path / "t.rulewright", choose(name)) as campaign,
        campaign.session(),
    ):
        tree = cache(lambda values: as_played(campaign, ids, values))
        for way, pick in WAYS:

            def worth(values, rounds, pick=pick):
                if not rounds:
                    return values[0] + 4 * values[1]
                return mean_of(tree(values), lambda after: worth(after, rounds - 1), pick)

            query = Query(steps=(Step("act0", {"p": "a"}),), repeat=2, measure="a.x + 4 * a.y", **way)
            try:
                expected = worth((0, 0), 2)
            except DiceDecideTheRange:
                with pytest.raises(Invalid, match="On some dice and not on others"):
                    answer(rules, query, Budget())
            else:
                assert answer(rules, query, Budget()).mean == expected


def hook(action, when, amount="1"):
    return {"action": action, "when": when, "steps": [{"set": "who.luck", "to": f"who.luck + {amount}"}]}


HOUSE_RULES = [
    {},
    {"after": [hook("next", "outcome.round == 2")]},
    {"after": [hook("next", "outcome.round > 0", "outcome.round")]},
    {"after": [hook("treat", "who.bleeding >= 2")]},
    {"after": [hook("treat", "outcome.successes > 0", "outcome.after")]},
]
VARIANTS = [
    {},
    {"start_turn": lambda self, it: setattr(it, "damage", it.damage + (self.encounter().round == 2))},
    {"bleeding": lambda self, it: it.wounds[0] if it.wounds else 0},
    {"bleeding": lambda self, it: len(it.wounds)},
    {"gain_wound": lambda self, it, difficulty: setattr(it, "wounds", (difficulty, *it.wounds)[:2])},
]
MOVES = [("treat", {"target": "a"}), ("treat", {"target": "a", "wound": 1}), ("treat", {"target": "a", "wound": "D1"})]
MOVES += [("react", {"target": "a", "stat": "primal", "difficulty": 1, "wound": 1})]


@pytest.mark.parametrize("seed", SEEDS)
def test_house_rules_and_variants_over_a_clock_and_an_unordered_list(seed, tmp_path):
    random = Random(seed)
    variant = type("Variant", (type(load("acid-age")),), {"name": "made-up"} | VARIANTS[seed % len(VARIANTS)])
    document = {"options": {"die": 2, "success_on": 2}, "fields": {"luck": {}}} | random.choice(HOUSE_RULES)
    sheets = {"a": {"primal": 1, "presence": 0, "max_health": 20, "wounds": random.choice([[2, 1], [1, 2], [1]])}}
    moves = [("start-encounter", {}), *random.sample(MOVES, 2), ("next", {"target": "a"})]
    with offered(variant) as name:
        choice = choose(document | {"extends": name})
        with Campaign.create(tmp_path / "t.rulewright", choice) as campaign, campaign.session():
            campaign.add(sheets)
            expected = played_out(campaign, moves * 2, {})
        query = Query(steps=tuple(Step(*move) for move in moves), repeat=2, measure=["a.damage", "a.luck"])
        assert dict(answer(seated(choice.make(), sheets), query, Budget())) == expected


def played_out(campaign, moves, known, dice=()):
    """The chance of each ending, by playing every face and undoing it."""
    held = campaign.rules.records.held
    if not moves:
        return Counter({(held["sheet/a"].damage, held["sheet/a"].luck): Fraction(1)})
    if (key := (repr(held), len(moves), dice)) not in known:
        try:
            campaign.play(moves[0][0], dice=dice, **moves[0][1])
        except NeedDice:
            both = sum((played_out(campaign, moves, known, (*dice, face)) for face in (1, 2)), Counter())
            known[key] = Counter({ending: chance / 2 for ending, chance in both.items()})
        except NotAllowed:
            known[key] = played_out(campaign, moves[1:], known)
        else:
            known[key] = played_out(campaign, moves[1:], known)
            campaign.undo()
    return known[key]
