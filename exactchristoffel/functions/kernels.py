"""The kernel K(x, y) = [x]' M⁻¹ [y] and the orthogonal polynomials of a moment matrix M: Definition 3.1."""

from collections.abc import Iterator, Sequence

from flint import fmpq_mat

from .. import linalg
from ..algebra.averages import averaged_monomials
from ..algebra.names import Names
from ..algebra.polynomial import Poly, Scalar
from ..algebra.quotient import Quotient
from ..linalg.dense import dense_inverse
from ..linalg.gram import Gram
from ..linalg.matrices import has_parameters, submatrix, times
from ..settings import progress


def kernel(
    gram: Gram, first: Sequence[Scalar], second: Sequence[Scalar], sides: Sequence[Scalar] = (0, 0)
) -> Quotient:
    """Return K at two points, each averaged over a box with the given side."""
    left = averaged_monomials(gram.exponents, first, sides[0])
    right = averaged_monomials(gram.exponents, second, sides[1])
    entries, denominator, _ = linalg.inverse(gram)
    column = times(entries, [[entry] for entry in right])
    return Quotient.of(times([left], column)[0][0], denominator)


def orthogonal_polynomials(gram: Gram, names: Names) -> Iterator[tuple[Quotient, Quotient]]:
    """Yield each monomial minus its projection on the earlier ones, with its squared norm.

    The last column of the inverse of a leading block is that polynomial over its squared norm.
    """
    rows = gram.rows()
    for k in progress(range(len(rows)), "orthogonalizing"):
        block = submatrix(rows, range(k + 1))
        if has_parameters(block):
            entries, denominator, _ = dense_inverse(block, gram.mass)
            column = entries[k]
        else:
            last_unit_vector = fmpq_mat([[0]] * k + [[1]])
            column = fmpq_mat(block).solve(last_unit_vector).entries()
            denominator = 1
        top = Poly.from_terms(names, dict(zip(gram.exponents, column)))
        yield Quotient.of(top, column[k]), Quotient.of(denominator, column[k])
