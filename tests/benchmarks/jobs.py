"""What is timed. A job prepares its input, and returns the function to time."""

from functools import partial

import numpy as np
import sympy
from flint import fmpq, fmpq_mat

import exactchristoffel as ec
from exactchristoffel import linalg
from exactchristoffel.functions.function import variant_of
from exactchristoffel.verify.identities import by_dense_route
from tests.support.oracles import box, chain_density, exponents, monomial, numbered
from tests.support.programs import latte_integral, run_program

POINT = "3/4", "1/3"
MEASURES = {
    "L-shape": lambda: ec.measure("x y", "(0 <= x <= 2 and 0 <= y <= 1) or (0 <= x <= 1 and 0 <= y <= 3)"),
    "hourglass": lambda: ec.measure("x y", "abs(x) <= abs(y) <= 1"),
    "solid": lambda: ec.measure("x y z", [*box("x y z"), "x + 2*y + 3*z <= 4"]),
}


def chain(d):
    return ec.measure(numbered(d), box(numbered(d)), chain_density(numbered(d)))


def polynomial(name, n, basis="coordinatewise"):
    return lambda: ec.christoffel(MEASURES[name](), n, basis)


def gamma(d, n):
    return lambda: ec.rational_christoffel(chain(d), n)


def regularized(make):
    return lambda: make().regularized()


def matrices(function):
    return [polynomial.definite_matrix for polynomial in variant_of(function).polynomials.values()]


def ours(make, jobs=-1):
    def work():
        with ec.jobs(jobs):
            return make().coefficients()

    return work


def baseline(make):
    """The same moments, `fmpq_mat.inv` of each matrix, and the sums of its entries."""

    def work():
        function = make()
        return [
            linalg.coefficients(gram, regularized=function.epsilon is not None, route=linalg.Route.DENSE)
            for gram in matrices(function)
        ]

    return work


def same_job(make):
    """The baseline, and then the same reduction to lowest terms and sympy's numbers as ours."""

    return lambda: by_dense_route(make()).coefficients()


def bare_inverse(make):
    return fmpq_mat(matrices(make())[0].rows()).inv


def bare_solve(make):
    (gram,) = matrices(make())
    x, y = map(fmpq, POINT)
    return partial(fmpq_mat(gram.rows()).solve, fmpq_mat([[x**i * y**j] for i, j in gram.exponents]))


def pari_inverse(make):
    rows = matrices(make())[0].rows()
    entries = ";".join(",".join(map(str, row)) for row in rows)
    script = f'default(parisizemax, "8G")\ndefault(nbthreads, 1)\nM = [{entries}];\nprint(#(M^-1), " rows")\n'

    def work():
        assert f"{len(rows)} rows" in run_program("gp", "-q", "-f", text=script)

    return work


def plain_sympy(n):
    def work():
        x, y = sympy.symbols("x y")
        vector = sympy.Matrix([monomial((x, y), e) for e in exponents(2, n, "coordinatewise")])
        moments = {
            m: (sympy.integrate(m, (x, 0, 2), (y, 0, 1)) + sympy.integrate(m, (x, 0, 1), (y, 1, 3))) / 4
            for m in set(vector * vector.T)
        }
        return sympy.expand((vector.T * (vector * vector.T).applyfunc(moments.get).inv() * vector)[0])

    return work


def logarithms(d):
    points = np.random.default_rng(0).random((1000, d))
    return lambda: gamma(d, 2)().log(points)


def grid():
    return lambda: polynomial("L-shape", 12)().grid([np.linspace(-1, 4, 300)] * 2, log=True)


def samples(rows):
    data = np.random.default_rng(1).normal(size=(rows, 30)).cumsum(axis=1).round(4)
    return ours(lambda: ec.rational_christoffel(ec.empirical(data, graph="chow-liu"), 2))


# The cube [-1, 1]^3 with four corners cut off. Each row (b, a) says b + a.x >= 0.
POLYTOPE = [[1, *(s * (i == j) for j in range(3))] for i in range(3) for s in (1, -1)]
POLYTOPE += [[4, -1, -2, -3], [3, 2, 1, -1], [5, -3, 2, 2], [2, 1, -1, 1]]


def polytope_moments():
    support = ["{} + ({})*x + ({})*y + ({})*z >= 0".format(*row) for row in POLYTOPE]
    return lambda: ec.measure("x y z", support).moments(exponents(3, 12))


def latte_moments():
    return lambda: [latte_integral(POLYTOPE, [(1, exponent)]) for exponent in exponents(3, 12)]


def latte_sum():
    return lambda: latte_integral(POLYTOPE, [(1, exponent) for exponent in exponents(3, 12)])


def coefficients(make, **others):
    routes = {
        "all cores": partial(ours, make),
        "one core": partial(ours, make, 1),
        "baseline": partial(baseline, make),
    }
    return routes | {name.replace("_", " "): partial(job, make) for name, job in others.items()}


ROWS = {
    "L-shape, n = 7": {"ours": partial(ours, polynomial("L-shape", 7)), "sympy": partial(plain_sympy, 7)},
    "L-shape, n = 12": coefficients(polynomial("L-shape", 12), bare_inverse=bare_inverse, PARI=pari_inverse),
    "L-shape, n = 16": coefficients(polynomial("L-shape", 16), PARI=pari_inverse),
    "L-shape, n = 20": coefficients(polynomial("L-shape", 20)),
    "Hourglass, n = 20": coefficients(polynomial("hourglass", 20)),
    "Chain of 100, n = 2": coefficients(gamma(100, 2)),
    "Chain of 100, n = 4": coefficients(gamma(100, 4)),
    "Chain of 100, n = 6": {
        "all cores": partial(ours, gamma(100, 6)),
        "one core": partial(ours, gamma(100, 6), 1),
    },
    "Chain of 300, n = 2": coefficients(gamma(300, 2)),
    "L-shape, total degree 24": coefficients(polynomial("L-shape", 24, "total")),
    "Three variables, n = 5": coefficients(polynomial("solid", 5)),
    "L-shape, regularized, n = 12": coefficients(regularized(polynomial("L-shape", 12)), same_job=same_job),
    "One exact value, L-shape, n = 20": {
        "ours": lambda: lambda: polynomial("L-shape", 20)()(POINT),
        "bare solve": partial(bare_solve, polynomial("L-shape", 20)),
    },
    "One certified float, L-shape, n = 30": {
        "ours": lambda: lambda: polynomial("L-shape", 30)().evaluate(POINT),
        "bare solve": partial(bare_solve, polynomial("L-shape", 30)),
    },
    "log at 1,000 points, n = 2": {
        "chain of 100": partial(logarithms, 100),
        "chain of 1,000": partial(logarithms, 1000),
    },
    "log on a 300 x 300 grid, L-shape, n = 12": {"ours": grid},
    "Polytope, 455 moments": {
        "ours": polytope_moments,
        "LattE": latte_moments,
        "LattE, their sum alone": latte_sum,
    },
    "Samples, 30 columns, n = 2": {
        "10,000 rows": partial(samples, 10_000),
        "100,000 rows": partial(samples, 100_000),
    },
}
