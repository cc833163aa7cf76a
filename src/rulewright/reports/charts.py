"""Charts as plain data, and their drawing as SVG or PNG."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from colorsys import hls_to_rgb
from contextlib import contextmanager
from itertools import pairwise
from textwrap import fill
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Format = Literal["svg", "png"]

COLOURS = ("#4477aa", "#dd6644", "#228833", "#aa3377", "#b8960c", "#33aacc", "#555555")
"""These stay apart for colour-blind readers. Lines also differ in their markers."""
MOST_BARS = 60
"""With more, the chart is drawn in lines."""

_MARKERS = "os^Dv"
_MOST_TICKS = 16
_INK, _GRID = "#33302e", "#e4e0da"
_STYLE: Any = {
    "text.parse_math": False,  # a $ in somebody's name is only a $
    "svg.fonttype": "none",
    "svg.hashsalt": "rulewright",  # the same chart gives the same file
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _INK,
    "axes.labelcolor": _INK,
    "axes.axisbelow": True,
    "text.color": _INK,
    "ytick.left": False,
    "legend.frameon": False,
}
_drawing = Lock()  # matplotlib's settings are global


class Series(Struct, frozen=True):
    name: str
    heights: Sequence[float | None]
    """One for each of the chart's places. None leaves a gap."""


class Chart(Struct, frozen=True):
    """Series over the same places. Places that are all numbers get a numeric axis."""

    title: str
    places: Sequence[float | str]
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = "Chance"
    chances: bool = True
    """Heights run from 0 to 1, and are shown as percentages."""
    lines: bool = False
    sideways: bool = False
    """Bars lie across the page, which leaves room for long names."""


def colours(count: int) -> list[str]:
    """A different colour for each series. Past the palette they go round the hues, in turn lighter and darker."""
    if count <= len(COLOURS):
        return list(COLOURS[:count])
    shades = (hls_to_rgb(0.6 + at / count, 0.38 if at % 2 else 0.55, 0.65) for at in range(count))
    return ["#" + "".join(f"{round(part * 255):02x}" for part in shade) for shade in shades]


def draw(chart: Chart, format: Format = "svg") -> bytes:
    """A chart as a file's contents."""
    return saved(figure(chart), format)


def saved(figure: "Figure", format: Format = "svg") -> bytes:
    file = io.BytesIO()
    with _styled():
        figure.savefig(file, format=format, dpi=160, metadata={"Date": None} if format == "svg" else None)
    return file.getvalue()


def figure(chart: Chart) -> "Figure":
    from matplotlib.figure import Figure

    with _styled():
        height = 1.1 + 0.5 * len(chart.places) if chart.sideways else 3.6
        figure = Figure(figsize=(7.2, height), layout="constrained")
        axes = figure.subplots()
        marks = (_plot_sideways if chart.sideways else _plot)(axes, chart)
        figure.suptitle(fill(_printable(chart.title, 200), 68), x=0.01, ha="left", fontweight="bold", size=11)
        scale = axes.xaxis if chart.sideways else axes.yaxis
        scale.grid(color=_GRID)
        if chart.chances:
            scale.set_major_formatter(lambda chance, _: f"{chance * 100:.3g}%")
        if len(chart.series) > 1:
            names = [_printable(series.name, 40) for series in chart.series]
            figure.legend(marks, names, loc="outside lower center", ncols=max(1, 70 // (max(map(len, names)) + 6)))
    return figure


@contextmanager
def _styled() -> Iterator[None]:
    from matplotlib import rc_context

    with _drawing, rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a missing glyph, or a label too long to fit
        yield


def inline_svg(chart: Chart) -> str:
    """A chart as an element for a web page, without what would clash with the page or with other charts."""
    svg = draw(chart).decode()
    return re.sub(
        r'<metadata>.*?</metadata>|<style.*?</style>|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :], flags=re.DOTALL
    )


def _plot(axes: "Axes", chart: Chart) -> list[Any]:
    numbers = [float(place) for place in chart.places if not isinstance(place, str) and abs(place) < 1e15]
    at = numbers if len(numbers) == len(chart.places) else [float(index) for index in range(len(chart.places))]
    gap = min((abs(after - before) for before, after in pairwise(at)), default=1) or 1
    crowded = len(at) > MOST_BARS or (max(at, default=0) - min(at, default=0)) / gap > 3 * MOST_BARS
    marks: list[Any] = []
    for index, series in enumerate(chart.series):
        heights = [float("nan") if height is None else height for height in series.heights]
        colour = colours(len(chart.series))[index]
        if chart.lines or crowded:
            marker = "" if len(at) > MOST_BARS else _MARKERS[index % len(_MARKERS)]
            marks += axes.plot(at, heights, color=colour, marker=marker, linewidth=2, markersize=5, clip_on=False)
        else:
            width = gap * 0.8 / len(chart.series)
            offset = (index - (len(chart.series) - 1) / 2) * width
            marks.append(axes.bar([x + offset for x in at], heights, width, color=colour))
    if at is numbers and (len(at) > _MOST_TICKS or crowded):
        axes.locator_params(axis="x", integer=all(x.is_integer() for x in at))
    else:
        every = len(at) // (2 * _MOST_TICKS) + 1
        labels = [_printable(str(place), 28) for place in chart.places[::every]]
        slanted = max(map(len, labels), default=0) * len(labels) > 80
        axes.set_xticks(at[::every], labels, rotation=30 if slanted else 0, ha="right" if slanted else "center")
    axes.set(xlabel=_printable(chart.x_label), ylabel=_printable(chart.y_label, 36))
    if all(height is None or height >= 0 for series in chart.series for height in series.heights):
        axes.set_ylim(bottom=0)
    return marks


def _plot_sideways(axes: "Axes", chart: Chart) -> list[Any]:
    thickness, marks = 0.76 / len(chart.series), []
    for index, series in enumerate(chart.series):
        at = [place + (index - (len(chart.series) - 1) / 2) * thickness for place in range(len(chart.places))]
        lengths = [length or 0 for length in series.heights]
        marks.append(axes.barh(at, lengths, thickness, color=colours(len(chart.series))[index]))
    axes.set_yticks(range(len(chart.places)), [fill(_printable(str(place)), 42) for place in chart.places])
    axes.invert_yaxis()
    return marks


def _printable(text: str, longest: int = 90) -> str:
    """Short enough to fit, and without the control characters that XML can't hold."""
    text = "".join(char if char.isprintable() else " " for char in text)
    return text if len(text) <= longest else text[: longest - 1] + "…"
