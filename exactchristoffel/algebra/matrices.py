"""Plain exact linear algebra on symmetric matrices of rationals, or of polynomials in parameters."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import networkx as nx
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat, nmod_mat

from ..settings import check_limit, progress
from .numbers import exceeds
from .polynomial import ONE, ZERO, Poly, Scalar, gcd_of, ring, total
from .precision import working_precision

Rows = Sequence[Sequence[Scalar]]
PRIME = 2**61 - 1
_MOST_ROWS_ELIMINATED = 30


def diagonal_blocks(rows: Rows) -> list[list[int]]:
    """The finest groups of indices between which every entry is zero."""
    if all(rows[0]):
        return [list(range(len(rows)))]
    groups = nx.utils.UnionFind(range(len(rows)))
    for i, row in enumerate(rows):
        groups.union(i, *(j for j, entry in enumerate(row) if entry))
    return sorted(sorted(group) for group in groups.to_sets())


def submatrix(rows: Rows, indices: Sequence[int]) -> list[list[Scalar]]:
    return [[rows[i][j] for j in indices] for i in indices]


def times(left: Rows, right: Rows) -> Rows:
    kinds = {type(entry) for row in (*left, *right) for entry in row}
    if kinds & {Poly, arb}:
        return [[total(a * b for a, b in zip(row, column)) for column in zip(*right)] for row in left]
    matrix = fmpq_mat if fmpq in kinds else fmpz_mat
    return (matrix(left) * matrix(right)).tolist()


def has_parameters(rows: Rows) -> bool:
    return any(isinstance(entry, Poly) for row in rows for entry in row)


def is_invertible(matrix: fmpq_mat) -> bool:
    integers, _ = matrix.numer_denom()
    size = matrix.nrows()
    return bool(nmod_mat(integers, PRIME).rank() == size or integers.rank() == size)


def _definite_in_balls(rows: list[list[arb]]) -> bool | None:
    """By the leading half and its Schur complement. None if the balls are too wide."""
    if (half := len(rows) // 2) == 0:
        return exceeds(rows[0][0], 0)
    if not (leading := _definite_in_balls(corner := [row[:half] for row in rows[:half]])):
        return leading
    side = arb_mat([row[half:] for row in rows[:half]])
    projected = side.transpose() * arb_mat(corner).solve(side, nonstop=True)
    return _definite_in_balls((arb_mat([row[half:] for row in rows[half:]]) - projected).tolist())


def is_positive_definite(matrix: fmpq_mat) -> bool:
    """Sylvester's criterion. Without row exchanges, fraction-free pivots are the leading minors.

    Those are very long in a large matrix, where ball arithmetic proves their signs much sooner.
    """
    size = matrix.nrows()
    for bits_per_row in (2, 8, 32, 128) if size > _MOST_ROWS_ELIMINATED else ():
        with working_precision(bits_per_row * size):
            if (definite := _definite_in_balls(arb_mat(matrix).tolist())) is not None:
                return definite
    permutation, _, _, upper = matrix.numer_denom()[0].fflu()
    return bool(permutation.is_one() and all(upper[i, i] > 0 for i in range(size)))


def is_positive_semidefinite(matrix: fmpq_mat) -> bool:
    """A symmetric matrix is congruent to its principal submatrix on independent columns, padded with zeros."""
    pivots = pivot_columns(matrix)
    return not pivots or is_positive_definite(fmpq_mat(submatrix(matrix.tolist(), pivots)))


def pivot_columns(matrix: fmpq_mat | fmpz_mat) -> list[int]:
    """The first columns that are independent."""
    echelon, *_, rank = matrix.rref()
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


class Adjugate(NamedTuple):
    entries: list[list[Poly]]
    minors: list[Poly]
    """The leading principal minors. The last is the determinant."""


def adjugate(rows: Rows) -> Adjugate:
    """Fraction-free Gauss-Jordan elimination in place. A leading minor of zero raises ZeroDivisionError."""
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
            if i != k:
                below = row[k]
                for j in range(len(row)):
                    if j >= i or j == k:
                        row[j] = -below if j == k else (pivot * row[j] - below * pivot_row[j]) / previous
                    else:  # Each step leaves the matrix symmetric, up to the sign of the rows done.
                        row[j] = work[j][i] if (i <= k) == (j <= k) else -work[j][i]
        pivot_row[k], previous = previous, pivot
        minors.append(Poly(names, pivot))
    return Adjugate([[Poly(names, entry) for entry in row] for row in work], minors)


def reduced_mask(mask: int, span: Iterable[int]) -> int:
    """A vector over GF(2), as bits, modulo vectors with distinct leading bits, the largest first."""
    for vector in span:
        mask = min(mask, mask ^ vector)
    return mask


def known_sign(poly: Poly, positive: Sequence[Poly]) -> int | None:
    """The sign of `poly` where the given polynomials are all positive, if it is a product of those
    up to a constant and squares."""
    bit: dict[Poly, int] = {-ONE: 1}

    def parity(value: Poly) -> int:
        constant, factors = value.factors()
        odd = [factor for factor, power in factors if power % 2] + [-ONE] * (constant < 0)
        return sum(bit.setdefault(factor, 1 << len(bit)) for factor in odd)

    basis: list[int] = []
    remainder = parity(poly)
    for value in positive:
        if remainder > 1 and value != ZERO and (vector := reduced_mask(parity(value), basis)) > 1:
            basis = sorted([*basis, vector], reverse=True)
            remainder = reduced_mask(remainder, basis)
    return {0: 1, 1: -1}.get(remainder)


class Inverse(NamedTuple):
    """Integers, or polynomials in the parameters, over one denominator."""

    entries: Rows
    denominator: Scalar
    positive: Sequence[Poly] = ()
    """Polynomials in the parameters that are positive wherever the matrix is positive definite."""


def plain_inverse(rows: Rows, mass: Scalar = 1) -> Inverse:
    """The inverse of rows/mass."""
    if has_parameters([*rows, [mass]]):
        return _parametric_inverse(rows, Poly.of(mass))
    entries, denominator = (fmpq_mat(rows) / mass).inv().numer_denom()
    return Inverse(entries.tolist(), denominator)


def _parametric_inverse(rows: Rows, mass: Poly) -> Inverse:
    blocks = []
    positive: list[Poly] = []
    denominator = ONE
    for block in diagonal_blocks(rows):
        entries, minors = adjugate(submatrix(rows, block))
        positive += [minor * mass if size % 2 else minor for size, minor in enumerate(minors, 1)]
        entries = [[entry * mass for entry in row] for row in entries]
        positive += [row[i] * minors[-1] for i, row in enumerate(entries)]
        common = gcd_of([minors[-1], *(entry for row in entries for entry in row)])
        below = minors[-1] / common
        denominator = denominator * (below / denominator.gcd(below))
        blocks.append((block, entries, common, below))
    inverse = [[ZERO] * len(rows) for _ in rows]
    for block, entries, common, below in blocks:
        multiplier = denominator / below
        for i, row in zip(block, entries):
            for j, entry in zip(block, row):
                inverse[i][j] = entry / common * multiplier
    return Inverse(inverse, denominator, positive)
