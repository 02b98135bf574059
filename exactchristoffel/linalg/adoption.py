"""Saved coefficients are taken over after a test of one value modulo a prime."""

import random

from flint import fmpq, fmpz, nmod, nmod_mat

from ..algebra.averages import averaged_monomials
from ..algebra.names import ROOT
from ..algebra.polynomial import Poly, Scalar
from .definiteness import PRIME
from .forms import Coefficients
from .gram import Gram

_MOST_ROOTS = 10
"""Each root halves the share of the primes that serve."""


def _prime_with_roots(radicands: list[int]) -> int:
    """Return a large prime modulo which all these numbers are squares."""
    prime = PRIME
    while not (all(fmpz(radicand).jacobi(prime) == 1 for radicand in radicands) and fmpz(prime).is_prime()):
        prime -= 2
    return prime


def adopt(gram: Gram, saved: Coefficients, *, regularized: bool) -> bool:
    """Keep the coefficients if the test confirms them. Return False if it shows that they are not this matrix's."""
    count = len(gram.exponents[0])
    # These names cannot be those of parameters. The last one stands for ε.
    names = [f"\0{i}" for i in range(count + 1)]
    numerator = Poly.from_terms(names if regularized else names[:-1], saved.numerators)
    polys = [numerator, *map(Poly.of, (saved.denominator, *gram.table.values()))]
    generator = random.Random(0)
    unknowns = sorted({name for poly in polys for name in poly.names})
    point = {name: fmpq(generator.getrandbits(30)) for name in unknowns}
    radicands = {name: int(name.removeprefix(ROOT)) for name in unknowns if name.startswith(ROOT)}
    if len(radicands) > _MOST_ROOTS:
        return True  # They will be computed again.
    prime = _prime_with_roots(list(radicands.values()))
    point |= {name: fmpq(fmpz(radicand).sqrtmod(prime)) for name, radicand in radicands.items()}
    *place, epsilon = [point.get(name, 0) for name in names]

    def residue(value: Scalar) -> nmod:
        number = Poly.of(value)(point)
        return nmod(number.p, prime) / number.q

    try:
        matrix = nmod_mat(gram.packing.rows({e: residue(value) for e, value in gram.table.items()}), prime)
        column = nmod_mat([[residue(v)] for v in averaged_monomials(gram.exponents, place, epsilon)], prime)
        form = (column.transpose() * matrix.solve(column))[0, 0]
        agrees = form * residue(gram.mass) * residue(saved.denominator) == residue(numerator)
    except ZeroDivisionError:
        return True  # The prime divides a denominator, so nothing is learnt, and they will be computed again.
    if agrees:
        gram.known_coefficients[regularized, None] = saved
    return bool(agrees)
