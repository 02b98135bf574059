"""Slow, plain routes to the same results. They share no code with the package."""

from itertools import pairwise, product

import sympy


def box(names, low=0, high=1):
    return [f"{low} <= {name} <= {high}" for name in (names.split() if isinstance(names, str) else names)]


def numbered(count):
    return [f"x{i}" for i in range(1, count + 1)]


def chain_density(names):
    return " * ".join(f"(1 + {a}*{b})" for a, b in pairwise(names))


def iterated_integral(integrand, *limits):
    """Innermost limit first, with polynomial ends."""
    for variable, low, high in limits:
        primitive = sympy.Poly(integrand, variable).integrate().as_expr()
        integrand = sympy.expand(primitive.subs(variable, high) - primitive.subs(variable, low))
    return integrand


def exponents(dimension, n, basis="total"):
    return [e for e in product(range(n + 1), repeat=dimension) if basis != "total" or sum(e) <= n]


def monomial(variables, exponent):
    return sympy.Mul(*(variable**power for variable, power in zip(variables, exponent)))


def christoffel(measure, n, basis="total", epsilon=None):
    """The definition, in sympy's matrices. Only the moments come from the package."""
    variables = measure.variables
    powers = exponents(len(variables), n, basis)
    matrix = sympy.Matrix([measure.moments([[i + j for i, j in zip(a, b)] for b in powers]) for a in powers])
    vector = [monomial(variables, exponent) for exponent in powers]
    if epsilon is not None:
        limits = [(v, v - epsilon / 2, v + epsilon / 2) for v in variables]
        vector = [
            sympy.expand(iterated_integral(entry, *limits) / epsilon ** len(limits)) for entry in vector
        ]
    column = sympy.Matrix(vector)
    return (column.T * matrix.to_DM().to_field().inv().to_Matrix() * column)[0]


def mean(measure, polynomial):
    terms = sympy.Poly(polynomial, *measure.variables).terms()
    return sum(c * moment for (_, c), moment in zip(terms, measure.moments([e for e, _ in terms])))
