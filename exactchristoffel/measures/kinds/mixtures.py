"""A weighted sum of measures in the same variables."""

from collections.abc import Iterator, Mapping, Sequence

import sympy
from flint import fmpq

from ...algebra.names import Names
from ...algebra.polynomial import Exponent, Poly, Scalar, total
from ...algebra.quotient import common_form
from ...errors import ChristoffelError
from ...geometry.piecewise import Piece, Pieces, integral, overlay
from ...printing.text import polynomial_text
from ...reading.containers import sequence
from ...reading.expressions import read_polynomial
from ...reading.names import declare
from ..combining import read_measures, shared_parameters, variables_of
from ..formulas import Cases, piecewise, plain_expr
from ..measure import Measure, all_symbols, source_of
from ..patches import Patch
from ..source import Positivity, Source, polyhedral_cases


class Mixture(Source):
    """The sum of weight times probability measure."""

    def __init__(self, variables: Names, parts: Sequence[tuple[Poly, Source]]) -> None:
        for weight, _ in parts:
            if not weight.degrees and weight.constant < 0:
                raise ChristoffelError(f"a weight of the mixture is negative: {polynomial_text(weight)}")
        self.variables, self.parts = variables, [(weight, part) for weight, part in parts if weight]
        self.total = Poly.of(total(weight for weight, _ in self.parts))
        if not self.total.degrees and self.total.constant <= 0:
            raise ChristoffelError(f"the weights of the mixture have the sum {polynomial_text(self.total)}")
        self.inherit(*(part for _, part in self.parts))
        if self.total.degrees:
            self.conditions += (self.total,)
        self.weak_conditions += tuple(weight for weight, _ in parts if weight.degrees)
        if any(weight.degrees for weight, _ in parts):
            self.positivity = Positivity.UNKNOWN
        elif self.positivity != Positivity.UNKNOWN:
            self.positivity = max(part.positivity for _, part in self.parts)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        sums, below = [fmpq(0)] * len(exponents), fmpq(1)
        for weight, part in self.parts:
            values = part.moments(names, exponents)
            sums = [old * values[0] + new * below * weight.scalar() for old, new in zip(sums, values)]
            below = below * values[0]
        return sums

    def mass(self) -> sympy.Expr:
        return plain_expr(self.total)

    def pieces(self, names: Names) -> Pieces | None:
        known = [(weight, pieces) for weight, part in self.parts if (pieces := part.pieces(names))]
        if len(known) < len(self.parts):
            return None
        weights, _ = common_form([(weight, integral(pieces, names)) for weight, pieces in known])
        return overlay(Piece(c, v * weight) for weight, (_, pieces) in zip(weights, known) for c, v in pieces)

    def cases(self, names: Names) -> Cases:
        polyhedral = polyhedral_cases(self, names)
        if polyhedral is not None:
            return polyhedral
        terms = (plain_expr(weight) * piecewise(part.cases(names)) for weight, part in self.parts)
        return [(sympy.Add(*terms) / self.mass(), True)]

    def patches(self, names: Names) -> Iterator[Patch]:
        for weight, part in self.parts:
            for patch in part.patches(names):
                yield patch.scaled(weight) if weight.degrees else patch

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return Mixture(
            self.variables, [(weight.subs(values), part.subs(values)) for weight, part in self.parts]
        )


def mixture(measures: object, weights: object = None, parameters: object = None) -> Measure:
    """The sum of weight times measure, each with mass 1 (section 2.3). Weights are equal by default.

    >>> import exactchristoffel as ec
    >>> ec.mixture([ec.legendre("x"), ec.chebyshev("x")], ["1 - t", "t"], parameters="t").moment(2)
    t/6 + 1/3
    """
    parts = read_measures(measures)
    values = (
        [sympy.Rational(1, len(parts))] * len(parts) if weights is None else sequence(weights, "the weights")
    )
    if len(values) != len(parts):
        raise ChristoffelError(f"there are {len(parts)} measures but {len(values)} weights")
    variables, extra = (
        variables_of(parts[0]),
        shared_parameters(parts, declare(parameters, "the parameters", values)),
    )
    for part in parts:
        if odd := variables.keys() ^ variables_of(part).keys():
            raise ChristoffelError(
                f"the measures of a mixture need the same variables; not all have {min(odd)}"
            )
    pairs = [
        (read_polynomial(value, "a weight", extra), source_of(part)) for value, part in zip(values, parts)
    ]
    return Measure(Mixture(tuple(variables), pairs), all_symbols(variables, extra))
