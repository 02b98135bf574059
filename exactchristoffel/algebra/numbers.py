"""Users' numbers to FLINT's rationals, and back to sympy's."""

from collections.abc import Iterable

import sympy
from flint import arb, fmpq, fmpz

from ..settings import check_limit


def to_sympy(value: fmpq) -> sympy.Rational:
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def sign(value: fmpq) -> int:
    return (value > 0) - (value < 0)


def exceeds(larger: arb | fmpq | int, smaller: arb | fmpq | int) -> bool | None:
    """None if the two overlap."""
    return True if larger > smaller else False if larger < smaller else None


def common_denominator(values: Iterable[fmpq], *, check: bool = False) -> tuple[list[fmpz], fmpz]:
    """Integers, and the least denominator over which they give the values."""
    values = list(values)
    denominator = fmpz(1)
    for value in values:
        if denominator % value.q:
            denominator = denominator.lcm(value.q)
            if check:
                check_limit(
                    "megabytes", denominator.bit_length() * len(values) // 10**6, "the common denominator"
                )
    return [value.p * (denominator // value.q) for value in values], denominator


def simplest_between(low: fmpq | None, high: fmpq | None) -> fmpq:
    """A rational of least denominator in an open interval. None is an infinite end."""
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or low < 0:
        assert high is not None
        return -simplest_between(-high, None if low is None else -low)
    quotients = []
    while high is not None and low.floor() + 1 >= high:
        whole = low.floor()
        quotients.append(whole)
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
    value = fmpq(low.floor() + 1)
    for whole in reversed(quotients):
        value = whole + 1 / value
    return value
