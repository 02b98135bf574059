"""The law of u = A x + b, where x has a given law. A moment of u is the mean of the polynomial (A x + b)^α."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy

from ...algebra.constants import reduced, simplified
from ...algebra.names import Names
from ...algebra.polynomial import Exponent, Poly, Scalar, total
from ...algebra.quotient import expand
from ...errors import ChristoffelError, shorten
from ...geometry.affine_maps import AffineMap, is_affine
from ...geometry.piecewise import Pieces
from ...graphs.interactions import marginal_groups
from ...reading.expressions import read_polynomial
from ...reading.names import declare
from ...reading.types import Expression, NameList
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
            if not is_affine(image, base.variables):
                raise ChristoffelError(
                    f"{name} = {shorten(str(plain_expr(image)))} is not an affine function of the variables"
                )
        inner_conditions: tuple[Poly, ...] = ()
        if isinstance(base, Affine) and base.depth >= _MOST_MAPS_NESTED:
            images = {name: reduced(image.subs(base.images)) for name, image in images.items()}
            inner_conditions = base.conditions
            base = base.base
        self.base: Source = base
        self.images: Mapping[str, Poly] = images
        self.variables = tuple(images)
        self.inherit(base)
        self.map = AffineMap(base.variables, images)
        self.conditions = tuple(dict.fromkeys([*self.conditions, *inner_conditions, *self.map.conditions]))

    def _olds_in(self, names: Names) -> Names:
        """Return the old variables that these new ones depend on."""
        used = dict.fromkeys(old for name in names for old in self.images[name].degrees)
        return tuple(old for old in used if old in self.map.inverse)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        images = [self.images[name] for name in names]
        old = self._olds_in(names)
        powers = (expand(zip(images, exponent), "a moment of the image") for exponent in exponents)
        terms = [power.terms(old) if self.map.is_rational else power.collect(old) for power in powers]
        needed = list(dict.fromkeys(exponent for expansion in terms for exponent in expansion))
        table = dict(zip(needed, self.base.moments(old, needed)))
        sums = (total(value * table[exponent] for exponent, value in parts.items()) for parts in terms)
        return list(map(simplified, sums))

    def mass(self) -> sympy.Expr:
        return self.base.mass()

    def pieces(self, names: Names) -> Pieces | None:
        if not self.map.is_rational:
            return None
        pieces = self.base.pieces(self.map.tied_to(names)[0])
        return None if pieces is None else self.map.push(pieces, names)

    def cases(self, names: Names) -> Cases:
        polyhedral = polyhedral_cases(self, names)
        if polyhedral is not None:
            return polyhedral
        olds, determinant = self.map.tied_to(names)
        if len(names) < len(olds) and not self.map.is_rational:
            raise NoDensityError("it is a projection along a map that holds parameters or constants")
        if len(names) < len(olds):
            raise NoDensityError("it is a projection of a density that is not a polynomial on polyhedra")
        old = {
            sympy.Symbol(name): plain_expr(self.map.inverse[name]) / plain_expr(self.map.denominators[name])
            for name in olds
        }
        return [
            (value.xreplace(old) / abs(plain_expr(determinant)), sympy.S(condition).xreplace(old))
            for value, condition in self.base.cases(olds)
        ]

    def groups(self) -> list[Names]:
        old = [*self.base.groups(), *((name,) for name in self.base.variables)]
        # The inverse holds the new variables, the hidden ones, and whatever coefficients the images hold.
        coefficients = {name for image in self.images.values() for name in image.degrees} - set(
            self.map.inverse
        )
        moved = [[new for name in group for new in self.map.inverse[name].degrees] for group in old]
        return marginal_groups(
            [tuple(new for new in group if new not in coefficients) for group in moved], self.variables
        )

    def patches(self, names: Names) -> Iterator[Patch]:
        images = {name: self.images[name] for name in names}
        olds = self._olds_in(names)
        return (patch.mapped(images, self.variables[0]) for patch in self.base.patches(olds))

    def subs(self, values: Mapping[str, Scalar]) -> Source:
        parameters = {name: value for name, value in values.items() if name not in self.map.inverse}
        images = {name: reduced(image.subs(parameters)) for name, image in self.images.items()}
        for name, image in images.items():
            if not is_affine(image, self.map.inverse):
                raise ChristoffelError(f"the image has volume 0: {name} is constant")
        return Affine(self.base.subs(values), images)


def affine_image(
    measure: Measure, images: Mapping[Any, Expression], parameters: NameList | None = None
) -> Measure:
    """Return the law of new variables that are affine functions of the old (compare equation (5)).

    Coefficients may be polynomials in parameters, π and square roots. The `conditions` then exclude the values at
    which the new variables are linearly dependent.

    Args:
        measure: The law of the old variables.
        images: A mapping from the name of each new variable to its expression in the old.
        parameters: The names of any new parameters in the images.

    >>> import exactchristoffel as ec
    >>> ec.affine_image(ec.legendre("x y"), {"u": "x + y", "v": "x - y + 1"}).moment((2, 1))
    2/3
    """
    if not hasattr(images, "items"):
        raise ChristoffelError(f'expected a mapping such as {{"u": "x + y"}}, not {shorten(repr(images))}')
    old = variables_of(check_measure(measure))
    new = declare(list(images), "the new variables")
    known = shared_parameters([measure], declare(parameters, "the parameters", images.values()))
    symbols = all_symbols(new, known)
    source = source_of(measure)
    polys = {
        name: read_polynomial(image, f"the image {name}", known | old)
        for name, image in zip(new, images.values())
    }
    for name in known:
        is_used = any(name in poly.degrees for poly in polys.values())
        if name in old or (is_used and name in source.inner_variables):
            raise ChristoffelError(
                f"the parameter {name} is a variable of the measure, or of one that it is made from"
            )
    return Measure(Affine(source, polys), symbols)
