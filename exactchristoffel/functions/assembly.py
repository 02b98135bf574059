"""A quotient of Christoffel polynomials along a junction tree, in names and FLINT's numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy
from flint import fmpq

from ..algebra.names import Names
from ..algebra.polynomial import Poly, Scalar, product
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError, SingularMatrixError
from ..graphs.junction_tree import JunctionTree
from ..linalg.gram import compute_together
from ..measures.measure import Measure
from ..measures.source import Positivity, Source
from ..reading.expressions import read_quotient
from ..settings import progress
from .basis import Basis
from .polynomial import ChristoffelPolynomial


@dataclass(frozen=True, eq=False)
class Assembly:
    source: Source
    tree: JunctionTree[str]
    basis: Basis
    factors: Mapping[Names, ChristoffelPolynomial]
    rational: bool
    """False for the polynomial of all variables, whose tree is one clique."""
    assumed: bool = False
    """The graph is the user's assumption, not a fact about the measure."""
    epsilon: Scalar | None = None
    """None if not regularized. Otherwise a number, or a variable."""
    estimate: bool = False
    """The function is epsilon^-d over the quotient."""

    normalized: bool = True

    @staticmethod
    def build(measure: Measure, tree: JunctionTree[str], basis: Basis, **options: Any) -> Assembly:
        source = measure._source
        groups = dict.fromkeys(names for names in (*tree.cliques, *tree.separators) if names)
        factors = {names: ChristoffelPolynomial(source, names, basis) for names in groups}
        if source.positivity != Positivity.DEFINITE and not measure.parameters:
            _check_definite([factors[clique] for clique in tree.cliques])
        return Assembly(source, tree, basis, factors, **options)

    def on(self, measure: Measure) -> Assembly:
        """The same construction for another measure."""
        built = Assembly.build(measure, self.tree, self.basis, rational=self.rational)
        return replace(self, source=built.source, factors=built.factors)

    @cached_property
    def mass(self) -> tuple[Quotient, sympy.Expr]:
        """What divides the polynomial, as a rational function of the parameters times the rest."""
        rational, rest = Quotient(), sympy.S.One
        for factor in () if self.normalized else sympy.Mul.make_args(self.source.mass()):
            try:
                rational *= read_quotient(factor, "the mass", None)
            except ChristoffelError:
                rest *= factor
        return rational, rest

    @property
    def unit(self) -> sympy.Expr:
        """The irrational factor, such as 1/pi, that `scale` and all that uses it leave out."""
        return self.mass[1] ** (1 if self.estimate else -1)

    def check_rational(self, purpose: str) -> None:
        if self.unit != 1:
            raise ChristoffelError(
                f"{purpose} needs a rational function, but this one has the factor {self.unit}. "
                "Use the normalized polynomial, which is this one times the mass"
            )

    @property
    def side(self) -> Scalar:
        """The side of the box over which the basis is averaged."""
        return fmpq(0) if self.epsilon is None else self.epsilon

    @cached_property
    def powers(self) -> dict[Names, int]:
        """The exponent of each factor. A separator counts once for each edge."""
        powers = Counter(self.tree.cliques)
        powers.subtract(separator for separator in self.tree.separators if separator)
        return {names: -power if self.estimate else power for names, power in powers.items()}

    @property
    def scale(self) -> Quotient:
        """What multiplies the factors."""
        if self.estimate:
            return self.mass[0] * Quotient(((Poly.of(self.epsilon), -len(self.source.variables)),))
        return self.mass[0] ** -1

    def forms(self) -> dict[Names, tuple[Poly, Poly]]:
        """Every factor's numerator and denominator."""
        grams = [factor.matrix for factor in progress(self.factors.values(), "moments")]
        compute_together(grams, regularized=bool(self.side))
        return {names: factor.form(self.side) for names, factor in self.factors.items()}

    def quotient(self) -> Quotient:
        return self._quotient(self.forms())

    def at(self, point: Mapping[str, Scalar]) -> Quotient:
        """The value, as a function of the symbols that remain."""
        if any(isinstance(entry, Poly) for entry in point.values()):
            if not (value := self.quotient().subs(point)).is_defined:
                raise ChristoffelError("a denominator is zero at this point")
            return value
        factors = progress(self.factors.items(), "factors")
        return self._quotient({names: factor.value(point, self.side) for names, factor in factors})

    def _quotient(self, forms: Mapping[Names, tuple[Scalar, Scalar]]) -> Quotient:
        parts = [
            (part, sign * power)
            for names, power in self.powers.items()
            for part, sign in zip(forms[names], (1, -1))
        ]
        number = product(part**power for part, power in parts if not isinstance(part, Poly))
        polys = [(part, power) for part, power in parts if isinstance(part, Poly)]
        return Quotient(((Poly.of(number), 1), *polys)) * self.scale


def _check_definite(cliques: list[ChristoffelPolynomial]) -> None:
    """Separators need no check: their matrices are principal submatrices of the cliques'."""
    errors = []
    for factor in progress(cliques, "checking"):
        try:
            _ = factor.matrix
        except SingularMatrixError as error:
            errors.append(error)
    if errors:
        raise min(errors, key=lambda error: error.highest)
