"""What is left of a measure in a saved result: some tables of moments, and tests for its parameters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy
from flint import fmpq

from ..algebra.names import Names
from ..algebra.polynomial import ONE, Exponent, Poly, Scalar
from ..algebra.printing import polynomial_text
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError
from ..geometry.cells import SPACE, cell_where, polynomials
from ..geometry.piecewise import Piece, Pieces
from .combinations import Affine, Mixture, Product
from .density import build_models
from .elimination import Block, Factor
from .factoring import Factored
from .formulas import plain_symbols
from .marginal import Marginal
from .negativity import check_sign
from .reweighting import Reweighted
from .source import Positivity, Source

Branches = list[tuple[list[Poly], Poly]]
"""A value for each cell, and the polynomials that are nonnegative on that cell."""


@dataclass(frozen=True)
class Guard:
    """A density with parameters, kept only to test its sign at their values."""

    variables: Names
    factors: list[Branches]
    blocks: list[tuple[Names, Branches]]

    def check(self, parameters: Sequence[str]) -> None:
        def pieces(cases: Branches) -> Pieces:
            return [
                Piece(cell, value)
                for walls, value in cases
                if value and (cell := cell_where(walls)) is not None
            ]

        def scope(cases: Branches) -> Names:
            used = {name for walls, value in cases for poly in (value, *walls) for name in poly.degrees}
            return tuple(name for name in self.variables if name in used) or self.variables[:1]

        blocks = [Block(names, _ones, pieces(cases), SPACE, []) for names, cases in self.blocks]
        factors = [Factor(scope(cases), pieces(cases)) for cases in self.factors]
        check_sign(build_models(self.variables, Factored(ONE, factors, {}, blocks)), ONE, ONE, parameters)

    def subs(self, values: Mapping[str, fmpq]) -> Guard:
        def at(cases: Branches) -> Branches:
            return [([wall.subs(values) for wall in walls], value.subs(values)) for walls, value in cases]

        return Guard(
            self.variables, list(map(at, self.factors)), [(names, at(cases)) for names, cases in self.blocks]
        )


def _ones(exponents: Sequence[Exponent]) -> list[Scalar]:
    return [fmpq(1)] * len(exponents)


def guards(source: Source) -> Iterator[Guard | Poly]:
    """The densities and the weights that must not be negative for this to be a measure."""

    def cases(pieces: Pieces) -> Branches:
        return [(polynomials(cell), value) for cell, value in pieces]

    if isinstance(source, Stored):
        yield from source.guards
    elif known := source.factored():
        box = [cases([Piece(cell, ONE)]) for cell in known.box.values()]
        factors = [
            cases([Piece(SPACE, known.constant)]),
            *box,
            *(cases(factor.pieces) for factor in known.factors),
        ]
        yield Guard(source.variables, factors, [(block.names, cases(block.pieces)) for block in known.blocks])
    elif isinstance(source, Mixture):
        for weight, part in source.parts:
            yield from (weight, *guards(part))
    elif isinstance(source, Product):
        yield from (guard for part in source.parts for guard in guards(part))
    elif isinstance(source, Marginal | Affine | Reweighted):
        yield from guards(source.base)


@dataclass(eq=False)
class Stored(Source):
    variables: Names
    tables: Mapping[Names, Mapping[Exponent, Scalar]]
    parameters: Names
    total: tuple[Poly, Poly]
    guards: Sequence[Guard | Poly]
    conditions: tuple[Poly, ...]
    positivity: Positivity
    knows_graph = False

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        for own in (
            [names] if names in self.tables else (own for own in self.tables if set(names) <= set(own))
        ):
            keys = [tuple(dict(zip(names, exponent)).get(name, 0) for name in own) for exponent in exponents]
            if all(key in self.tables[own] for key in keys):
                return [self.tables[own][key] for key in keys]
        raise ChristoffelError(
            "a saved result holds only the moments of its own matrices, and these are not among them"
        )

    def mass(self) -> sympy.Expr:
        return Quotient.value(*self.total, plain_symbols(self.parameters))

    def groups(self) -> list[Names]:
        return list(self.tables)

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        parameters = tuple(name for name in self.parameters if name not in values)
        kept = [guard.subs(values) for guard in self.guards]
        for guard, general in zip(kept, self.guards):
            if isinstance(guard, Guard):
                guard.check(parameters)
            elif isinstance(general, Poly) and not guard.degrees and guard.constant < 0:
                raise ChristoffelError(f"it needs {polynomial_text(general)} >= 0")
        tables = {
            n: {e: Poly.of(v).subs(values).scalar() for e, v in table.items()}
            for n, table in self.tables.items()
        }
        for names, table in tables.items():
            if not table[(0,) * len(names)]:
                raise ChristoffelError(
                    f"it needs {polynomial_text(self.tables[names][(0,) * len(names)])} != 0"
                )
        return replace(
            self,
            tables=tables,
            parameters=parameters,
            total=(self.total[0].subs(values), self.total[1].subs(values)),
            guards=kept,
            conditions=tuple(new for old in self.conditions if (new := old.subs(values)).degrees),
            positivity=Positivity.UNKNOWN,
        )
