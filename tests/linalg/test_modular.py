"""The modular solvers survive unlucky primes, and check their results."""

import random

import pytest
from flint import fmpq, fmpz, fmpz_mat

import exactchristoffel as ec
from exactchristoffel.linalg import thresholds
from exactchristoffel.linalg.hankel import Hankel
from exactchristoffel.linalg.modular import remainders as modular
from exactchristoffel.linalg.modular.reconstruction import likely_denominator, primes, recover
from tests.support.measures import L_SHAPE


def test_unlucky_primes(monkeypatch):
    """The first primes divide the determinant. With the second right side they do not show in the solution."""
    monkeypatch.setattr(thresholds, "LEAST_ROWS_LIFTED", 0)
    p, q, r, s = (fmpz(prime) for prime, _ in zip(primes(), range(4)))
    system = Hankel([(0,), (1,)], {(0,): p * q * r * s, (1,): fmpz(0), (2,): fmpz(3)})
    for right in ([[1, 2], [3, 4]], [[p * q * r * s, 0], [1, 1]]):
        solution, denominator = modular.solve_columns(system, fmpz_mat(right).tolist())
        assert system.matrix * solution == fmpz_mat(right) * denominator


def test_a_short_modulus_is_never_believed():
    generator = random.Random(0)
    for length in (40, 300, 5000):
        top, bottom = generator.getrandbits(length), generator.getrandbits(length) | 1
        value = fmpq(top, bottom)
        for spare in (-length, 0, 100):
            modulus = 2 ** (2 * length + spare)
            residue = fmpz(top * pow(bottom, -1, modulus))
            assert likely_denominator(residue, fmpz(modulus)) == (value.q if spare == 100 else None)
            found = recover([residue], fmpz(modulus), fmpz(1), length, length)
            assert found == (([value.p], value.q) if spare == 100 else None)


def test_a_faulty_worker_is_caught(monkeypatch):
    solve = modular._solve_modulo
    monkeypatch.setattr(modular, "_solve_modulo", lambda *arguments: solve(*arguments)[::-1])
    with pytest.raises(ArithmeticError):
        ec.christoffel(L_SHAPE, 5).coefficients()
