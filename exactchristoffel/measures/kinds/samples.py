"""The empirical measure of samples (section 5). Moments are sums of integers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import sympy
from flint import fmpq, fmpz_mat

from ...algebra.names import Names
from ...algebra.numbers import common_denominator, to_sympy
from ...algebra.polynomial import Exponent, Scalar, product
from ...linalg.matrices import Rows
from ...settings import progress
from ..patches import EVERYWHERE, Patch
from ..source import Positivity, Source

_ROWS_AT_ONCE = 10_000


class Column(NamedTuple):
    """Python integers over one denominator."""

    integers: np.ndarray
    denominator: int

    @staticmethod
    def of(values: Sequence[fmpq]) -> "Column":
        integers, denominator = common_denominator(values, check=True)
        return Column(np.array(list(map(int, integers)), dtype=object), int(denominator))

    def values(self) -> list[fmpq]:
        return [fmpq(integer, self.denominator) for integer in self.integers]


class Samples(Source):
    positivity = Positivity.SEMIDEFINITE
    knows_graph = False
    has_atoms = True

    def __init__(self, columns: dict[str, Column], weights: Column) -> None:
        self.variables, self.columns, self.weights = tuple(columns), columns, weights
        self.stated: list[Names] = [self.variables]

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        keys = [
            tuple((name, power) for name, power in zip(names, exponent) if power) for exponent in exponents
        ]
        sums = dict.fromkeys(sorted(keys), 0)
        for start in progress(range(0, len(self.weights.integers), _ROWS_AT_ONCE), "summing"):
            rows = slice(start, start + _ROWS_AT_ONCE)
            powers = {(name, k): self.columns[name].integers[rows] ** k for name, k in set().union(*sums)}
            # In sorted order, monomials that differ in their last factor follow one another.
            prefix, partial = keys[0], self.weights.integers[rows]
            for key in sums:
                if key[:-1] != prefix:
                    prefix, partial = (
                        key[:-1],
                        product([self.weights.integers[rows], *map(powers.get, key[:-1])]),
                    )
                sums[key] += partial.dot(powers[key[-1]]) if key else partial.sum()
        return [
            fmpq(sums[key]) / product(self.columns[name].denominator ** k for name, k in key) for key in keys
        ]

    def second_moments(self) -> Rows:
        weights = self.weights.integers
        columns = [self.columns[name].integers for name in self.variables]
        plain = fmpz_mat([[1] * len(weights), *map(list, columns)])
        weighted = fmpz_mat([list(weights), *(list(column * weights) for column in columns)])
        return (weighted * plain.transpose()).tolist()

    def mass(self) -> sympy.Expr:
        return to_sympy(fmpq(self.weights.integers.sum(), self.weights.denominator))

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return self

    def groups(self) -> list[Names]:
        return self.stated

    def patches(self, names: Names) -> Iterator[Patch]:
        rows = zip(self.weights.integers, *(self.columns[name].values() for name in names))
        for i, (weight, *row) in enumerate(rows, 1):
            if weight:
                yield Patch((), EVERYWHERE, dict(zip(names, row)), label=f"sample {i}")
