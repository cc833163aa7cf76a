"""An experiment's answer, for the page or as a file. These run in a worker, since even drawing one can take time."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.budget import Progress
from rulewright.common.words import counted
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.fixed_answers import is_policy
from rulewright.odds.query.parts import Query
from rulewright.odds.results.result import Result
from rulewright.reports import results
from rulewright.reports.blocks import Block, DataTable
from rulewright.reports.caveats import roughest
from rulewright.reports.charts import Chart, draw
from rulewright.reports.figures import MEAN, ROUNDS, TRUE, figures
from rulewright.reports.numbers import value_text
from rulewright.web.lab.experiment import Experiment

_THE_REST = "“Advice”, at the top, downloads them all."
_TABLE_ROOM = 50
"""About how many letters of figures fit beside the labels, at the narrowest of the page's three-column layouts."""


class Headline(Struct, frozen=True):
    """The one figure that sums up a side, with a few words on it and how it differs from the first side's."""

    label: str
    name: str
    figure: str
    change: str = ""


class Findings(Struct, frozen=True, kw_only=True):
    title: str
    estimate: str
    """How good it is, unless it is exact."""
    warnings: list[str]
    headlines: list[Headline]
    chart: Chart
    blocks: list[Block]
    choices: dict[str, list[tuple[Any, str]]]
    """The options of each question that the rules ask, to fix an answer from."""
    has_advice: bool = False


def for_page(experiment: Experiment, progress: Progress) -> Findings:
    result = evaluate(experiment.query(), progress, from_menus=True)
    title, estimate = _title(experiment, result), roughest(result.all_odds())
    return Findings(
        title=title,
        estimate="" if estimate is None else estimate.note,
        warnings=[each for odds in result.all_odds()[:1] for each in odds.warnings],
        headlines=_headlines(results.readable(result)[0]),
        chart=results.chart(result, title),
        blocks=[part for block in results.blocks(result, in_lab=True, the_rest=_THE_REST) for part in _fitted(block)],
        choices=_choices(result),
        has_advice=result.query.best is not None,
    )


def as_file(name: str, experiment: Experiment, progress: Progress) -> bytes:
    result = evaluate(experiment.query(), progress, from_menus=True)
    if name == "odds.svg":
        return draw(results.chart(result, _title(experiment, result)))
    return results.advice_as_csv(result) if name == "advice.csv" else results.as_csv(result)


def _fitted(block: Block) -> Sequence[Block]:
    """A wide table goes on below, so that no column is cut off. Headings wrap."""
    if not isinstance(block, DataTable):
        return [block]
    return block.split(_TABLE_ROOM, lambda column: max(map(len, [*column[0].split(), *column[1:]])) + 2)


def _title(experiment: Experiment, result: Result) -> str:
    standard = experiment.standard_question()
    return results.roll_title(result) or (standard.title if standard else result.query.title or _in_brief(result.query))


def _in_brief(query: Query) -> str:
    title, rounds = results.measured(query), query.repeat and counted(query.repeat, "round")
    if query.until:
        title = f"Until {query.until}" if query.measure == query.until else f"{title}, once {query.until}"
        title += f" or after {rounds}" if rounds else ""
    elif rounds:
        title += f" after {rounds}"
    return f"{title}, given {query.given}" if query.given else title


def _headlines(result: Result) -> list[Headline]:
    summary = figures(result)
    if result.target is not None:
        figure, found = TRUE if TRUE in summary else MEAN, []
        for answer in result.answers:
            cell, reached = answer.nearest(result.target), answer.reaches(result.target)
            said = f"{', '.join(result.axes)}, which gives {figure.text(cell.odds)}"
            found.append(Headline(answer.label, said, value_text(cell.at), "" if reached else "out of reach"))
        return found
    if result.axes or (figure := summary[0]) not in (TRUE, MEAN, ROUNDS):
        return []
    first, *others = answers = result.answers
    changes = ["", *(figure.change(first.odds, answer.odds) for answer in others)]
    return [Headline(it.label, figure.name, figure.text(it.odds), by) for it, by in zip(answers, changes, strict=True)]


def _choices(result: Result) -> dict[str, list[tuple[Any, str]]]:
    """Under best play nothing is left to fix, but an answer that was fixed can still be taken back."""
    offered: dict[str, list[Any]] = {}
    for odds in () if result.query.best else result.all_odds():
        for asked in odds.questions:
            offered.setdefault(asked["question"], []).extend(asked["options"])
    for question, answer in result.query.choices.items():
        if is_policy(answer):  # no menu can show it
            offered.pop(question, None)
        else:
            offered.setdefault(question, []).append(answer)
    return {question: [(it, value_text(it)) for it in dict.fromkeys(options)] for question, options in offered.items()}
