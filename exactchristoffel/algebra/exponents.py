"""Exponents of monomials, and tables of moments by exponent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import comb, prod

from ..settings import check_limit
from .polynomial import Exponent, Scalar

Integrator = Callable[[Sequence[Exponent]], list[Scalar]]
"""A function that takes exponents and returns the integrals of their monomials."""


def lowered(exponent: Exponent, axis: int, by: int = 1) -> Exponent:
    """Return the exponent with its power on one axis lowered."""
    return (*exponent[:axis], exponent[axis] - by, *exponent[axis + 1 :])


def closed_downwards(exponents: Iterable[Exponent]) -> list[list[Exponent]]:
    """Return the exponents and all those below them, in one list for each total degree."""
    given = sorted(exponents, key=sum)
    # The largest exponent alone may bring in too many others, each of which costs a step for every variable.
    largest = given[-1]
    others = prod(power + 1 for power in largest) - len(given)
    variables_used = sum(1 for power in largest if power)
    check_limit("terms", others * variables_used, "the table of moments")
    levels: list[set[Exponent]] = [set() for _ in range(sum(largest) + 1)]
    for exponent in given:
        levels[sum(exponent)].add(exponent)
    count = 0
    for below, level in zip(levels[-2::-1], levels[::-1]):
        below.update(lowered(exponent, i) for exponent in level for i, power in enumerate(exponent) if power)
        count += len(level)
        check_limit("terms", count, "the table of moments")
    return [sorted(level) for level in levels]


def translated(table: Mapping[Exponent, Scalar], shift: Sequence[Scalar]) -> dict[Exponent, Scalar]:
    """Return the moments of x + shift from those of x, by the binomial theorem on each axis in turn.

    The exponents of the table must be closed downwards.
    """
    result = dict(table)
    for axis, step in enumerate(shift):
        if step:
            powers = [step**k for k in range(max(exponent[axis] for exponent in result) + 1)]
            result = {
                e: sum(comb(e[axis], k) * powers[k] * result[lowered(e, axis, k)] for k in range(e[axis] + 1))
                for e in result
            }
    return result
