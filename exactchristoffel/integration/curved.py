"""Integrals over curved cells: ellipsoids, their shells, and cells between polynomial limits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product as choices
from math import prod
from typing import NamedTuple

import sympy
from flint import fmpq

from ..algebra.exponents import Integrator
from ..algebra.names import Names
from ..algebra.numbers import to_sympy
from ..algebra.polynomial import Exponent, Poly, Scalar, total
from ..algebra.roots import between, never_all_positive, real_roots, univariate
from ..errors import ChristoffelError, shorten
from ..geometry.cells import SPACE, Cell, curves, halfspaces, independent, interval, polynomials
from ..geometry.ellipsoids import Ellipsoid, unit_ball_volume
from ..geometry.piecewise import check_pieces
from ..geometry.unbounded import unbounded_error
from ..printing.text import polynomial_text
from .polytopes import polytope_parts
from .products import product_moments, weighted_moments
from .regions import RegionReader

_MOST_VARIABLES_FIBRED = 12


class NotHandledError(ChristoffelError):
    """A curved set is of none of the kinds that can be integrated exactly."""

    def __init__(self, cell: Cell, reason: str = "") -> None:
        terms = ", ".join(sorted(polynomial_text(curve) + " >= 0" for curve in curves(cell)))
        super().__init__(
            f"the set with {shorten(terms, 200)} is not handled{reason}. Handled are linear conditions, "
            "whole ellipsoids and concentric shells, cells between polynomial limits such as x^2 <= y <= x with "
            "rational corners, and parameters as the limits of a box. For disjoint parts see ec.mixture"
        )


class Unit(NamedTuple):
    """The irrational part of a volume, which is π^pi_power * sqrt(radicand)."""

    pi_power: int = 0
    radicand: fmpq = fmpq(1)

    def ratio(self, other: Unit) -> fmpq | None:
        """Return self/other, or None if that is irrational."""
        square = self.radicand / other.radicand
        rational = self.pi_power == other.pi_power and square.p.is_square() and square.q.is_square()
        return square.sqrt() if rational else None

    def as_expr(self) -> sympy.Expr:
        return sympy.pi**self.pi_power * sympy.sqrt(to_sympy(self.radicand))


class IntegrableSet(NamedTuple):
    """The integrals over a set are `unit` times what `integrate` gives."""

    integrate: Integrator
    unit: Unit = Unit()
    conditions: Cell = SPACE
    """The integrals hold where the parameters meet these conditions."""
    box: Cell = SPACE
    """Bounds on the set, as far as they are known."""


def integrable_sets(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet]:
    """Cut a cell into disjoint sets that can be integrated. Each is a product over independent groups of variables."""
    groups = list(independent(cell, names))
    scopes = [scope for scope, _ in groups]
    free = set(names).difference(*scopes)
    if free:
        raise unbounded_error(min(free))
    conditions = cell.difference(*(members for _, members in groups))
    options = [_connected(frozenset(members), scope, reader) for scope, members in groups]
    check_pieces(prod(map(len, options)))
    products = []
    for parts in choices(*options):
        integrators = [(scope, part.integrate) for scope, part in zip(scopes, parts)]
        pi_power = sum(part.unit.pi_power for part in parts)
        radicand = prod((part.unit.radicand for part in parts), start=fmpq(1))
        products.append(
            IntegrableSet(
                partial(product_moments, integrators, names),
                Unit(pi_power, radicand),
                conditions.union(*(part.conditions for part in parts)),
                SPACE.union(*(part.box for part in parts)),
            )
        )
    return products


def _polytope(cell: Cell, names: Names) -> IntegrableSet:
    return IntegrableSet(partial(product_moments, polytope_parts(cell, names), names), box=cell)


def _connected(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet]:
    """Try each route on a cell whose constraints tie all its variables together. One that fails returns None."""
    if not curves(cell):
        return [_polytope(cell, names)]
    shell = _shell(cell, names)
    if shell is not None:
        return shell
    if len(names) > _MOST_VARIABLES_FIBRED:
        raise NotHandledError(
            cell, f" in over {_MOST_VARIABLES_FIBRED} coupled variables, unless it is a shell"
        )
    routes: list[Callable[[], list[IntegrableSet] | None]] = [
        partial(_intervals, cell, names),
        *(partial(_fibred, cell, names, name, reader) for name in reversed(names)),
        partial(_without_redundant, cell, names, reader),
    ]
    for route in routes:
        sets = route()
        if sets is not None:
            return sets
    if never_all_positive(polynomials(cell)):
        return []
    raise NotHandledError(cell)


def _without_redundant(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet] | None:
    """Drop a curved constraint that the others imply, and try again."""
    for curve in curves(cell):
        if never_all_positive([*polynomials(cell - {curve}), -curve]):
            return integrable_sets(cell - {curve}, names, reader)
    return None


def _ellipsoids_inside(polys: Sequence[Poly], names: Names) -> list[Ellipsoid]:
    """Return those of the sets poly >= 0 that are ellipsoids."""
    candidates = [Ellipsoid.inside(poly, names) for poly in polys]
    return [ellipsoid for ellipsoid in candidates if ellipsoid is not None]


def _shell(cell: Cell, names: Names) -> list[IntegrableSet] | None:
    """Recognise a whole ellipsoid, or one with a concentric hole."""
    outers = _ellipsoids_inside(curves(cell), names)
    holes = _ellipsoids_inside([-curve for curve in curves(cell)], names)
    if not outers or len(outers) + len(holes) < len(curves(cell)):
        return None
    if any(outer.shape is None for outer in outers):
        return []
    holes = [hole for hole in holes if hole.shape is not None]
    # Only the smallest outer ellipsoid and the largest hole matter.
    outer = next((one for one in outers if all(other.contains(one) for other in outers)), None)
    hole = next((one for one in holes if all(one.contains(other) for other in holes)), None)
    if outer is None:
        return None
    if hole is not None and hole.contains(outer):
        return []
    if any(outer.lies_in(-halfspace) for halfspace in halfspaces(cell)):
        return []
    if not all(outer.lies_in(halfspace) for halfspace in halfspaces(cell)):
        return None
    if holes and (hole is None or not outer.contains(hole)):
        return None

    assert outer.shape is not None
    unit = Unit(len(names) // 2, outer.shape.det())
    volume = unit_ball_volume(len(names))
    terms = [(Poly.of(volume), outer.means)]
    if hole is not None:
        assert hole.shape is not None
        ratio = Unit(unit.pi_power, hole.shape.det()).ratio(unit)
        if ratio is None:
            raise NotHandledError(
                cell, ": the ratio of the two volumes is irrational, and so are the moments"
            )
        terms.append((Poly.of(-volume * ratio), hole.means))
    return [IntegrableSet(partial(weighted_sum, terms, names), unit, box=outer.box())]


def weighted_sum(
    terms: Sequence[tuple[Poly, Integrator]], names: Names, exponents: Sequence[Exponent]
) -> list[Scalar]:
    """Return the moments of a sum of measures, each multiplied by a polynomial weight."""
    columns = [weighted_moments(weight, names, exponents, integrate) for weight, integrate in terms]
    return [total(entries) for entries in zip(*columns)]


def _intervals(cell: Cell, names: Names) -> list[IntegrableSet] | None:
    """Cut a cell in one variable into intervals, provided that their ends are rational."""
    if any(len(constraint.degrees) > 1 for constraint in cell):
        return None
    walls = [univariate(poly) for poly in polynomials(cell)]
    roots = real_roots(walls)
    ends = [(None, None), *(root for root, _ in roots), (None, None)]
    intervals = []
    for sample, low, high in zip(between(roots), ends, ends[1:]):
        if all(wall(sample) > 0 for wall in walls):
            # A root is known by two bounds, which are equal if it is rational.
            if low[0] != low[1] or high[0] != high[1]:
                return None
            intervals.append(_polytope(interval(names[0], low[0], high[0]), names))
    return intervals


def _fibred(cell: Cell, names: Names, name: str, reader: RegionReader) -> list[IntegrableSet] | None:
    """Integrate first over `name`, if all its limits are polynomials in the rest."""
    lows: list[Poly] = []
    highs: list[Poly] = []
    for poly in polynomials(cell):
        if name in poly.degrees:
            slope = poly.derivative(name)
            if slope.degrees:
                return None
            limits = lows if slope.constant > 0 else highs
            limits.append(Poly.variable(name) - poly / slope.constant)
    if not lows or not highs:
        if never_all_positive(polynomials(cell)):
            return []
        raise unbounded_error(name)
    rest = tuple(other for other in names if other != name)
    sets = []
    for low, high in choices(lows, highs):
        if high == low:
            continue
        # The base is where these two limits are in order, and are the tightest.
        bases = [frozenset(constraint for constraint in cell if name not in constraint.degrees)]
        for gap in (high - low, *(low - other for other in lows), *(other - high for other in highs)):
            bases = [part for base in bases for part in reader.by_sign(base, gap)[0]]
        try:
            parts = [part for base in bases for part in integrable_sets(base, rest, reader)]
        except NotHandledError:
            return None
        for part in parts:
            sets.append(
                part._replace(integrate=partial(_over_fibres, part.integrate, names, name, low, high))
            )
        check_pieces(len(sets))
    return sets


def _over_fibres(
    base: Integrator, names: Names, name: str, low: Poly, high: Poly, exponents: Sequence[Exponent]
) -> list[Scalar]:
    """Return the moments of the set low <= name <= high over a base, by integrating each power of `name`."""
    axis = names.index(name)
    table: dict[Exponent, Scalar] = {}
    for k in {exponent[axis] for exponent in exponents}:
        with_power = [exponent for exponent in exponents if exponent[axis] == k]
        weight = (high ** (k + 1) - low ** (k + 1)) / (k + 1)
        in_base = [exponent[:axis] + exponent[axis + 1 :] for exponent in with_power]
        table.update(
            zip(with_power, weighted_moments(weight, names[:axis] + names[axis + 1 :], in_base, base))
        )
    return [table[exponent] for exponent in exponents]
