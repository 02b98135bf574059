"""Every shortcut against the plain inverse."""

import os
import random
import signal
import sys

import joblib
import pytest
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

import exactchristoffel as ec
from exactchristoffel import parallel
from exactchristoffel.functions.function import variant_of
from exactchristoffel.linalg import routes, thresholds
from exactchristoffel.linalg.definiteness import is_positive_definite
from exactchristoffel.linalg.hankel import Hankel
from exactchristoffel.linalg.modular import remainders as modular
from exactchristoffel.linalg.modular.reconstruction import likely_denominator, primes, recover
from exactchristoffel.verify.identities import by_dense_route
from tests.oracles import box, chain_density, exponents, numbered
from tests.programs import interrupted, missing

L_SHAPE = ec.measure("x y", "(0 <= x <= 2 and 0 <= y <= 1) or (0 <= x <= 1 and 0 <= y <= 3)")
SHIFTED_HOURGLASS = ec.measure("x y", "abs(x - 1/3) <= abs(y + 5) <= 1")
CASES = {
    "no symmetry": (L_SHAPE, 7, "coordinatewise"),
    "total degree": (L_SHAPE, 10, "total"),
    "two mirrors off the origin": (SHIFTED_HOURGLASS, 9, "coordinatewise"),
    "one mirror": (ec.measure("x y", "abs(x - 2) <= y <= 1"), 8, "total"),
    "a half turn": (ec.measure("x y", box("x y"), "1 + (2*x - 1)*(2*y - 1)"), 6, "coordinatewise"),
    "symmetric marginals only": (
        ec.measure("x y", box("x y"), "1 + (2*x - 1)*(6*y^2 - 6*y + 1)"),
        5,
        "total",
    ),
    "one variable": (ec.jacobi("x", "1/3", 2), 70, "total"),
    "three variables": (ec.measure("x y z", "0 <= x <= y <= z <= 1", "1 + x*z"), 3, "coordinatewise"),
    "many variables": (ec.dirichlet(numbered(6), range(7)), 2, "total"),
    "a degree for each": (L_SHAPE, (2, 9), "coordinatewise"),
    "a staircase": (L_SHAPE, None, [(i, j) for i, j in exponents(2, 12) if (i + 1) * (j + 1) <= 13]),
    "samples": (ec.empirical([(i * i % 17 / 8, i**3 % 23) for i in range(99)]), 3, "coordinatewise"),
}


@pytest.mark.parametrize("case", CASES)
def test_against_the_plain_inverse(case):
    fast, plain = ec.christoffel(*CASES[case]), by_dense_route(ec.christoffel(*CASES[case]))
    point = ["-7/3", "2/5", 1, 0, 2, 3][: len(fast.variables)]
    assert fast(point) == plain(point)
    assert fast.regularized("1/3")(point) == plain.regularized("1/3")(point)
    assert fast == plain
    assert fast.regularized() == plain.regularized()
    matrix = variant_of(fast).definition.definite_matrix
    entries, denominator, _ = routes.inverse(matrix)
    assert fmpq_mat(entries) / denominator == fmpq_mat(matrix.rows()).inv()


def test_mirrors_are_found_about_the_centre():
    matrix = variant_of(ec.christoffel(SHIFTED_HOURGLASS, 5, "coordinatewise")).definition.definite_matrix
    assert (matrix.centre, len(matrix.classes)) == ([fmpq(1, 3), -5], 4)


def test_equal_marginals_are_computed_once(monkeypatch):
    names, calls, compute = numbered(9), [], routes._compute_coefficients
    measure = ec.measure(names, box(names), chain_density(names))
    monkeypatch.setattr(
        routes, "_compute_coefficients", lambda *arguments: calls.append(1) or compute(*arguments)
    )
    shared = ec.rational_christoffel(measure, 2).regularized()
    shared.coefficients()
    assert len(calls) == 4 + 4
    assert shared.coefficients() == by_dense_route(shared).coefficients()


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


def spread_work():
    names = numbered(12)
    chain = ec.measure(names, box(names), chain_density(names) + "*(1 + x1)")
    return ec.rational_christoffel(chain, 3).coefficients(), ec.christoffel(
        L_SHAPE, 8, "coordinatewise"
    ).coefficients()


@pytest.fixture
def expected(monkeypatch):
    """The results on one core. From here on, all work is spread."""
    with ec.jobs(1):
        results = spread_work()
    monkeypatch.setattr(parallel, "_SECONDS_THAT_REPAY_WORKERS", 0)
    monkeypatch.setattr(modular, "_WORK_PER_TASK", 1)
    return results


def test_results_do_not_depend_on_the_cores(expected):
    with ec.jobs(2):
        assert os.getpid() not in list(parallel.spread(os.getpid, [()] * 3, ""))
        assert spread_work() == expected


@pytest.mark.parametrize(
    ("config", "here"),
    [
        ({"n_jobs": 1}, True),
        ({"backend": "sequential"}, True),
        ({"backend": "threading", "n_jobs": 2}, True),
        ({"backend": "multiprocessing", "n_jobs": 2}, False),
    ],
)
def test_the_configuration_of_joblib_is_honoured(expected, config, here):
    with joblib.parallel_config(**config):
        assert {pid == os.getpid() for pid in parallel.spread(os.getpid, [()] * 3, "")} == {here}
        assert spread_work() == expected


def test_on_a_dask_cluster_that_loses_a_worker(expected):
    try:
        import distributed
    except ImportError:
        missing("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())

        def dying(tasks):
            """Kills a worker as the first result of the primes comes in, while the others are under way."""
            for i, result in enumerate(tasks):
                if i == 0 and not killed:
                    os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
                    killed.append(victim)
                yield result

        killed = []
        with joblib.parallel_config(backend="dask"), pytest.MonkeyPatch.context() as patch:
            assert set(parallel.spread(os.getpid, [()] * 4, "")) <= set(client.run(os.getpid).values())
            patch.setattr(modular, "spread", lambda *arguments: dying(parallel.spread(*arguments)))
            assert spread_work() == expected
        assert killed


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_workers_end_with_an_interrupted_command():
    script = (
        "import os, time, exactchristoffel.cli as cli, exactchristoffel.parallel as p\n"
        "p._SECONDS_THAT_REPAY_WORKERS = 0\n"
        "cli.run = lambda: [print(flush=True) for _ in p.spread(time.sleep, [[0], [300], [300]], '')]\n"
        "cli.main()"
    )
    assert interrupted(script)[0] == -signal.SIGINT


@pytest.mark.parametrize(("change", "definite"), [(0, True), (-1, False), (-2, False)])
def test_definiteness_of_a_large_matrix_down_to_a_zero_pivot(change, definite):
    hilbert = fmpq_mat.hilbert(40, 40)
    hilbert[39, 39] += change / hilbert.inv()[39, 39]
    assert is_positive_definite(hilbert) is definite
