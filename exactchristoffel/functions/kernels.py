"""The kernel K(x, y) = [x]' M⁻¹ [y] and the orthogonal polynomials of a moment matrix M: Definition 3.1."""

from collections.abc import Iterator, Sequence

from .. import linalg
from ..algebra.averages import averaged_monomials
from ..algebra.names import Names
from ..algebra.polynomial import Poly, Scalar
from ..algebra.quotient import Quotient
from ..linalg.gram import Gram


def kernel(
    gram: Gram, first: Sequence[Scalar], second: Sequence[Scalar], sides: Sequence[Scalar] = (0, 0)
) -> Quotient:
    """Return K at two points, each averaged over a box with the given side."""
    left = averaged_monomials(gram.exponents, first, sides[0])
    right = averaged_monomials(gram.exponents, second, sides[1])
    return Quotient.of(*linalg.bilinear_form(gram, left, right))


def orthogonal_polynomials(gram: Gram, names: Names) -> Iterator[tuple[Quotient, Quotient]]:
    """Yield each monomial minus its projection on the earlier ones, with its squared norm."""
    for coefficients, numerator, denominator in linalg.orthogonal_vectors(gram):
        polynomial, leading = (
            Poly.from_terms(names, dict(zip(gram.exponents, coefficients))),
            coefficients[-1],
        )
        yield (
            Quotient.of(polynomial, leading),
            Quotient.of(numerator, denominator) * Quotient.of(leading) ** -2,
        )
