"""Vectors over GF(2), and the signs that follow from the parities of factors."""

from collections.abc import Iterable, Sequence

from .polynomial import ONE, ZERO, Poly


def reduced_mask(mask: int, span: Iterable[int]) -> int:
    """A vector over GF(2), as bits, modulo vectors with distinct leading bits, the largest first."""
    for vector in span:
        mask = min(mask, mask ^ vector)
    return mask


def known_sign(poly: Poly, positive: Sequence[Poly]) -> int | None:
    """The sign of `poly` where the given polynomials are all positive, if it is a product of those
    up to a constant and squares."""
    bit: dict[Poly, int] = {-ONE: 1}

    def parity(value: Poly) -> int:
        constant, factors = value.factors()
        odd = [factor for factor, power in factors if power % 2] + [-ONE] * (constant < 0)
        return sum(bit.setdefault(factor, 1 << len(bit)) for factor in odd)

    basis: list[int] = []
    remainder = parity(poly)
    for value in positive:
        if remainder > 1 and value != ZERO and (vector := reduced_mask(parity(value), basis)) > 1:
            basis = sorted([*basis, vector], reverse=True)
            remainder = reduced_mask(remainder, basis)
    return {0: 1, 1: -1}.get(remainder)
