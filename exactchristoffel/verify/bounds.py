"""The explicit bounds of section 2.4, at one point, with their constants in ball arithmetic."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from math import comb
from typing import Any

import sympy
from flint import arb, fmpq, fmpq_mat

from ..algebra.enclosure import enclosure
from ..algebra.numbers import exceeds, to_sympy
from ..algebra.polynomial import ONE, Poly
from ..algebra.precision import working_precision
from ..errors import ChristoffelError, LimitError, shorten
from ..functions.build import christoffel
from ..geometry.cells import Cell, curves, extent
from ..geometry.distances import complement, squared_diameter, squared_distance, vertices
from ..geometry.ellipsoids import Ellipsoid, unit_ball_volume
from ..geometry.piecewise import Piece, Pieces, integral, overlay
from ..integration.signs.polynomials import signs_on
from ..measures.measure import Measure, check_measure, source_of, symbols_of
from ..measures.views import atoms_of, density_formula, support_of
from ..reading.arguments import read_point
from ..reading.expressions import read_number
from ..reading.numbers import natural
from ..reading.types import Degree
from .verdict import Counterexample, Verdict

_HALVINGS = 64
_BISECTIONS = 12
_PRECISIONS = (64, 512, 4096)


class _UnknownError(Exception):
    pass


def _ball_volume(d: int) -> sympy.Expr:
    return to_sympy(unit_ball_volume(d)) * sympy.pi ** (d // 2)


def _least(piece: Piece) -> fmpq:
    """A proved lower bound for the value on the cell: its least at a vertex, or else found by bisection."""

    def is_below(level: fmpq) -> bool:
        signs, settled = signs_on(piece.value - level, piece.cell) if piece.value != level else ({}, True)
        return settled and -1 not in signs

    low = high = min(map(piece.value, vertices(piece.cell)))
    for _ in range(_HALVINGS):
        if not low or is_below(low):
            break
        low, high = low / 2, low
    else:
        raise _UnknownError
    for _ in range(_BISECTIONS if low < high else 0):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return low


class _Setting:
    """The constants of a measure and a point, where the support is a union of polytopes or a ball."""

    def __init__(self, measure: Measure, point: object) -> None:
        if check_measure(measure).parameters:
            raise ChristoffelError("the bounds need values for the parameters; give them with .subs first")
        self.measure, self.source, self.names = measure, source_of(measure), source_of(measure).variables
        self.point = read_point(point, self.names)
        self.constants: dict[str, sympy.Expr] = {}
        self.listed: list[str] = []

    @cached_property
    def pieces(self) -> Pieces | None:
        return (pieces := self.source.pieces(self.names)) and [piece for piece in pieces if piece.value]

    @cached_property
    def cells(self) -> list[Cell]:
        support = support_of(self.source, self.names)
        if support is None or atoms_of(self.source, self.names) is not None:
            raise _UnknownError
        return support.cells()

    @cached_property
    def ball(self) -> tuple[sympy.Expr, sympy.Expr] | None:
        """The radius, and the distance of the point from the centre. None for polytopes."""
        if not any(map(curves, self.cells)):
            if any(None in extent(cell, name) for cell in self.cells for name in self.names):
                raise ChristoffelError("the bounds need a compact support")
            return None
        (cell, *others), d = self.cells, len(self.names)
        found = None if others or len(curves(cell)) > 1 else Ellipsoid.inside(curves(cell)[0], self.names)
        if not found or found.shape is None or not all(isinstance(c, Poly) or found.lies_in(c) for c in cell):
            raise _UnknownError
        if found.shape != fmpq_mat([[found.shape[0, 0] * (i == j) for j in range(d)] for i in range(d)]):
            raise _UnknownError
        offset = sum((self.point[name] - middle) ** 2 for name, middle in zip(self.names, found.centre))
        return sympy.sqrt(to_sympy(found.shape[0, 0])), sympy.sqrt(to_sympy(offset))

    def distance(self, *, outside: bool) -> sympy.Expr:
        """To the support, or to its complement."""
        if self.ball:
            radius, offset = self.ball
            return abs(radius - offset) if (offset**2 > radius**2) == outside else sympy.S.Zero
        return sympy.sqrt(
            to_sympy(squared_distance(self.cells if outside else complement(self.cells), self.point))
        )

    def diameter(self) -> sympy.Expr:
        return (
            2 * self.ball[0] if self.ball else sympy.sqrt(to_sympy(squared_diameter(self.cells, self.names)))
        )

    def volume(self) -> sympy.Expr:
        if self.ball:
            return _ball_volume(len(self.names)) * self.ball[0] ** len(self.names)
        return to_sympy(
            integral(
                [Piece(cell, ONE) for cell, _ in overlay(Piece(cell, ONE) for cell in self.cells)], self.names
            ).constant
        )

    def least_density(self) -> sympy.Expr:
        if self.pieces:
            mass = integral(self.pieces, self.names).constant
            return to_sympy(min(_least(Piece(cell, value / mass)) for cell, value in self.pieces))
        with suppress(ChristoffelError):
            if len(cases := self.source.cases(self.names)) == 1 and cases[0][0].is_number:
                return cases[0][0]
        raise _UnknownError

    def constant(
        self, name: str, given: Any, compute: Callable[[], sympy.Expr], slack: int = 0
    ) -> sympy.Expr:
        """As computed, or as given. A given one may be larger than the computed if `slack` is 1, and smaller if -1."""
        computed = None
        with suppress(_UnknownError, LimitError):
            computed = compute() if slack or given is None else None
        if computed is not None and not _exceeds(computed, sympy.S.Zero):
            raise NotApplicableError(f"the bound needs a positive {name}, but here it is {computed}")
        if given is None and computed is None:
            raise ChristoffelError(f"the constant {name} cannot be computed for this measure; pass {name}=")
        irrational = isinstance(given, sympy.Expr) and given.is_number and not given.is_Number
        value: sympy.Expr = (
            computed if given is None else given if irrational else to_sympy(read_number(given, name))
        )
        if not _exceeds(value, sympy.S.Zero):
            raise ChristoffelError(f"{name} must be positive, not {shorten(str(value))}")
        if computed is not None and _exceeds(slack * computed, slack * value):
            limit = f"{'at least' if slack > 0 else 'at most'} {shorten(str(computed))}"
            raise ChristoffelError(f"{name} must be {limit} here, not {shorten(str(value))}")
        self.constants[name] = value
        self.listed.append(
            f"{name.replace('_', ' ')} {shorten(str(value))}"
            + " (as given, not checked)" * (computed is None)
        )
        return value

    def check_least_density(self, least: sympy.Expr, distance: sympy.Expr) -> None:
        """Refuse a lower bound on the density that no probability measure with this support can have."""
        d = len(self.names)
        volume = _ball_volume(d) * distance**d  # The support holds the ball of this radius about the point.
        with suppress(_UnknownError, LimitError):
            volume = self.volume()
        if _exceeds(least * volume, sympy.S.One):
            raise ChristoffelError(
                f"least_density cannot be {shorten(str(least))}: the support has a volume of at least "
                f"{shorten(str(volume))}, and the constant times the volume exceeds 1"
            )
        density = self._density_at_point()
        if density is not None and _exceeds(least, density):
            raise ChristoffelError(
                f"least_density cannot be {shorten(str(least))}: the density is smaller at the point itself"
            )

    def _density_at_point(self) -> sympy.Expr | None:
        """Return the density at the point, or None if it has no formula or the point is on a boundary."""
        with suppress(ChristoffelError), working_precision(_PRECISIONS[0]):
            density = density_formula(self.source, self.names)
            if enclosure(density)({name: arb(x) for name, x in self.point.items()}).is_finite():
                return density.subs({sympy.Symbol(name): to_sympy(x) for name, x in self.point.items()})
        return None

    def check_volume(self, given: sympy.Expr) -> None:
        """Refuse a volume below that of the support, which would make the bound too small."""
        with suppress(_UnknownError, LimitError):
            if _exceeds(self.volume(), given):
                raise ChristoffelError(
                    f"volume must be at least {shorten(str(self.volume()))} here, or 1 to leave that factor "
                    f"out, not {shorten(str(given))}"
                )

    def verdict(self, statement: str, sides: Mapping[str, sympy.Expr], note: str = "") -> Verdict:
        """The first side must be at most the second. The note is for a refutation."""
        (low_label, low), (high_label, high) = sides.items()
        fails = _exceeds(low, high)
        with working_precision(_PRECISIONS[0]):
            balls = [enclosure(side)({}).str(8) for side in (low, high)]
        method = f"With {', '.join(self.listed)}, the {low_label} (left) is in {balls[0]} "
        method += f"and the {high_label} (right) in {balls[1]}."
        if fails:
            point = {symbols_of(self.measure)[name]: to_sympy(x) for name, x in self.point.items()}
            return Verdict(statement, False, method + note, counterexample=Counterexample(point, low, high))
        return Verdict(
            statement, None if fails is None else True, method, lambda: {**sides, **self.constants}
        )


class NotApplicableError(ChristoffelError):
    """A hypothesis of the theorem fails."""


def _exceeds(left: sympy.Expr, right: sympy.Expr) -> bool | None:
    if left == right or (left.is_Rational and right.is_Rational):
        return left != right and bool(left > right)
    for precision in _PRECISIONS:
        with working_precision(precision):
            if (larger := exceeds(enclosure(left)({}) - enclosure(right)({}), 0)) is not None:
                return larger
    return None


def outside_bound(
    measure: Measure, n: Degree, point: object, *, distance: object = None, diameter: object = None
) -> Verdict:
    """Theorem 2.6: the lower bound on Λ_n at a point outside the support.

    The `distance` to the support and its `diameter` are computed for polytopes and balls, unless given.

    >>> import exactchristoffel as ec
    >>> ec.verify.outside_bound(ec.legendre("x y"), 5, (2, 0)).holds
    True
    """
    setting, function = _Setting(measure, point), christoffel(measure, natural(n, "the degree n"))
    k, d = sympy.Integer(function.n), sympy.Integer(len(setting.names))
    if not k:
        raise NotApplicableError("Theorem 2.6 divides by n, so n must be at least 1")
    delta = setting.constant("distance", distance, lambda: setting.distance(outside=True), -1)
    width = setting.constant("diameter", diameter, setting.diameter, 1)
    bound = comb(k + d, d) * 2 ** (delta * k / (delta + width)) * (d / k) ** d * sympy.exp(-d - d**2 / k) / 8
    sides = {"bound": bound, "value": function(setting.point)}
    return setting.verdict(f"Theorem 2.6 at n = {k}", sides)


def inside_bound(
    measure: Measure,
    n: Degree,
    point: object,
    *,
    distance: object = None,
    least_density: object = None,
    volume: object = None,
) -> Verdict:
    """Theorem 2.7 as printed: the upper bound on Λ_n at a point inside the support.

    The `distance` to the boundary, the `least_density` c and the `volume` are computed where they can
    be, unless given. With `volume=1` the bound is that without its factor λ(Ω), and scale-invariant.

    >>> import exactchristoffel as ec
    >>> ec.verify.inside_bound(ec.legendre("x y"), 5, (0, 0)).holds
    True
    """
    setting, function = _Setting(measure, point), christoffel(measure, natural(n, "the degree n"))
    delta = setting.constant("distance", distance, lambda: setting.distance(outside=False), -1)
    c = setting.constant("least_density", least_density, setting.least_density, -1)
    size, d = setting.constant("volume", volume, setting.volume), len(setting.names)
    setting.check_least_density(c, delta)
    if volume is not None and size != 1:
        setting.check_volume(size)
    sphere = (d + 1) * _ball_volume(d + 1)
    sides = {
        "value": function(setting.point),
        "bound": comb(function.n + d, d) * 2 * size * (1 + d) ** 3 / (c * delta**d * sphere),
    }
    note = " As printed, the bound depends on the scale through its factor λ(Ω); volume=1 leaves that out."
    return setting.verdict(f"Theorem 2.7 at n = {function.n}", sides, note * (volume is None))
