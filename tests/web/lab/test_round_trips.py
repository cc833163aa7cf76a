"""A file comes through the lab's forms as it was, and a change to it changes nothing else."""

import tomllib
from html import escape

import pytest

from rulewright.house_rules import choose
from rulewright.house_rules.format.shape import PARTS, STEPS
from rulewright.house_rules.rewriting.pieces import comments_in
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.cards.files import as_file
from rulewright.web.lab.drafts.converting import definition_of
from rulewright.web.lab.drafts.draft import STEP_FORMS
from rulewright.web.lab.experiment import Experiment
from tests.house_rules.test_generated import Inventor
from tests.web.lab.forms import EXAMPLES, FILES, Boxes, drawn, loaded, typing


def as_text(value):
    """A box has only text, and an expression means the same with quotes or without."""
    if isinstance(value, dict):
        return {key: as_text(it) if key not in ("start", "default", "rows") else it for key, it in value.items()}
    return [as_text(it) for it in value] if isinstance(value, list) else str(value).lower()


def leaves(value, place=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, (*place, key)) if isinstance(item, dict | list) else [(*place, key)]


@pytest.mark.parametrize("name", FILES)
def test_an_example_is_saved_letter_for_letter(name):
    [card] = typing([loaded(name)], {}).sides
    assert as_file(card) == (name, (EXAMPLES / name).read_text(encoding="utf-8"))
    assert all(form.sentence for form in Editor(card).forms)


@pytest.mark.parametrize("name", FILES)
def test_every_value_of_an_example_has_a_box_which_gives_it_back(name):
    card = loaded(name)
    boxes = Boxes(card).values
    paths = {tuple(step for step in path if step != "~") for path in boxes}
    has_buttons = {"kind", "long", "ask", "kinds", "action", "actions", "fields", "inputs", "about", "hidden", "label"}
    for at, draft in enumerate(card.mechanics):
        for place in leaves(draft.typed):
            has_a_box = any((at, "typed", *place[:end]) in paths for end in range(1, len(place) + 1))
            is_fixed = place == ("name",) and draft.typed.get("replace")
            assert has_a_box or is_fixed or place[0] == "ask" or has_buttons & {*place[-2:]}, (draft.title, place)
    text = as_file(typing([card], {path: it for path, it in boxes.items() if path[-1] != "type"}).sides[0])[1]
    assert as_text(tomllib.loads(text)) == as_text(tomllib.loads(card.file))
    assert comments_in(text) == comments_in(card.file)


def test_generated_files_come_through_exactly():
    for seed in range(15):
        choice = choose(Inventor(seed).document())
        [card] = typing([RulesCard.of(choice, "")], {}).sides
        assert definition_of(card.mechanics) == choice.mechanics
        assert all(form.sentence for form in Editor(card).forms)


def test_every_part_and_step_can_be_added():
    parts = {offer.draft.part for offer in Editor(RulesCard("lf2")).new_parts}
    assert parts | {"before"} == set(PARTS)
    assert set(STEPS) <= set(STEP_FORMS)
    for offer in Editor(RulesCard("lf2")).new_parts:
        assert 'class="mechanic"' in drawn(RulesCard("lf2", mechanics=(offer.draft,)))


@pytest.mark.parametrize("game", ["lf1", "lf2", "acid-age"])
def test_each_of_a_games_rules_starts_as_a_sound_replacement(game):
    offers = Editor(RulesCard(game)).replacements
    card = RulesCard(game, mechanics=tuple(offer.draft for offer in offers))
    assert [(it.title, wrong) for it, wrong in zip(offers, card.problems(), strict=True) if wrong] == []
    assert Editor(card).replacements == []


def test_each_step_of_a_long_action_is_read_back_under_its_own_boxes():
    [form] = [it for it in Editor(loaded("night_watch.toml")).forms if it.title == "Face the dark"]
    said = [box.value for box in form.body.all() if box.kind == "item" and box.place[:1] == ("steps",)]
    assert (len(said), " ".join([form.read_back, *said])) == (8, form.sentence)


def test_one_change_to_a_file_changes_one_line():
    text = "# Ours\nextends = 'lf2'  # now\n[options]\n# Kind.\ntick_limit = 12\n\n# Fate.\n[fields.luck]\nhigh = 3\n"
    card = typing([loaded("ours.toml", text)], {(0, "typed", "high"): "4"}).sides[0]
    card.options["tick_limit"] = 8
    assert as_file(card) == ("ours.toml", text.replace("= 3", "= 4").replace("= 12", "= 8"))


def test_a_strangers_text_stays_text():
    bad = "<img src=x onerror=alert(1)>"
    text = f"""name = "{bad}"
        fields.mood = {{ label = "{bad}", help = "{bad}", among = ["{bad}"] }}
        tables.t.rows = [{{ word = "{bad}" }}]
        actions.go = {{ label = "{bad}", steps = [{{ tell = "{bad}" }}, {{ choose = "{bad}", among = ["{bad}"] }}] }}
        demo = {{ title = "{bad}", sheets.a.name = "{bad}" }}"""
    page = drawn(loaded("x.toml", text))
    assert (escape(bad) in page, "<img" in page) == (True, False)


@pytest.mark.parametrize(
    ("name", "title", "measure", "varied"),
    [
        ("night_watch.toml", "Face the dark", "outcome.result", "ida.grit"),
        ("night_watch.toml", "Fled", "ida.fled", "repeat"),
        ("night_watch.toml", "Dread", "ida.dread", "repeat"),
        ("night_watch.toml", "Breaking point", "ida.fled", "breaking_point"),
        ("reactions.toml", "Success on", "outcome.result == success", "success_on"),
        ("lf2.toml", "Quiz target", "outcome.result == success", "quiz_target"),
        ("reactions.toml", "Primal", "outcome.result == success", "scout.primal"),
    ],
)
def test_see_its_odds_asks_how_the_result_hangs_on_what_matters(name, title, measure, varied):
    card = loaded(name)
    [ask] = [form.question for form in Editor(card).forms if form.title == title]
    assert (ask["measure"], ask["over"][0]["vary"]) == (measure, varied)
    cells = evaluate(Experiment((card,), ask).query()).answers[0].cells
    assert len({str(cell.odds) for cell in cells}) > 1
