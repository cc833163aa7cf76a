"""House rules written in a line, and every way that they can be played."""

import tomllib
from collections import Counter
from fractions import Fraction

from rulewright import NeedChoice, NeedDice, NotAllowed, load
from rulewright.common.errors import OutOfRange
from rulewright.core.described import actions_of
from rulewright.core.records import Records, snapshot
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import read_sheet


def house(text, game="lf2", **sheets):
    """The rules in some TOML, with sheets."""
    return seated(load({"extends": game} | tomllib.loads(text)), sheets)


def seated(rules, sheets):
    return rules.using(records=Records(read_sheet(rules, id, data) for id, data in sheets.items()))


def sheet(rules, id):
    return rules.records.held[f"sheet/{id}"]


def play(rules, action, dice=(), choices=(), **args):
    return perform(rules.using(dice, choices=choices), action, args)[0]


def every_way(rules, action, args, faces=(), answers=(), chance=Fraction(1)):
    """The rules after each way that the dice can fall, with its chance. Every choice takes its first option.

    They are None where a value left its range.
    """
    playing = rules.using(faces, Records(map(snapshot, rules.records.held.values())), answers)
    try:
        perform(playing, action, args)
    except NeedDice as need:
        for face in range(1, need.pool.sides + 1):
            yield from every_way(rules, action, args, (*faces, face), answers, chance / need.pool.sides)
    except NeedChoice as need:
        yield from every_way(rules, action, args, faces, (*answers, need.choice.options[0]), chance)
    except OutOfRange:
        yield None, chance
    except NotAllowed:
        yield rules, chance
    else:
        yield playing, chance


def by_playing(rules, steps, measure):
    """The distribution of `measure(rules)` after some steps, or None if the dice decide whether a value is in range."""
    ways = [(rules, Fraction(1))]
    for step in steps:
        merged = {}
        for before, chance in ways:
            found = list(every_way(before, step["action"], step["args"]))
            if any(after is None for after, _ in found) and any(after not in (None, before) for after, _ in found):
                return None
            for after, share in ((after or before, share) for after, share in found):
                merged.setdefault(repr(after.records.held), [after, 0])[1] += chance * share
        ways = merged.values()
    found = Counter()
    for after, chance in ways:
        found[measure(after)] += chance
    return dict(found)


def chances(reply):
    return {tuple(v) if isinstance(v, list) else v: Fraction(chance) for v, chance in reply["distribution"]}


def own_actions(game):
    """Those that not every game has. The others are checked in the shipped games, and in one from a file."""
    return [name for name, action in actions_of(game).items() if not action.common]
