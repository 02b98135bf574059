"""A moment matrix with its basis, and the choice of a route to each result. Variables have no names here."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz, nmod, nmod_mat

from ..algebra.exponents import translated
from ..algebra.numbers import common_denominator
from ..algebra.polynomial import Exponent, Poly, Scalar, gcd_of, product, total
from ..algebra.roots import plainly_contradictory
from ..parallel import spread
from .averaging import averaged_diagonal, averaged_powers
from .christoffel_darboux import Displacement, diagonal_sums
from .definiteness import PRIME, is_invertible, is_positive_definite
from .dense import plain_inverse
from .hankel import Hankel, Packing
from .matrices import Inverse, Rows
from .modular.lifting import solve_column
from .symmetry import ParityClass, centre_of, parity_classes, shifted

_LEAST_ROWS_SPLIT = 12
_MOST_VARIABLES_PERMUTED = 3


class Coefficients(NamedTuple):
    """A polynomial. If it is regularized, the last power in an exponent is epsilon's."""

    numerators: Mapping[Exponent, Scalar]
    denominator: Scalar


def pair_sums(exponents: Sequence[Exponent]) -> list[Exponent]:
    """The exponents of the moments in the matrix, the zero exponent first."""
    return sorted(Packing(exponents).sums.values(), key=sum)


def monomials_at(exponents: Sequence[Exponent], point: Sequence[Scalar], epsilon: Scalar) -> list[Scalar]:
    """Each averaged over the box of side epsilon."""
    powers = [averaged_powers(x, epsilon, max(column)) for x, column in zip(point, zip(*exponents))]
    return [product(row[k] for row, k in zip(powers, exponent)) for exponent in exponents]


def terms_of(
    exponents: Sequence[Exponent], inverse: Rows, denominator: Scalar, *, regularized: bool
) -> Coefficients:
    if regularized:
        numerators, scale = averaged_diagonal(exponents, inverse)
        return Coefficients(numerators, denominator * scale)
    return Coefficients(diagonal_sums(Packing(exponents), inverse), denominator)


def _block_terms(block: ParityClass, regularized: bool) -> Coefficients:
    route = Displacement(block.system)
    if regularized:
        return terms_of(block.system.exponents, *route.inverse(), regularized=True)
    return Coefficients(*route.diagonal())


