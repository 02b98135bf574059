"""The inverse of a matrix of polynomials in the parameters, by fraction-free elimination."""

from typing import NamedTuple

from ..algebra.polynomial import ONE, ZERO, Poly, gcd_of, ring
from ..settings import check_limit, progress
from .matrices import Inverse, Rows, diagonal_blocks, submatrix


class Adjugate(NamedTuple):
    """The adjugate of a matrix, which is its inverse times its determinant."""

    entries: list[list[Poly]]
    minors: list[Poly]
    """The leading principal minors. The last is the determinant."""


def adjugate(rows: Rows) -> Adjugate:
    """Return the adjugate of a symmetric matrix, by fraction-free Gauss-Jordan elimination in place.

    A leading minor of zero raises ZeroDivisionError.
    """
    names = tuple(sorted({name for row in rows for entry in row for name in Poly.of(entry).degrees}))
    work = [[Poly.of(entry).raw_in(names) for entry in row] for row in rows]
    previous, minors = ring(len(names)).constant(1), []
    for k in progress(range(len(work)), "eliminating"):
        pivot_row = work[k]
        pivot = pivot_row[k]
        if pivot.is_zero():
            raise ZeroDivisionError
        size = len(pivot) * (len(work) ** 2 + len(pivot) // 8) * (Poly(names, pivot).bits // 8 + 16)
        check_limit("megabytes", size // 10**6, "the inverse with parameters")
        for i, row in enumerate(work):
            if i == k:
                continue
            eliminated = row[k]
            for j in range(len(row)):
                if j == k:
                    row[j] = -eliminated
                elif j >= i:
                    row[j] = (pivot * row[j] - eliminated * pivot_row[j]) / previous
                else:  # Each step leaves the matrix symmetric, up to the sign of the rows done.
                    row[j] = work[j][i] if (i <= k) == (j <= k) else -work[j][i]
        pivot_row[k], previous = previous, pivot
        minors.append(Poly(names, pivot))
    return Adjugate([[Poly(names, entry) for entry in row] for row in work], minors)


def parametric_inverse(rows: Rows, mass: Poly) -> Inverse:
    """Return the inverse of rows/mass. Each diagonal block is inverted alone, in lowest terms."""
    blocks = []
    positive: list[Poly] = []
    denominator = ONE
    for block in diagonal_blocks(rows):
        entries, minors = adjugate(submatrix(rows, block))
        # The leading minors of rows/mass and the diagonal of its inverse have the signs of these polynomials.
        positive += [minor * mass if size % 2 else minor for size, minor in enumerate(minors, 1)]
        entries = [[entry * mass for entry in row] for row in entries]
        positive += [row[i] * minors[-1] for i, row in enumerate(entries)]
        common = gcd_of([minors[-1], *(entry for row in entries for entry in row)])
        block_denominator = minors[-1] / common
        denominator = denominator * (block_denominator / denominator.gcd(block_denominator))
        blocks.append((block, entries, common, block_denominator))
    inverse = [[ZERO] * len(rows) for _ in rows]
    for block, entries, common, block_denominator in blocks:
        multiplier = denominator / block_denominator
        for i, row in zip(block, entries):
            for j, entry in zip(block, row):
                inverse[i][j] = entry / common * multiplier
    return Inverse(inverse, denominator, positive)
