"""A `Result` for a notebook: as HTML, a figure or a data frame."""

from typing import TYPE_CHECKING, Any

from rulewright.common.errors import Invalid
from rulewright.odds.results.result import Result
from rulewright.reports import charts, results, writing
from rulewright.reports.figures import all_values, figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_html(result: Result) -> str:
    blocks = results.blocks(result, the_rest='They are in its advice["policy"].')
    return writing.as_html([*blocks, results.chart(result)], "notebook.html")


def plot(result: Result, title: str) -> "Figure":
    figure = charts.figure(results.chart(result, title))
    figure._repr_svg_ = lambda: charts.saved(figure).decode()  # type: ignore[attr-defined]
    return figure


def data_frame(result: Result) -> Any:
    """A row for each value with its chances, or in a sweep, a row for each cell with its figures."""
    try:
        import pandas
    except ImportError:
        raise Invalid("to_pandas needs pandas. Install it with: pip install pandas") from None

    result, measure = results.readable(result)
    labels = [answer.label for answer in result.answers]
    if not result.axes and all(result.all_odds()):
        values = all_values(result.all_odds())
        chances = {it.label or "chance": [float(it.odds.chance(value)) for value in values] for it in result.answers}
        return pandas.DataFrame(chances, pandas.Index(values, name=measure, tupleize_cols=False))
    summary, side = figures(result), ["side"] * len(labels[1:2])
    rows = [
        [*[answer.label] * len(side), *cell.at, *(_as_float(figure.of(cell.odds)) for figure in summary)]
        for answer in result.answers
        for cell in answer.cells
    ]
    names = [figure.name if figure.chance and figure.value is not True else figure.name.lower() for figure in summary]
    frame = pandas.DataFrame(rows, columns=[*side, *result.axes, *names])
    return frame.set_index([*side, *result.axes]) if side or result.axes else frame


def _as_float(number: Any) -> float:
    return float("nan" if number is None else number)
