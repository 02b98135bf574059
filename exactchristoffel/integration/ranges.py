"""The range of the parameters, and the signs that polynomials in parameters and constants keep on it."""

from collections.abc import Iterable, Sequence
from itertools import islice
from itertools import product as choices
from typing import NamedTuple

from flint import fmpq

from ..algebra.constants import (
    bounds,
    constants_in,
    exact_sign,
    is_number,
    parameters_in,
    rationalizing_factor,
    reduced,
    roots_in,
)
from ..algebra.numbers import sign
from ..algebra.polynomial import Poly, product
from ..algebra.roots import never_all_positive
from ..errors import ChristoffelError, shorten
from ..geometry.cells import Cell, cell_where, curves, independent, polynomials
from ..printing.text import polynomial_text
from .signs.polynomials import evident_sign

_MOST_SIDES_TRIED = 64
_MOST_BITS_BESIDE_CONSTANTS = 500
_MARGIN = fmpq(1, 10**30)
"""Only open sets can be shown to be empty, so closed ones are widened by this much."""


def constant_walls(polys: Iterable[Poly]) -> list[Poly]:
    """Return walls that keep each constant of the polynomials within a tiny interval about its value.

    What holds for all names between these walls holds for the constants themselves.
    """
    walls = []
    for constant in map(Poly.variable, constants_in(polys)):
        low, high = bounds(constant)
        walls += [constant - low, high - constant]
    return walls


def with_rational_walls(cell: Cell) -> Cell:
    """Add what the walls imply by the equations of their roots, such as x^2 <= 2 beside 0 <= x <= sqrt(2)."""
    implied = set()
    for wall in polynomials(cell):
        if roots_in(wall) and not is_number(wall):
            factor = rationalizing_factor(wall)
            side = evident_sign(factor, cell) if constants_in([factor]) else None
            if side:
                implied.add(reduced(wall * factor * side))
    return cell | {wall for wall in implied if wall.degree > 1}


def _is_plainly_concave(poly: Poly) -> bool:
    """Say whether all terms of degree above 1 in the parameters are negative multiples of squares."""
    return all(
        sum(exponent) <= 1 or (sum(exponent) == 2 and 2 in exponent and exact_sign(coefficient) < 0)
        for exponent, coefficient in poly.collect(parameters_in([poly])).items()
    )


def without_stray_points(weak: Sequence[Poly]) -> list[Poly]:
    """Return those weak conditions whose solutions are sure to be limits of strict solutions.

    A formula is found on an open set and extends to its boundary, which misses a = 0 in a^2 (a - 1) >= 0.
    Convex sets have no such points, and nor do conditions on one parameter whose roots are all simple and distinct.
    Leaving out the other conditions only widens the range on which a formula must hold.
    """
    kept: list[Poly] = []
    for _, members in independent(weak, set(parameters_in(weak))):
        names = {name for member in members for name in member.degrees}
        if len(names) == 1 and all(power == 1 for _, power in product(members).factors()[1]):
            kept += members
        else:
            kept += filter(_is_plainly_concave, members)
    return kept


def _relation_text(wall: Poly, relation: str) -> str:
    """Write wall > 0 or wall = 0, solved for the first parameter that has a rational slope, if there is one."""
    for name in parameters_in([wall]):
        slope = wall.derivative(name)
        if not slope.degrees:
            if relation == ">" and slope.constant < 0:
                relation = "<"
            return f"{name} {relation} {polynomial_text(Poly.variable(name) - wall / slope.constant)}"
    return f"{polynomial_text(wall)} {relation} 0"


class ShapeChangeError(ChristoffelError):
    """No one formula holds on the whole range. It changes at the `walls`, and is steady where `example` is positive."""

    def __init__(self, walls: Sequence[Poly], example: Sequence[Poly]) -> None:
        where = " and at ".join(sorted({_relation_text(wall, "=") for wall in walls}))
        texts = {_relation_text(wall, ">") for wall in example}
        conditions = " and ".join(sorted(texts, key=lambda text: (text.split()[0], "<" in text, text)))
        super().__init__(
            f"the shape changes at {shorten(where, 200)}, so no one formula holds for all values of the "
            f"parameters. State in the support a range in which it does not, such as '{shorten(conditions, 300)}'"
        )


