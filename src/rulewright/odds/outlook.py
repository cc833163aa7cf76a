"""Answers "How will this go?": works out the `Outlook` that a game supplies, as data for a small chart."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import log
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Progress
from rulewright.common.errors import Endless, Invalid, NotAllowed, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import hint, quoted
from rulewright.core.presentation.outlook import Bar, Dial, Outlook, Scenario
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Whole, Word, read_at
from rulewright.dice.digits import percent
from rulewright.dice.distribution import Distribution
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.odds.query.starting_state import stored
from rulewright.odds.results.odds import Odds, precision

Json = dict[str, Any]
Answers = list[tuple[tuple[Bar, ...], Odds]]

Advise = Callable[[Odds], list[str]]
"""Puts the best play into sentences."""

LIKELY = (Fraction(1, 10), Fraction(9, 10))
"""A number's likely range leaves out a tenth at each end."""
BEST_PLAY_SHARE = 0.3
"""How much of a query's usual limit on work the best play may take, since it is only an extra."""
EXACT_SHARE = 0.04
"""And how much a try at exact odds may take, where a scenario is thought to be small."""

_ROUGH_TRIALS, _ROUGHLY_EVEN = 60, 0.2  # for the first search for an even fight, which may try very large numbers
_STEEPNESS = 5  # a guess at how far the log odds fall when a dial is doubled
_NEVER_SURE = 0.005
_RARE = Fraction(1, 1_000)  # an estimate can miss what is rare, so it never says 0% or 100%


def work_out(
    rules: Ruleset,
    players: Collection[str],
    dials: Mapping[str, Any],
    *,
    even: str | None = None,
    best: bool = False,
    advise: Advise = lambda _: [],
    progress: Progress | None = None,
) -> Json:
    """The reply to an `outlook` request. `even` names a dial to turn first, and `best` adds the best play."""
    outlook, dials = _checked(rules, players, dials)
    reply: Json = {}
    if even is None:
        answers = _answers(rules, outlook, progress)
    else:
        turnable = {dial.name: dial for dial in outlook.dials if dial.evens and outlook.scenarios}
        if even not in turnable:
            raise Invalid(f"It can't be {quoted(even)}. {hint(even, turnable)}", "even")
        tried: dict[tuple[int, bool], tuple[Outlook, Answers]] = {}

        def chance_at(value: int, roughly: bool) -> float:
            turned, _ = _checked(rules, players, {**dials, even: value})
            first = turned.scenarios[0]
            roughly &= first.ask.get("trials", 0) > _ROUGH_TRIALS
            if roughly:
                turned = replace(
                    turned, scenarios=(replace(first, ask={**first.ask, "trials": _ROUGH_TRIALS}, small=False),)
                )
            if (value, roughly) not in tried:
                tried[value, roughly] = turned, _answers(rules, turned, progress)
            bars, odds = tried[value, roughly][1][0]
            return float(_part(odds, 0, len(bars)).mean)

        dial = turnable[even]
        near, _ = nearest_even(dial, int(dial.value), partial(chance_at, roughly=True), _ROUGHLY_EVEN)
        value, reached = nearest_even(dial, near, partial(chance_at, roughly=False), 0)
        outlook, answers = tried[value, False]
        text = _tell_even(turnable[even], value, reached)
        reply["even"] = {"dial": even, "value": value, "reached": reached, "text": text}
        as_it_is, _ = _checked(rules, players, {name: it for name, it in dials.items() if name != even})
        reply["even"] |= {"sheet": turnable[even].sheet, "values": _edits(turnable[even].sheet, as_it_is, outlook)}
    roughest = max((odds for _, odds in answers), key=lambda odds: odds.error_bound, default=None)
    if best:
        reply["best_play"] = outlook.best_play and _best_play(rules, outlook.best_play, advise, progress)
    return reply | {
        "title": outlook.title,
        "bars": [
            _bar(bar, _part(odds, at, len(bars)), odds.exact) for bars, odds in answers for at, bar in enumerate(bars)
        ],
        "method": roughest and roughest.method,
        "note": "" if roughest is None else _note(answers, roughest),
        "assumptions": list(outlook.assumptions),
        "dials": as_json(outlook.dials),
        "has_best_play": outlook.best_play is not None,
    }


def _checked(rules: Ruleset, players: Collection[str], dials: Mapping[str, Any]) -> tuple[Outlook, Json]:
    """The game's outlook with the dials as they are set. The game sees only values that its own dials allow."""
    outlook = rules.outlook(players, {})
    if outlook is None:
        raise NotAllowed(f'{rules.title or rules.name} has no "How will this go?". Ask its odds instead.')
    known, values = {dial.name: dial for dial in outlook.dials}, {}
    for name, value in dials.items():
        if name not in known:
            raise Invalid(f"There is no dial {quoted(name)}. {hint(name, known)}")
        dial = known[name]
        field = Word(choices=dial.words) if dial.words else Whole(low=dial.low, high=dial.high)
        values[name] = read_at(dial.label, field, value)
    return (rules.outlook(players, values) or outlook) if values else outlook, values


