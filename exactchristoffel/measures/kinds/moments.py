"""A measure known only by its moments."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import sympy
from flint import fmpq

from ...algebra.names import Names
from ...algebra.polynomial import Exponent, Poly, Scalar, monomial
from ...algebra.quotient import Quotient, common_form
from ...errors import ChristoffelError
from ...printing.text import polynomial_text
from ...reading.containers import sequence
from ...reading.expressions import read_exponent, read_quotient
from ...reading.names import declare
from ..formulas import plain_symbols
from ..measure import Measure, all_symbols
from ..source import Source


class KnownMoments(Source):
    knows_graph = False

    def __init__(
        self,
        variables: Names,
        lookup: Callable[[Exponent], Any],
        parameters: Collection[str],
        values: Mapping[str, fmpq],
    ) -> None:
        self.variables, self.lookup, self.parameters, self.values = variables, lookup, parameters, values
        self._read: dict[Exponent, tuple[Poly, Poly]] = {}
        top, bottom = self._moment((0,) * len(variables))
        if not (mass := top * bottom).degrees and mass.constant <= 0:
            raise ChristoffelError(
                f"the moment of 1 is the mass, and must be positive, not {polynomial_text(top)}"
            )
        self.conditions = (mass,) * bool(mass.degrees)

    def _moment(self, exponent: Exponent) -> tuple[Poly, Poly]:
        if exponent not in self._read:
            shown = polynomial_text(monomial(dict(zip(self.variables, exponent))), self.variables)
            what = f"the moment of {shown}" + f" (exponent {exponent})" * (len(exponent) < 9)
            try:
                value = self.lookup(exponent)
            except LookupError:
                value = None
            if value is None:
                raise ChristoffelError(f"{what} is missing")
            quotient = read_quotient(value, what, self.parameters).cancelled()
            for poly, power in quotient.powers:
                if power < 0 and not poly.subs(self.values):
                    raise ChristoffelError(f"{what} needs {polynomial_text(poly)} != 0")
            self._read[exponent] = quotient.subs(self.values).expanded(what)
        return self._read[exponent]

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        powers = (dict(zip(names, exponent)) for exponent in exponents)
        pairs = [self._moment(tuple(own.get(name, 0) for name in self.variables)) for own in powers]
        return [top.scalar() for top in common_form(pairs)[0]]

    def mass(self) -> sympy.Expr:
        return Quotient.value(*self._moment((0,) * len(self.variables)), plain_symbols(self.parameters))

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return KnownMoments(self.variables, self.lookup, self.parameters, {**self.values, **values})


def from_moments(variables: object, moments: Any, parameters: object = None) -> Measure:
    """The measure with these moments μ_α (section 2.3), which is all that the paper assumes.

    `moments` maps exponents or monomials to values, or is a function of the tuple of exponents, or for one
    variable a list. The moment of 1 is the mass. Each moment matrix is proved positive definite before use.

    >>> import exactchristoffel as ec, math
    >>> laguerre = ec.from_moments("x", lambda exponent: math.factorial(exponent[0]))
    >>> ec.christoffel(laguerre, 5)(0)
    6
    """
    symbols = declare(variables, "the variables")
    names = tuple(symbols)
    if not callable(moments):
        if not hasattr(moments, "items"):
            moments = dict(enumerate(sequence(moments, "the moments")))
        table: dict[Exponent, object] = {}
        for key, value in moments.items():
            if (exponent := read_exponent(key, names)) in table:
                raise ChristoffelError(f"the moment with the exponent {exponent} is given twice")
            table[exponent] = value
    extra = declare(parameters, "the parameters", () if callable(moments) else table.values())
    known = all_symbols(symbols, extra)
    return Measure(KnownMoments(names, moments if callable(moments) else table.get, tuple(extra), {}), known)
