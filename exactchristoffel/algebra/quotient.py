"""Rational functions kept as products of powers of polynomials, and the arithmetic of parsed text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import sympy
from flint import fmpq

from .names import Symbols
from .numbers import to_sympy
from .polynomial import ONE, Poly, Scalar, check_product_size, product, total


def expand(powers: Iterable[tuple[Poly, int]], what: str) -> Poly:
    """A product of powers, multiplied out after a size check."""
    powers = list(powers)
    check_product_size(powers, what)
    return Poly.of(product(poly**power for poly, power in powers))


T = TypeVar("T")


@dataclass(frozen=True)
class FormalProduct(Generic[T]):
    """Things raised to positive and negative powers. Multiplying and dividing only lists them."""

    powers: tuple[tuple[T, int], ...] = ()

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.powers + other.powers)

    def __truediv__(self, other: Self) -> Self:
        return self * other**-1

    def __pow__(self, exponent: int) -> Self:
        return type(self)(tuple((base, power * exponent) for base, power in self.powers if exponent))


class Quotient(FormalProduct[Poly]):
    """A product of polynomials to positive and negative powers. It is multiplied out only on request."""

    @staticmethod
    def of(top: Scalar, bottom: Scalar = ONE) -> Quotient:
        return Quotient(((Poly.of(top), 1), (Poly.of(bottom), -1)))

    @staticmethod
    def value(top: Scalar, bottom: Scalar, symbols: Symbols) -> sympy.Expr:
        """top/bottom in lowest terms, for users."""
        if isinstance(top, Poly) or isinstance(bottom, Poly):
            return Quotient.of(top, bottom).cancelled().as_expr(symbols)
        return to_sympy(fmpq(top) / bottom)

    @staticmethod
    def sum(parts: Iterable[Quotient]) -> Quotient:
        sums = defaultdict(list)
        for part in parts:
            top, bottom = part.expanded("a sum")
            sums[bottom].append(top)
        tops, bottom = common_form([(total(tops), bottom) for bottom, tops in sums.items()])
        return Quotient.of(total(tops), bottom)

    @property
    def names(self) -> list[str]:
        return sorted({name for poly, _ in self.powers for name in poly.degrees})

    def expanded(self, what: str) -> tuple[Poly, Poly]:
        """Numerator and denominator. A constant denominator is divided in."""
        top = expand(((poly, power) for poly, power in self.powers if power > 0), what)
        bottom = expand(((poly, -power) for poly, power in self.powers if power < 0), what)
        return (top, bottom) if bottom.degrees else (top / bottom.constant, ONE)

    def cancelled(self) -> Quotient:
        """The same function with no common factor above and below, by gcds of single factors."""
        if any(not poly for poly, _ in self.powers):
            return Quotient.of(0)
        constants, net = [], Counter[Poly]()
        for poly, power in self.powers:
            constants.append(poly.leading**power)
            net[poly / poly.leading] += power
        above = [poly for poly, power in net.items() for _ in range(power)]
        below = [poly for poly, power in net.items() for _ in range(-power)]
        holders = defaultdict(list)
        for j, poly in enumerate(below):
            for name in poly.degrees:
                holders[name].append(j)
        for i in range(len(above)):
            for j in sorted({j for name in above[i].degrees for j in holders[name]}):
                if (common := above[i].gcd(below[j])).degrees:
                    above[i], below[j] = above[i] / common, below[j] / common
        rest = [(poly, 1) for poly in above] + [(poly, -1) for poly in below]
        return Quotient(((Poly.of(product(constants)), 1), *(pair for pair in rest if pair[0].degrees)))

    def upright(self) -> Quotient:
        """With no negative constant term in a denominator, as in 9 - a^2."""
        signs = [-1 if poly.constant < 0 and power < 0 else 1 for poly, power in self.powers]
        pairs = [
            (part, power)
            for sign, (poly, power) in zip(signs, self.powers)
            for part in (poly * sign, ONE * sign)
        ]
        return Quotient(tuple(pairs))

    def same_as(self, other: Quotient) -> bool:
        """Decided as an identity: after cancelling, the sides of the ratio are equal only if both are constant."""
        vanishing = [any(not poly for poly, _ in side.powers) for side in (self, other)]
        return all(vanishing) if any(vanishing) else (self * other**-1).cancelled().powers == ((ONE, 1),)

    def subs(self, values: Mapping[str, Scalar]) -> Quotient:
        return Quotient(tuple((poly.subs(values), power) for poly, power in self.powers))

    @property
    def is_defined(self) -> bool:
        return all(poly or power > 0 for poly, power in self.powers)

    def __call__(self, point: Mapping[str, fmpq]) -> fmpq:
        return product(poly(point) ** power for poly, power in self.powers)

    def as_expr(self, symbols: Symbols) -> sympy.Expr:
        """A constant times powers of polynomials with coprime integer coefficients."""
        constants, factors = [], []
        for poly, power in self.powers:
            content = poly.content() if poly.degrees else poly.constant
            constants.append(content**power)
            if poly.degrees:
                factors.append((poly / content).as_expr(symbols) ** power)
        return sympy.Mul(to_sympy(product(constants)), *factors)


def common_form(fractions: Sequence[tuple[Poly, Poly]]) -> tuple[list[Poly], Poly]:
    """The numerators over the least common denominator, and that denominator."""
    common = ONE
    for _, bottom in fractions:
        common = common * (bottom / common.gcd(bottom))
    return [top * (common / bottom) for top, bottom in fractions], common
