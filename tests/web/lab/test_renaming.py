"""A new name reaches everything that used the old one, and nothing else."""

import json
import re
import tomllib
from functools import cache

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from rulewright.web.lab.cards.card import RulesCard, Scratch
from rulewright.web.lab.cards.files import as_file
from rulewright.web.lab.experiment import Experiment
from tests.web.lab.forms import FILES, Boxes, drawn, loaded, typing

# The names of different things are alike wherever they can be: harm is a field, a column, and a rule's input.
GAME = """name = "Shift"  # a small game
kinds.hero = {}
new_options.track = 4

[fields.nerve]
[fields.wits]
[fields.mood]
among = ["calm", "cross"]
# Harm adds up.
[fields.harm]
kinds = "hero"

[values.out]
is = "who.harm >= options.track"

[tables.bands]
rows = [{ upto = 6, result = "miss", harm = 2 }, { result = "hit", harm = 0 }]

[rules.throw]
inputs = { bonus = "number" }
steps = [{ roll = "2d6[bonus] + bonus + @wits", as = "total" }, { look_up = "total", in = "bands", as = "band" }]

[rules.suffer]
inputs = { harm = "number" }
steps = [{ set = "who.harm", to = "who.harm + harm" }]

[actions.risk]
inputs = { stat = ["nerve", "wits"], ally = { type = "hero", optional = true } }
steps = [
    { refuse = "{who} is out, with harm {who.harm}.", when = "who.out" },
    { call = "throw", args = { bonus = "who[stat] + if(stat == nerve, 1, 0)" }, as = "r" },  # nerve is better
    { value = "r.band.result", as = "result" },
    { value = "r.band.harm", as = "harm" },
    { call = "suffer" },
    { set = "who.mood", to = "cross", when = "result == miss and who.mood == calm" },
]

[[after]]
action = "risk"
when = "outcome.harm > 0 and stat == wits"
steps = [{ tell = "{ally.harm}" }]

[demo]
sheets.ada = { name = "Ada", kind = "hero", nerve = 2, harm = 1, mood = "cross" }
scene = [{ action = "risk", args = { who = "ada", stat = "nerve" } }]

[[questions]]
title = "Harm"
steps = [{ action = "risk", args = { who = "ada", stat = "nerve" } }]
measure = ["ada.harm", "outcome.harm", "outcome.result == hit"]
over = [{ vary = "track", values = [3, 4] }]
"""


@cache
def as_loaded():
    """The game's card and its boxes. `typing` works on a copy."""
    return (card := loaded("shift.toml", GAME)), Boxes(card).values


def box(card, title, text, boxes=None):
    """The path of a box of one draft that renames, and now holds this."""
    at = [draft.title for draft in card.mechanics].index(title)
    boxes = boxes or Boxes(card).values
    return next(path for path, it in boxes.items() if path[0] == at and "~" in path and it == text)


def renamed(title, old, new, card=None):
    card, boxes = (card, None) if card else as_loaded()
    return typing([card], {box(card, title, old, boxes): new}).sides[0]


def but_for(pattern, new, text=GAME):
    return re.sub(pattern, new, text)


@pytest.mark.parametrize(
    ("title", "old", "new", "expected"),
    [
        ("Track", "Track", "Limit", but_for("track", "limit")),
        ("Out", "Out", "Down", but_for(r"\.out\b", ".down")),
        ("Bands", "Bands", "Grades", but_for("bands", "grades")),
        ("Throw", "Throw", "Cast dice", but_for("throw", "cast_dice")),
        ("Risk", "Risk", "Take a risk", but_for("risk", "take-a-risk")),
        ("Risk", "Stat", "Way", but_for(r"\bstat\b", "way")),
        ("Risk", "Ally", "Friend", but_for("ally", "friend")),
        ("Risk", "r", "Thrown", but_for(r'(?<=")r\b', "thrown")),
        ("Throw", "Bonus", "Edge", but_for(r"bonus(?!\])", "edge")),
        ("Throw", "band", "row", but_for(r"band\b", "row")),
        ("Bands", "harm", "Cost", but_for(r"harm(?= = [20])|(?<=band\.)harm", "cost")),
        ("Bands", "miss", "bad luck", but_for("== miss", "== 'bad luck'").replace("miss", "bad luck")),
        ("Bands", "hit", "success", but_for("hit", "success")),
        ("Mood", ["calm", "cross"], ["calm", "angry"], but_for("cross", "angry")),
        ("Demo", "Ada", "Bea", but_for("ada", "bea").replace("Ada", "Bea")),
        (
            "Suffer",
            "Harm",
            "Amount",
            but_for(r'harm(?= = "number")|(?<=\+ )harm', "amount").replace(
                '"suffer" }', '"suffer", args = {amount = "harm"} }'
            ),
        ),
        (
            "Risk",
            "harm",
            "cost",
            but_for(r'(?<=as = ")harm|(?<=outcome\.)harm', "cost").replace(
                '"suffer" }', '"suffer", args = {harm = "cost"} }'
            ),
        ),
        (
            "Harm",
            "Harm",
            "Stress",
            but_for(r"(?:(?<=who\.)|(?<=lly\.)|(?<=ada\.)|(?<=lds\.))harm|harm(?= = 1)", "stress").replace(
                'kinds = "hero"\n', 'kinds = "hero"\nwas = "harm"\n'
            ),
        ),
        (
            "Nerve",
            "Nerve",
            "Grit",
            but_for("nerve(?! is)", "grit").replace("[fields.wits]", 'was = "nerve"\n[fields.wits]'),
        ),
        ("Wits", "Wits", "Lore", but_for("wits", "lore").replace("[fields.mood]", 'was = "wits"\n[fields.mood]')),
        ("Hero", "Hero", "Keeper", but_for("hero", "keeper").replace("keeper = {}", 'keeper = {was = "hero"}')),
    ],
    ids=lambda it: str(it)[:12],
)
def test_each_kind_of_thing(title, old, new, expected):
    assert as_file(renamed(title, old, new))[1] == expected


