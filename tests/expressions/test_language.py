import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Invalid, TooBig
from rulewright.core.schema.fields import Flag, ListOf, Text, Whole, Word
from rulewright.expressions.nodes import Path, owned_by, uses
from rulewright.expressions.parsing import parse
from rulewright.expressions.readers import Lacking, Reader, reader
from tests.properties import examples

KNOWN = {
    "ann.gold": (7, Whole()),
    "7.gold": (2, Whole()),
    "rounds": (11, Whole()),
    "gone.gold": (None, Whole()),
    "ann.luck": (None, Lacking()),
    "ann.awake": (True, Flag()),
    "ann.mood": ("half-blind", Word(choices=("half-blind", "not", "rounds"))),
    "ann.tags": (("3-legged", "Big Hat"), ListOf(item=Text())),
}


def lookup(term):
    if str(term) not in KNOWN:
        return None
    value, field = KNOWN[str(term)]
    return Reader(lambda _: value, field)


def value_of(text):
    return reader(parse(text), lookup).read(None)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("ann.gold-7.gold-1", 4),
        ("10-rounds", -1),
        ("-ann.gold / 2", -4),
        ("7.5 / 2", 3),
        ("2*.5", 1.0),
        ("rounds % 6 == 5", True),
        ("3 < ann.gold - (1 - 7.gold)", True),
        ("max(ann.gold, 9, gone.gold) + min(ann.gold, 3) + abs(0 - 2)", 14),
        ("ann.awake + (ann.gold > 1)", 2),
        ("ann.gold / 0", None),
        ("gone.gold + 1", None),
        ("gone.gold + 1 != 3", False),
        ("ann.luck + 1 < ann.gold or ann.gold > ann.luck", False),
        ("ann.mood == half-blind and half-blind == ann.mood", True),
        ("ann.mood == not or ann.mood == rounds", False),
        ("ann.tags has 3-legged and ann.tags has 'Big Hat'", True),
        ("ann.awake == true and not false", True),
    ],
)
def test_values(text, value):
    assert repr(value_of(text)) == repr(value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ann.gold = 3", "'ann.gold = 3' needs 'and', 'or' or a comparison (== != < <= > >=) where it has '='"),
        ("ann.gold >", "needs a number or a word at the end"),
        ("ann.gold + * 2", "needs a number or a path where it has '*'"),
        ("(ann.gold > 1", "needs ')' at the end"),
        ("", "needs a path, such as ID.FIELD at the end"),
        ("ann.awake android", "where it has 'android'"),
        ("gold > 3", "'gold' is not a path. Write ID.FIELD"),
        ("rounds-1", "Put spaces around a minus sign"),
        ("ann.mood == half-blnd", "Did you mean 'half-blind'?"),
        ("ann.gold == glum", "ann.gold is a number, so it can never be 'glum'"),
        ("ann.mood + 1", "ann.mood is not a number"),
        ("ann.gold + 1 and ann.awake", "ann.gold + 1 is not true or false"),
        ("mx(1, 2)", "Did you mean 'max'?"),
    ],
)
def test_errors_name_the_cause(text, said):
    with pytest.raises(Invalid) as error:
        value_of(text)
    assert said in str(error.value)


@pytest.mark.parametrize("text", ["(" * 51, "not " * 51, "1+" * 101 + "1", "-" * 900 + "rounds", "1e99*" * 4 + "1"])
def test_limits(text):
    with pytest.raises(TooBig):
        value_of(text)


def test_fifty_levels_are_allowed():
    assert value_of("(not " * 25 + "ann.awake" + ")" * 25 + " or not ann.awake" * 60) is False


def test_a_star_stands_for_one_sheet_at_a_time():
    assert owned_by("ann", parse("min(*.gold, 3) == max(*.gold)")) == parse("min(ann.gold, 3) == max(*.gold)")


def test_only_a_direct_comparison_bounds_a_path():
    assert list(uses(parse("3 < rounds or rounds % 2 == 1"))) == [(Path("", "rounds"), 3), (Path("", "rounds"), None)]


SIGNS = st.sampled_from(["+", "-", "*", "/", "%", "==", "<", "has", "and", "or"])
TEXTS = st.recursive(
    st.sampled_from([*KNOWN, "2", "-3", "0", "0.5", "'a b'", "true"]),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(["", "not ", "-", "max"]), inner)
        | st.builds("{} {} {}".format, inner, SIGNS, inner)
    ),
    max_leaves=6,
)


@examples(50)
@given(TEXTS)
def test_a_tree_is_written_as_text_that_parses_to_it(text):
    with suppress(Invalid):
        node = parse(text)
        assert parse(str(node)) == node
        reader(node, lookup).read(None)


def test_a_lone_path_does_not_load_the_parser():
    code = "import sys, rulewright.expressions.parsing as it; it.parse('ann.gold'); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
