"""The board's geometry against Shapely's, on figures that are put at and around exact Reach."""

from math import cos, sin
from random import Random

import pytest
from shapely import LineString, Point

import rulewright as rw
from rulewright.core.board.geometry import gap, overlaps
from rulewright.core.board.records import CURRENT, Surface

HAIR = 1e-9  # Shapely works in floats, so it can't tell touching from this much more or less
EXACT = [(1, 0), (0, -1), (0.6, 0.8), (-0.8, 0.6), (0.28, 0.96), (-0.96, -0.28)]


def hundredths(random, low, high):
    return random.randint(round(low * 100), round(high * 100)) / 100


def a_spot(random):
    return hundredths(random, 40, 70), hundredths(random, 40, 70)


def a_base(random):
    return random.choice([1, 2, 0.5, 2.24, *(hundredths(random, 0.1, 6) for _ in range(4))])


def a_direction(random):
    angle = random.uniform(0, 6.3)
    return random.choice([random.choice(EXACT), (cos(angle), sin(angle))])


def a_nudge(random):
    return random.choice([0, 0, 0.01, -0.01, hundredths(random, -0.1, 0.1), hundredths(random, -3, 3)])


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


def test_a_distance_is_shapelys_to_the_nearest_hundredth():
    for random in map(Random, range(600)):
        spot, one, other = a_spot(random), a_base(random), a_base(random)
        there = beside(spot, a_direction(random), (one + other) / 2 + random.choice([0, 1]) + a_nudge(random))
        expected = max(0, Point(spot).distance(Point(there)) - (one + other) / 2)
        found = gap(rw.Circle(*spot, one / 2), rw.Circle(*there, other / 2))
        assert -0.005 + HAIR / 2 < found - expected <= 0.005 + HAIR
        assert found == round(found, 2)


def test_a_circle_catches_what_it_overlaps_by_more_than_touching():
    for random in map(Random, range(600)):
        spot, radius, base = a_spot(random), max(0, hundredths(random, -1, 8)), a_base(random)
        there = beside(spot, a_direction(random), radius + base / 2 + a_nudge(random))
        expected = Point(spot).distance(Point(there)) < radius + base / 2 - HAIR
        assert overlaps(rw.Circle(*spot, radius), rw.Circle(*there, base / 2)) == expected


def test_a_line_does_too_along_its_sides_and_round_its_ends():
    for random in map(Random, range(1_000)):
        start, heading, base = a_spot(random), a_direction(random), a_base(random)
        inches, width = random.choice([0, 5, hundredths(random, 0, 20)]), max(0, hundredths(random, -1, 4))
        end, near = (beside(start, heading, inches * share) for share in (1, random.choice([0, 1, 0.2, 0.5])))
        direction = random.choice([(-heading[1], heading[0]), a_direction(random)])
        there = beside(near, direction, (width + base) / 2 + a_nudge(random))
        expected = path(start, end).distance(Point(there)) < (width + base) / 2 - HAIR
        assert overlaps(rw.Line(start, end, width), rw.Circle(*there, base / 2)) == expected


def test_a_sweep_meets_figures_in_the_order_that_shapely_does():
    for random in map(Random, range(60)):
        start, base, tokens = a_spot(random), a_base(random), []
        end = a_spot(random) if random.random() < 0.9 else start
        line = path(start, end)
        for _ in range(random.randint(0, 6)):
            share, size = random.choice([0, 1, random.random(), random.random()]), a_base(random)
            near = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            tokens.append((beside(near, a_direction(random), (base + size) / 2 + a_nudge(random)), size))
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
