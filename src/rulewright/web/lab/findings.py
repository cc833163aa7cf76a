"""An experiment's answer, for the page or as a file. These run in a worker, since even drawing one can take time."""

from msgspec import Struct

from rulewright.common.budget import Progress
from rulewright.common.words import counted
from rulewright.odds.evaluation import evaluate
from rulewright.odds.query import Query
from rulewright.odds.result import Result
from rulewright.reports import results
from rulewright.reports.blocks import Block
from rulewright.reports.charts import Chart, draw
from rulewright.reports.figures import MEAN, ROUNDS, TRUE, figures
from rulewright.web.lab.experiment import Experiment


class Headline(Struct, frozen=True):
    """The one figure that sums up a side, and how it differs from the first side's."""

    label: str
    name: str
    figure: str
    change: str


class Findings(Struct, frozen=True):
    exact: bool
    headlines: list[Headline]
    chart: Chart
    blocks: list[Block]


def for_page(experiment: Experiment, progress: Progress) -> Findings:
    result = evaluate(experiment.query(), progress)
    return Findings(result.exact, _headlines(result), _chart(experiment, result), results.blocks(result))


def as_csv(experiment: Experiment, progress: Progress) -> bytes:
    return results.as_csv(evaluate(experiment.query(), progress))


def as_svg(experiment: Experiment, progress: Progress) -> bytes:
    return draw(_chart(experiment, evaluate(experiment.query(), progress)))


def _chart(experiment: Experiment, result: Result) -> Chart:
    standard = experiment.standard_question()
    return results.chart(result, standard.title if standard else results.roll_title(result) or _title(result.query))


def _title(query: Query) -> str:
    measure, rounds = results.measured(query), query.repeat and counted(query.repeat, "round")
    if query.until:
        return f"{measure}, once {query.until}" + (f" or after {rounds}" if rounds else "")
    return f"{measure} after {rounds}" if rounds else measure


def _headlines(result: Result) -> list[Headline]:
    shown, _ = results.readable(result)
    answers = [] if result.axes else shown.answers
    summary = figures(shown)
    if not answers or (figure := summary[0]) not in (TRUE, MEAN, ROUNDS):
        return []
    changes = ["", *(figure.change(answers[0].odds, answer.odds) for answer in answers[1:])]
    return [Headline(it.label, figure.name, figure.text(it.odds), by) for it, by in zip(answers, changes, strict=True)]
