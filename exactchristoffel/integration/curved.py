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
    def __init__(self, cell: Cell, reason: str = "") -> None:
        terms = ", ".join(sorted(polynomial_text(curve) + " >= 0" for curve in curves(cell)))
        super().__init__(
            f"the set with {shorten(terms, 200)} is not handled{reason}. Handled are linear conditions, "
            "whole ellipsoids and concentric shells, cells between polynomial limits such as x^2 <= y <= x with "
            "rational corners, and parameters as the limits of a box. For disjoint parts see ec.mixture"
        )


class Unit(NamedTuple):
    """pi^pi_power * sqrt(radicand): what is irrational in a volume."""

    pi_power: int = 0
    radicand: fmpq = fmpq(1)

    def ratio(self, other: Unit) -> fmpq | None:
        """self/other, if it is rational."""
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
    """On the parameters."""
    box: Cell = SPACE
    """Bounds on the set, as far as they are known."""


def integrable_sets(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet]:
    """The cell as disjoint solids."""
    groups = list(independent(cell, names))
    for name in sorted(set(names).difference(*(own for own, _ in groups))):
        raise unbounded_error(name)
    conditions = cell.difference(*(members for _, members in groups))
    options = [_connected(frozenset(members), own, reader) for own, members in groups]
    check_pieces(prod(map(len, options)))
    return [
        IntegrableSet(
            partial(product_moments, [(own, part.integrate) for (own, _), part in zip(groups, parts)], names),
            Unit(sum(p.unit.pi_power for p in parts), prod((p.unit.radicand for p in parts), start=fmpq(1))),
            conditions.union(*(part.conditions for part in parts)),
            SPACE.union(*(part.box for part in parts)),
        )
        for parts in choices(*options)
    ]


def _connected(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet]:
    if not curves(cell):
        return [IntegrableSet(partial(product_moments, polytope_parts(cell, names), names), box=cell)]
    routes: list[Callable[[], list[IntegrableSet] | None]] = [
        partial(_shell, cell, names),
        partial(_intervals, cell, names),
        *(partial(_fibred, cell, names, name, reader) for name in reversed(names)),
        partial(_without_redundant, cell, names, reader),
    ]
    for route in routes if len(names) <= _MOST_VARIABLES_FIBRED else routes[:1]:
        if (found := route()) is not None:
            return found
    if len(names) > _MOST_VARIABLES_FIBRED:
        raise NotHandledError(
            cell, f" in over {_MOST_VARIABLES_FIBRED} coupled variables, unless it is a shell"
        )
    if never_all_positive(polynomials(cell)):
        return []
    raise NotHandledError(cell)


def _without_redundant(cell: Cell, names: Names, reader: RegionReader) -> list[IntegrableSet] | None:
    for curve in curves(cell):
        if never_all_positive([*polynomials(cell - {curve}), -curve]):
            return integrable_sets(cell - {curve}, names, reader)
    return None


def _shell(cell: Cell, names: Names) -> list[IntegrableSet] | None:
    outers, inners = (
        [e for c in curves(cell) if (e := Ellipsoid.inside(c * side, names))] for side in (1, -1)
    )
    if not outers or len(outers) + len(inners) < len(curves(cell)):
        return None
    if any(outer.shape is None for outer in outers):
        return []
    inners = [inner for inner in inners if inner.shape is not None]
    outer = next((e for e in outers if all(other.contains(e) for other in outers)), None)
    inner = next((e for e in inners if all(e.contains(other) for other in inners)), None)
    if outer and ((inner and inner.contains(outer)) or any(outer.lies_in(-h) for h in halfspaces(cell))):
        return []
    if (
        not outer
        or not all(map(outer.lies_in, halfspaces(cell)))
        or (inners and not (inner and outer.contains(inner)))
    ):
        return None
    assert outer.shape is not None
    unit = Unit(len(names) // 2, outer.shape.det())
    terms = [(unit_ball_volume(len(names)), outer.means)]
    if inner and inner.shape is not None:
        if (ratio := Unit(unit.pi_power, inner.shape.det()).ratio(unit)) is None:
            raise NotHandledError(
                cell, ": the ratio of the two volumes is irrational, and so are the moments"
            )
        terms.append((-terms[0][0] * ratio, inner.means))
    return [
        IntegrableSet(
            partial(weighted_sum, [(Poly.of(c), means) for c, means in terms], names), unit, box=outer.box()
        )
    ]


def weighted_sum(
    terms: Sequence[tuple[Poly, Integrator]], names: Names, exponents: Sequence[Exponent]
) -> list[Scalar]:
    columns = [weighted_moments(weight, names, exponents, integrate) for weight, integrate in terms]
    return [total(entries) for entries in zip(*columns)]


def _intervals(cell: Cell, names: Names) -> list[IntegrableSet] | None:
    """In one variable, where the ends that matter are rational."""
    if any(len(constraint.degrees) > 1 for constraint in cell):
        return None
    walls = [univariate(poly) for poly in polynomials(cell)]
    roots = real_roots(walls)
    ends = [(None, None), *(root for root, _ in roots), (None, None)]
    found = []
    for sample, low, high in zip(between(roots), ends, ends[1:]):
        if all(wall(sample) > 0 for wall in walls):
            if low[0] != low[1] or high[0] != high[1]:
                return None
            part = interval(names[0], low[0], high[0])
            found.append(
                IntegrableSet(partial(product_moments, polytope_parts(part, names), names), box=part)
            )
    return found


def _fibred(cell: Cell, names: Names, name: str, reader: RegionReader) -> list[IntegrableSet] | None:
    """Integrate first over `name`, if all its limits are polynomials in the rest."""
    limits: dict[bool, list[Poly]] = {True: [], False: []}
    for poly in polynomials(cell):
        if name in poly.degrees:
            if (slope := poly.derivative(name)).degrees:
                return None
            limits[slope.constant > 0].append(Poly.variable(name) - poly / slope.constant)
    lows, highs = limits[True], limits[False]
    if not lows or not highs:
        if never_all_positive(polynomials(cell)):
            return []
        raise unbounded_error(name)
    rest = tuple(other for other in names if other != name)
    found = []
    for low, high in choices(lows, highs):
        bases = [frozenset(constraint for constraint in cell if name not in constraint.degrees)]
        for gap in (high - low, *(low - other for other in lows), *(other - high for other in highs)):
            bases = [part for base in bases for part in reader.by_sign(base, gap)[0]] if high != low else []
        try:
            parts = [solid for base in bases for solid in integrable_sets(base, rest, reader)]
        except NotHandledError:
            return None
        found += [
            s._replace(integrate=partial(_over_fibres, s.integrate, names, name, low, high)) for s in parts
        ]
        check_pieces(len(found))
    return found


def _over_fibres(
    base: Integrator, names: Names, name: str, low: Poly, high: Poly, exponents: Sequence[Exponent]
) -> list[Scalar]:
    axis = names.index(name)
    table: dict[Exponent, Scalar] = {}
    for k in {exponent[axis] for exponent in exponents}:
        own = [exponent for exponent in exponents if exponent[axis] == k]
        weight = (high ** (k + 1) - low ** (k + 1)) / (k + 1)
        below = [exponent[:axis] + exponent[axis + 1 :] for exponent in own]
        table.update(zip(own, weighted_moments(weight, names[:axis] + names[axis + 1 :], below, base)))
    return [table[exponent] for exponent in exponents]
