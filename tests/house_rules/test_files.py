import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rulewright import Invalid, TooBig, load
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import choose
from rulewright.house_rules.reading import MAX_BYTES, MAX_EXTENDS
from rulewright.house_rules.writing import starter_house_rules, write_house_rules
from rulewright.rulesets.acid_age import AcidAge
from rulewright.testing.generating import Maker
from tests.properties import TIMES

GAMES = ["lf1", "lf2", "acid-age"]
GENTLE = 'name = "Gentle Café"\nextends = "lf2"\n[options]\ntick_limit = 12\n'


def save(folder, text, name="rules.toml"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    choice = choose(save(tmp_path, GENTLE.replace("\n", line_end).encode(encoding)))
    assert (choice.name, choice.game, choice.options) == ("Gentle Café", "lf2", {"tick_limit": 12})


def test_text_copied_from_a_page(tmp_path):
    copied = "```toml\n" + GENTLE.replace("limit = ", "limit\xa0= ") + "```\n"
    assert load(save(tmp_path, copied)).options.tick_limit == 12


def test_a_file_extends_one_relative_to_itself(tmp_path):
    save(tmp_path, GENTLE + "fear_limit = 5\n", "gentle.toml")
    choice = choose(save(tmp_path, 'extends = "../gentle.toml"\n[options]\nfear_limit = 7', "mine/night.toml"))
    assert (choice.name, choice.options) == ("night", {"tick_limit": 12, "fear_limit": 7})


def test_tables_and_null(tmp_path):
    text = """extends = "lf2"
    [options]
    max_row_width = "none"
    health_rows = [{ feeling = "none" }, { feeling = "awful", penalty = 3 }]
    [[options.fear_table]]
    reaction = "giggle"
    fear = 2
    """
    rules = load(save(tmp_path, text))
    kid = rules.sheet("maya", age=9, muscle=6)
    assert (rules.boxes(kid), rules.feeling(kid)) == (12, "none")
    assert rules.using([1, 1]).fear_check(kid).reaction == "giggle"
    assert kid.fear == 2


def test_hazards_and_stat_blocks_are_added_or_changed(tmp_path):
    text = """extends = "acid-age"
    [hazards.rockfall]
    stat = "primal"
    difficulty = 3
    [options.hazards.trample]
    increment = 5
    [stat_blocks.cave_bear]
    morale = 3
    [stat_blocks.flayed_man]
    morale = "none"
    """
    options = load(save(tmp_path, text)).options
    assert {name: (it.difficulty, it.increment) for name, it in options.hazards.items()} == {
        "trample": (2, 5),
        "rockfall": (3, 0),
    }
    bear, man = options.stat_blocks["cave_bear"], options.stat_blocks["flayed_man"]
    assert (bear.name, bear.resolve, man.fierce, man.resolve) == ("Cave Bear", 3, 2, None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            'extends = "lf2"\n[options]\ntick_limt = 3',
            "tick_limt is not a known option of lf2. Did you mean 'tick_limit'",
        ),
        ('extends = "lf2"\n[option]\ndie = 8', "'option' is not a known key. Did you mean 'options'"),
        ('extend = "lf2"', "'extend' is not a known key. Did you mean 'extends'"),
        ('extends = "lf2"\ntick_limit = 3', "tick_limit is an option, so it goes under [options]"),
        ('extends = "lf2"\n[options]\ntick_limit = true', "tick_limit must be a whole number from 1 to 999, not true"),
        ('extends = "lf2"\n[options]\ntick_limit = "none"', "tick_limit must be a whole number"),
        ('extends = "lf2"\n[[options.fear_table]]\nreacton = "x"', "fear_table #1.reacton is not a known field"),
        ('extends = "lf2"\noptions = 3', "options must be a table"),
        ('extends = "lf2"\nname = 3', "name must be text"),
        ('extends = "acid-age"\n[hazards.trample]\nstatt = 1', "hazards.trample.statt is not a known field"),
        ('extends = "acid-age"\nhazards = 1', "hazards must be a table"),
        ('extends = "acid-age"\n[hazards.a]\n[options.hazards.a]', "hazards.a is given twice"),
        ('extends = "acid_age"', "Did you mean 'acid-age'"),
        ('extends = "a\\u0000b"', "is no ruleset or file"),
        ('extends = "rules.toml"', "loop (rules.toml → rules.toml)"),
        ("", "extends must name"),
        ("extends = “lf2”", "straight quotes"),
        ('extends = "lf2"\n[options]\ndie = ', "not valid TOML"),
        ("x = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_gets_the_file_the_key_and_the_fix(tmp_path, text, said):
    with pytest.raises(Invalid, match=rf"rules\.toml.*{re.escape(said)}"):
        load(save(tmp_path, text))


def test_an_error_names_the_file_that_has_it(tmp_path):
    save(tmp_path, GENTLE.replace("12", "0"), "base.toml")
    with pytest.raises(Invalid, match=r"base\.toml: tick_limit"):
        load(save(tmp_path, 'extends = "base.toml"'))


def test_a_longer_loop(tmp_path):
    save(tmp_path, 'extends = "sub/../a.toml"', "b.toml")
    (tmp_path / "sub").mkdir()
    with pytest.raises(Invalid, match=r"a\.toml → b\.toml → a\.toml"):
        load(save(tmp_path, 'extends = "b.toml"', "a.toml"))


def test_a_file_never_runs_code(tmp_path):
    save(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')", "variant.py")
    with pytest.raises(Invalid, match="--load"):
        load(save(tmp_path, 'extends = "variant.py"'))
    assert not (tmp_path / "ran").exists()


def test_limits(tmp_path):
    with pytest.raises(Invalid, match="Can't read"):
        load(tmp_path / "missing.toml")
    with pytest.raises(TooBig):
        load(save(tmp_path, "#" * (MAX_BYTES + 1)))
    for number in range(MAX_EXTENDS + 1):
        save(tmp_path, f'extends = "{number + 1}.toml"', f"{number}.toml")
    with pytest.raises(TooBig):
        load(tmp_path / "0.toml")


@pytest.mark.parametrize("game", GAMES)
def test_the_starter_file_changes_nothing_even_with_every_option_switched_on(tmp_path, game):
    text = starter_house_rules(choose(game))
    live = re.sub(r"(?m)^#( |$)", "", text)
    assert choose(save(tmp_path, text)).options == choose(save(tmp_path, live)).options == {}
    for name in fields_of(type(load(game).options)):
        assert re.search(rf"(?m)^({name} = |\[{name}\.)", live)


@pytest.mark.parametrize("write", [write_house_rules, starter_house_rules])
@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=10 * TIMES, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_written_rules_read_back(tmp_path_factory, game, write, data):
    changes = Maker(load(game), data.draw(st.randoms()), wild=True).option_changes()
    assume(not type(load(game))(**changes).options.conflicts())
    choice = choose(game, changes)
    path = save(tmp_path_factory.getbasetemp(), write(choice))
    assert load(path).options == choice.make().options


def test_an_entry_can_be_removed_and_stays_removed_when_written(tmp_path):
    choice = choose(save(tmp_path, 'extends = "acid-age"\n[hazards]\ntrample = "none"'))
    assert "trample" not in choice.make().options.hazards
    assert choose(choice.document()) == choice
    assert choose(save(tmp_path, write_house_rules(choice))) == choice


def test_a_changed_entry_is_written_as_what_differs():
    choice = choose("acid-age", {"hazards": {"trample": {"increment": 0}}})
    assert write_house_rules(choice).endswith("[hazards.trample]\nincrement = 0\n")


@pytest.mark.parametrize(
    ("table", "key", "change"),
    [("items", "spear", {"bonus": 3}), ("items", "bow", {"range": None}), ("stat_blocks", "wooly_walker", {"dark": 1})],
)
def test_a_listed_entry_changes_only_in_the_fields_given_however_they_are_given(table, key, change):
    expected, given = replace(getattr(load("acid-age").options, table)[key], **change), {table: {key: change}}
    for rules in (load({"extends": "acid-age", **given}), load("acid-age", **given), AcidAge(**given)):
        assert getattr(rules.options, table)[key] == expected


@pytest.mark.parametrize(("key", "listed"), [("Spear", "spear"), ("12 arrows", "arrows")])
def test_an_item_is_not_listed_twice_under_two_spellings(key, listed):
    with pytest.raises(Invalid, match=f"is listed already, as '{listed}'"):
        load({"extends": "acid-age", "items": {key: {"bonus": 3}}})
