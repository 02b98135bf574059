"""Floats that ball arithmetic certifies. The precision rises until every digit is known."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from flint import arb, fmpq

from ...algebra.numbers import exceeds
from ...algebra.precision import working_precision
from ...errors import ChristoffelError
from ...reading.containers import is_collection, sequence
from ...reading.expressions import read_number
from ...reading.names import in_order
from ...reading.points import Coordinates, read_points
from ...settings import check_limit, progress
from ..assembly import Assembly
from ..display.formula import Formula
from .balls import BallEvaluator, balls_of

_FIRST_PRECISION = 120
_BITS_WANTED = 56
_POINTS_AT_ONCE = 5_000
_BYTES_PER_BALL = 500


def check_numeric(formula: Formula) -> None:
    formula.assembly.check_rational("a certified float")
    if free := formula.arguments[len(formula.variables) :]:
        raise ChristoffelError(
            f"the result depends on {', '.join(free)}; give values with .subs, or --set, first"
        )


def to_float(ball: arb, *, logarithm: bool) -> float | None:
    """None if the ball is too wide."""
    result = ball.log() if logarithm else ball
    return float(result.mid()) if result.is_finite() and result.rel_accuracy_bits() >= _BITS_WANTED else None


def exact_float(value: fmpq, *, logarithm: bool) -> float:
    with working_precision(_FIRST_PRECISION):
        near_one = logarithm and value > fmpq(1, 2)
        return float(
            (arb(value - 1).log1p() if near_one else arb(value).log() if logarithm else arb(value)).mid()
        )


def _at_points(balls: BallEvaluator, assembly: Assembly, columns: Coordinates, count: int) -> np.ndarray:
    result = np.full(count, arb(assembly.scale({})), dtype=object)
    # Neighbouring factors share their variables, so the last few columns are kept.
    column = lru_cache(maxsize=16)(lambda name: balls_of(columns[name]))
    for names, power in progress(assembly.powers.items(), "factors"):
        factor = assembly.factors[names]
        if balls.prefers_exact(factor, count):
            values = balls_of(
                [factor.matrix.value(row, assembly.side) for row in zip(*(columns[n] for n in names))]
            )
        else:
            values = balls.at_points(factor, {name: column(name) for name in names})
        result = _times(result, values, power)
    return result


def _times(result: np.ndarray, values: np.ndarray, power: int) -> np.ndarray:
    return result * values if power == 1 else result / values if power == -1 else result * values**power


def refine_until_certain(
    assembly: Assembly,
    columns: Coordinates,
    from_ball: Callable[[arb], Any],
    from_exact: Callable[[fmpq], Any],
    precision: int = _FIRST_PRECISION,
) -> list[Any]:
    """A result for each point. `from_ball` gives None for a ball that is too wide to tell.

    A ball that is narrow and still does not tell may lie on the very boundary, so that point is done exactly.
    """
    results: list[Any] = [None] * len(next(iter(columns.values())))
    balls = BallEvaluator(assembly.side)
    for start in progress(range(0, len(results), _POINTS_AT_ONCE), "points"):
        pending = list(range(start, min(start + _POINTS_AT_ONCE, len(results))))
        while pending:
            with working_precision(precision):
                chosen = {name: [column[i] for i in pending] for name, column in columns.items()}
                for i, ball in zip(pending, _at_points(balls, assembly, chosen, len(pending))):
                    results[i] = from_ball(ball)
                    if results[i] is None and ball.rel_accuracy_bits() > 2 * _BITS_WANTED:
                        results[i] = from_exact(assembly.at({name: c[i] for name, c in columns.items()})({}))
            if pending := [i for i in pending if results[i] is None]:
                precision *= 2
    return results


def _floats(
    assembly: Assembly, columns: Coordinates, *, logarithm: bool, precision: int = _FIRST_PRECISION
) -> list[float]:
    from_ball, from_exact = (partial(rule, logarithm=logarithm) for rule in (to_float, exact_float))
    return refine_until_certain(assembly, columns, from_ball, from_exact, precision)


def certified(formula: Formula, points: object, *, logarithm: bool) -> np.ndarray:
    check_numeric(formula)
    columns, shape = read_points(points, formula.variables)
    return np.array(_floats(formula.assembly, columns, logarithm=logarithm), dtype=float).reshape(shape)


def at_most(formula: Formula, columns: Coordinates) -> list[bool]:
    """Whether the function is at most the formula's level."""
    level = formula.level
    return refine_until_certain(
        formula.assembly, columns, partial(exceeds, level), lambda value: bool(value <= level)
    )


def check_grid(shape: Sequence[int]) -> None:
    check_limit("megabytes", math.prod(shape) * _BYTES_PER_BALL // 10**6, "the grid")


def certified_grid(formula: Formula, axes: object, *, logarithm: bool) -> np.ndarray:
    check_numeric(formula)
    assembly, lines, shape = formula.assembly, {}, []
    for name, line in zip(formula.variables, in_order(axes, formula.variables, "the grid")):
        fixed = not is_collection(line)
        values = [line] if fixed else sequence(line, f"the values of {name}")
        lines[name] = [read_number(value, f"a value of {name}", measured=True) for value in values]
        shape += [] if fixed else [len(values)]
    check_grid(shape)
    moving = [name for name, line in lines.items() if len(line) != 1]
    floats = np.full([len(lines[name]) for name in moving], np.nan)
    balls, precision = BallEvaluator(assembly.side), _FIRST_PRECISION // 2
    wide = floats.size
    # The whole grid is redone while many of its balls are wide. The rest then go one by one.
    while wide > floats.size // 20:
        with working_precision(precision := precision * 2):
            result = np.full(floats.shape, arb(assembly.scale({})), dtype=object)
            for names, power in progress(assembly.powers.items(), "factors"):
                block = balls.on_grid(
                    assembly.factors[names], {name: balls_of(lines[name]) for name in names}
                )
                own = [len(lines[name]) if name in names else 1 for name in moving]
                result = np.asarray(_times(result, block.reshape(own), power))
            floats = np.array(
                [to_float(ball, logarithm=logarithm) for ball in result.flat], dtype=float
            ).reshape(floats.shape)
            wide = sum(ball.rel_accuracy_bits() < 2 * _BITS_WANTED for ball in result[np.isnan(floats)])
    places = [dict(zip(moving, index)) for index in np.argwhere(np.isnan(floats))]
    rest = {name: [line[place.get(name, 0)] for place in places] for name, line in lines.items()}
    floats[np.isnan(floats)] = _floats(assembly, rest, logarithm=logarithm, precision=precision)
    return floats.reshape(shape)
