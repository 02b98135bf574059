"""The mean of a monomial over a box of side epsilon, and kernels averaged in both arguments (section 3.2)."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import comb

from flint import arb, fmpq, fmpq_poly, fmpz

from ..algebra.numbers import common_denominator
from ..algebra.polynomial import Exponent, Scalar, total
from .matrices import Rows, times


@cache
def _mean(power: int) -> fmpq_poly:
    """Coefficient j belongs to x^(power - 2j) epsilon^(2j)."""
    return fmpq_poly([fmpq(comb(power, 2 * j), 4**j * (2 * j + 1)) for j in range(power // 2 + 1)])


def averaged_powers(x: Scalar, epsilon: Scalar, degree: int) -> list[Scalar]:
    """The means of 1, y, ..., y^degree over an interval of length epsilon about x."""
    if not epsilon:
        return [x**k for k in range(degree + 1)]
    return [
        total(value * x ** (k - 2 * j) * epsilon ** (2 * j) for j, value in enumerate(_mean(k).coeffs()))
        for k in range(degree + 1)
    ]


def averaged_diagonal(exponents: Sequence[Exponent], matrix: Rows) -> tuple[dict[Exponent, Scalar], fmpz]:
    """The terms of [x; epsilon]' W [x; epsilon] in (x, epsilon), over a denominator, for a symmetric W.

    One variable is averaged at a time, by a product of integer matrices for each sum of two exponents.
    """
    # A key holds a pair of powers for each variable to do, a power for each one done, and epsilon's.
    terms: dict[tuple, Scalar] = defaultdict(int)
    for i, (first, row) in enumerate(zip(exponents, matrix)):
        for j, (second, entry) in enumerate(zip(exponents[: i + 1], row)):
            if isinstance(entry, arb) or entry:
                pairs = [(a, b) if a < b else (b, a) for a, b in zip(first, second)]
                terms[(*pairs, 0)] += entry if i == j else 2 * entry
    denominator = fmpz(1)
    for _ in exponents[0]:
        by_sum: dict[int, dict[tuple, dict[int, Scalar]]] = defaultdict(lambda: defaultdict(dict))
        for ((low, high), *rest), value in terms.items():
            by_sum[low + high][tuple(rest)][low] = value
        products = {pair: _mean(pair[0]) * _mean(pair[1]) for pair in {key[0] for key in terms}}
        scale = common_denominator(fmpq(1, poly.denom()) for poly in products.values())[1]
        denominator *= scale
        terms = defaultdict(int)
        for degree, lines in by_sum.items():
            lows = sorted(set().union(*lines.values()))
            weights = [[(products[a, degree - a][j] * scale).p for j in range(degree // 2 + 1)] for a in lows]
            values = [[line.get(a, 0) for a in lows] for line in lines.values()]
            for (*rest, power), row in zip(lines, times(values, weights)):
                for j, value in enumerate(row):
                    if isinstance(value, arb) or value:
                        terms[(*rest, degree - 2 * j, power + 2 * j)] += value
    return terms, denominator