def _answers(rules: Ruleset, outlook: Outlook, progress: Progress | None) -> Answers:
    try:
        return [(scenario.bars, _exact_if_small(rules, scenario, progress)) for scenario in outlook.scenarios]
    except TooBig as error:  # its advice is about a request that the GM never saw
        raise TooBig("This is too much to forecast. Leave somebody out, or try smaller numbers.") from error


def _exact_if_small(rules: Ruleset, scenario: Scenario, progress: Progress | None, share: float = 1) -> Odds:
    if scenario.small:
        with suppress(TooBig):
            exactly = replace(scenario, ask={**scenario.ask, "method": "exact", "effort": 1})
            return _odds(rules, exactly, progress, EXACT_SHARE)
    return _odds(rules, scenario, progress, share)


def _odds(rules: Ruleset, scenario: Scenario, progress: Progress | None, share: float) -> Odds:
    measures = [bar.measure for bar in scenario.bars]
    query = read_query({"method": "auto", **scenario.ask, "measure": measures if len(measures) > 1 else measures[0]})
    query = replace(query, rules=rules.using(records=Records()), records=stored(Records(scenario.records)))
    return evaluate(replace(query, effort=query.effort * share), progress).answers[0].odds


def _part(odds: Odds, index: int, measures: int) -> Distribution:
    return odds if measures == 1 else odds.map(lambda values: values[index])


def _bar(bar: Bar, odds: Distribution, exact: bool) -> Json:
    """A bar's numbers, its `text`, and the `share` of the scale that it fills."""
    mean, named = float(odds.mean), {"heading": bar.heading, "label": bar.label}
    if _is_chance(odds):
        chance = odds.mean if exact else min(max(odds.mean, _RARE), 1 - _RARE)
        return named | {"chance": mean, "share": mean, "text": percent(chance, 0)}
    low, high = (odds.quantile(share) for share in LIKELY)
    full = max(1, high, bar.full or high * 1.25)
    text = f"{low:,}" if len(odds) == 1 else f"{mean:,.1f} (likely {low:,}{f' to {high:,}' if high > low else ''})"
    shares = {"share": min(1, mean / full), "likely_shares": [low / full, high / full]}
    return named | {"mean": mean, "likely": [low, high], "text": text} | shares


def _note(answers: Answers, roughest: Odds) -> str:
    if roughest.exact:
        return "Exact, until rounded."
    simulated = [_part(odds, at, len(bars)) for bars, odds in answers if odds.sampling for at in range(len(bars))]
    return precision(roughest) + ("" if all(map(_is_chance, simulated)) else " No error is given for the averages.")


def _is_chance(odds: Distribution) -> bool:
    return all(isinstance(value, bool) for value in odds)


def nearest_even(dial: Dial, start: int, chance_at: Callable[[int], float], close: float) -> tuple[int, bool]:
    """The value whose chance is nearest a half, or one that is `close` to that, and whether the range reaches it.

    The chance falls as the dial rises, and its log odds fall nearly in a line, so a few guesses find where that is 0.
    """
    chances, value = dict[int, float](), start
    easy, hard = dial.low - 1, dial.high + 1
    while hard - easy > 1:
        chance = chances[value] = chance_at(value)
        if abs(chance - 0.5) < close:
            return value, True
        easy, hard = (value, hard) if chance >= 0.5 else (easy, value)
        if easy in chances and hard in chances:
            above, below = _log_odds(chances[easy]), _log_odds(chances[hard])
            guess, margin = easy + (hard - easy) * above / (above - below), (hard - easy) // 8  # so it must narrow
        else:
            doublings = _log_odds(chance) / _STEEPNESS * 2 ** (len(chances) - 1)  # each miss shows a flatter curve
            guess, margin = value * 2 ** max(-1, min(1, doublings)), 0
        value = min(max(round(guess), easy + max(1, margin)), hard - max(1, margin))
    ends = [each for each in (easy, hard) if each in chances]
    return min(ends, key=lambda each: abs(chances[each] - 0.5)), len(ends) == 2 or chances[ends[0]] == 0.5


def _log_odds(chance: float) -> float:
    return log((chance + _NEVER_SURE) / (1 - chance + _NEVER_SURE))


def _edits(id: str, before: Outlook, after: Outlook) -> Json:
    """The fields of a sheet that differ between two outlooks."""
    old, new = (
        next((it.to_json() for each in outlook.scenarios for it in each.records if it.key == f"sheet/{id}"), {})
        for outlook in (before, after)
    )
    return {name: value for name, value in new.items() if old.get(name) != value}


def _tell_even(dial: Dial, value: int, reached: bool) -> str:
    if reached:
        return f"Nearest to even: {dial.label} {value:,}."
    return f"Nothing from {dial.low:,} to {dial.high:,} makes it even. The nearest is {dial.label} {value:,}."


def _best_play(rules: Ruleset, scenario: Scenario, advise: Advise, progress: Progress | None) -> Json | None:
    """The bar under the best play, with its `advice`. None if that turns out to be too much work."""
    best = replace(scenario, ask={"method": "float", **scenario.ask, "best": "max"})
    try:
        odds = _exact_if_small(rules, best, progress, BEST_PLAY_SHARE)
    except (TooBig, Endless):
        return None
    return _bar(scenario.bars[0], odds, odds.exact) | {"exact": odds.exact, "advice": advise(odds)}
