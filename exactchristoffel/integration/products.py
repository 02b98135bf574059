"""Moments of products and of polynomial multiples, from the moments of their parts."""

from collections.abc import Sequence
from math import prod
from operator import mul

from flint import fmpq

from ..algebra.exponents import Integrator
from ..algebra.names import Names
from ..algebra.numbers import common_denominator
from ..algebra.polynomial import Exponent, Poly, Scalar, product, total
from ..settings import check_limit

Part = tuple[Names, Integrator]


def product_moments(parts: Sequence[Part], names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
    """Return the moments of a product, by Fubini's theorem. The parts' variables are among the names."""
    place = {name: i for i, name in enumerate(names)}
    columns = []
    for part_names, integrate in parts:
        axes = [place[name] for name in part_names]
        projected = [tuple([exponent[i] for i in axes]) for exponent in exponents]
        distinct = list(dict.fromkeys(projected))
        table = dict(zip(distinct, integrate(distinct)))
        columns.append([table[exponent] for exponent in projected])
    return product_by_entry(columns, len(exponents))


def product_by_entry(columns: list[list[Scalar]], length: int) -> list[Scalar]:
    """Multiply columns of this length entry by entry."""
    result = columns[0] if columns else [fmpq(1)] * length
    for column in columns[1:]:
        result = list(map(mul, result, column))
    return result


def weighted_moments(
    weight: Poly, names: Names, exponents: Sequence[Exponent], integrate: Integrator
) -> list[Scalar]:
    """Return the integrals of weight * monomial, from one batch of plain ones that starts with the zero exponent."""
    if weight.degrees.keys().isdisjoint(names):
        factor = weight.scalar()
        return [factor * value for value in integrate(exponents)]
    # An exponent is coded as one integer, so that sums of exponents are sums of integers.
    sizes = [max(e[i] for e in exponents) + weight.degrees.get(name, 0) + 1 for i, name in enumerate(names)]
    strides = [prod(sizes[:i]) for i in range(len(names))]
    parameters = tuple(name for name in weight.degrees if name not in names)
    # The weight is a sum of monomials in the parameters, each times a polynomial in the variables.
    by_parameters = weight.collect(parameters) if parameters else {(): weight}
    slices = {
        key: {sum(map(mul, exponent, strides)): value for exponent, value in poly.terms(names).items()}
        for key, poly in by_parameters.items()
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
