"""The board's geometry against Shapely's, on figures that are put at and around exact Reach."""

from math import cos, sin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString, Point

import rulewright as rw
from rulewright.core.board.geometry import gap, overlaps
from rulewright.core.board.records import CURRENT, Surface

HAIR = 1e-9  # Shapely works in floats, so it can't tell touching from this much more or less
EXACT = [(1, 0), (0, -1), (0.6, 0.8), (-0.8, 0.6), (0.28, 0.96), (-0.96, -0.28)]


def hundredths(low, high):
    return st.integers(round(low * 100), round(high * 100)).map(lambda number: number / 100)


spots = st.tuples(hundredths(40, 70), hundredths(40, 70))
bases = st.sampled_from([1, 2, 0.5, 2.24]) | hundredths(0.1, 6)
directions = st.sampled_from(EXACT) | st.floats(0, 6.3).map(lambda angle: (cos(angle), sin(angle)))
nudges = st.sampled_from([0, 0.01, -0.01]) | hundredths(-0.1, 0.1) | hundredths(-3, 3)


def beside(spot, direction, inches):
    return round(spot[0] + direction[0] * inches, 2), round(spot[1] + direction[1] * inches, 2)


def path(start, end):
    return Point(start) if start == end else LineString([start, end])


def on_a_board(*tokens):
    rules = rw.load("lf2")
    rules.records.add(Surface(id=CURRENT, width=120, height=120))
    sheets = [rules.records.add(rules.sheet(f"kid{at}", age=9)) for at in range(len(tokens))]
    for sheet, (spot, base) in zip(sheets, tokens, strict=True):
        rules.board.place(sheet, *spot, base)
    return rules.board, sheets


@settings(max_examples=400)
@given(spots, bases, bases, directions, nudges)
def test_a_distance_is_shapelys_to_the_nearest_hundredth(spot, one, other, direction, nudge):
    there = beside(spot, direction, (one + other) / 2 + 1 + nudge)
    expected = max(0, Point(spot).distance(Point(there)) - (one + other) / 2)
    found = gap(rw.Circle(*spot, one / 2), rw.Circle(*there, other / 2))
    assert -0.005 + HAIR / 2 < found - expected <= 0.005 + HAIR
    assert found == round(found, 2)


@settings(max_examples=400)
@given(spots, hundredths(0, 8), bases, directions, nudges)
def test_a_circle_catches_what_it_overlaps_by_more_than_touching(spot, radius, base, direction, nudge):
    there = beside(spot, direction, radius + base / 2 + nudge)
    expected = Point(spot).distance(Point(there)) < radius + base / 2 - HAIR
    assert overlaps(rw.Circle(*spot, radius), rw.Circle(*there, base / 2)) == expected


@settings(max_examples=600)
@given(spots, directions, st.sampled_from([0, 5]) | hundredths(0, 20), hundredths(0, 4), bases, st.data())
def test_a_line_does_too_along_its_sides_and_round_its_ends(start, heading, inches, width, base, data):
    end = beside(start, heading, inches)
    near = beside(start, heading, inches * data.draw(st.sampled_from([0, 1, 0.2, 0.5])))
    direction = data.draw(st.just((-heading[1], heading[0])) | directions)
    there = beside(near, direction, (width + base) / 2 + data.draw(nudges))
    expected = path(start, end).distance(Point(there)) < (width + base) / 2 - HAIR
    assert overlaps(rw.Line(start, end, width), rw.Circle(*there, base / 2)) == expected


@settings(max_examples=60)
@given(spots, spots, bases, st.lists(st.tuples(st.floats(0, 1), directions, nudges, bases), max_size=6))
def test_a_sweep_meets_figures_in_the_order_that_shapely_does(start, end, base, others):
    line = path(start, end)
    tokens = []
    for share, direction, nudge, size in others:
        near = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
        tokens.append((beside(near, direction, (base + size) / 2 + nudge), size))
    board, (mover, *sheets) = on_a_board((start, base), *tokens)

    met = {}
    for sheet, (spot, size) in zip(sheets, tokens, strict=True):
        if line.distance(Point(spot)) < (base + size) / 2 - HAIR:
            within = line.intersection(Point(spot).buffer((base + size) / 2 + 1e-5, quad_segs=512))
            met[sheet.id] = Point(start).distance(within)
    found = [sheet.id for sheet in board.in_the_way(mover, *end)]
    assert sorted(found) == sorted(met)
    assert [met[id] for id in found] == pytest.approx(sorted(met.values()), abs=0.03)


def test_bases_of_one_that_are_two_inches_apart_are_just_in_reach():
    board, (a, b) = on_a_board(((0, 0), 1), ((2, 0), 1))
    assert board.distance(a, b) == 1
    board.move(b, 0.5, 0)
    assert board.distance(a, b) == 0
    board.take_off(b)
    assert board.distance(a, b) is None
