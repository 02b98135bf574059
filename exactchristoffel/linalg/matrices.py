"""Matrices as lists of rows, whose entries are rationals or polynomials in the parameters."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
from flint import arb, fmpq, fmpq_mat, fmpz_mat

from ..algebra.polynomial import Poly, Scalar, total

Rows = Sequence[Sequence[Scalar]]


def diagonal_blocks(rows: Rows) -> list[list[int]]:
    """Return the finest groups of indices between which every entry is zero."""
    if all(rows[0]):
        return [list(range(len(rows)))]
    groups = nx.utils.UnionFind(range(len(rows)))
    for i, row in enumerate(rows):
        groups.union(i, *(j for j, entry in enumerate(row) if entry))
    return sorted(sorted(group) for group in groups.to_sets())


def submatrix(rows: Rows, indices: Sequence[int]) -> list[list[Scalar]]:
    """Return the principal submatrix on these indices."""
    return [[rows[i][j] for j in indices] for i in indices]


def times(left: Rows, right: Rows) -> Rows:
    """Return the product of two matrices, by FLINT if all entries are exact numbers."""
    kinds = {type(entry) for row in (*left, *right) for entry in row}
    if kinds & {Poly, arb}:
        return [[total(a * b for a, b in zip(row, column)) for column in zip(*right)] for row in left]
    matrix = fmpq_mat if fmpq in kinds else fmpz_mat
    return (matrix(left) * matrix(right)).tolist()


def has_parameters(rows: Rows) -> bool:
    return any(isinstance(entry, Poly) for row in rows for entry in row)


def pivot_columns(matrix: fmpq_mat | fmpz_mat) -> list[int]:
    """Return the indices of the columns that are independent of those before them."""
    echelon, *_, rank = matrix.rref()
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


class Inverse(NamedTuple):
    """Integers, or polynomials in the parameters, over one denominator."""

    entries: Rows
    denominator: Scalar
