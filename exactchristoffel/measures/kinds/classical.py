"""Classical weights, whose moments have closed forms."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, Self

import sympy
from flint import fmpq

from ...algebra.exponents import translated
from ...algebra.names import Names, Symbols
from ...algebra.polynomial import ONE, Exponent, Poly, Scalar, product, total
from ...algebra.quotient import expand
from ...errors import ChristoffelError
from ...geometry.cells import SPACE, Cell, Halfspace, curves, interval
from ...geometry.piecewise import Piece, Pieces
from ...integration.factoring import Factored
from ...integration.messages import Block
from ...printing.text import polynomial_text
from ...reading.containers import is_collection, is_frame, labelled, sequence
from ...reading.expressions import read_polynomial
from ...reading.names import declare, in_order
from ...settings import check_limit
from ..formulas import Cases, plain_expr, where_positive
from ..measure import Measure, all_symbols
from ..patches import Patch
from ..source import Positivity, Source
from .products import Product


def _rising(start: Scalar, count: int) -> list[Scalar]:
    """The rising factorials of start, up to `count` factors."""
    values = [fmpq(1)]
    for k in range(count):
        values.append(values[-1] * (start + k))
    return values


def _reciprocals(start: Scalar, count: int) -> list[Scalar]:
    """The reciprocals of the rising factorials, times the last of them."""
    values = [fmpq(1)]
    for k in reversed(range(count)):
        values.append(values[-1] * (start + k))
    return values[::-1]


class ClassicalWeight(Source):
    """A weight with exponents above -1. `values` holds these, and then any other numbers that define it."""

    positivity = Positivity.DEFINITE

    def __init__(self, variables: Names, values: Sequence[Scalar], exponents: int) -> None:
        self.variables, self.values, self.count = variables, [Poly.of(v).scalar() for v in values], exponents
        for exponent in map(Poly.of, self.values[:exponents]):
            if not exponent.degrees and exponent.constant <= -1:
                raise ChristoffelError(f"an exponent must be above -1, not {polynomial_text(exponent)}")
            check_limit("degree", int(exponent.constant.floor()), "an exponent of the weight")
        self.conditions = tuple(value + 1 for value in self.values[:exponents] if isinstance(value, Poly))

    @abstractmethod
    def region(self) -> tuple[Cell, Cell]:
        """The support, and a polyhedron around it."""

    @abstractmethod
    def walls(self) -> list[Poly]:
        """The polynomials that the exponents belong to."""

    @abstractmethod
    def marginal(self, names: Names) -> ClassicalWeight:
        """Each family is closed under marginals."""

    def pieces(self, names: Names) -> Pieces | None:
        own = self.marginal(names)
        cell, _ = own.region()
        exponents = [Poly.of(value).constant for value in own.values[: own.count]]
        if curves(cell) or own.has_symbolic_exponents or any(power.q != 1 for power in exponents):
            return None
        return [Piece(cell, expand(zip(own.walls(), (int(power.p) for power in exponents)), "the weight"))]

    def cases(self, names: Names) -> Cases:
        own = self.marginal(names)
        powers = (plain_expr(wall) ** plain_expr(power) for wall, power in zip(own.walls(), own.values))
        return [(sympy.Mul(*powers) / own.mass(), where_positive(own.walls()))]

    def patches(self, names: Names) -> Iterator[Patch]:
        yield Patch.of(names, self.marginal(names).factored(), names)

    def factored(self) -> Factored:
        cell, bounds = self.region()
        block = Block(self.variables, self._means, [Piece(cell, ONE)], bounds, self.groups())
        return Factored(ONE, [], {}, [block], proportional=self.has_symbolic_exponents)

    @property
    def has_symbolic_exponents(self) -> bool:
        return any(isinstance(value, Poly) for value in self.values[: self.count])

    def _means(self, exponents: Sequence[Exponent]) -> list[Scalar]:
        mass, *values = self.moments(self.variables, [(0,) * len(self.variables), *exponents])
        return values if self.has_symbolic_exponents else [value / Poly.of(mass).constant for value in values]

    def subs(self, values: Mapping[str, fmpq]) -> Self:
        return type(self)(self.variables, [Poly.of(value).subs(values) for value in self.values], self.count)


def _dirichlet_moments(
    own: Sequence[Scalar], every: Sequence[Scalar], exponents: Sequence[Exponent]
) -> list[Scalar]:
    below = _reciprocals(total(every) + len(every), max(map(sum, exponents)))
    above = [_rising(a + 1, max(column)) for a, column in zip(own, zip(*exponents))]
    return [product([below[sum(e)], *(row[k] for row, k in zip(above, e))]) for e in exponents]


def _dirichlet_mass(exponents: Sequence[Scalar]) -> sympy.Expr:
    shifted = [plain_expr(exponent) + 1 for exponent in exponents]
    return sympy.Mul(*map(sympy.gamma, shifted)) / sympy.gamma(sympy.Add(*shifted))


class Dirichlet(ClassicalWeight):
    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        return _dirichlet_moments(
            [self.values[self.variables.index(n)] for n in names], self.values, exponents
        )

    def mass(self) -> sympy.Expr:
        return _dirichlet_mass(self.values)

    def walls(self) -> list[Poly]:
        sides = list(map(Poly.variable, self.variables))
        return [*sides, 1 - total(sides)]

    def marginal(self, names: Names) -> ClassicalWeight:
        own = [self.values[self.variables.index(name)] for name in names]
        rest = total(self.values) - total(own) + len(self.variables) - len(names)
        return Dirichlet(names, [*own, rest], len(names) + 1)

    def region(self) -> tuple[Cell, Cell]:
        sides = [Halfspace.of({name: 1}, 0) for name in self.variables]
        simplex = frozenset([*sides, Halfspace.of(dict.fromkeys(self.variables, -1), 1)])
        return simplex, simplex


class Jacobi(ClassicalWeight):
    """The values are alpha, beta and the ends of the interval."""

    def __init__(self, variables: Names, values: Sequence[Scalar], exponents: int) -> None:
        super().__init__(variables, values, exponents)
        length = Poly.of(self.values[3] - self.values[2])
        if not length.degrees and length.constant <= 0:
            raise ChristoffelError("the interval must have its lower end first, and a length above 0")
        self.conditions += (length,) * bool(length.degrees)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        alpha, beta, low, high = self.values
        powers = [(k,) for k in range(max(exponents)[0] + 1)]
        unit = _dirichlet_moments([beta], [alpha, beta], powers)
        table = translated({e: value * (high - low) ** e[0] for e, value in zip(powers, unit)}, [low])
        return [table[exponent] for exponent in exponents]

    def mass(self) -> sympy.Expr:
        alpha, beta, low, high = self.values
        return plain_expr(high - low) ** plain_expr(alpha + beta + 1) * _dirichlet_mass([alpha, beta])

    def walls(self) -> list[Poly]:
        x = Poly.variable(self.variables[0])
        return [-x + self.values[3], x - self.values[2]]

    def marginal(self, names: Names) -> ClassicalWeight:
        return self

    def region(self) -> tuple[Cell, Cell]:
        (name,), (low, high) = self.variables, self.values[2:]
        if isinstance(low, Poly) or isinstance(high, Poly):
            return frozenset(self.walls()), SPACE
        return interval(name, low, high), interval(name, low, high)


class Ball(ClassicalWeight):
    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        below = _reciprocals(self.values[0] + fmpq(len(self.variables) + 2, 2), max(map(sum, exponents)) // 2)
        above = _rising(fmpq(1, 2), max(map(max, exponents)) // 2)
        return [prod((0 if k % 2 else above[k // 2] for k in e), start=below[sum(e) // 2]) for e in exponents]

    def mass(self) -> sympy.Expr:
        return _dirichlet_mass([*[fmpq(-1, 2)] * len(self.variables), *self.values])

    def walls(self) -> list[Poly]:
        return [1 - total(Poly.variable(name) ** 2 for name in self.variables)]

    def marginal(self, names: Names) -> ClassicalWeight:
        return Ball(names, [self.values[0] + fmpq(len(self.variables) - len(names), 2)], 1)

    def region(self) -> tuple[Cell, Cell]:
        return frozenset(self.walls()), SPACE.union(
            *(interval(name, fmpq(-1), fmpq(1)) for name in self.variables)
        )


def _read_values(variables: Symbols, values: Sequence[Any], parameters: object) -> tuple[list[Poly], Symbols]:
    """Return the values, and all the symbols. Without `parameters`, the names in the values are the parameters."""
    known = None if parameters is None else declare(parameters, "the parameters")
    polys = [read_polynomial(value, "an exponent or an end of the weight", known) for value in values]
    found = list(dict.fromkeys(name for poly in polys for name in poly.degrees))
    extra = declare(found if known is None else parameters, "the parameters", values)
    return polys, all_symbols(variables, extra)


def _intervals(given: Any, names: Names) -> list[list[Any]]:
    """Return the two ends for each variable, from one interval for all or from one for each."""
    if isinstance(given, Iterator):
        given = list(given)
    if is_frame(given) and not set(names) <= set(map(str, given.columns)):
        raise ChristoffelError("a data frame of intervals needs a column for each variable")
    labels = [str(label) for label, _ in labelled(given, names) or []]
    by_name = isinstance(given, Mapping) or any(label in names for label in labels)
    if by_name or any(map(_is_interval, _ends(given))):
        intervals = [_ends(own) for own in in_order(given, names, "the list of intervals")]
    else:
        intervals = [_ends(given)] * len(names)
    for ends in intervals:
        if len(ends) != 2:
            raise ChristoffelError(f"the interval needs two ends, not {len(ends)}")
    return intervals


def _is_interval(value: object) -> bool:
    return isinstance(value, sympy.Interval) or is_collection(value)


def _ends(value: object) -> list[Any]:
    return [value.start, value.end] if isinstance(value, sympy.Interval) else sequence(value, "the interval")


def jacobi(
    variables: object,
    alpha: object = 0,
    beta: object = 0,
    interval: object = (-1, 1),
    parameters: object = None,
) -> Measure:
    """The weight (1 - x)^alpha (1 + x)^beta, as a product over the variables (equation (3)).

    On another `interval` (a, b) it is (b - x)^alpha (x - a)^beta. The defaults give Legendre's weight.
    `interval` may also hold an interval for each variable, in their order or by name.

    >>> import exactchristoffel as ec
    >>> ec.jacobi("x", "a", "b").moment(1)
    -(a - b)/(a + b + 2)
    """
    own = declare(variables, "the variables")
    ends = [end for pair in _intervals(interval, tuple(own)) for end in pair]
    polys, symbols = _read_values(own, [alpha, beta, *ends], parameters)
    sides = zip(own, polys[2::2], polys[3::2])
    weights = [Jacobi((name,), [*polys[:2], low, high], 2) for name, low, high in sides]
    return Measure(weights[0] if len(weights) == 1 else Product(weights), symbols)


def legendre(variables: object, interval: object = (-1, 1), parameters: object = None) -> Measure:
    """The weight 1 on an interval, as a product over the variables (equation (3)).

    >>> import exactchristoffel as ec
    >>> ec.legendre("x y").moment((2, 2))
    1/9
    >>> ec.legendre("x y", [(0, 1), (2, 4)]).moment((1, 1))
    3/2
    """
    return jacobi(variables, 0, 0, interval, parameters)


def chebyshev(
    variables: object, kind: object = 1, interval: object = (-1, 1), parameters: object = None
) -> Measure:
    """The weight (1 - x^2)^(-1/2), the equilibrium measure of section 2.5, or with `kind=2` (1 - x^2)^(1/2).

    >>> import exactchristoffel as ec
    >>> ec.chebyshev("x").mass, ec.chebyshev("x").moment(2)
    (pi, 1/2)
    """
    if kind not in (1, 2):
        raise ChristoffelError(f"the kind of a Chebyshev weight is 1 or 2, not {kind!r}")
    exponent = "-1/2" if kind == 1 else "1/2"
    return jacobi(variables, exponent, exponent, interval, parameters)


def _dirichlet_exponents(given: Any, names: Names) -> list[Any]:
    """Return the exponents in order. Among labelled ones, the label that is no variable is that of 1 - sum."""
    pairs = labelled(given, names, whole=True)
    if pairs is None:
        return sequence(given, "the exponents")
    own = {str(label): value for label, value in pairs if str(label) in names}
    rest = [value for label, value in pairs if str(label) not in names]
    return [*in_order(own, names, "the list of exponents"), *rest]


def dirichlet(variables: object, exponents: object, parameters: object = None) -> Measure:
    """The weight x1^a1 ... xd^ad (1 - x1 - ... - xd)^a(d+1) on the simplex, a density f of section 2.3.

    These are exponents: one less than the concentration parameters of statistics.

    >>> import exactchristoffel as ec
    >>> ec.dirichlet("x y", ["-1/2", "-1/2", "-1/2"]).moment((1, 1))
    1/15
    """
    own = declare(variables, "the variables")
    values, needed = _dirichlet_exponents(exponents, tuple(own)), len(own) + 1
    if len(values) != needed:
        raise ChristoffelError(
            f"there are {len(values)} exponents, but {needed} are needed: the last is for 1 - sum"
        )
    polys, symbols = _read_values(own, values, parameters)
    return Measure(Dirichlet(tuple(own), polys, needed), symbols)


def ball(variables: object, exponent: object = 0, parameters: object = None) -> Measure:
    """The weight (1 - |x|^2)^exponent on the unit ball, a density f of section 2.3.

    >>> import exactchristoffel as ec
    >>> ec.ball("x y", "a").moment((2, 0))
    1/(2*(a + 2))
    """
    own = declare(variables, "the variables")
    polys, symbols = _read_values(own, [exponent], parameters)
    return Measure(Ball(tuple(own), polys, 1), symbols)
