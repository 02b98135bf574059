"""A piecewise polynomial density with respect to Lebesgue measure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import sympy
from flint import fmpq

from ..algebra.names import Names, declare, sequence
from ..algebra.parser import parse
from ..algebra.polynomial import ONE, Exponent, Poly, Scalar, product
from ..algebra.syntax import Node, number
from ..errors import ChristoffelError, LimitError, context, shorten
from ..geometry.cells import SPACE, Cell, extent, hull, interval, polynomials
from ..geometry.integration import product_moments
from ..geometry.piecewise import Piece, Pieces, combine, multiply
from ..geometry.regions import Reader
from ..graphs.reading import components
from .blocks import with_blocks
from .elimination import Elimination
from .factoring import Factored, Region, factor_density
from .formulas import Cases, NoDensityError, cases_of, fibre_integral, plain_expr, product_of
from .markov import true_groups
from .measure import Measure, all_symbols
from .negativity import check_sign
from .source import Positivity, Source, shared_out

_SLACK = fmpq(1, 10**400)


def build_models(variables: Names, factored: Factored) -> list[Elimination]:
    """One model for each set of variables that is independent of the rest."""
    parts = components(variables, [*(f.scope for f in factored.factors), *(b.names for b in factored.blocks)])
    owner = {name: part for part in parts for name in part}
    factors, blocks = defaultdict(list), defaultdict(list)
    for factor in factored.factors:
        factors[owner[factor.scope[0]][0]].append(factor)
    for block in factored.blocks:
        blocks[owner[block.names[0]][0]].append(block)
    return [Elimination(part, factors[part[0]], factored.box, blocks[part[0]]) for part in parts]


def _read(variables: Names, support: Sequence[Region], density: Node, reader: Reader) -> Factored:
    factored = factor_density(variables, support, density, reader)
    if factored is None or (factored := with_blocks(variables, factored, reader)) is None:
        raise _NoVolumeError
    return factored


def _cases(model: Elimination, names: Names) -> Cases:
    blocks = [block for block in model.blocks if not set(block.names).isdisjoint(names)]
    unit = sympy.Mul(*(block.unit for block in blocks))
    mass = plain_expr(model.mass) * unit
    whole = len(names) == len(model.variables) and all(len(term.pieces) == 1 for term in model.terms)
    if whole:  # The factors stay apart, as those of a long chain must.
        box = [Piece(model.box_of(names), ONE)]
        return product_of(
            [[(1 / mass, True)], cases_of(box), *(cases_of(term.pieces) for term in model.terms)]
        )
    pieces = multiply([model.marginal(names), *(block.pieces for block in blocks)])
    leaving = [name for block in blocks for name in block.names if name not in names]
    if not leaving:
        return product_of([[(1 / unit, True)], cases_of(pieces, model.mass)])
    if len(leaving) > 1:
        raise NoDensityError("only one variable of a typed curved set can be integrated out; see ec.ball")
    parts = [fibre_integral(polynomials(cell), value, leaving[0]) for cell, value in pieces]
    return [(sympy.piecewise_fold(parts[0] / mass) if len(parts) == 1 else sympy.Add(*parts) / mass, True)]


class Density(Source):
    """A product of piecewise polynomial factors."""

    def __init__(self, variables: Names, factored: Factored, parameters: Sequence[str] = ()) -> None:
        self.variables, self._factored = variables, factored
        self.models = build_models(variables, factored)
        self.model_of = {name: model for model in self.models for name in model.variables}
        if not all(model.belief(0) for model in self.models):
            raise _NoVolumeError
        self.total = Poly.of(product([factored.constant, *(model.mass for model in self.models)]))
        if not check_sign(self.models, factored.constant, self.total, set(parameters)):
            self.positivity = Positivity.UNKNOWN
        if not self.total.degrees and self.total.constant <= 0:
            raise ChristoffelError(
                f"the density has mass {shorten(str(self.total.constant))}, which is not positive"
            )
        limits = (condition for block in factored.blocks for condition in block.conditions)
        self.conditions = tuple(dict.fromkeys(c for c in (*limits, self.total) if c.degrees))

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        parts = [(own, partial(model.integrals, own)) for model, own in shared_out(names, self.model_of)]
        return product_moments(parts, names, exponents)

    def pieces(self, names: Names) -> Pieces | None:
        if any(name in self.model_of[name].block_of for name in names):
            return None
        return multiply(model.marginal(own) for model, own in shared_out(names, self.model_of))

    def cases(self, names: Names) -> Cases:
        return product_of([_cases(model, own) for model, own in shared_out(names, self.model_of)])

    def mass(self) -> sympy.Expr:
        return plain_expr(self.total) * sympy.Mul(*(block.unit for block in self._factored.blocks))

    def factored(self) -> Factored:
        return self._factored

    def groups(self) -> list[Names]:
        return self._groups

    @cached_property
    def _groups(self) -> list[Names]:
        groups = [group for block in self._factored.blocks for group in block.groups]
        for scope, pieces, _ in self._factored.factors:
            if len(pieces) > 1 and len(scope) > 1:
                groups += true_groups(scope, combine(pieces, [Piece(self._surroundings(scope), ONE)]))
            else:
                groups.append(scope)
        return groups

    def _surroundings(self, scope: Names) -> Cell:
        """A box around the support. Unlike the support itself, it couples no variables."""
        model = self.model_of[scope[0]]
        cells = [cell for cell, _ in model.belief(model.home(scope))]
        return SPACE.union(*(interval(name, *hull(extent(cell, name) for cell in cells)) for name in scope))


class _NoVolumeError(Exception):
    pass


def _has_volume(variables: Names, support: Sequence[Region], reader: Reader) -> bool:
    try:
        models = build_models(variables, _read(variables, support, number(1), reader))
    except _NoVolumeError:
        return False
    except ChristoffelError:  # Only a set with volume is found to be unbounded or not handled.
        return True
    return all(model.belief(0) for model in models)


class TypedDensity(Density):
    """A density that keeps its text, from which it is read again when parameters get values."""

    def __init__(self, variables: Names, support: Sequence[Region], density: Node, reader: Reader) -> None:
        self.regions, self.density, self.reader = support, density, reader
        try:
            super().__init__(variables, _read(variables, support, density, reader), tuple(reader.parameters))
        except _NoVolumeError:
            if _has_volume(variables, support, reader):
                raise ChristoffelError("the density is 0 on the support, so it has mass 0") from None
            # A thin set gains volume when its closed inequalities are widened. An empty one does not.
            thin = _has_volume(variables, support, replace(reader, slack=_SLACK))
            raise ChristoffelError("the support has volume 0" if thin else "the support is empty") from None

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        remaining = [name for name in self.reader.parameters if name not in values]
        reader = Reader(remaining, {**self.reader.values, **values})
        return TypedDensity(self.variables, self.regions, self.density, reader)


def measure(
    variables: object, support: object = (), density: object = 1, parameters: object = None
) -> Measure:
    """The measure with this density on this support, normalised to mass 1 (section 2.2).

    `support` is a condition or a list of conditions that all hold. `density` is a piecewise polynomial
    in the variables and the declared `parameters`. Each is text or a sympy object.

    >>> import exactchristoffel as ec
    >>> hourglass = ec.measure("x y", support="abs(x) <= abs(y) <= 1")
    >>> hourglass.mass, hourglass.moment((2, 0))
    (2, 1/6)
    """
    single = isinstance(support, str | bool | sympy.Basic) and not isinstance(support, sympy.Tuple)
    conditions = [support] if single else sequence(() if support is None else support, "the support")
    hint = "; sympy turned a condition into True, from its Symbols' assumptions" * any(
        c is sympy.true for c in conditions
    )
    symbols = declare(variables, "the variables", [*conditions, density])
    extra = declare(parameters, "the parameters", [*conditions, density])
    known = all_symbols(symbols, extra)
    regions = [parse(condition, "the support", known, condition=True) for condition in conditions]
    node = parse(density, "the density", known)
    try:
        with context(after=hint):
            return Measure(TypedDensity(tuple(symbols), regions, node, Reader(tuple(extra), {})), known)
    except RecursionError:
        raise LimitError("the measure is nested past Python's own limit; see sys.setrecursionlimit") from None
