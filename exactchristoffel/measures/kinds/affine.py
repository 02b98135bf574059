"""New sources from old: products, mixtures and affine images."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from ...algebra.names import Names
from ...algebra.numbers import to_sympy
from ...algebra.polynomial import Exponent, Poly, Scalar, product, total
from ...algebra.quotient import expand
from ...errors import ChristoffelError, shorten
from ...geometry.cells import SPACE, cell_where, polynomials
from ...geometry.piecewise import Piece, Pieces, integrate_out
from ...geometry.sets import NestedSet
from ...graphs.interactions import components, marginal_groups
from ...linalg.matrices import pivot_columns
from ...printing.text import polynomial_text
from ...reading.expressions import read_polynomial
from ...reading.names import declare
from ..combining import shared_parameters, variables_of
from ..formulas import Cases, NoDensityError, plain_expr
from ..measure import Measure, all_symbols, check_measure, source_of
from ..patches import Patch
from ..source import Source

_MOST_MAPS_NESTED = 20
"""Past this depth, an affine map is composed with the one before it, so that a long run does not overflow."""


class Affine(Source):
    """The law of new variables that are affine functions of the old."""

    def __init__(self, base: Source, images: Mapping[str, Poly]) -> None:
        for name, image in images.items():
            if image.degree != 1:
                raise ChristoffelError(
                    f"{name} = {polynomial_text(image)} is not an affine function of the variables"
                )
        if isinstance(base, Affine) and base.depth >= _MOST_MAPS_NESTED:
            images = {name: image.subs(base.images) for name, image in images.items()}
            base = base.base
        self.base: Source = base
        self.images: Mapping[str, Poly] = images
        self.variables = tuple(images)
        self.inherit(base)
        # Each old variable in terms of the new, and of hidden ones that make the map invertible.
        self.inverse: dict[str, Poly] = {}
        self.determinants: dict[Names, fmpq] = {}
        for old in components(base.variables, (image.degrees for image in images.values())):
            new = [name for name, image in images.items() if next(iter(image.degrees)) in old]
            rows = [[images[name].derivative(variable).constant for variable in old] for name in new]
            pivots = pivot_columns(fmpq_mat(rows)) if rows else []
            if len(pivots) < len(new):
                raise ChristoffelError(f"the image has volume 0: {', '.join(new)} are linearly dependent")
            for j in sorted(set(range(len(old))).difference(pivots)):
                new.append("\0" + old[j])
                rows.append([fmpq(int(i == j)) for i in range(len(old))])
            shifts = [Poly.variable(name) - (images[name].constant if name in images else 0) for name in new]
            for name, row in zip(old, fmpq_mat(rows).inv().tolist()):
                self.inverse[name] = total(shift * entry for shift, entry in zip(shifts, row) if entry)
            self.determinants[old] = fmpq_mat(rows).det()

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        images = [self.images[name] for name in names]
        old = tuple(dict.fromkeys(name for image in images for name in image.degrees))
        terms = [expand(zip(images, exponent), "a moment of the image").terms(old) for exponent in exponents]
        needed = list(dict.fromkeys(exponent for own in terms for exponent in own))
        table = dict(zip(needed, self.base.moments(old, needed)))
        return [total(value * table[exponent] for exponent, value in own.items()) for own in terms]

    def mass(self) -> sympy.Expr:
        return self.base.mass()

    def _tied_to(self, names: Names) -> tuple[Names, fmpq]:
        """The old variables that the map ties to these names, and its determinant on those."""
        used = {old for name in names for old in self.images[name].degrees}
        groups = [group for group in self.determinants if not used.isdisjoint(group)]
        return tuple(old for group in groups for old in group), product(map(self.determinants.get, groups))

    def pieces(self, names: Names) -> Pieces | None:
        olds, _ = self._tied_to(names)
        if (pieces := self.base.pieces(olds)) is None:
            return None
        moved = [
            Piece(
                cell_where(wall.subs(self.inverse) for wall in polynomials(cell)) or SPACE,
                value.subs(self.inverse),
            )
            for cell, value in pieces
        ]
        return integrate_out(
            moved, *sorted({n for old in olds for n in self.inverse[old].degrees} - set(names))
        )

    def other_cases(self, names: Names) -> Cases:
        olds, determinant = self._tied_to(names)
        if len(names) < len(olds):
            raise NoDensityError("it is a projection of a density that is not a polynomial on polyhedra")
        old = {sympy.Symbol(name): plain_expr(image) for name, image in self.inverse.items()}
        return [
            (value.xreplace(old) / to_sympy(abs(determinant)), sympy.S(condition).xreplace(old))
            for value, condition in self.base.cases(olds)
        ]

    def groups(self) -> list[Names]:
        old = [*self.base.groups(), *((name,) for name in self.base.variables)]
        return marginal_groups(
            [tuple(new for name in group for new in self.inverse[name].degrees) for group in old],
            self.variables,
        )

    def support(self, names: Names) -> NestedSet | None:
        olds, _ = self._tied_to(names)
        if len(names) < len(olds):
            return super().support(names)
        return (old := self.base.support(olds)) and old.subs(self.inverse)

    def patches(self, names: Names) -> Iterator[Patch]:
        images = {name: self.images[name] for name in names}
        olds = tuple(dict.fromkeys(old for image in images.values() for old in image.degrees))
        return (patch.mapped(images, self.variables[0]) for patch in self.base.patches(olds))

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return Affine(self.base.subs(values), self.images)


def affine_image(measure: Measure, images: Any) -> Measure:
    """The law of new variables, given as a mapping to affine expressions in the old (compare equation (5)).

    >>> import exactchristoffel as ec
    >>> ec.affine_image(ec.legendre("x y"), {"u": "x + y", "v": "x - y + 1"}).moment((2, 1))
    2/3
    """
    if not hasattr(images, "items"):
        raise ChristoffelError(f'expected a mapping such as {{"u": "x + y"}}, not {shorten(repr(images))}')
    old, new = variables_of(check_measure(measure)), declare(list(images), "the new variables")
    symbols = all_symbols(new, shared_parameters([measure]))
    polys = {
        name: read_polynomial(image, f"the image {name}", old) for name, image in zip(new, images.values())
    }
    return Measure(Affine(source_of(measure), polys), symbols)
