"""The range of the parameters, and the signs that polynomials in parameters and constants keep on it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..algebra.constants import bounds, constants_in, exact_sign, is_number, reduced
from ..algebra.numbers import sign
from ..algebra.polynomial import Poly
from ..algebra.roots import Point, TooHardError, open_samples


def constant_walls(polys: Iterable[Poly]) -> list[Poly]:
    """Return walls that keep each constant of the polynomials within a tiny interval about its value.

    What holds for all names between these walls holds for the constants themselves.
    """
    walls = []
    for constant in map(Poly.variable, constants_in(polys)):
        low, high = bounds(constant)
        walls += [constant - low, high - constant]
    return walls


class ParameterRange(NamedTuple):
    """The values of the parameters at which all the conditions are positive, with the boundary of that set."""

    conditions: tuple[Poly, ...] = ()

    def samples(self, polys: Iterable[Poly]) -> Iterator[Point]:
        """Yield a point in each open part of the range on which the polynomials keep their signs.

        Constants get rational values close to their own. This may raise TooHardError.
        """
        polys = list(polys)
        return open_samples(polys, [*self.conditions, *constant_walls([*polys, *self.conditions])])

    def sign(self, poly: Poly) -> int | None:
        """Return 1 if the polynomial is proved >= 0 on the range, -1 if <= 0, 0 if it is zero, and otherwise None."""
        poly = reduced(poly)
        if is_number(poly):
            return exact_sign(poly)
        with suppress(TooHardError):
            signs = {sign(poly(point)) for point in self.samples([poly])}
            if len(signs) == 1:
                return signs.pop()
        return None


WHOLE_RANGE = ParameterRange()
