"""The moment matrix as users see it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import sympy

from .. import linalg
from ..algebra.polynomial import Exponent, Poly, Scalar
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError, shorten
from ..linalg.matrices import Rows
from ..measures.measure import Measure, source_of, symbols_of
from ..printing.explanation import for_terminal
from ..printing.latex import expression_latex, latex_names, listing
from ..reading.algebraic import Extension
from ..reading.arguments import new_names, read_epsilon, read_general_point
from .basis import Basis
from .kernels import kernel, orthogonal_polynomials
from .polynomial import ChristoffelPolynomial

_MOST_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class MomentMatrix:
    """The moment matrix of Definition 3.1 (4), or its inverse, with its basis. `moment_matrix` makes one.

    >>> import exactchristoffel as ec
    >>> ec.moment_matrix(ec.legendre("x y"), 1)
    <moment matrix, n = 1, total degree, 3 rows, in x, y>
    """

    measure: Measure
    _polynomial: ChristoffelPolynomial
    inverted: bool = False

    @property
    def exponents(self) -> tuple[Exponent, ...]:
        """The basis, by degree and then lexicographically."""
        return self._polynomial.basis.exponents(self._polynomial.variables)

    @property
    def monomials(self) -> tuple[sympy.Expr, ...]:
        """The basis [x], in the order of the rows."""
        return tuple(
            sympy.Mul(*map(sympy.Pow, self.measure.variables, exponent)) for exponent in self.exponents
        )

    def as_expr(self) -> sympy.Matrix:
        """The matrix of equation (17) in sympy.

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x", (0, 1)), 1).as_expr().tolist()
        [[1, 1/2], [1/2, 1/3]]
        """
        rows, denominator = entries_of(self)
        return sympy.Matrix(
            [[Quotient.value(e, denominator, symbols_of(self.measure)) for e in row] for row in rows]
        )

    def inverse(self) -> MomentMatrix:
        """The inverse in equation (17), with the same basis.

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x", (0, 1)), 1).inverse().as_expr().tolist()
        [[4, -6], [-6, 12]]
        """
        return replace(self, inverted=not self.inverted)

    def kernel(self, point: object = None) -> sympy.Expr:
        """The reproducing kernel K(x, point) of Definition 3.1 (1). By default the point is y, or y1, y2, ...

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x"), 1).kernel()
        3*x*y + 1
        """
        field = Extension(symbols_of(self.measure))
        second = self._point(point, "yzw", field)
        return field.value(
            kernel(
                self._polynomial.definite_matrix, list(map(Poly.variable, self._polynomial.variables)), second
            )
        )

    def extremal_polynomial(self, point: object = None, epsilon: object = 0) -> sympy.Expr:
        """The minimiser of problem (16) at a point, by default z or z1, z2, ..., or with `epsilon` that of (18).

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x"), 1).extremal_polynomial(1)
        3*x/4 + 1/4
        """
        side, symbol = read_epsilon(epsilon, symbols_of(self.measure))
        field = Extension({**symbols_of(self.measure), **({symbol.name: symbol} if symbol else {})})
        gram, names, centre = (
            self._polynomial.definite_matrix,
            self._polynomial.variables,
            self._point(point, "zwv", field),
        )
        if clash := [name for entry in centre for name in Poly.of(entry).degrees if name in names]:
            raise ChristoffelError(f"the point cannot hold {clash[0]}, which is a variable of the polynomial")
        top = kernel(gram, list(map(Poly.variable, names)), centre, (0, side))
        return field.value(top * kernel(gram, centre, centre, (side, side)) ** -1)

    def _point(self, point: object, letters: str, field: Extension) -> list[Scalar]:
        names = self._polynomial.variables
        if point is None:
            point = list(map(sympy.Symbol, new_names(len(names), letters, field.symbols)))
        return list(read_general_point(point, names, field).values())

    def orthogonal_polynomials(self) -> list[tuple[sympy.Expr, sympy.Expr]]:
        """The monic orthogonal polynomials in the order of the basis, with their squared norms (Definition 3.1 (2)).

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x"), 2).orthogonal_polynomials()
        [(1, 1), (x, 1/3), (x**2 - 1/3, 4/45)]
        """
        symbols = symbols_of(self.measure)
        return [
            (polynomial.cancelled().as_expr(symbols), norm.cancelled().as_expr(symbols))
            for polynomial, norm in orthogonal_polynomials(
                self._polynomial.definite_matrix, self._polynomial.variables
            )
        ]

    def sum_of_squares(self) -> sympy.Expr:
        """The Christoffel polynomial as a sum of squares with positive rational weights, equation (1).

        >>> import exactchristoffel as ec
        >>> ec.moment_matrix(ec.legendre("x"), 2).sum_of_squares()
        3*x**2 + 5*(3*x**2 - 1)**2/4 + 1
        """
        symbols, terms = symbols_of(self.measure), []
        for polynomial, norm in orthogonal_polynomials(
            self._polynomial.definite_matrix, self._polynomial.variables
        ):
            top, bottom = polynomial.cancelled().expanded("an orthogonal polynomial")
            # The weight takes all that is free of the variables, so that nothing cancels against the square.
            content = top.content()
            weight = (Quotient.of(content, bottom) ** 2 * norm**-1).cancelled().upright()
            terms.append(sympy.Mul((top / content).as_expr(symbols) ** 2, weight.as_expr(symbols)))
        return sympy.Add(*terms)

    def __repr__(self) -> str:
        return for_terminal(
            f"<{title_of(self)}, {len(self.exponents)} rows, in {shorten(', '.join(self._polynomial.variables))}>"
        )

    def _repr_latex_(self) -> str:
        names, size = latex_names(symbols_of(self.measure)), len(self.exponents)
        head = f"M{'^{-1}' * self.inverted}"
        if size * (1 + self.inverted * len(self.measure.parameters)) <= _MOST_ROWS_SHOWN:
            with suppress(ValueError):  # Bad moments, or numbers too long to print.
                basis, body = expression_latex(sympy.Tuple(*self.monomials)), expression_latex(self.as_expr())
                if len(body) < 5000:
                    return rf"$${head} = {body} \quad \text{{in the basis }} {basis}$$"
        return rf"${head} \text{{, with {size} rows, in }} {listing([names[n] for n in self._polynomial.variables])}$"


def polynomial_of(matrix: MomentMatrix) -> ChristoffelPolynomial:
    """Return the polynomial whose matrix a user holds. Other modules reach it through this alone."""
    return matrix._polynomial  # noqa: SLF001


def entries_of(matrix: MomentMatrix) -> tuple[Rows, Scalar]:
    """Return the entries over one denominator. The matrix itself can be seen even where it is not definite."""
    polynomial = polynomial_of(matrix)
    if matrix.inverted:
        return linalg.inverse(polynomial.definite_matrix)[:2]
    return polynomial.moment_matrix.rows(), polynomial.moment_matrix.mass


def title_of(matrix: MomentMatrix) -> str:
    kind = "inverse moment matrix" if matrix.inverted else "moment matrix"
    return f"{kind}, {polynomial_of(matrix).basis}"


def moment_matrix(measure: Measure, n: object = None, basis: object = None) -> MomentMatrix:
    """M_n of section 2.3, or with `basis="coordinatewise"` M_⊗n of Definition 3.1 (4).

    >>> import exactchristoffel as ec
    >>> ec.moment_matrix(ec.legendre("x y"), 1, "coordinatewise").monomials
    (1, x, y, x*y)
    """
    source = source_of(measure)
    return MomentMatrix(
        measure, ChristoffelPolynomial(source, source.variables, Basis.read(n, basis, source.variables))
    )