@pytest.mark.parametrize(
    ("title", "old", "new", "why"),
    [
        ("Nerve", "Nerve", "Wits", "Another one has this name"),
        ("Nerve", "Nerve", "out", "Another one has this name"),
        ("Nerve", "Nerve", "Name", "The game already has this name"),
        ("Nerve", "Nerve", "", "It needs a name"),
        ("Nerve", "Nerve", "Not", "already means something else"),
        ("Risk", "r", "stat", "Another one has this name"),
        ("Risk", "r", "who", "Another one has this name"),
        ("Risk", "harm", "story", "already means something else"),
    ],
)
def test_a_name_that_cant_be_given_changes_nothing_and_says_why(title, old, new, why):
    card = renamed(title, old, new)
    assert as_file(card)[1] == GAME
    assert box(card, title, new)
    assert why in drawn(card)


@pytest.mark.parametrize("name", FILES)
def test_renaming_every_third_part_of_an_example_leaves_it_sound(name):
    card = loaded(name)
    own = {path: it for path, it in Boxes(card).values.items() if path[-2:] == ("~", "name") and len(path) == 4}
    added = {path: f"{it} two" for path, it in list(own.items())[::3]}
    [card] = typing([card], added).sides
    assert not any(card.problems())
    assert all(card.mechanics[at].name.endswith("two") for at, *_ in added)


def test_a_replacement_keeps_the_names_that_the_games_rules_read():
    text = 'extends = "lf1"\nactions.quiz = { replace = true, steps = [{ value = "success", as = "result" }] }'
    assert "so it must keep that name" in drawn(renamed("Quiz", "result", "verdict", loaded("quiz.toml", text)))


def test_the_question_the_try_out_and_other_cards_follow():
    card = replace(loaded("shift.toml", GAME), scratch=Scratch("risk", {"stat": "nerve"}, {"ada": {"nerve": 3}}))
    ask = Experiment.of_one(card).ask
    read = typing([card, card], {box(card, "Nerve", "Nerve"): "Grit", box(card, "Risk", "Risk"): "Dare"}, ask)
    assert read.ask == json.loads(json.dumps(ask).replace("nerve", "grit").replace("risk", "dare"))
    assert read.sides[0] == read.sides[1]
    assert read.sides[1].scratch == Scratch("dare", {"stat": "grit"}, {"ada": {"grit": 3}})


def test_a_first_name_that_is_the_games_own_takes_nothing_with_it():
    hook = {"action": "quiz", "steps": [{"kind": "say", "say": "Oh.", "when": "kid.fear > 0"}]}
    mechanics = [{"part": "fields", "typed": {"name": "fear"}}, {"part": "after", "typed": hook}]
    [card] = Experiment.read(json.dumps({"sides": [{"rules": "lf2", "mechanics": mechanics}]})).sides
    card = renamed("Fear", "Fear", "Dread", card)
    assert (card.mechanics[0].typed, card.mechanics[1].typed) == ({"name": "dread"}, hook)


def test_sheets_at_the_table_keep_their_values_through_one_renaming_after_another(serve):
    table, card = serve(), loaded("shift.toml", GAME)
    started = table.gm.post("/lab/rules/start", json={"card": to_builtins(card)}).json()
    table.ask("play", action="set", args={"sheet": "ada", "values": {"harm": 3}})

    def play(card):
        request = {"card": to_builtins(card), "agreed": True, **started}
        started["seen"] = table.gm.post("/lab/rules/play", json=request).json()["in_force"]
        return RulesCard(card.rules, card.label, {}, tuple(replace(it, kept=True) for it in card.mechanics))

    card = renamed("Stres", "Stres", "Stress", renamed("Harm", "Harm", "Stres", card))
    assert tomllib.loads(as_file(card)[1])["fields"]["stress"]["was"] == "harm"
    card = play(renamed("Hero", "Hero", "Keeper", card))
    assert table.ask("show")["sheets"]["ada"].items() >= {"stress": 3, "kind": "keeper", "nerve": 2}.items()
    card = renamed("Mood", ["calm", "cross"], ["calm", "angry"], card)
    play(renamed("Nerve", "Nerve", "Stress", renamed("Stress", "Stress", "Strain", card)))
    assert table.ask("show")["sheets"]["ada"].items() >= {"strain": 3, "stress": 2, "mood": "angry"}.items()
