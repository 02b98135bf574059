"""One Christoffel polynomial at many points, in ball arithmetic at the working precision."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq

from ... import linalg
from ...algebra.enclosure import ball_power
from ...algebra.polynomial import Exponent
from ..polynomial import ChristoffelPolynomial


class BallEvaluator:
    """An evaluator that keeps each polynomial's coefficients from one batch of points to the next."""

    def __init__(self, epsilon: fmpq) -> None:
        self.epsilon = epsilon
        self._known: dict[tuple[ChristoffelPolynomial, int], tuple[dict[Exponent, arb], Sequence[fmpq]]] = {}

    def _prepared(
        self, polynomial: ChristoffelPolynomial, columns: Mapping[str, np.ndarray]
    ) -> tuple[dict[Exponent, arb], list[np.ndarray]]:
        """Return the coefficients of a polynomial about its centre, and the columns measured from that centre."""
        if (polynomial, ctx.prec) not in self._known:
            self._known[polynomial, ctx.prec] = linalg.ball_coefficients(
                polynomial.definite_matrix, self.epsilon
            )
        terms, centre = self._known[polynomial, ctx.prec]
        return terms, [
            columns[name] - middle if middle else columns[name]
            for name, middle in zip(polynomial.variables, centre)
        ]

    def at_points(self, polynomial: ChristoffelPolynomial, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return a ball for each point, given a column of balls for each variable."""
        return _horner(*self._prepared(polynomial, columns))

    def on_grid(self, polynomial: ChristoffelPolynomial, axes: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return a ball for each point of a grid, by one product of matrices for each variable."""
        terms, lines = self._prepared(polynomial, axes)
        for axis, line in enumerate(lines):
            if len(line) == 1:  # A fixed variable goes first, so that the dense array has no axis for it.
                fixed: dict[Exponent, arb] = defaultdict(arb)
                for exponent, value in terms.items():
                    fixed[(*exponent[:axis], 0, *exponent[axis + 1 :])] += value * ball_power(
                        line[0], exponent[axis]
                    )
                terms = fixed
        array = np.zeros([max(column) + 1 for column in zip(*terms)], dtype=object)
        for exponent, value in terms.items():
            array[exponent] = value
        for line in lines:
            powers = arb_mat([[ball_power(x, k) for x in line] for k in range(len(array))])
            result = arb_mat(array.reshape(len(array), -1).T.tolist()) * powers
            array = _objects(result.entries()).reshape(*array.shape[1:], len(line))
        return array


def _objects(items: Sequence[object]) -> np.ndarray:
    return np.fromiter(items, dtype=object, count=len(items))


def balls_of(values: Sequence[fmpq]) -> np.ndarray:
    """Return an array of balls that enclose these rationals."""
    return _objects(list(map(arb, values)))


def _horner(terms: Mapping[Exponent, arb], columns: Sequence[np.ndarray]) -> np.ndarray:
    """Evaluate a polynomial at many points by Horner's rule in its first variable, and so on in the others."""
    degree = max(terms)[0]
    if len(columns) == 1:
        poly = arb_poly([terms.get((k,), 0) for k in range(degree + 1)])
        return _objects(poly.evaluate(columns[0].tolist(), algorithm="iter"))
    groups: dict[int, dict[Exponent, arb]] = defaultdict(dict)
    for exponent, value in terms.items():
        groups[exponent[0]][exponent[1:]] = value
    result = _horner(groups[degree], columns[1:])
    for power in reversed(range(degree)):
        result *= columns[0]
        if power in groups:
            result += _horner(groups[power], columns[1:])
    return result
