"""M X = B for many columns: solved modulo many primes, and put together by the Chinese remainder theorem."""

import random
from collections.abc import Iterable, Sequence
from itertools import islice

from flint import fmpz, fmpz_mat, nmod_mat

from ...algebra.polynomial import in_pairs, product
from ...parallel import spread
from ...settings import check_limit
from ..hankel import Hankel
from ..matrices import Rows
from .lifting import solve_column
from .reconstruction import PRIME_BITS, bits, confirm_solution, primes, recover

_WORK_PER_TASK = 5 * 10**8
"""Multiplications modulo a prime: some tenths of a second."""
_SPARE_BITS = 64


def _joined(parts: Iterable[tuple[fmpz_mat, fmpz]]) -> tuple[fmpz_mat, fmpz]:
    """Return the sum of each matrix times all moduli but its own, and the product of the moduli."""

    def join(first: tuple[fmpz_mat, fmpz], second: tuple[fmpz_mat, fmpz]) -> tuple[fmpz_mat, fmpz]:
        return first[0] * second[1] + second[0] * first[1], first[1] * second[1]

    return in_pairs(join, parts, (fmpz_mat(0, 0), fmpz(1)))


def _solve_modulo(
    system: Hankel, right: list[list[fmpz]], scales: Sequence[tuple[int, int]]
) -> list[fmpz] | int:
    """Solve modulo each prime, multiply by its scale, and return the entries of the joined solutions.

    If one of the primes divides the determinant, return that prime instead.
    """
    matrix, columns = system.matrix, fmpz_mat(right)
    parts = []
    for prime, scale in scales:
        try:
            solution = nmod_mat(matrix, prime).solve(nmod_mat(columns, prime)) * scale
        except ZeroDivisionError:
            return prime
        parts.append((fmpz_mat(len(right), len(right[0]), list(map(int, solution.entries()))), fmpz(prime)))
    return list(_joined(parts)[0].entries())


class _UnluckyPrimeError(Exception):
    """The prime in the argument divides the determinant."""


def _residues(
    system: Hankel, right: list[list[fmpz]], denominator: fmpz, chosen: list[int]
) -> tuple[list[fmpz], fmpz]:
    """Return the entries of denominator * M⁻¹ B modulo the product of the chosen primes, and that product."""
    height, width = len(right), len(right[0])
    modulus = product(map(fmpz, chosen))
    scales = [(p, int(denominator % p) * pow(int(modulus // p % p), -1, p) % p) for p in chosen]
    batch_size = max(_WORK_PER_TASK // (height * (height + 100) * (height // 3 + width + 100)), 4)
    batches = [scales[i : i + batch_size] for i in range(0, len(scales), batch_size)]

    def parts() -> Iterable[tuple[fmpz_mat, fmpz]]:
        results = spread(_solve_modulo, [(system, right, batch) for batch in batches], "primes")
        for entries, batch in zip(results, batches, strict=True):
            if isinstance(entries, int):
                raise _UnluckyPrimeError(entries)
            yield fmpz_mat(height, width, entries), product(fmpz(p) for p, _ in batch)

    return _joined(parts())[0].entries(), modulus


def solve_columns(system: Hankel, right: list[list[fmpz]]) -> tuple[fmpz_mat, fmpz]:
    """Return integers N and D with M N = D B, for an invertible M."""
    height, width = len(right), len(right[0])
    generator = random.Random(0)
    mix = fmpz_mat([[generator.getrandbits(16) + 1] for _ in range(width)])
    mixed = fmpz_mat(right) * mix
    # One mixture of the columns shows the denominator and the length, so no prime is spent on guessing them.
    probe, denominator = solve_column(system, mixed.entries())
    right_bits = max(map(bits, right))
    needed = max(bits(probe) + system.row_bits, denominator.bit_length() + right_bits) + _SPARE_BITS
    unlucky: set[int] = set()
    while True:
        check_limit("megabytes", height * width * needed // 10**6, "the exact inverse")
        usable = (p for p in primes() if p not in unlucky and denominator % p)
        try:
            residues = _residues(system, right, denominator, list(islice(usable, needed // PRIME_BITS + 1)))
        except _UnluckyPrimeError as error:
            unlucky.add(error.args[0])
            continue
        recovered = recover(*residues, denominator, system.row_bits, right_bits)
        if recovered is not None:
            numerators, denominator = recovered
            solution = fmpz_mat(height, width, numerators)
            confirm_solution(system.matrix * (solution * mix), mixed * denominator)
            return solution, denominator
        if needed > 4 * (height + 1) * (system.row_bits + right_bits + _SPARE_BITS):
            raise ArithmeticError("no solution is reconstructed within Hadamard's bound; please report this")
        needed *= 2


def modular_inverse(system: Hankel) -> tuple[Rows, fmpz]:
    """Return the whole inverse, as integers over a denominator."""
    size = len(system.exponents)
    identity = [[fmpz(1 if i == j else 0) for j in range(size)] for i in range(size)]
    entries, denominator = solve_columns(system, identity)
    return entries.tolist(), denominator
