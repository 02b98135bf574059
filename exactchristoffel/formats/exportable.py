"""What is exported, in the three shapes that writers know: a formula, a matrix or a bare value."""

from numbers import Number
from typing import NamedTuple

import sympy

from ..algebra.names import Names
from ..algebra.polynomial import Poly, monomial
from ..algebra.quotient import Quotient, common_form
from ..errors import ChristoffelError
from ..functions.display.formula import Formula
from ..functions.function import ChristoffelFunction, variant_of
from ..functions.matrix import MomentMatrix, entries_of, polynomial_of, title_of
from ..functions.sublevel import SublevelSet, level_of
from ..printing.text import polynomial_text
from ..reading.expressions import read_quotient
from ..reading.names import check_one_symbol_per_name


class PolynomialMatrix(NamedTuple):
    """A matrix of polynomials over one denominator."""

    rows: list[list[Poly]]
    denominator: Poly
    arguments: Names
    description: list[str]
    inverted: bool = False

    def fractions(self) -> list[list[tuple[Poly, Poly]]]:
        """Return each entry as a numerator and a denominator in lowest terms."""
        if not self.denominator.degrees:
            return [[(entry / self.denominator.constant, Poly.of(1)) for entry in row] for row in self.rows]
        return [
            [Quotient.of(entry, self.denominator).cancelled().expanded("an entry") for entry in row]
            for row in self.rows
        ]


Exportable = Formula | PolynomialMatrix | Quotient


def _description(matrix: MomentMatrix) -> list[str]:
    names = polynomial_of(matrix).variables
    basis = ", ".join(
        polynomial_text(monomial(dict(zip(names, exponent))), names) for exponent in matrix.exponents
    )
    return [title_of(matrix).capitalize(), "The measure is normalised to mass 1.", f"Basis: {basis}"]


def exportable_of(value: object) -> Exportable:
    """Return a user's object as a formula, a matrix or a bare value, or refuse it."""
    if isinstance(value, ChristoffelFunction):
        return Formula(variant_of(value))
    if isinstance(value, SublevelSet):
        return Formula(variant_of(value.function), level_of(value))
    if isinstance(value, MomentMatrix):
        rows, denominator = entries_of(value)
        parameters = tuple(parameter.name for parameter in value.measure.parameters)
        entries = [list(map(Poly.of, row)) for row in rows]
        return PolynomialMatrix(
            entries, Poly.of(denominator), parameters, _description(value), value.inverted
        )
    if isinstance(value, sympy.MatrixBase) and len(value):
        check_one_symbol_per_name(value.atoms(sympy.Symbol))
        tops, bottom = common_form(
            [read_quotient(entry, "an entry", None).expanded("an entry") for entry in value]
        )
        names = sorted({name for poly in (bottom, *tops) for name in poly.degrees})
        return PolynomialMatrix(
            [tops[i : i + value.cols] for i in range(0, len(tops), value.cols)], bottom, tuple(names), []
        )
    if not isinstance(value, str | Number | sympy.Expr) or isinstance(value, sympy.MatrixBase):
        raise ChristoffelError(
            f"a {type(value).__name__} cannot be exported; a function, a sublevel set, a matrix, a junction tree, "
            "a number or a rational expression can"
        )
    return read_quotient(value, "the value to export", None)
