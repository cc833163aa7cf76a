"""Circles and lines on the board.

Inches are kept to a hundredth, so the sums are done in whole numbers, and what only touches never overlaps.
"""

from math import isqrt, sqrt
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.errors import Invalid, at
from rulewright.core.schema.fields import About, Field, ListOf, Number, TableOf, read_all, read_at
from rulewright.core.schema.hints import fields_of

MAX_SIDE = 240
_FAR = 4 * MAX_SIDE

Point = tuple[float, float]
Coordinate = Annotated[float, About("Inches from the top left corner.", low=-_FAR, high=_FAR)]


class Circle(Struct, frozen=True):
    """Every point within `radius` of a centre."""

    x: Coordinate
    y: Coordinate
    radius: Annotated[float, About(low=0, high=_FAR)]


class Line(Struct, frozen=True):
    """Every point within half of `width` of a segment."""

    start: Point
    end: Point
    width: float = 0


Area = Circle | Line


def to_hundredth(inches: float) -> float:
    """A whole number stays one, so that it is stored and told without a decimal point."""
    hundredths = round(inches * 100)
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def gap(a: Circle, b: Circle) -> float:
    """From edge to edge, to the nearest hundredth, and never below 0."""
    centres = isqrt((_units(a.x) - _units(b.x)) ** 2 + (_units(a.y) - _units(b.y)) ** 2)
    return to_hundredth(max(0, (centres - _radius(a) - _radius(b) + 1) // 2) / 100)


def length(start: Point, end: Point) -> float:
    """To the nearest hundredth."""
    return gap(Circle(*start, 0), Circle(*end, 0))


def overlaps(area: Area, base: Circle) -> bool:
    """By more than touching."""
    if isinstance(area, Circle):
        start, end, reach = (area.x, area.y), (area.x, area.y), _radius(area) + _radius(base)
    else:
        start, end, reach = area.start, area.end, _units(area.width) // 2 + _radius(base)
    along, aside, span = _seen_from(start, end, base)
    if 0 < along < span:
        return aside**2 < reach**2 * span
    x, y = start if along <= 0 else end
    return (_units(base.x) - _units(x)) ** 2 + (_units(base.y) - _units(y)) ** 2 < reach**2


def met_after(line: Line, base: Circle) -> float:
    """How far something as wide as the line goes along it before it touches a base that the line overlaps."""
    along, aside, span = _seen_from(line.start, line.end, base)
    reach = _units(line.width) // 2 + _radius(base)
    return max(0.0, (along - sqrt(max(0, reach**2 * span - aside**2))) / sqrt(span) / 200) if span else 0.0


def read_area(data: Any) -> Area:
    """An area as a request gives it."""
    shapes = read_at("area", TableOf(item=TableOf(item=Field())), data)
    if list(shapes) not in (["circle"], ["line"]):
        raise Invalid('It must be {"circle": {x, y, radius}} or {"line": {from, to, width}}.', "area")
    with at("area", *shapes):
        if "circle" in shapes:
            circle = read_all(fields_of(Circle), shapes["circle"], "field of a circle")
            return Circle(**{name: to_hundredth(value) for name, value in circle.items()})
        line = read_all(_LINE, shapes["line"], "field of a line")
        return Line(line["from"], line["to"], line["width"])


_LINE: dict[str, Field] = {
    **{end: ListOf(name=end, item=Number(low=-_FAR, high=_FAR), low=2, high=2) for end in ("from", "to")},
    "width": Number(name="width", low=0, high=_FAR),
}


def _units(inches: float) -> int:
    """In halves of a hundredth, so that half of any width is whole too."""
    return 2 * round(inches * 100)


def _radius(circle: Circle) -> int:
    return round(circle.radius * 200)


def _seen_from(start: Point, end: Point, base: Circle) -> tuple[int, int, int]:
    """How far along a segment a centre is and how far aside, each times the segment's length; and that squared."""
    x, y = _units(start[0]), _units(start[1])
    dx, dy, px, py = _units(end[0]) - x, _units(end[1]) - y, _units(base.x) - x, _units(base.y) - y
    return px * dx + py * dy, px * dy - py * dx, dx * dx + dy * dy