class ParameterRange(NamedTuple):
    """The values of the parameters at which all the conditions are positive, with the boundary of that set."""

    conditions: tuple[Poly, ...] = ()
    weak: tuple[Poly, ...] = ()
    """The user allows these conditions to be zero."""

    def narrowed(self, conditions: Iterable[Poly]) -> "ParameterRange":
        """Return the part of the range where some more polynomials are positive."""
        return self._replace(conditions=tuple(dict.fromkeys([*self.conditions, *conditions])))

    def bearing_on(self, polys: Iterable[Poly]) -> list[Poly]:
        """Return the conditions that are tied to the parameters of the polynomials, directly or through others."""
        asked = set(parameters_in(polys))
        groups = independent(self.conditions, set(parameters_in(self.conditions)))
        return [condition for names, members in groups if asked.intersection(names) for condition in members]

    def meets(self, positive: Iterable[Poly]) -> bool:
        """Say whether the polynomials may all be positive somewhere in the range. Only False is proved."""
        walls = [reduced(poly) for poly in positive]
        if any(exact_sign(wall) <= 0 for wall in walls if is_number(wall)):
            return False
        walls = [wall for wall in walls if not is_number(wall)]
        walls += self.bearing_on(walls)
        cell = cell_where([*walls, *constant_walls(walls)])
        if cell is None:
            return False
        if not curves(cell):
            return True
        if constants_in(walls):
            # Roots that nearly coincide, as they do between the bounds of a constant, are slow to separate.
            if any(wall.bits > _MOST_BITS_BESIDE_CONSTANTS for wall in walls):
                return True
            cell = with_rational_walls(cell)
        groups = (frozenset(members) for _, members in independent(cell))
        return not any(curves(group) and never_all_positive(polynomials(group)) for group in groups)

    def sign(self, poly: Poly) -> int | None:
        """Return 1 if the polynomial is proved >= 0 on the range, -1 if <= 0, 0 if it is zero, and otherwise None."""
        poly = reduced(poly)
        if is_number(poly):
            return exact_sign(poly)
        sides = [side for side in (1, -1) if self.meets([poly * side])]
        return sides[0] if len(sides) == 1 else None

    def require_sign(self, poly: Poly) -> int:
        """Return the sign of a polynomial on which the shape depends, or refuse a range in which it changes."""
        steady = self.sign(poly)
        if steady is not None:
            return steady
        constant, factors = reduced(poly).factors()
        steady, walls = sign(constant), []
        for factor, power in factors:
            side = self.sign(factor) if power % 2 else 1
            if side is None:
                walls.append(factor)
            else:
                steady *= side
        if not walls:
            return steady
        # The example is a side on which the polynomial is positive, as a length or a squared radius must be.
        example = [product(walls) * steady]
        for sides in islice(choices((1, -1), repeat=len(walls)), _MOST_SIDES_TRIED):
            candidate = [wall * side for wall, side in zip(walls, sides)]
            if product(sides) == steady and self.meets(candidate):
                example = candidate
                break
        raise self.shape_change(walls, example)

    def require_nonzero(self, factor: Poly, power: int) -> None:
        """Refuse a range in which a power of an irreducible polynomial may vanish without changing its sign."""
        side = self.sign(factor)
        if side is None and power % 2:
            return
        has_boundary = any(condition in self.weak for condition in self.bearing_on([factor]))
        if side and not has_boundary:
            # A zero without a change of sign is an extremum, where all slopes vanish.
            slopes = [factor.derivative(name) for name in parameters_in([factor])]
            if any(self.is_positive(slope**2) for slope in slopes):
                return
        if not self.is_positive(factor * side if side else factor**2):
            raise self.shape_change([factor], [factor * (side or 1)])

    def is_positive(self, poly: Poly) -> bool:
        """Try to prove that a polynomial is positive, and never zero, at all the values that the user allows."""
        strict = [condition for condition in self.conditions if condition not in self.weak]
        widened = ParameterRange(tuple(condition + _MARGIN for condition in self.conditions))
        for factor, _ in poly.factors()[1]:
            if all(condition % factor for condition in strict):
                side = self.sign(factor)
                if not side or widened.meets([_MARGIN - factor * side]):
                    return False
        return self.sign(poly) == 1

    def check_inhabited(self) -> None:
        """Refuse conditions that leave no open set of values."""
        if not self.meets(self.conditions):
            texts = ", ".join(_relation_text(condition, ">") for condition in self.conditions)
            raise ChristoffelError(
                f"the range of the parameters is empty: {shorten(texts, 300)} cannot all hold"
            )

    def shape_change(self, walls: Sequence[Poly], example: Sequence[Poly]) -> ShapeChangeError:
        """Return the refusal for these walls, which proposes the part of the range where `example` is positive."""
        conditions = [*self.bearing_on(example), *example]
        for condition in list(conditions):
            others = list(conditions)
            others.remove(condition)
            if not ParameterRange(tuple(others)).meets([-condition]):
                conditions = others
        if not any(self.meets([-wall]) for wall in example):
            # A wall that only touches zero looks implied, and is still what must be stated.
            conditions += example
        return ShapeChangeError(walls, conditions)


WHOLE_RANGE = ParameterRange()
