"""What a kind of measure has to provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import combinations_with_replacement, islice
from math import comb
from typing import TypeVar

import sympy
from flint import fmpq

from ..algebra.names import Names
from ..algebra.polynomial import Exponent, Poly, Scalar
from ..errors import LimitError
from ..geometry.piecewise import Pieces, integral
from ..geometry.sets import NestedSet
from ..integration.factoring import Factored
from ..linalg.matrices import Rows
from ..settings import check_limit, limit
from .formulas import Cases, NoDensityError, cases_of, piecewise
from .patches import Patch, SignedDensity

T = TypeVar("T")
_MOST_VARIABLES_PROJECTED = 6
_ENTRIES_PER_TERM = 10


class Positivity(IntEnum):
    """What is known of every moment matrix. The rest is checked on each matrix before use."""

    UNKNOWN = 0
    SEMIDEFINITE = 1
    DEFINITE = 2


class Source(ABC):
    """Yields exact moments of a few variables at a time, and names the variables that interact."""

    variables: Names
    positivity = Positivity.DEFINITE
    conditions: tuple[Poly, ...] = ()
    """Polynomials in the parameters that are positive wherever this is a measure."""
    knows_graph = True
    """False if no graph can be read off the measure, so that any sparse graph is an assumption."""

    weak_conditions: tuple[Poly, ...] = ()
    """Polynomials in the parameters that are nonnegative wherever this is a measure."""

    has_atoms = False
    """True if some variable takes some value with positive probability."""

    ingredients: tuple[Source, ...] = ()
    """The sources that this one is made from."""

    depth = 0

    def inherit(self, *parts: Source) -> None:
        """Record the sources that this one is made from, and take over what holds for them all."""
        self.ingredients = parts
        self.depth = 1 + max(part.depth for part in parts)
        check_limit("depth", self.depth, "the chain of measures that are made from one another")
        self.positivity = min(part.positivity for part in parts)
        self.conditions = tuple(dict.fromkeys(c for part in parts for c in part.conditions))
        self.weak_conditions = tuple(dict.fromkeys(c for part in parts for c in part.weak_conditions))
        self.knows_graph = all(part.knows_graph for part in parts)
        self.has_atoms = any(part.has_atoms for part in parts)

    @abstractmethod
    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        """The moments, up to one common factor. The first exponent is zero, which gives that factor."""

    @abstractmethod
    def mass(self) -> sympy.Expr:
        """The total mass before normalisation, in plain Symbols named as the parameters."""

    def groups(self) -> list[Names]:
        """Sets of variables such that the measure is a product of functions of these sets."""
        return [self.variables]

    def factored(self) -> Factored | None:
        """The density as factors on a known support, if it has that form."""
        return None

    def pieces(self, names: Names) -> Pieces | None:
        """The marginal density up to a factor, if it is a piecewise polynomial on polyhedra."""
        return None

    def cases(self, names: Names) -> Cases:
        """The marginal density as a formula."""
        if (pieces := self.pieces(names)) is None:
            return self.other_cases(names)
        return cases_of(pieces, integral(pieces, names))

    def other_cases(self, names: Names) -> Cases:
        """The same where there are no `pieces`."""
        raise NoDensityError("only its moments are known")

    def formula(self, names: Names) -> sympy.Expr:
        return piecewise(self.cases(names))

    def support(self, names: Names) -> NestedSet | None:
        """That of the marginal, if it is known."""
        if len(names) == len(self.variables) and (known := self.factored()):
            parts = [*(factor.pieces for factor in known.factors), *(block.pieces for block in known.blocks)]
            unions = [
                *([cell] for cell in known.box.values()),
                *([cell for cell, _ in part] for part in parts),
            ]
            return NestedSet.all_of(map(NestedSet.of_cells, unions))
        with suppress(LimitError):
            if len(names) <= _MOST_VARIABLES_PROJECTED and (pieces := self.pieces(names)):
                return NestedSet.of_cells(cell for cell, value in pieces if value)
        return None

    def patches(self, names: Names) -> Iterator[Patch]:
        """Yield patches whose union is the support of the marginal on these names."""
        density = self.factored()
        yield Patch.unknown(names) if density is None else Patch.of(self.variables, density, names)

    def signed_densities(self) -> Iterator[SignedDensity]:
        """Yield the densities that must be nonnegative for values of the parameters to give a measure."""
        for part in self.ingredients:
            yield from part.signed_densities()

    def samples(self, names: Names) -> list[list[fmpq]] | None:
        """Return the atoms of the marginal on these names, as a column for each name, or None if it has none."""
        if not self.has_atoms:
            return None
        patches = islice(self.patches(names), limit("terms"))
        rows = [[patch.images[name] for name in names] for patch in patches if not patch.variables]
        return [list(column) for column in zip(*rows)] or None

    def second_moments(self) -> Rows:
        """Return the moment matrix of 1, x_1, ..., x_d, up to a positive scaling of it and of each variable."""
        d = len(self.variables)
        check_limit("terms", comb(d, 2) * d // _ENTRIES_PER_TERM, "the table of second moments")
        pairs = list(combinations_with_replacement(range(d + 1), 2))
        values = self.moments(self.variables, [tuple(map(pair.count, range(1, d + 1))) for pair in pairs])
        moments = {pair: Poly.of(value).scalar() for pair, value in zip(pairs, values)}
        return [[moments[min(i, j), max(i, j)] for j in range(d + 1)] for i in range(d + 1)]

    def mean_and_variance(self, name: str) -> tuple[fmpq, fmpq]:
        """Without parameters."""
        mass, first, second = (Poly.of(value).constant for value in self.moments((name,), [(0,), (1,), (2,)]))
        return first / mass, second / mass - (first / mass) ** 2

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        """The source at these values of parameters, checked to be a measure."""
        return self


def shared_out(names: Names, owners: Mapping[str, T]) -> list[tuple[T, Names]]:
    """The owners of some names, each with its own."""
    asked = defaultdict(list)
    for name in names:
        asked[owners[name]].append(name)
    return [(owner, tuple(own)) for owner, own in asked.items()]
