"""Cells against the inequalities that define them."""

import random

import pytest
from flint import fmpq

from exactchristoffel.geometry.cells import Halfspace, cut, difference, extent, intersect, interval, make_cell
from tests.support.polygons import corners, polygon_moment
from tests.support.randomness import holds, random_halfspace, random_point, random_walls


def test_a_cell_has_an_interior_and_no_redundant_halfspace():
    unit = interval("x", fmpq(0), fmpq(1))
    assert make_cell([*unit, Halfspace.of({"x": -1}, 5)]) == unit
    assert make_cell([*unit, Halfspace.of({"x": 1}, -1)]) is None


def test_a_polygon_keeps_its_area_and_a_wall_for_each_corner():
    generator, empty = random.Random(0), 0
    for _ in range(200):
        walls = random_walls(generator, "xy", 4)
        cell, points = make_cell(walls), corners(walls)
        if cell is None:
            empty += 1
            assert polygon_moment(walls) == 0
        else:
            assert polygon_moment(cell) == polygon_moment(walls) > 0
            assert len(cell) == len(points)
            assert extent(cell, "x") == (points[0][0], points[-1][0])
    assert 0 < empty < 150


@pytest.mark.parametrize("names", ["x", "xy", "xyz"])
def test_cuts_and_differences_are_partitions(names):
    generator = random.Random(1)
    for _ in range(60):
        walls, removed = random_walls(generator, names), random_walls(generator, names)
        cell, other, knife = make_cell(walls), make_cell(removed), random_halfspace(generator, names)
        if cell is None or other is None:
            continue
        halves, overlap, rest = cut(cell, knife), intersect(cell, other), difference(cell, other)
        for _ in range(20):
            point = random_point(generator, names)
            inside, gone, side = holds(walls, point), holds(removed, point), knife(point) > 0
            found = [part is not None and holds(part, point) for part in (*halves, overlap)]
            assert found == [inside and side, inside and not side, inside and gone]
            assert sum(holds(part, point) for part in rest) == (inside and not gone)
        if names == "xy":
            for parts in (halves, [overlap, *rest]):
                areas = [polygon_moment(part) for part in parts if part is not None]
                assert all(area > 0 for area in areas)
                assert sum(areas) == polygon_moment(walls)
