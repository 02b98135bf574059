"""One Christoffel polynomial at many points, in ball arithmetic at the working precision."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq

from ...algebra.enclosure import ball_power
from ...algebra.polynomial import Exponent
from ...linalg.gram import terms_of
from ..polynomial import ChristoffelPolynomial

_MOST_ROWS_ALWAYS_IN_BALLS = 130
_BITS_OF_AN_INVERSE_TOO_LONG = 60_000
"""Rows times the length of a moment. Past this, exact coefficients cost more than an inverse in balls."""
_BITS_OF_A_FEW_SOLVES = 4_000
"""Points times the length of a moment. Below this, exact values cost less than either."""


def _ball_terms(factor: ChristoffelPolynomial, epsilon: fmpq) -> tuple[dict[Exponent, arb], Sequence[fmpq]]:
    """The coefficients in the variables x - centre, and that centre."""
    gram, regularized = factor.matrix, bool(epsilon)
    rows = max(len(block.system.exponents) for block in gram.blocks)
    centre, parts = gram.centre, []
    if regularized in gram.terms or (
        rows > _MOST_ROWS_ALWAYS_IN_BALLS
        and rows * gram.blocks[0].system.row_bits < _BITS_OF_AN_INVERSE_TOO_LONG
    ):
        centre, parts = [fmpq(0)] * len(centre), [gram.coefficients(regularized=regularized)]
    else:
        for system, scale in gram.blocks:
            inverse = arb_mat(system.matrix).inv(nonstop=True).tolist()
            parts.append(terms_of(system.exponents, inverse, 1 / arb(scale), regularized=regularized))
    terms: dict[Exponent, arb] = defaultdict(arb)
    for numerators, denominator in parts:
        for exponent, value in numerators.items():
            side = arb(epsilon) ** exponent[-1] if regularized else 1
            terms[exponent[: len(centre)]] += arb(value) * side / denominator
    return terms, centre


class BallEvaluator:
    """Keeps each factor's coefficients from one batch of points to the next."""

    def __init__(self, epsilon: fmpq) -> None:
        self.epsilon = epsilon
        self._known: dict[tuple[ChristoffelPolynomial, int], tuple[dict[Exponent, arb], Sequence[fmpq]]] = {}

    def _prepared(
        self, factor: ChristoffelPolynomial, columns: Mapping[str, np.ndarray]
    ) -> tuple[dict[Exponent, arb], list[np.ndarray]]:
        if (factor, ctx.prec) not in self._known:
            self._known[factor, ctx.prec] = _ball_terms(factor, self.epsilon)
        terms, centre = self._known[factor, ctx.prec]
        return terms, [
            columns[name] - middle if middle else columns[name] for name, middle in zip(factor.names, centre)
        ]

    def prefers_exact(self, factor: ChristoffelPolynomial, points: int) -> bool:
        gram = factor.matrix
        return (
            bool(self.epsilon) not in gram.terms
            and max(len(block.system.exponents) for block in gram.blocks) > _MOST_ROWS_ALWAYS_IN_BALLS
            and points * gram.blocks[0].system.row_bits <= _BITS_OF_A_FEW_SOLVES
        )

    def at_points(self, factor: ChristoffelPolynomial, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        return _horner(*self._prepared(factor, columns))

    def on_grid(self, factor: ChristoffelPolynomial, axes: Mapping[str, np.ndarray]) -> np.ndarray:
        """One product of matrices for each variable."""
        terms, lines = self._prepared(factor, axes)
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
    return _objects(list(map(arb, values)))


def _horner(terms: Mapping[Exponent, arb], columns: Sequence[np.ndarray]) -> np.ndarray:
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
