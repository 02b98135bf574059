"""The Gaussian density, a multiple of exp(-(x - m)ᵀ P (x - m) / 2). Its graph is that of the precision matrix P."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from ...algebra.exponents import translated
from ...algebra.names import Names
from ...algebra.polynomial import ONE, Exponent, Poly, Scalar
from ...errors import ChristoffelError
from ...geometry.cells import SPACE
from ...geometry.ellipsoids import gaussian_moments
from ...geometry.piecewise import Piece
from ...integration.factoring import Factored
from ...integration.messages import Block
from ...linalg.definiteness import is_positive_definite
from ...linalg.matrices import submatrix, times
from ...reading.containers import are_positions, is_frame
from ...reading.expressions import read_number
from ...reading.names import declare, in_order
from ...reading.types import NameList, PointLike, PointsLike
from ...settings import check_limit
from ..formulas import Cases, plain_expr
from ..measure import Measure, all_symbols
from ..patches import EVERYWHERE, Patch
from ..source import Positivity, Source

_STEPS_PER_TERM = 200


class Gaussian(Source):
    """A normal distribution. Its `edges` are the entries of the precision matrix that are not 0."""

    positivity = Positivity.DEFINITE

    def __init__(
        self, variables: Names, mean: Sequence[fmpq], covariance: fmpq_mat, precision: fmpq_mat
    ) -> None:
        self.variables, self.mean, self.covariance = variables, mean, covariance.tolist()
        self.edges: list[Names] = [
            (variables[j], variables[i]) for i in range(len(variables)) for j in range(i) if precision[i, j]
        ]

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        axes = [self.variables.index(name) for name in names]
        central = gaussian_moments(submatrix(self.covariance, axes), exponents)
        table = translated(central, [self.mean[i] for i in axes])
        return [table[exponent] for exponent in exponents]

    def mass(self) -> sympy.Expr:
        return sympy.S.One

    def cases(self, names: Names) -> Cases:
        axes = [self.variables.index(name) for name in names]
        covariance = fmpq_mat(submatrix(self.covariance, axes))
        offsets = [Poly.variable(name) - self.mean[i] for name, i in zip(names, axes)]
        [[form]] = times(times([offsets], covariance.inv().tolist()), [[offset] for offset in offsets])
        scale = sympy.sqrt((2 * sympy.pi) ** len(names) * plain_expr(covariance.det()))
        return [(sympy.exp(plain_expr(-form / 2)) / scale, True)]

    def groups(self) -> list[Names]:
        return self.edges

    def subs(self, values: Mapping[str, Scalar]) -> Source:
        return self

    def patches(self, names: Names) -> Iterator[Patch]:
        yield Patch.of(names, EVERYWHERE, names)

    def factored(self) -> Factored:
        means = partial(self.moments, self.variables)
        return Factored(ONE, [], {}, [Block(self.variables, means, [Piece(SPACE, ONE)], SPACE, self.edges)])


def _with_both_axes_labelled(matrix: Any) -> Any:
    """Give a square data frame with labels on one axis the same labels on the other."""
    if not is_frame(matrix) or not hasattr(matrix, "index") or len(matrix.index) != len(matrix.columns):
        return matrix
    if are_positions(matrix.index) and not are_positions(matrix.columns):
        return matrix.set_axis(matrix.columns, axis="index")
    if are_positions(matrix.columns) and not are_positions(matrix.index):
        return matrix.set_axis(matrix.index, axis="columns")
    return matrix


def gaussian(
    variables: NameList,
    covariance: PointsLike | None = None,
    mean: PointLike | None = None,
    precision: PointsLike | None = None,
) -> Measure:
    """Return the normal distribution with a rational covariance or precision matrix.

    Variables are conditionally independent (Definition 2.1) where the precision matrix has a zero.

    Args:
        variables: The names of the variables.
        covariance: A symmetric positive definite matrix. By default it is the identity.
        mean: A number for each variable, in their order or by name. By default it is 0.
        precision: The inverse of the covariance, to be given in its place.

    >>> import exactchristoffel as ec
    >>> normal = ec.gaussian("x y z", covariance=[[1, 1, 1], [1, 2, 2], [1, 2, 3]])
    >>> list(normal.graph.edges), normal.moment((2, 0, 2))
    ([(x, y), (y, z)], 5)
    """
    symbols = all_symbols(declare(variables, "the variables"), {})
    names = tuple(symbols)
    if covariance is not None and precision is not None:
        raise ChristoffelError("give the covariance or the precision, not both")

    check_limit("terms", len(names) ** 2, "the covariance matrix")

    def vector(values: object, what: str) -> list[fmpq]:
        return [read_number(value, what) for value in in_order(values, names, what)]

    what = "the covariance" if precision is None else "the precision"
    given = covariance if precision is None else precision
    centre = vector([0] * len(names) if mean is None else mean, "the mean")
    if given is None:
        identity = fmpq_mat([[int(row == column) for column in names] for row in names])
        return Measure(Gaussian(names, centre, identity, identity), symbols)
    check_limit("terms", len(names) ** 3 // _STEPS_PER_TERM, f"the inversion of {what}")
    rows = in_order(_with_both_axes_labelled(given), names, what)
    matrix = fmpq_mat([vector(row, f"a row of {what}") for row in rows])
    if matrix != matrix.transpose():
        raise ChristoffelError(f"{what} is not symmetric")
    if not is_positive_definite(matrix):
        raise ChristoffelError(f"{what} is not positive definite")
    if precision is None:
        return Measure(Gaussian(names, centre, covariance=matrix, precision=matrix.inv()), symbols)
    return Measure(Gaussian(names, centre, covariance=matrix.inv(), precision=matrix), symbols)
