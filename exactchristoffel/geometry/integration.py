"""Integrals of many monomials at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from math import comb, factorial, lcm, prod
from operator import mul

import numpy as np
from flint import fmpq, fmpz_mat

from ..algebra.matrices import pivot_columns
from ..algebra.names import Names
from ..algebra.numbers import common_denominator
from ..algebra.polynomial import Exponent, Poly, Scalar, product, total
from ..errors import ChristoffelError
from ..settings import check_limit
from .cells import Cell, Polyhedron, polyhedra
from .cones import maximal

Integrator = Callable[[Sequence[Exponent]], list[Scalar]]
"""The integrals of the monomials with these exponents."""
Part = tuple[Names, Integrator]


def unbounded(name: str) -> ChristoffelError:
    return ChristoffelError(f"the support is unbounded in {name}")


def lowered(exponent: Exponent, axis: int, by: int = 1) -> Exponent:
    return (*exponent[:axis], exponent[axis] - by, *exponent[axis + 1 :])


def closed_downwards(exponents: Iterable[Exponent]) -> list[list[Exponent]]:
    """The exponents and all below them, by total degree."""
    given = sorted(exponents, key=sum)
    # The largest exponent alone may bring in too many others, each of which costs a step for every variable.
    others = prod(power + 1 for power in given[-1]) - len(given)
    check_limit("terms", others * sum(map(bool, given[-1])), "the table of moments")
    levels: list[set[Exponent]] = [set() for _ in range(sum(given[-1]) + 1)]
    for exponent in given:
        levels[sum(exponent)].add(exponent)
    count = 0
    for below, level in zip(levels[-2::-1], levels[::-1]):
        below.update(lowered(exponent, i) for exponent in level for i, power in enumerate(exponent) if power)
        check_limit("terms", count := count + len(level), "the table of moments")
    return [sorted(level) for level in levels]


def translated(table: Mapping[Exponent, Scalar], shift: Sequence[Scalar]) -> dict[Exponent, Scalar]:
    """The moments of x + shift from those of x, on a set of exponents closed downwards."""
    result = dict(table)
    for axis, step in enumerate(shift):
        if step:
            powers = [step**k for k in range(max(exponent[axis] for exponent in result) + 1)]
            result = {
                e: sum(comb(e[axis], k) * powers[k] * result[lowered(e, axis, k)] for k in range(e[axis] + 1))
                for e in result
            }
    return result


class _Series:
    """Power series in t, cut to a set of exponents closed downwards, as arrays with a spare zero at the end."""

    def __init__(self, exponents: tuple[Exponent, ...]) -> None:
        levels = closed_downwards(exponents)
        index = {exponent: i for i, exponent in enumerate(e for level in levels for e in level)}
        self.size = len(index)
        self.places = [index[exponent] for exponent in exponents]
        self.factorials = [prod(map(factorial, exponent)) for exponent in exponents]
        self.steps = [
            (
                slice(index[level[0]], index[level[-1]] + 1),
                [np.array([index.get(lowered(e, i), -1) for e in level]) for i in range(len(level[0]))],
            )
            for level in levels[1:]
        ]

    def divide(self, series: np.ndarray, vertex: Sequence[int]) -> None:
        """Divide by 1 - vertex . t, in place."""
        for level, sources in self.steps:
            for coordinate, source in zip(vertex, sources):
                if coordinate:
                    series[level] += series[source] * coordinate


_series = lru_cache(maxsize=16)(_Series)


def _polytope_moments(polytope: Polyhedron, exponents: Sequence[Exponent]) -> list[fmpq]:
    """On a simplex the integral of x^a is |det| a!/(|a| + d)! times the coefficient of t^a in the product
    of 1/(1 - v.t) over the vertices. The polytope is triangulated by coning each face from a vertex, and
    the sum of these products is built face by face, so that simplices share their work."""
    names, (rays, lines, facets), _ = polytope
    for direction in (*lines, *(ray for ray in rays if not ray[0])):
        raise unbounded(next(name for name, entry in zip(names, direction[1:]) if entry))
    if len(names) == 1:
        low, high = sorted(fmpq(top, bottom) for bottom, top in rays)
        return [(high ** (k + 1) - low ** (k + 1)) / (k + 1) for (k,) in exponents]
    scale = lcm(*(ray[0] for ray in rays))
    vertices = [[entry * (scale // ray[0]) for entry in ray[1:]] for ray in rays]
    ring = _series(tuple(exponents))
    done: dict[int, tuple[np.ndarray, list[int], int]] = {}

    def volume(simplex: list[int], axes: list[int]) -> int:
        first, *others = (vertices[i] for i in simplex)
        return abs(int(fmpz_mat([[vertex[a] - first[a] for a in axes] for vertex in others]).det()))

    def visit(face: int) -> tuple[np.ndarray, list[int], int]:
        """The face's series, one of its simplices, and that one's volume in the units of the series."""
        if face in done:
            return done[face]
        apex = (face & -face).bit_length() - 1
        series = np.zeros(ring.size + 1, dtype=object)
        if face == 1 << apex:
            series[0], simplex, size = 1, [apex], 1
        else:
            sides = maximal([face & facet for facet in facets.values() if face & facet != face])
            bases = [visit(side) for side in sides if not side >> apex & 1]
            edges = [[a - b for a, b in zip(vertices[i], vertices[apex])] for i in bases[0][1]]
            axes = pivot_columns(fmpz_mat(edges))
            for base_series, base_simplex, base_size in bases:
                size = volume(simplex := [apex, *base_simplex], axes)
                ratio = fmpq(size, base_size)
                series += base_series * int(ratio.p) // int(ratio.q)
        ring.divide(series, vertices[apex])
        done[face] = series, simplex, size
        return done[face]

    series = visit((1 << len(vertices)) - 1)[0]
    done.clear()
    below = {k: factorial(k + len(names)) * scale ** (k + len(names)) for k in set(map(sum, exponents))}
    return [fmpq(series[i] * f, below[sum(e)]) for i, f, e in zip(ring.places, ring.factorials, exponents)]


def polytope_parts(cell: Cell, names: Iterable[str]) -> list[Part]:
    """Integrators for the independent parts of a polyhedral cell, which must bound all the names."""
    parts = polyhedra(cell) or []
    for name in sorted(set(names).difference(*(part.names for part in parts))):
        raise unbounded(name)
    return [(part.names, partial(_polytope_moments, part)) for part in parts]


def product_moments(parts: Sequence[Part], names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
    """Fubini's theorem. The parts' variables are among the names."""
    place = {name: i for i, name in enumerate(names)}
    columns = []
    for own, integrate in parts:
        axes = [place[name] for name in own]
        projected = [tuple([exponent[i] for i in axes]) for exponent in exponents]
        distinct = list(dict.fromkeys(projected))
        columns.append(list(map(dict(zip(distinct, integrate(distinct))).__getitem__, projected)))
    return product_by_entry(columns, len(exponents))


def product_by_entry(columns: list[list[Scalar]], length: int) -> list[Scalar]:
    result = columns[0] if columns else [fmpq(1)] * length
    for column in columns[1:]:
        result = list(map(mul, result, column))
    return result


def weighted_moments(
    weight: Poly, names: Names, exponents: Sequence[Exponent], integrate: Integrator
) -> list[Scalar]:
    """The integrals of weight * monomial, from one batch of plain ones that starts with the zero exponent."""
    if weight.degrees.keys().isdisjoint(names):
        factor = weight.scalar()
        return [factor * value for value in integrate(exponents)]
    # An exponent is coded as one integer, so that sums of exponents are sums of integers.
    sizes = [max(e[i] for e in exponents) + weight.degrees.get(name, 0) + 1 for i, name in enumerate(names)]
    strides = [prod(sizes[:i]) for i in range(len(names))]
    parameters = tuple(name for name in weight.degrees if name not in names)
    slices = {
        key: {sum(map(mul, exponent, strides)): value for exponent, value in poly.terms(names).items()}
        for key, poly in (weight.collect(parameters) if parameters else {(): weight}).items()
    }
    codes = [sum(map(mul, exponent, strides)) for exponent in exponents]
    needed = {0}
    for shift in set().union(*slices.values()):
        needed.update(map(shift.__add__, codes))
        check_limit("terms", len(needed), "the table of moments")
    ordered = sorted(needed)
    values = integrate([tuple([code // s % size for s, size in zip(strides, sizes)]) for code in ordered])
    denominator = 1
    if not any(isinstance(value, Poly) for value in values):
        values, denominator = common_denominator(values)
        values = list(map(int, values))
    table = dict(zip(ordered, values))
    columns = []
    for key, terms in slices.items():
        integers, divisor = common_denominator(terms.values())
        coefficients = list(map(int, integers))
        factor = product(Poly.variable(p) ** k for p, k in zip(parameters, key)) / (divisor * denominator)
        columns.append(
            [factor * sum(map(mul, coefficients, [table[code + shift] for shift in terms])) for code in codes]
        )
    return [total(entries) for entries in zip(*columns)]
