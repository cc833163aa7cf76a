"""Checks that the odds of a few moves are exactly what playing out every roll gives."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec import json

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, RulewrightError, TooBig
from rulewright.core.described import action_named, readable_fields
from rulewright.core.presentation.demo import Move
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import Outcome
from rulewright.core.schema.fields import Flag, Text, Whole, Word
from rulewright.core.sheet_data import values_of
from rulewright.core.sheets import Record, Sheet
from rulewright.expressions.parsing import MAX_MEASURES
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from rulewright.testing.enumeration import Way, play_on
from rulewright.testing.scenes import Nonconforming, PlayedMove, copies, require

_WORK = 40_000
"""For one comparison: about 400 plays."""
_MEASURABLE = Flag | Whole | Word | Text


def check_odds(rules: Ruleset, played: PlayedMove) -> bool:
    """Compare a move, and if it is small, runs of it and the move before. False if even one is too big.

    A run matters because the odds reuse what a rule did in one state for another that looks the same to it.
    """
    move, earlier = played.move, played.previous
    choices = {each.question: each.answer for each in played.choices}
    if choices:
        _compare_runs(rules, played.before, [move], 1, {})
    if not _compare_runs(rules, played.before, [move], 2, choices):
        return False
    if earlier is not None:
        _compare_runs(rules, earlier.before, [earlier.move, move], 2, choices)
    return True


def _compare_runs(rules: Ruleset, records: list[Record], moves: list[Move], times: int, choices: dict[str, Any]) -> int:
    """Play some moves again and again, and compare the odds after each time. Gives how many times it could."""
    ways: list[Way] = [(records, None, Fraction(1))]
    budget = Budget(work=_WORK)
    for done in range(times):
        try:
            for move in moves:
                ways = play_on(rules, ways, move, budget, choices)
        except (TooBig, Invalid):  # a move that was valid once may not be twice
            return done
        if not _compare(rules, records, moves * (done + 1), choices, ways):
            return done
    return times


def _compare(
    rules: Ruleset, records: list[Record], moves: Sequence[Move], choices: dict[str, Any], ways: list[Way]
) -> bool:
    gives = [name for name, it in action_named(rules, moves[-1].action).outcome.items() if isinstance(it, _MEASURABLE)]
    known: dict[bytes, dict[str, Any]] = {}  # many ways end in the same records

    def measured(after: list[Record], outcome: Outcome | None) -> dict[str, Any]:
        if (key := json.encode(after)) not in known:
            known[key] = _sheets_values(rules.using(records=Records(after)))
        return {f"outcome.{name}": getattr(outcome, name, None) for name in gives} | known[key]

    before, played = measured(records, None), [(measured(after, outcome), chance) for after, outcome, chance in ways]
    paths = [path for path in before if any(values.get(path) != before[path] for values, _ in played)]
    paths = paths[:MAX_MEASURES] or list(before)[:1]
    if not paths:
        return False
    expected = defaultdict[tuple[Any, ...], Fraction](Fraction)
    for values, chance in played:
        expected[tuple(map(values.get, paths))] += chance
    told = " then ".join(map(str, moves))
    query = Query(
        steps=tuple(Step(action=move.action, args=move.args) for move in moves), measure=paths, choices=choices
    )
    try:
        found = answer(rules.using(records=Records(copies(records))), query, Budget())
    except RulewrightError as error:
        raise Nonconforming(f"{told} can be played, but its odds are refused: {error}") from error
    for joint in expected.keys() | found.keys():
        ours, theirs = expected[joint], found.chance(joint)
        came = dict(zip(paths, joint, strict=True))
        require(ours == theirs, f"{told} gives {came} with a chance of {ours} in play, but the odds say {theirs}.")
    return True


def _sheets_values(rules: Ruleset) -> dict[str, Any]:
    """Whatever odds can measure of the sheets, by path."""
    found: dict[str, Any] = {}
    for sheet in rules.records.all(Sheet):
        values, readable = values_of(rules, sheet), readable_fields(rules, type(sheet))
        found |= {f"{sheet.id}.{name}": values[name] for name in values if isinstance(readable[name], _MEASURABLE)}
    return found
