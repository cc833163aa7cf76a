"""Turns a `Query` into its `Result`: one query to the engine for each side and each cell, on one budget."""

from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import product

from msgspec.structs import replace

from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import Endless, Invalid, at
from rulewright.core.ruleset import Ruleset
from rulewright.odds.engine import one_query
from rulewright.odds.query import fixed_answers
from rulewright.odds.query.defaults import with_defaults
from rulewright.odds.query.parts import Query, Side
from rulewright.odds.query.starting_state import check_records, made, starting_rules, stored, without_unknown
from rulewright.odds.query.sweeping import read_axes, read_target, varied
from rulewright.odds.query.warnings import warnings
from rulewright.odds.results.answer import Answer, Cell
from rulewright.odds.results.odds import Odds
from rulewright.odds.results.result import Axes, Result

_ADVICE = {
    "exact": 'Ask about fewer rounds or smaller numbers, or use {method "float" or "simulate"}.',
    "float": 'Ask about fewer rounds or smaller numbers, or use {method "simulate"}.',
    "auto": "Ask about fewer rounds or smaller numbers, or give it more {effort}.",
    "simulate": "Ask for fewer trials or rounds.",
}


def evaluate(query: Query, progress: Progress | None = None, *, from_menus: bool = False) -> Result:
    """Answer a query whose rules have been looked up.

    Answers picked `from_menus` can't be misspelt, so one that is no longer on offer gets only a warning.
    """
    fixed_answers.check_types(query.choices)
    sides = query.sides or (Side(notation=query.notation),)
    if sides[0].notation is not None or query.notation is not None:
        return Result(query, [_of_dice(query, it, progress) for it in sides])
    games = [made(side.rules or query.rules) for side in sides]
    check_records(query, games if isinstance(query.rules, str | dict | None) else [*games, made(query.rules)])
    axes, target, budget = read_axes(query.over), read_target(query), Budget(progress, advice=_ADVICE[query.method])
    if axes:  # so that the records that the rules hold can be varied too
        query = replace(query, records=stored(games[0].records) | query.records)
    budget.max_work, budget.max_states = int(budget.max_work * query.effort), int(budget.max_states * query.effort)
    query = with_defaults(query, games)
    fits = _fit_all(query, games) if query.sides else [(query, [])]
    # Along an axis that one side lacks and another has, its answer stays the same.
    varying = [_variable(rules, fitted, axes) for rules, (fitted, _) in zip(games, fits, strict=True)]
    answers: list[Answer] = []
    for side, rules, (fitted, dropped), own in zip(sides, games, fits, varying, strict=True):
        fixed = [name for name in axes if name not in own and any(name in other for other in varying)]
        # The lab starts with two cards of the same rules, which need working out only once.
        twins = (
            it for it, other, fit in zip(answers, games, fits, strict=False) if _same(other, rules) and fit[0] == fitted
        )
        with at(source=side.label):
            cells = next((twin.cells for twin in twins), None) or _cells(
                rules, fitted, axes, fixed, budget, len(sides) - len(answers), lenient=bool(dropped)
            )
            if target is not None:
                _need_means(cells)
        answers.append(Answer(side.label, cells, [*dropped, *(f"{name} to vary" for name in fixed)]))
    result = Result(query, answers, axes, target)
    if not from_menus:
        fixed_answers.check_used(query.choices, result.all_odds())
    _keep_common_warnings(result.all_odds())
    return result


def _same(one: Ruleset, other: Ruleset) -> bool:
    return type(one) is type(other) and one.options == other.options and one.records.held == other.records.held


def _keep_common_warnings(several: Sequence[Odds]) -> None:
    """A word that one side or cell has is no mistake on the others."""
    common = [each for odds in several[:1] for each in odds.warnings if all(each in it.warnings for it in several)]
    for odds in several:
        odds.warnings = tuple(common)


def _of_dice(query: Query, side: Side, progress: Progress | None) -> Answer:
    from rulewright.odds.engine.dice_notation import roll_odds  # a query about a game needn't load the notation

    with at(source=side.label):
        odds, text = roll_odds(replace(query, notation=side.notation), progress)
    return Answer(side.label, [Cell((), odds)], roll=text)


def _cells(
    rules: Ruleset, query: Query, axes: Axes, fixed: Container[str], budget: Budget, sides_left: int, *, lenient: bool
) -> list[Cell]:
    cells: list[Cell] = []
    places = list(product(*axes.values()))
    for place in places:
        here, budget.queries_left = query, sides_left * len(places) - len(cells)
        for name, value in zip(axes, place, strict=True):
            here = here if name in fixed else varied(rules, here, name, value)
        budget.spend(300 + 30 * (len(here.sheets) + len(here.records)))
        start = starting_rules(rules, here)
        try:
            odds = one_query.answer(start, here, budget, lenient=lenient)
        except Endless as error:
            if not axes:
                raise
            cells.append(Cell(place, None, error))
        else:
            odds.warnings = tuple(warnings(start, here, odds))
            cells.append(Cell(place, odds))
    return cells


def _variable(rules: Ruleset, query: Query, axes: Axes) -> set[str]:
    """The axes whose paths these rules have."""
    found = set()
    for name, values in axes.items():
        with suppress(Invalid):
            varied(rules, query, name, values[0])
            found.add(name)
    return found


def _need_means(cells: Sequence[Cell]) -> None:
    if all(cell.error for cell in cells):
        raise Endless(f"No value gives a mean to seek. {cells[0].error}")
    if not any(cell.odds is not None and cell.odds.numeric for cell in cells):
        raise Invalid("Only a mean can be sought. Measure a number, or a condition such as outcome.result == WORD.")


def _fit_all(query: Query, games: Sequence[Ruleset]) -> list[tuple[Query, list[str]]]:
    """The query for each side. A name that every side lacks is a mistake, and gets the error that it would alone."""
    fits = [_fit(query, side, rules) for side, rules in zip(query.sides, games, strict=True)]
    if nowhere := set.intersection(*(set(dropped) for _, dropped in fits)):
        _fit(query, query.sides[0], games[0], keep=nowhere)
    return fits


def _fit(query: Query, side: Side, rules: Ruleset, keep: Container[str] = ()) -> tuple[Query, list[str]]:
    """The query without what a side lacks, and a list of all that it lacks, paths and words included."""
    with at(source=side.label):
        query, dropped = without_unknown(rules, query, keep)
        query = replace(query, options=query.options | side.options)
        start = starting_rules(rules, query)
        try:
            paths = one_query.lacking(start, query, lenient=False)
        except Invalid:
            paths = one_query.lacking(start, query, lenient=True)
            if any(path in keep for path in paths):
                raise
        return query, [*dropped, *paths]
