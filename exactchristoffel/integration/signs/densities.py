"""Proves a density nonnegative on its support, or finds a point where it is negative."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress
from enum import IntEnum

from flint import fmpq

from ...algebra.numbers import sign
from ...algebra.polynomial import ONE, Poly, product
from ...algebra.roots import Point, TooHardError, open_samples
from ...errors import ChristoffelError, LimitError, shorten
from ...geometry.cells import SPACE, section
from ...geometry.piecewise import Piece, Pieces, combine, multiply, value_at
from ..messages import Elimination, Potential
from .polynomials import evident_sign, interior_point, signs_on

_MOST_VARIABLES_JOINED = 6
_MOST_PARAMETERS_SEARCHED = 3
_ATTEMPTS = 12


HIDDEN = "\0"
"""In the name of a variable that a map or a marginal hides, this parts the user's name from a suffix."""


class Sign(IntEnum):
    """What is known of a density that is not refuted. The least of several holds for them all."""

    UNDECIDED = 0
    DEPENDS_ON_PARAMETERS = 1
    PROVED = 2


def show_point(point: Point) -> str:
    return shorten(", ".join(f"{name.partition(HIDDEN)[0]} = {value}" for name, value in point.items()), 5000)


class NegativeDensityError(ChristoffelError):
    def __init__(self, point: Point) -> None:
        super().__init__(f"the density is negative at {show_point(point)}")
        self.point = point


class UndecidedSignError(ChristoffelError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"the sign of {what} is not decided: there is no proof that it is nonnegative on the support, and no "
            "point where it is negative. Write it as a sum of squares, or pass assume_nonnegative=True to the "
            "constructor if you know that it is nonnegative"
        )


def _signs(model: Elimination, factors: Sequence[Potential]) -> tuple[dict[int, Point], bool]:
    """The signs of a product of factors that lie in one clique, on the support."""
    node = model.home([name for factor in factors for name in factor.scope])
    shadow = [Piece(cell, ONE) for cell in model.shadow(node)]
    found: dict[int, Point] = {}
    settled = True
    for cell, value in combine(shadow, multiply(factor.pieces for factor in factors)):
        points, proved = signs_on(value, cell)
        found, settled = points | found, settled and proved
        if len(found) == 2:
            return found, True
    return found, settled


def _plain_sign(model: Elimination, factor: Potential) -> int | None:
    if factor.sign:
        return factor.sign
    box = model.box_of(factor.scope).union(
        *(model.block_of[n].bounds for n in factor.scope if n in model.block_of)
    )
    signs = {evident_sign(value, cell | box) for cell, value in factor.pieces}
    return signs.pop() if len(signs) == 1 else None


def extend(model: Elimination, seed: Point, attempt: int) -> Point | None:
    """A point of the support near the seed. Later attempts shake it off boundaries and zeros."""
    generator = random.Random(attempt)
    point = {
        n: value + fmpq(generator.randint(-99, 99) * bool(attempt), 100**attempt) for n, value in seed.items()
    }
    root = model.home(list(seed))
    for node in (root, *(far for _, far in model.outwards(root))):
        free = [name for name in model.cliques[node] if name not in point]
        cells = [part for cell in model.shadow(node) if (part := section(cell, point)) is not None]
        generator.shuffle(cells)
        points = (interior_point(cell, free, generator if attempt else None) for cell in cells)
        if (more := next((found for found in points if found is not None), None)) is None:
            return None
        point |= more
    return {name: point[name] for name in model.variables}


def _witnesses(model: Elimination, seeds: Sequence[Point], wanted: int) -> dict[int, Point]:
    found: dict[int, Point] = {}
    for attempt in range(_ATTEMPTS):
        for seed in seeds[:_ATTEMPTS]:
            point = extend(model, seed, attempt)
            if point and (value := product(value_at(factor.pieces, point) for factor in model.terms)):
                found.setdefault(sign(value), point)
                if len(found) == wanted:
                    return found
    return found


