"""Turns a `Query` into its `Result`: one question to the engine for each side and each cell, on one budget."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product

from msgspec.structs import replace

from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import Endless, Invalid, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.odds import engine
from rulewright.odds.query import Query, Side
from rulewright.odds.result import Answer, Axes, Cell, Result
from rulewright.odds.setting import made, starting_rules, without_unknown
from rulewright.odds.sweeping import can_vary, read_axes, varied


def evaluate(query: Query, progress: Progress | None = None) -> Result:
    """Answer a query whose rules have been looked up."""
    if query.method == "auto":
        with suppress(TooBig):
            return evaluate(replace(query, method="exact"), progress)
        with suppress(TooBig):
            return evaluate(replace(query, method="float"), progress)
        return evaluate(replace(query, method="simulate"), progress)
    sides = query.sides or (Side(notation=query.notation),)
    if sides[0].notation is not None or query.notation is not None:
        return Result(query, [_of_dice(replace(query, notation=it.notation), it.label, progress) for it in sides])
    games = [made(side.rules or query.rules) for side in sides]
    axes, budget = read_axes(query.over), Budget(progress)
    fits = _fit_all(query, games) if query.sides else [(query, [])]
    # Along an axis that one side lacks and another has, its answer stays the same.
    varying = [{name for name in axes if query.sides and can_vary(rules, query, name)} for rules in games]
    answers: list[Answer] = []
    for side, rules, (fitted, dropped), own in zip(sides, games, fits, varying, strict=True):
        fixed = [name for name in axes if name not in own and any(name in other for other in varying)]
        with _naming(side):
            cells = _cells(rules, fitted, axes, fixed, budget, len(sides) - len(answers), lenient=bool(dropped))
        answers.append(Answer(side.label, cells, [*dropped, *(f"{name} to vary" for name in fixed)]))
    return Result(query, answers, axes)


def _of_dice(query: Query, label: str, progress: Progress | None) -> Answer:
    from rulewright.odds.notation import roll_odds  # a question about a game needn't load the notation

    odds, text = roll_odds(query, progress)
    return Answer(label, [Cell((), odds)], roll=text)


def _cells(
    rules: Ruleset, query: Query, axes: Axes, fixed: Container[str], budget: Budget, sides_left: int, *, lenient: bool
) -> list[Cell]:
    cells: list[Cell] = []
    places = list(product(*axes.values()))
    for at in places:
        here, budget.questions_left = query, sides_left * len(places) - len(cells)
        for name, value in zip(axes, at, strict=True):
            here = here if name in fixed else varied(rules, here, name, value)
        budget.spend(300 + 30 * (len(here.sheets) + len(here.records)))
        try:
            cells.append(Cell(at, engine.answer(starting_rules(rules, here), here, budget, lenient=lenient)))
        except Endless as error:
            if not axes:
                raise
            cells.append(Cell(at, None, error))
    return cells


def _fit_all(query: Query, games: Sequence[Ruleset]) -> list[tuple[Query, list[str]]]:
    """The query for each side. A name that every side lacks is a mistake, and gets the error that it would alone."""
    fits = [_fit(query, side, rules) for side, rules in zip(query.sides, games, strict=True)]
    if nowhere := set.intersection(*(set(dropped) for _, dropped in fits)):
        _fit(query, query.sides[0], games[0], keep=nowhere)
    return fits


def _fit(query: Query, side: Side, rules: Ruleset, keep: Container[str] = ()) -> tuple[Query, list[str]]:
    """The query without what a side lacks, and a list of all that it lacks, paths and words included."""
    with _naming(side):
        query, dropped = without_unknown(rules, query, keep)
        query = replace(query, options=query.options | side.options)
        start = starting_rules(rules, query)
        try:
            paths = engine.lacking(start, query, lenient=False)
        except Invalid:
            paths = engine.lacking(start, query, lenient=True)
            if any(path in keep for path in paths):
                raise
        return query, [*dropped, *paths]


@contextmanager
def _naming(side: Side) -> Iterator[None]:
    """Say which side of a comparison an error is on."""
    try:
        yield
    except (Endless, Invalid) as error:
        if not side.label:
            raise
        raise (Endless if isinstance(error, Endless) else Invalid)(f"{side.label}: {error}") from None
