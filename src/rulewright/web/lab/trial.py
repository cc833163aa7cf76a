"""Working out an experiment. It all happens in a worker, since even reading a long answer takes time."""

from typing import Any, Literal

from msgspec import Struct

from rulewright import protocol
from rulewright.common.words import counted
from rulewright.reports.answers import MEAN, ROUNDS, TRUE, figures, measured
from rulewright.reports.blocks import Block
from rulewright.reports.charts import Chart, draw
from rulewright.reports.numbers import change
from rulewright.reports.report import Report
from rulewright.web.lab.experiment import Experiment
from rulewright.web.workers import Progress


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


class Trial:
    """A job for a worker. It gives `Findings` for the page, or a file."""

    def __init__(self, experiment: Experiment, form: Literal["page", "csv", "svg"] = "page") -> None:
        self.jobs = [job for request in experiment.requests() if (job := protocol.question(request))]
        self.ask, self.labels, self.form = experiment.ask, experiment.labels(), form
        question = experiment.question()
        self.title = question.title if question else " against ".join(experiment.dice)

    def __call__(self, progress: Progress) -> Any:
        replies = [job(progress) for job in self.jobs]
        sides = replies[0].get("sides") or [
            reply | {"label": label} for reply, label in zip(replies, self.labels, strict=True)
        ]
        report = Report(self.ask, {"sides": sides})
        if self.form == "csv":
            return report.csv()
        chart = report.chart(self.title or _title(self.ask))
        if self.form == "svg":
            return draw(chart)
        return Findings(replies[0]["exact"], _headlines(report), chart, report.blocks())


def _title(ask: dict[str, Any]) -> str:
    rounds = ask.get("repeat") and counted(ask["repeat"], "round")
    if ask.get("until"):
        return f"{measured(ask)}, once {ask['until']}" + (f" or after {rounds}" if rounds else "")
    return f"{measured(ask)} after {rounds}" if rounds else measured(ask)


def _headlines(report: Report) -> list[Headline]:
    answers = {} if report.sweep else {label: cells[0] for label, cells in report.answers.items()}
    figure = figures(list(answers.values()))[0] if answers else None
    if figure is None or figure not in (TRUE, MEAN, ROUNDS):
        return []
    headlines: list[Headline] = []
    values = [figure.of(answer) for answer in answers.values()]
    for (label, answer), value in zip(answers.items(), values, strict=True):
        moved = change(value - values[0], chance=figure.chance) if value is not None and values[0] is not None else ""
        headlines.append(Headline(label, figure.name, figure.text(answer), moved if headlines else ""))
    return headlines
