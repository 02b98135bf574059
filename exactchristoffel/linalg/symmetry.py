"""A numeric moment matrix as independent blocks of integers, by the measure's reflections about its centre."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_poly

from ..algebra.exponents import translated
from ..algebra.numbers import common_denominator
from ..algebra.parities import reduced_mask
from ..algebra.polynomial import Exponent
from .hankel import Hankel

_MOST_BITS_OF_A_CENTRE = 200
"""A longer mean is hardly a centre of symmetry, and is costly to try."""


class ParityClass(NamedTuple):
    """The moment matrix on some monomials is `system` over `scale`."""

    system: Hankel
    scale: fmpz


def centre_of(table: Mapping[Exponent, fmpq]) -> list[fmpq]:
    """The mean of each variable whose own odd moments about it vanish, and otherwise 0.

    A measure with a reflection has its mean on the mirror, so no other centre need be tried.
    """
    zero, centre = min(table), []
    for axis in range(len(zero)):
        line: dict[Exponent, fmpq] = {(e[axis],): value for e, value in table.items() if e[axis] == sum(e)}
        mean = line.get((1,), fmpq(0))
        short = mean and mean.height_bits() <= _MOST_BITS_OF_A_CENTRE
        symmetric = short and not any(value for (k,), value in translated(line, [-mean]).items() if k % 2)
        centre.append(mean if symmetric else fmpq(0))
    return centre


def parity_classes(exponents: Sequence[Exponent], table: Mapping[Exponent, fmpq]) -> list[ParityClass]:
    """Monomials are orthogonal unless their parities differ by a sum of parities of nonzero moments."""

    def parity(exponent: Exponent) -> int:
        return reduced_mask(sum((power % 2) << axis for axis, power in enumerate(exponent)), span)

    span: list[int] = []
    for exponent, value in table.items():
        if value and len(span) < len(exponent) and (mask := parity(exponent)):
            span = sorted([*span, mask], reverse=True)
    classes = defaultdict(list)
    for exponent in exponents:
        classes[parity(exponent)].append(exponent)
    integers, scale = common_denominator(table.values())
    whole = dict(zip(table, integers))
    return [ParityClass(Hankel(own, whole), scale) for own in classes.values()]


def shifted(terms: Mapping[Exponent, fmpz], centre: Sequence[fmpq]) -> tuple[Mapping[Exponent, fmpz], fmpz]:
    """The terms of p(x - centre), over a denominator."""
    scale = fmpz(1)
    for axis, middle in enumerate(centre):
        if middle:
            degree = max(exponent[axis] for exponent in terms)
            lines: dict[Exponent, list[fmpz]] = defaultdict(lambda: [0] * (degree + 1))  # noqa: B023
            for exponent, value in terms.items():
                lines[exponent[:axis] + exponent[axis + 1 :]][exponent[axis]] = value * middle.q ** (
                    degree - exponent[axis]
                )
            inner = fmpz_poly([-middle.p, middle.q])
            terms = {
                (*rest[:axis], k, *rest[axis:]): value
                for rest, line in lines.items()
                for k, value in enumerate(fmpz_poly(line)(inner).coeffs())
            }
            scale *= middle.q**degree
    return terms, scale
