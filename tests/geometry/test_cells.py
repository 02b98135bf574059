"""Cells against the inequalities that define them."""

from flint import fmpq

from exactchristoffel.geometry.cells import Halfspace, interval, make_cell


def test_a_cell_has_an_interior_and_no_redundant_halfspace():
    unit = interval("x", fmpq(0), fmpq(1))
    assert make_cell([*unit, Halfspace.of({"x": -1}, 5)]) == unit
    assert make_cell([*unit, Halfspace.of({"x": 1}, -1)]) is None
