"""Lays out a chart for the page. Matplotlib draws the download, but is too slow to follow typing."""

from itertools import pairwise
from math import ceil, floor, log10

from msgspec import Struct

from rulewright.dice.digits import percent
from rulewright.reports.charts import COLOURS, MOST_BARS, Chart, colours
from rulewright.reports.numbers import number

WIDTH, HEIGHT = 640, 278
LEFT, TOP, RIGHT, BOTTOM = 52, 10, 630, 254

_WIDEST_BAR = 64
_MOST_POINTS = 600
_LETTER = 7.5
"""About how wide one is."""


class Mark(Struct, frozen=True):
    x: float
    y: float
    tip: str


class Plot(Struct, frozen=True):
    """In the SVG's own units. With no `bar` width, each series is a line."""

    series: list[list[Mark]]
    bar: float
    zero: float
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    colours: list[str]
    """One for each series, if there are more than the style sheet has colours for."""


def plot(chart: Chart) -> Plot:
    numbers = [float(place) for place in chart.places if not isinstance(place, str) and abs(place) < 1e15]
    at = numbers if len(numbers) == len(chart.places) else [float(index) for index in range(len(chart.places))]
    first, last = min(at, default=0), max(at, default=0)
    gap = min((abs(after - before) for before, after in pairwise(at)), default=1) or 1
    slot = (RIGHT - LEFT) / ((last - first) / gap + 1)
    xs = [LEFT + slot * ((place - first) / gap + 0.5) for place in at]
    lines = chart.lines or slot < (RIGHT - LEFT) / MOST_BARS
    bar = 0 if lines else min(slot * 0.8 / len(chart.series), _WIDEST_BAR)
    levels = _levels([height for series in chart.series for height in series.heights if height is not None])

    def y(height: float) -> float:
        return round(BOTTOM - (height - levels[0]) / (levels[-1] - levels[0]) * (BOTTOM - TOP), 1)

    say = percent if chart.chances else number
    marks = []
    for index, series in enumerate(chart.series):
        offset = (index - len(chart.series) / 2) * bar
        points = [each for each in zip(xs, series.heights, chart.places, strict=True) if each[1] is not None]
        thinned = points[:: len(points) // _MOST_POINTS + 1]
        marks.append([Mark(round(x + offset, 1), y(up or 0), f"{place}: {say(up or 0)}") for x, up, place in thinned])
    y_ticks = [(y(level), f"{level * 100:.4g}%" if chart.chances else f"{level:.6g}") for level in levels]
    own = colours(len(marks)) if len(marks) > len(COLOURS) else []
    return Plot(marks, round(bar, 1), y(0), _x_ticks(xs, [str(place) for place in chart.places]), y_ticks, own)


def _levels(heights: list[float]) -> list[float]:
    """About five round numbers that span the heights and zero."""
    low, high = min([0, *heights]), max([0, *heights])
    if high - low < 1e-300:
        return [0, 0.5, 1]
    power = 10.0 ** floor(log10((high - low) / 5))
    step = next(each * power for each in (1, 2, 5, 10, 20) if each * power * 5 >= high - low)
    return [step * count for count in range(floor(low / step), ceil(high / step - 1e-9) + 1)]


def _x_ticks(xs: list[float], labels: list[str]) -> list[tuple[float, str]]:
    """As many labels as fit without touching."""
    ticks: list[tuple[float, str]] = []
    short = [label if len(label) <= 24 else label[:23] + "…" for label in labels]
    room = max(map(len, short), default=0) * _LETTER + 12
    for x, label in sorted(zip(xs, short, strict=True)):
        if not ticks or x - ticks[-1][0] >= room:
            ticks.append((round(x, 1), label))
    return ticks
