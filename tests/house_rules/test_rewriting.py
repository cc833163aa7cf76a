"""A file that is changed keeps its author's comments, order and layout."""

import random
import tomllib
from copy import deepcopy

import pytest

from rulewright.house_rules.rewriting.document import rewritten

FILE = '''# My rules
name = 'Mine'   # for now
extends = "lf2"
options.tick_limit = 12

# Luck is spent.
[fields.luck]
high = 3  # four was too many
help = """Not a comment: # [x], {y}
[nor.a.heading]"""

# Calming down.
[actions.calm]
inputs = { hard = "flag", how = ["a", "b"] }
steps = [
    # First the dice.
    { roll = "1d4", as = "calm" },  # or a d6?
    { set = "who.luck", to = "who.luck - 1" }  # the price
]

# ---- Later ideas ----

# Grit came later.
[fields."grit"]

[[after]]
action = "sleep"
# Rest first.
[[after.steps]]
say = "Rest."
# Then wake.
[[after.steps]]
say = "Wake."
# The end.
'''


def changed(change, known=None):
    new = tomllib.loads(FILE)
    change(new)
    text = rewritten(FILE, new, known or {}, "afresh")
    assert tomllib.loads(text) == new
    return text


def test_what_is_not_changed_stays_letter_for_letter():
    assert changed(lambda new: None) == FILE
    assert changed(lambda new: new["fields"]["luck"].update(high=4)) == FILE.replace("high = 3", "high = 4")
    assert changed(lambda new: new["actions"]["calm"]["steps"][0].update(roll="2d4", when="hard")) == FILE.replace(
        '"1d4", as = "calm" }', '"2d4", as = "calm", when = "hard" }'
    ).replace('- 1" }  #', '- 1" },  #')


def test_comments_go_with_what_is_renamed_moved_or_removed():
    def rename(new):
        new["fields"]["fate"] = new["fields"].pop("luck") | {"high": 5}

    renamed = changed(rename, {("fields", "luck"): "fate"})
    assert renamed == FILE.replace("[fields.luck]\nhigh = 3", "[fields.fate]\nhigh = 5")
    moved = changed(lambda new: [new["actions"]["calm"]["steps"].reverse(), new["after"][0]["steps"].reverse()])
    assert '},  # the price\n    # First the dice.\n    { roll = "1d4", as = "calm" },  # or a d6?\n]' in moved
    assert '# Then wake.\n[[after.steps]]\nsay = "Wake."\n# Rest first.' in moved
    removed = changed(lambda new: new["fields"].pop("grit"))
    assert removed == FILE.replace('\n\n# Grit came later.\n[fields."grit"]', "")


def test_a_new_entry_goes_after_the_last_of_its_part():
    text = changed(lambda new: new["actions"].update(rest={"steps": [{"say": "Ah."}]}))
    assert '# the price\n]\n\n[actions.rest]\nsteps = [\n    {say = "Ah."},\n]\n\n# ---- Later' in text


@pytest.mark.parametrize("seed", range(4))
def test_any_changes_are_written_without_starting_afresh(seed):
    chance = random.Random(seed)

    def holders(value):
        if isinstance(value, dict | list):
            yield value
            for each in value.values() if isinstance(value, dict) else value:
                yield from holders(each)

    def change(new):
        for _ in range(3):
            holder = chance.choice(list(holders(new)))
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            if keys and chance.random() < 0.4:
                del holder[chance.choice(keys)]
            elif isinstance(holder, dict):
                holder[f"new {chance.randrange(9)}"] = deepcopy(chance.choice([1, "a'\"#", [1], {"a": {"b": 1}}]))
            elif holder:
                holder.insert(chance.randrange(len(holder)), deepcopy(holder[-1]))

    for _ in range(40):
        changed(change)
