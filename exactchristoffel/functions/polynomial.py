"""The Christoffel polynomial Λ of a probability measure μ: Definition 3.1, and its regularization.

Let [x] be the vector of the monomials of a basis, and M the moment matrix, with the entries ∫ x^(a + b) dμ. Then

    Λ(x) = [x]' M⁻¹ [x].                                                            (17)

For the monomials of total degree at most n this is Λ_n of (1), and for those of degree at most n in each variable
it is Λ_⊗n. Let B be the box of side ε about x, and [x; ε] the mean of [y] over y in B. The regularization is

    1 / Λ(x; ε) = the least ∫ p² dμ over the polynomials p with the mean 1 on B,    (15), (18)
    Λ(x; ε) = [x; ε]' M⁻¹ [x; ε].

At ε = 0 the mean is the value at x, and the problem is (16). So one formula computes all of these.
"""

from collections.abc import Mapping
from functools import cached_property

from .. import linalg
from ..algebra.averages import averaged_monomials
from ..algebra.collecting import Table
from ..algebra.names import Names
from ..algebra.numbers import sign
from ..algebra.polynomial import ONE, Poly, Scalar, without_common_factor
from ..algebra.quotient import Quotient
from ..measures.source import Source
from .basis import Basis
from .defects import check_definite

_EPSILON = "\0epsilon"
"""The name of ε in a stored formula, which no user can type."""


class ChristoffelPolynomial:
    """Λ of the marginal of a source on some of its variables. Nothing is computed before it is needed."""

    def __init__(
        self, source: Source, variables: Names, basis: Basis, route: linalg.Route | None = None
    ) -> None:
        basis.check_size(variables)
        self.source, self.variables, self.basis, self.route = source, variables, basis, route
        self._formulas: dict[bool, tuple[Poly, Poly]] = {}

    @cached_property
    def moment_matrix(self) -> linalg.Gram:
        """M of Definition 3.1 (4)."""
        exponents = self.basis.exponents(self.variables)
        sums = linalg.pair_sums(exponents)
        return linalg.Gram(exponents, dict(zip(sums, self.source.moments(self.variables, sums))))

    @cached_property
    def definite_matrix(self) -> linalg.Gram:
        """M, once it is known to be positive definite, as Definition 3.1 asks."""
        check_definite(self.moment_matrix, self.variables, self.basis, self.source.positivity)
        return self.moment_matrix

    def value(self, point: Mapping[str, Scalar], epsilon: Scalar) -> Quotient:
        """Return Λ(x; ε) at a point, whose entries may hold symbols."""
        matrix, x = self.definite_matrix, [point[name] for name in self.variables]
        symbolic = any(isinstance(entry, Poly) for entry in x)
        if symbolic or linalg.values_need_coefficients(matrix, epsilon, self.route):
            top, bottom = self.formula(Poly.variable(_EPSILON) if epsilon else 0)
            return Quotient.of(top.subs({_EPSILON: epsilon, **dict(zip(self.variables, x))}), bottom)
        vector = averaged_monomials(matrix.exponents, x, epsilon)  # [x; ε]
        return Quotient.of(linalg.inverse_form(matrix, vector, self.route))  # Equations (17) and (18).

    def table(self, epsilon: Scalar) -> Table:
        """Return Λ(x; ε) by its coefficients, which may have a factor in common with their denominator."""
        found = linalg.coefficients(self.definite_matrix, regularized=bool(epsilon), route=self.route)
        symbol = next(iter(Poly.of(epsilon).degrees), None)
        numerators = found.numerators
        if epsilon and symbol is None:
            numerators = {}
            for key, value in found.numerators.items():
                numerators[key[:-1]] = value * Poly.of(epsilon).constant ** key[-1] + numerators.get(
                    key[:-1], 0
                )
        nonzero = {key: value for key, value in numerators.items() if value}
        return Table(self.variables, nonzero, found.denominator, symbol)

    def formula(self, epsilon: Scalar) -> tuple[Poly, Poly]:
        """Return Λ(x; ε) as a polynomial over a denominator in the parameters, with no common factor."""
        regularized = bool(epsilon)
        if regularized not in self._formulas:
            # Equations (17) and (18), for all x and ε at once.
            coefficients = linalg.coefficients(
                self.definite_matrix, regularized=regularized, route=self.route
            )
            names = (*self.variables, _EPSILON) if regularized else self.variables
            self._formulas[regularized] = _in_lowest_terms(coefficients, names)
        top, bottom = self._formulas[regularized]
        return top.subs({_EPSILON: epsilon}), bottom


def _in_lowest_terms(coefficients: linalg.Coefficients, names: Names) -> tuple[Poly, Poly]:
    """Cancel common factors, and make the denominator primitive, with a positive lowest term."""
    numerators, bottom = coefficients.numerators, Poly.of(coefficients.denominator)
    if bottom.degrees:
        (bottom, *reduced), _ = without_common_factor([bottom, *numerators.values()])
        numerators = dict(zip(numerators, reduced))
    top = Poly.from_terms(names, numerators)
    if not bottom.degrees:
        return top / bottom.constant, ONE
    unit = bottom.content() * sign(bottom.raw.coeffs()[-1])
    return top / unit, bottom / unit
