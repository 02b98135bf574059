"""The coefficients of the Christoffel polynomials in a function, as sympy expressions."""

from typing import Any

import sympy

from ..algebra.names import Names, Symbols
from ..algebra.polynomial import Exponent, Poly
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError
from .basis import graded
from .variant import Variant


def coefficients_of(variant: Variant) -> dict[Any, Any]:
    """Return the coefficients of Λ by exponent, or for Γ and Ψ those of each factor by its variables."""
    if variant.estimate:
        raise ChristoffelError("a density estimate is no polynomial; take the coefficients of .regularized()")
    scale_top, scale_bottom = variant.scale.expanded("the constant factor")
    variant.prepare_formulas()
    factors = {}
    for names, polynomial in variant.polynomials.items():
        top, bottom = polynomial.formula(variant.side)
        if not variant.normalized:
            top, bottom = top * scale_top, bottom * scale_bottom
        variables = tuple(variant.symbols[name] for name in names)
        factors[variables] = _by_exponent(top, bottom, names, variant.symbols)
    if not variant.is_polynomial:
        return factors
    coefficients = factors[variant.measure.variables]
    unit = variant.unit
    if unit == 1:
        return coefficients
    return {exponent: value * unit for exponent, value in coefficients.items()}


def _by_exponent(top: Poly, bottom: Poly, names: Names, symbols: Symbols) -> dict[Exponent, sympy.Expr]:
    """Return the nonzero coefficients of top / bottom, as a polynomial in `names`, in graded order."""
    terms = top.terms(names) if top.degrees.keys() <= set(names) else top.collect(names)
    coefficients = {}
    for exponent in sorted(terms, key=graded):
        numerator = terms[exponent]
        if bottom == 1 and isinstance(numerator, Poly):
            coefficients[exponent] = numerator.as_expr(symbols)
        else:
            coefficients[exponent] = Quotient.value(numerator, bottom.scalar(), symbols)
    return coefficients