class Gram:
    """The entries are table[a + b] / table[0], for the exponents a and b of the basis."""

    def __init__(self, exponents: Sequence[Exponent], table: Mapping[Exponent, Scalar]) -> None:
        self.exponents = tuple(exponents)
        if any(isinstance(value, Poly) for value in table.values()):
            divisor = gcd_of(map(Poly.of, table.values()))
            table = {exponent: (Poly.of(value) / divisor).scalar() for exponent, value in table.items()}
        self.parametric = any(isinstance(value, Poly) for value in table.values())
        mass = Poly.of(table[self.exponents[0]]).leading
        self.table = {exponent: value / mass for exponent, value in table.items()}
        self.mass = self.table[self.exponents[0]]
        self.terms: dict[bool, Coefficients] = {}
        """The coefficients found so far, plain and regularized."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Gram, (self.exponents, self.table), {"terms": self.terms}

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.exponents)

    def rows(self) -> list[list[Scalar]]:
        return self._packing.rows(self.table)

    def defect(self, *, semidefinite: bool) -> str | None:
        """Why the matrix is not positive definite. With parameters, why it is so for no value of them."""
        if self.parametric:
            try:
                minors = self.plain_inverse.positive
            except ZeroDivisionError:
                return "singular or indefinite"
            return "indefinite" if plainly_contradictory(minors) else None
        matrix = fmpq_mat(self.rows())
        if not is_invertible(matrix):
            return "singular"
        return None if semidefinite or is_positive_definite(matrix) else "indefinite"

    @cached_property
    def plain_inverse(self) -> Inverse:
        """Uses nothing about the matrix. The route for small matrices and parameters, and the oracle for the rest."""
        return plain_inverse(self.rows(), self.mass)

    def plain_coefficients(self, *, regularized: bool) -> Coefficients:
        return terms_of(self.exponents, *self.plain_inverse[:2], regularized=regularized)

    @property
    def is_plain(self) -> bool:
        return self.parametric or len(self.exponents) < _LEAST_ROWS_SPLIT

    @cached_property
    def inverse(self) -> Inverse:
        if self.is_plain:
            return self.plain_inverse
        integers, scale = common_denominator(self.table.values())
        rows, denominator = Displacement(Hankel(self.exponents, dict(zip(self.table, integers)))).inverse()
        return Inverse([[entry * scale for entry in row] for row in rows], denominator)

    @cached_property
    def centre(self) -> list[fmpq]:
        return centre_of(self.table)

    @cached_property
    def blocks(self) -> list[ParityClass]:
        """In the variables x - centre. A basis that is closed downwards spans the same space in these."""
        return parity_classes(self.exponents, translated(self.table, [-middle for middle in self.centre]))

    def coefficients(self, *, regularized: bool) -> Coefficients:
        if regularized not in self.terms:
            fast = not self.is_plain
            self.terms[regularized] = (
                self._from_blocks(regularized) if fast else self.plain_coefficients(regularized=regularized)
            )
        return self.terms[regularized]

    def _from_blocks(self, regularized: bool) -> Coefficients:
        parts = list(spread(_block_terms, [(block, regularized) for block in self.blocks], "blocks"))
        weights, denominator = common_denominator(
            fmpq(self.blocks[0].scale, part.denominator) for part in parts
        )
        sums: dict[Exponent, fmpz] = defaultdict(int)
        for weight, part in zip(weights, parts):
            for exponent, value in part.numerators.items():
                sums[exponent] += value * weight
        numerators, scale = shifted(sums, self.centre)
        return Coefficients(numerators, denominator * scale)

    def value(self, point: Sequence[fmpq], epsilon: fmpq) -> fmpq:
        """By one solve for each block."""
        if self.is_plain:
            column = fmpq_mat(len(self.exponents), 1, monomials_at(self.exponents, point, epsilon))
            return (column.transpose() * fmpq_mat(self.rows()).solve(column))[0, 0]
        centred, parts = [x - middle for x, middle in zip(point, self.centre)], []
        for system, scale in self.blocks:
            vector, below = common_denominator(monomials_at(system.exponents, centred, epsilon))
            solution, denominator = solve_column(system, vector)
            parts.append(fmpq(scale * sum(a * b for a, b in zip(vector, solution)), denominator * below**2))
        return total(parts)

    def adopt(self, terms: Coefficients, *, regularized: bool) -> bool:
        """Take saved coefficients if one value modulo a prime confirms them. Return False if it refutes them."""
        count = len(self.exponents[0])
        top = Poly.from_terms([f"\0{i}" for i in range(count + regularized)], terms.numerators)
        scalars = [top, *map(Poly.of, (terms.denominator, *self.table.values()))]
        generator = random.Random(0)
        point = {
            name: fmpq(generator.getrandbits(30)) for name in sorted({n for p in scalars for n in p.names})
        }
        *place, epsilon = [point.get(f"\0{i}", 0) for i in range(count + 1)]

        def residue(value: Scalar) -> nmod:
            number = Poly.of(value)(point)
            return nmod(number.p, PRIME) / number.q

        with suppress(ZeroDivisionError):  # The prime divides a denominator, and nothing is learnt.
            matrix = nmod_mat(self._packing.rows({e: residue(v) for e, v in self.table.items()}), PRIME)
            column = nmod_mat(
                [[residue(value)] for value in monomials_at(self.exponents, place, epsilon)], PRIME
            )
            form = (column.transpose() * matrix.solve(column))[0, 0]
            if form * residue(self.mass) * residue(terms.denominator) != residue(top):
                return False
            self.terms[regularized] = terms
        return True


def _coefficients(gram: Gram, regularized: bool) -> Coefficients:
    return gram.coefficients(regularized=regularized)


def _identity(gram: Gram, order: Sequence[int]) -> tuple[frozenset[Any], ...]:
    """Return all that decides the polynomial, with the variables in this order: the basis and the moments.

    The moments alone do not, since two different bases can have the same sums of exponents.
    """

    def reordered(exponent: Exponent) -> Exponent:
        return tuple([exponent[i] for i in order])

    values = [value if isinstance(value, Poly) else (value.p, value.q) for value in gram.table.values()]
    return frozenset(map(reordered, gram.exponents)), frozenset(zip(map(reordered, gram.table), values))


def compute_together(grams: Iterable[Gram], *, regularized: bool) -> None:
    """Find all their coefficients. Equal marginals are done once, also with their variables in another order."""
    originals: dict[tuple[frozenset[Any], ...], Gram] = {}
    copies = []
    for gram in (gram for gram in grams if regularized not in gram.terms):
        axes = tuple(range(len(gram.exponents[0])))
        keys = {
            order: _identity(gram, order)
            for order in (permutations(axes) if len(axes) <= _MOST_VARIABLES_PERMUTED else [axes, axes[::-1]])
        }
        if order := next((order for order, key in keys.items() if key in originals), None):
            copies.append((gram, originals[keys[order]], order))
        else:
            originals[keys[axes]] = gram
    # The largest go first, so that the pace of the first tasks does not hide the work ahead.
    distinct = sorted(originals.values(), key=lambda gram: -len(gram.exponents))
    for terms, gram in zip(
        spread(_coefficients, [(gram, regularized) for gram in distinct], "factors"), distinct, strict=True
    ):
        gram.terms[regularized] = terms
    for gram, original, order in copies:
        numerators, denominator = original.terms[regularized]
        back = [*map(order.index, range(len(order))), *[len(order)] * regularized]
        gram.terms[regularized] = Coefficients(
            {tuple([e[i] for i in back]): v for e, v in numerators.items()}, denominator
        )
