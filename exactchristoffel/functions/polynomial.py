"""The Christoffel polynomial of one marginal. Nothing is computed before it is needed."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from flint import fmpq

from ..algebra.names import Names
from ..algebra.parities import known_sign
from ..algebra.polynomial import ONE, Poly, Scalar, gcd_of
from ..errors import SingularMatrixError
from ..graphs.junction_tree import braces
from ..linalg.gram import Gram, pair_sums
from ..measures.source import Positivity, Source
from .basis import Basis
from .defects import explain_defect

_EPSILON = "\0epsilon"
_SOLVES_BEFORE_COEFFICIENTS = 4


class ChristoffelPolynomial:
    def __init__(self, source: Source, names: Names, basis: Basis) -> None:
        basis.check_size(names)
        self.source, self.names, self.basis = source, names, basis
        self._forms: dict[bool, tuple[Poly, Poly]] = {}
        self._solves = 0

    def _matrix_for(self, basis: Basis) -> Gram:
        exponents = basis.exponents(self.names)
        sums = pair_sums(exponents)
        return Gram(exponents, dict(zip(sums, self.source.moments(self.names, sums))))

    @cached_property
    def unchecked(self) -> Gram:
        return self._matrix_for(self.basis)

    @cached_property
    def matrix(self) -> Gram:
        """Positive definite: by what is known of the measure, or by an exact check."""
        matrix = self.unchecked
        semidefinite = self.source.positivity == Positivity.SEMIDEFINITE
        if self.source.positivity != Positivity.DEFINITE and (
            defect := matrix.defect(semidefinite=semidefinite)
        ):
            n = 0
            while n + 1 < self.basis.n:
                if self._matrix_for(self.basis.cut(n + 1)).defect(semidefinite=semidefinite):
                    break
                n += 1
            cause = explain_defect(
                self._matrix_for(self.basis.cut(n + 1)), matrix, self.names, defect, semidefinite
            )
            raise SingularMatrixError(
                f"the moment matrix of the clique {braces(self.names)} is {defect} at {self.basis}: {cause}. "
                f"The highest n that works is {n}",
                self.names,
                n,
            )
        return matrix

    def form(self, epsilon: Scalar) -> tuple[Poly, Poly]:
        """The polynomial, and its denominator in the parameters, with no common factor."""
        regularized = bool(epsilon)
        if regularized not in self._forms:
            numerators, denominator = self.matrix.coefficients(regularized=regularized)
            top = Poly.from_terms((*self.names, _EPSILON) if regularized else self.names, numerators)
            bottom = Poly.of(denominator)
            if bottom.degrees:
                common = gcd_of([bottom, *map(Poly.of, numerators.values())])
                top, bottom = top / common, bottom / common
            unit = bottom.content() * (self.sign_of(bottom) or 1) if bottom.degrees else bottom.constant
            self._forms[regularized] = top / unit, bottom / unit if bottom.degrees else ONE
        top, bottom = self._forms[regularized]
        return top.subs({_EPSILON: epsilon}), bottom

    def sign_of(self, denominator: Poly) -> int | None:
        """Its sign at all values of the parameters that give a measure, if that is known."""
        return known_sign(denominator, [*self.source.conditions, *self.matrix.inverse.positive])

    def value(self, point: Mapping[str, fmpq], epsilon: Scalar) -> tuple[Scalar, Scalar]:
        """A numerator and a denominator. A few values cost a solve each, and many repay the coefficients."""
        self._solves += 1
        known = bool(epsilon) in self.matrix.terms or self._solves > _SOLVES_BEFORE_COEFFICIENTS
        if not (known or self.matrix.parametric or isinstance(epsilon, Poly)):
            return self.matrix.value([point[name] for name in self.names], epsilon), fmpq(1)
        top, bottom = self.form(Poly.variable(_EPSILON) if epsilon else 0)
        values = {_EPSILON: epsilon, **{name: point[name] for name in self.names}}
        return top.subs(values).scalar(), bottom.scalar()
