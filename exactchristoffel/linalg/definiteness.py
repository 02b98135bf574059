"""Exact tests that a symmetric matrix of rationals is invertible or definite."""

from flint import arb, arb_mat, fmpq_mat, nmod_mat

from ..algebra.numbers import exceeds
from ..algebra.precision import working_precision
from . import thresholds
from .matrices import pivot_columns, submatrix

PRIME = 2**61 - 1


def is_invertible(matrix: fmpq_mat) -> bool:
    """Decide whether the rank is full. A full rank modulo a prime proves it cheaply."""
    integers, _ = matrix.numer_denom()
    size = matrix.nrows()
    return bool(nmod_mat(integers, PRIME).rank() == size or integers.rank() == size)


def definite_in_balls(rows: list[list[arb]]) -> bool | None:
    """Decide definiteness from the leading half and its Schur complement. Return None if the balls are too wide."""
    half = len(rows) // 2
    if half == 0:
        return exceeds(rows[0][0], 0)
    corner = [row[:half] for row in rows[:half]]
    corner_is_definite = definite_in_balls(corner)
    if not corner_is_definite:
        return corner_is_definite
    side = arb_mat([row[half:] for row in rows[:half]])
    projected = side.transpose() * arb_mat(corner).solve(side, nonstop=True)
    complement = arb_mat([row[half:] for row in rows[half:]]) - projected
    return definite_in_balls(complement.tolist())


def is_positive_definite(matrix: fmpq_mat) -> bool:
    """Apply Sylvester's criterion. Without row exchanges, fraction-free pivots are the leading minors.

    Those are very long in a large matrix, where ball arithmetic proves their signs much sooner.
    """
    size = matrix.nrows()
    if size > thresholds.MOST_ROWS_ELIMINATED:
        for bits_per_row in (2, 8, 32, 128):
            with working_precision(bits_per_row * size):
                definite = definite_in_balls(arb_mat(matrix).tolist())
            if definite is not None:
                return definite
    integers, _ = matrix.numer_denom()
    permutation, _, _, upper = integers.fflu()
    return bool(permutation.is_one() and all(upper[i, i] > 0 for i in range(size)))


def is_positive_semidefinite(matrix: fmpq_mat) -> bool:
    """A symmetric matrix is congruent to its principal submatrix on independent columns, padded with zeros."""
    pivots = pivot_columns(matrix)
    return not pivots or is_positive_definite(fmpq_mat(submatrix(matrix.tolist(), pivots)))
