"""Real roots, and a rational point in every open region where some polynomials keep their signs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from flint import arb, fmpq, fmpq_poly

from .numbers import simplest_between
from .polynomial import Poly
from .precision import working_precision

Point = dict[str, fmpq]
Interval = tuple[fmpq, fmpq]

# A decomposition grows doubly exponentially with the variables, so it is abandoned past these sizes.
_MOST_DEGREE = 200
_MOST_POLYNOMIALS = 120
_MOST_RESULTANT_WORK = 400_000
_MOST_LINES = 3_000


class TooHardError(Exception):
    """The decomposition was abandoned, and nothing is known."""


def univariate(poly: Poly) -> fmpq_poly:
    terms = poly.terms(tuple(poly.degrees) or ("",))
    return fmpq_poly([terms.get((k,), 0) for k in range(poly.degree + 1)])


def _ends(ball: arb) -> Interval:
    middle, radius = ball.mid().fmpq(), ball.rad().fmpq()
    return middle - radius, middle + radius


def real_roots(polys: Iterable[fmpq_poly], precision: int = 53) -> list[tuple[Interval, fmpq_poly]]:
    """Each real root once, in order: a closed interval that meets no other, and its minimal polynomial.

    The interval of a rational root is a point.
    """
    factors = {tuple(factor.coeffs()): factor for poly in polys if poly for factor, _ in poly.factor()[1]}
    while True:
        found = []
        for factor in factors.values():
            if factor.degree() == 1:
                found.append(((-factor[0] / factor[1],) * 2, factor))
            else:
                with working_precision(precision):
                    found += [(_ends(z.real), factor) for z, _ in factor.complex_roots() if z.imag.is_zero()]
        found.sort(key=lambda root: root[0])
        if all(left[0][1] < right[0][0] for left, right in pairwise(found)):
            return found
        precision *= 2


def between(roots: Sequence[tuple[Interval, fmpq_poly]]) -> list[fmpq]:
    """A rational before, between and after the roots."""
    lows = [None, *(high for (_, high), _ in roots)]
    highs = [*(low for (low, _), _ in roots), None]
    return [simplest_between(low, high) for low, high in zip(lows, highs)]


def _irreducible(polys: Iterable[Poly]) -> list[Poly]:
    found = list(dict.fromkeys(factor for poly in polys for factor, _ in poly.factors()[1]))
    if len(found) > _MOST_POLYNOMIALS or any(poly.degree > _MOST_DEGREE for poly in found):
        raise TooHardError
    return found


def _resultant(first: Poly, second: Poly, name: str) -> Poly:
    others = len({*first.degrees, *second.degrees}) - 1
    growth = first.degree * second.degrees.get(name, 0) + second.degree * first.degrees[name]
    if min(growth, first.degree * second.degree) ** min(others, 4) * growth > _MOST_RESULTANT_WORK:
        raise TooHardError
    return first.resultant(second, name)


def open_samples(polys: Sequence[Poly], positive: Sequence[Poly] = ()) -> Iterator[Point]:
    """A point in every connected region where no polynomial vanishes and all of `positive` are positive.

    This is the open part of a cylindrical algebraic decomposition, which needs only rational points.
    """
    names = sorted({name for poly in (*polys, *positive) for name in poly.degrees})
    levels, current = {}, _irreducible([*polys, *positive])
    for name in reversed(names):
        levels[name] = here = [poly for poly in current if name in poly.degrees]
        if name != names[0]:
            current = _irreducible(
                [poly for poly in current if name not in poly.degrees]
                + [_resultant(poly, poly.derivative(name), name) for poly in here]
                + [poly.collect([name])[(poly.degrees[name],)] for poly in here]
                + [_resultant(first, second, name) for first, second in combinations(here, 2)]
            )
    stack: list[Point] = [{}]
    lines = 0
    while stack:
        point = stack.pop()
        if any(poly(point) <= 0 for poly in positive if poly.degrees.keys() <= point.keys()):
            continue
        if len(point) == len(names):
            yield point
            continue
        if (lines := lines + 1) > _MOST_LINES:
            raise TooHardError
        name = names[len(point)]
        roots = real_roots(univariate(poly.subs(point)) for poly in levels[name])
        stack.extend({**point, name: value} for value in between(roots))


def never_all_positive(polys: Sequence[Poly]) -> bool:
    """True is a proof. False also where that is too hard to tell."""
    try:
        return next(open_samples([], polys), None) is None
    except TooHardError:
        return False


def plainly_contradictory(conditions: Iterable[Poly]) -> bool:
    """The same for conditions on parameters, of which only the simple ones are tried."""
    simple = [condition for condition in conditions if len(condition.degrees) <= 2 and condition.degree <= 6]
    return len({name for condition in simple for name in condition.degrees}) <= 3 and never_all_positive(
        simple
    )
