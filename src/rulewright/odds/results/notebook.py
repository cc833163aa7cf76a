"""Results as Python gives them: they draw themselves, and become tables."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from rulewright.odds.results.answer import Answer, Cell
from rulewright.odds.results.odds import Odds
from rulewright.odds.results.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Shown:
    """Reports are slow to load, and so are imported late."""

    _result: Result

    def plot(self, title: str = "") -> "Figure":
        """Its chart, as a Matplotlib figure."""
        from rulewright.reports import notebook

        return notebook.plot(self._result, title)

    def to_pandas(self) -> Any:
        """Its figures as a `DataFrame` of floats. It needs pandas, which Rulewright doesn't install."""
        from rulewright.reports import notebook

        return notebook.data_frame(self._result)

    def _repr_html_(self) -> str:
        from rulewright.reports import notebook

        return notebook.as_html(self._result)


class ShownOdds(Shown, Odds):
    """`Odds` that can be plotted, and that a notebook shows as a table and a chart."""

    def __init__(self, odds: Odds, whole: Result, answer: Answer) -> None:
        vars(self).update(vars(odds))
        query = replace(whole.query, sides=(), over=(), target=None)
        self._result = Result(query, [replace(answer, label="", cells=[Cell((), odds)])])

    def __repr__(self) -> str:
        if not self.advice:
            return super().__repr__()
        from rulewright.reports.advice.sentences import in_sentences

        return "\n".join([super().__repr__(), *in_sentences(self)])


class Several(Shown, dict[Any, Any]):
    """The `ShownOdds` of a comparison by label, or of a sweep by value."""

    def __init__(self, result: Result, parts: dict[Any, Any]) -> None:
        super().__init__(parts)
        self._result = result


def shown(result: Result) -> Any:
    """Odds, or a sweep of them. In a comparison, one of those for each side."""
    sides = tuple(replace(side, rules=None) for side in result.query.sides)
    result = replace(result, query=replace(result.query, rules=None, sides=sides))  # so that it can be pickled
    by_label = {answer.label: _of_one_side(result, answer) for answer in result.answers}
    return Several(result, by_label) if sides else by_label[""]


def place(at: tuple[Any, ...]) -> Any:
    """A cell's place as a key: its one value, or a pair."""
    return at if at[1:] else at[0]


def _of_one_side(result: Result, answer: Answer) -> Any:
    if not result.axes:
        return ShownOdds(answer.odds, result, answer)
    cells = {place(it.at): None if it.odds is None else ShownOdds(it.odds, result, answer) for it in answer.cells}
    return Several(replace(result, answers=[answer]), cells)