def _analyse(model: Elimination) -> tuple[set[int], list[Point], bool]:
    """The signs known to occur, points from which to look for them, and whether there is no other."""
    steady, varying, seeds = 1, [], []
    for factor in model.terms:
        if known := _plain_sign(model, factor):
            steady *= known
            continue
        found, settled = _signs(model, [factor])
        if settled and len(found) == 1:
            steady *= next(iter(found))
        else:
            varying.append(factor)
            seeds += [found[key] for key in sorted(found)]
    if not varying:
        return {steady}, [{}], True
    scope = tuple(dict.fromkeys(name for factor in varying for name in factor.scope))
    joint, found, settled = model, {}, False
    try:
        if not set(scope) <= set(model.cliques[model.home(scope)]):
            if len(scope) > _MOST_VARIABLES_JOINED:
                return set(_witnesses(model, seeds, 2)), seeds, False
            joint = model.including(Potential(scope, [Piece(SPACE, ONE)]))
        found, settled = _signs(joint, varying)
    except LimitError:
        pass
    seeds = [*found.values(), *seeds]
    return {steady * key for key in found} if settled else set(_witnesses(model, seeds, 2)), seeds, settled


def negative_point(models: Sequence[Elimination], constant: fmpq) -> tuple[Point | None, bool]:
    """A point where the density is negative, or else whether it is proved that there is none."""
    results = [_analyse(model) for model in models]
    changes = any(len(signs) == 2 for signs, _, _ in results)
    if not changes and product(min(signs, default=0) for signs, _, _ in results) * constant >= 0:
        return None, all(settled for _, _, settled in results)
    found = [
        _witnesses(model, seeds or [{}], len(signs)) for model, (signs, seeds, _) in zip(models, results)
    ]
    chosen = [min(points, default=1) for points in found]
    if changes and product(chosen) * constant > 0:
        flip = next(i for i, (signs, _, _) in enumerate(results) if len(signs) == 2)
        chosen[flip] = -chosen[flip]
    return {
        name: value for points, key in zip(found, chosen) for name, value in points.get(key, {}).items()
    }, True


def _at(model: Elimination, values: Point) -> Elimination:
    def substituted(pieces: Pieces) -> Pieces:
        return [Piece(cell, new) for cell, value in pieces if (new := value.subs(values))]

    factors = [factor._replace(pieces=substituted(factor.pieces)) for factor in model.factors]
    blocks = [block._replace(pieces=substituted(block.pieces)) for block in model.blocks]
    return Elimination(model.variables, factors, model.box, blocks)


def _search_parameters(
    models: Sequence[Elimination], constant: Poly, mass: Poly, parameters: Sequence[str]
) -> None:
    """Try values. Each that fails gives a point, which rules out more, until one works or none is left."""
    needed = [mass]
    points: list[Point] = []
    for _ in range(_ATTEMPTS):
        sample = next(open_samples([], needed), None)
        if sample is None:
            where = f"it is negative at {' or at '.join(map(show_point, points))}, or " if points else ""
            raise ChristoffelError(
                f"no range of the parameters makes this a density: {where}its mass is not positive"
            )
        values = dict.fromkeys(parameters, fmpq(0)) | sample
        point, _ = negative_point([_at(model, values) for model in models], constant(values))
        if not point or len(point) < sum(len(model.variables) for model in models):
            return
        factors = (factor for model in models for factor in model.terms)
        needed.append(constant * product(value_at(factor.pieces, point) for factor in factors))
        points.append(point)


def check_sign(
    models: Sequence[Elimination], constant: Poly, mass: Poly, parameters: Collection[str]
) -> Sign:
    """Refuse a negative density, and say what is known of any other."""
    pieces = [piece for model in models for factor in model.terms for piece in factor.pieces]
    in_limits = {name for cell, _ in pieces for c in cell for name in c.degrees if name in parameters}
    in_values = {
        name for value in (constant, *(v for _, v in pieces)) for name in value.degrees if name in parameters
    }
    if not in_limits and not in_values:
        point, settled = negative_point(models, constant.constant)
        if point is not None:
            raise NegativeDensityError(point)
        return Sign.PROVED if settled else Sign.UNDECIDED
    if not in_limits and len(in_values | mass.degrees.keys()) <= _MOST_PARAMETERS_SEARCHED:
        with suppress(TooHardError):
            _search_parameters(models, constant, mass, list(parameters))
    return Sign.DEPENDS_ON_PARAMETERS
