"""The law of u = A x + b, where x has a given law. A moment of u is the mean of the polynomial (A x + b)^α."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy

from ...algebra.names import Names
from ...algebra.numbers import to_sympy
from ...algebra.polynomial import Exponent, Poly, Scalar, total
from ...algebra.quotient import expand
from ...errors import ChristoffelError, shorten
from ...geometry.affine_maps import AffineMap
from ...geometry.piecewise import Pieces
from ...graphs.interactions import marginal_groups
from ...printing.text import polynomial_text
from ...reading.expressions import read_polynomial
from ...reading.names import declare
from ...reading.types import Expression
from ..combining import shared_parameters, variables_of
from ..formulas import Cases, NoDensityError, plain_expr
from ..measure import Measure, all_symbols, check_measure, source_of
from ..patches import Patch
from ..source import Source, polyhedral_cases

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
        self.map = AffineMap(base.variables, images)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        images = [self.images[name] for name in names]
        old = tuple(dict.fromkeys(name for image in images for name in image.degrees))
        terms = [expand(zip(images, exponent), "a moment of the image").terms(old) for exponent in exponents]
        needed = list(dict.fromkeys(exponent for expansion in terms for exponent in expansion))
        table = dict(zip(needed, self.base.moments(old, needed)))
        return [
            total(value * table[exponent] for exponent, value in expansion.items()) for expansion in terms
        ]

    def mass(self) -> sympy.Expr:
        return self.base.mass()

    def pieces(self, names: Names) -> Pieces | None:
        pieces = self.base.pieces(self.map.tied_to(names)[0])
        return None if pieces is None else self.map.push(pieces, names)

    def cases(self, names: Names) -> Cases:
        polyhedral = polyhedral_cases(self, names)
        if polyhedral is not None:
            return polyhedral
        olds, determinant = self.map.tied_to(names)
        if len(names) < len(olds):
            raise NoDensityError("it is a projection of a density that is not a polynomial on polyhedra")
        old = {sympy.Symbol(name): plain_expr(image) for name, image in self.map.inverse.items()}
        return [
            (value.xreplace(old) / to_sympy(abs(determinant)), sympy.S(condition).xreplace(old))
            for value, condition in self.base.cases(olds)
        ]

    def groups(self) -> list[Names]:
        old = [*self.base.groups(), *((name,) for name in self.base.variables)]
        return marginal_groups(
            [tuple(new for name in group for new in self.map.inverse[name].degrees) for group in old],
            self.variables,
        )

    def patches(self, names: Names) -> Iterator[Patch]:
        images = {name: self.images[name] for name in names}
        olds = tuple(dict.fromkeys(old for image in images.values() for old in image.degrees))
        return (patch.mapped(images, self.variables[0]) for patch in self.base.patches(olds))

    def subs(self, values: Mapping[str, Scalar]) -> Source:
        return Affine(self.base.subs(values), self.images)


def affine_image(measure: Measure, images: Mapping[Any, Expression]) -> Measure:
    """Return the law of new variables that are affine functions of the old (compare equation (5)).

    Args:
        measure: The law of the old variables.
        images: A mapping from the name of each new variable to its expression in the old.

    >>> import exactchristoffel as ec
    >>> ec.affine_image(ec.legendre("x y"), {"u": "x + y", "v": "x - y + 1"}).moment((2, 1))
    2/3
    """
    if not hasattr(images, "items"):
        raise ChristoffelError(f'expected a mapping such as {{"u": "x + y"}}, not {shorten(repr(images))}')
    old = variables_of(check_measure(measure))
    new = declare(list(images), "the new variables")
    symbols = all_symbols(new, shared_parameters([measure]))
    polys = {
        name: read_polynomial(image, f"the image {name}", old) for name, image in zip(new, images.values())
    }
    return Measure(Affine(source_of(measure), polys), symbols)
