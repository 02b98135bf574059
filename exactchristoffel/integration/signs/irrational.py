"""Signs and points where values or cells hold π and square roots.

A constant is one more variable, confined to a tiny interval. What is proved there holds at its true value. A point
that is found there proves nothing until it is confirmed at the true value.
"""

from collections.abc import Iterable

from ...algebra.constants import bounds, constants_in, exact_sign, reduced, roots_in, without_inverse_pi
from ...algebra.names import is_constant
from ...algebra.polynomial import ZERO, Poly
from ...algebra.roots import Point
from ...geometry.cells import Cell, cell_where, polynomials
from ...geometry.piecewise import Pieces
from ..ranges import constant_walls, with_rational_walls
from .polynomials import signs_on
from .simplices import signs_on_polytope


def approximations(polys: Iterable[Poly]) -> Point:
    """Return a rational close to each constant of the polynomials."""
    return {name: bounds(Poly.variable(name))[0] for name in constants_in(polys)}


def is_inside(cell: Cell, point: Point) -> bool:
    """Decide whether a point is strictly inside a cell, at the true values of the constants."""
    return all(exact_sign(wall.subs(point)) > 0 for wall in polynomials(cell))


def exact_value_at(pieces: Pieces, point: Point) -> Poly:
    """Return the value at a point, which is taken as zero on the boundaries of cells."""
    return next((value.subs(point) for cell, value in pieces if is_inside(cell, point)), ZERO)


def _without_inverse(poly: Poly) -> Poly:
    """Multiply by the power of π that clears 1/π, which would otherwise count as unrelated to π."""
    [cleared], _ = without_inverse_pi([poly])
    return cleared


def _confined(cell: Cell, poly: Poly) -> Cell | None:
    """Return the cell with the constants as variables, or None if it has no interior."""
    walls = [_without_inverse(wall) for wall in polynomials(cell)]
    return cell_where([*walls, *constant_walls([poly, *walls])])


def true_signs_on(poly: Poly, cell: Cell) -> tuple[dict[int, Point], bool]:
    """Do what `signs_on` does, at the true values of any constants."""
    if not constants_in([poly, *polynomials(cell)]):
        return signs_on(poly, cell)
    poly = _without_inverse(poly)
    proved = signs_on_polytope(poly, cell)
    if proved is not None:
        return proved, True
    confined = _confined(cell, poly)
    if confined is None or not poly:
        return {}, True
    # All these multiples have the same sign, and one may show that it vanishes just on a wall.
    multiples = [poly, *(reduced(poly * Poly.variable(root)) for root in roots_in(poly))]
    attempts = [(multiple, confined) for multiple in multiples] + [(poly, with_rational_walls(confined))]
    confirmed: dict[int, Point] = {}
    for multiple, region in dict.fromkeys(attempts):
        witnesses, settled = signs_on(multiple, region)
        for side, witness in witnesses.items():
            point = {name: value for name, value in witness.items() if not is_constant(name)}
            if settled and len(witnesses) == 1:
                return {side: point}, True
            walls = frozenset(wall for wall in cell if not point.keys().isdisjoint(wall.degrees))
            if is_inside(walls, point) and exact_sign(poly.subs(point)) == side:
                confirmed[side] = point
        if len(confirmed) == 2 or (settled and not witnesses):
            return confirmed, True
    return confirmed, False
