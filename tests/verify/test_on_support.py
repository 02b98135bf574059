"""Inequalities on a support: optimal designs, every kind of patch, denominators and parameters."""

import itertools

import pytest
import sympy
from sympy import Rational
from sympy.abc import a, t, u, v, x, y, z

import exactchristoffel as ec
from exactchristoffel.verify import at_most
from tests.support.verdicts import CHAIN, TILTED, TRIANGLE, assert_refuted

TINY = Rational(1, 10**12)
INTERVAL, SQUARE, DISC = ec.legendre("x"), ec.legendre("x y"), ec.ball("x y")
THREE_POINTS = ec.empirical([[-1], [0], [1]], "x")
WITH_ATOM = ec.mixture([INTERVAL, ec.empirical([[3]], "x")])


def lattice(names, levels, keep=lambda point: True):
    return ec.empirical(list(filter(keep, itertools.product(levels, repeat=len(names.split())))), names)


def centre_and_circle():
    """The weight 1/6 at the centre, and 5/6 spread over the circle, on which x = cos θ is Chebyshev's."""

    def moment(exponent):
        i, j = exponent
        if j % 2 or not any(exponent):
            return int(not any(exponent))
        return ec.chebyshev("x").expectation(x**i * (1 - x**2) ** (j // 2)) * Rational(5, 6)

    return ec.from_moments("x y", moment)


def in_simplex(point):
    return sum(point) <= 1


DESIGNS = {
    "interval": (THREE_POINTS, 2, "total", 3, INTERVAL),
    "square": (lattice("x y", [-1, 1]), 1, "total", 3, SQUARE),
    "grid": (lattice("x y", [-1, 0, 1]), 2, "coordinatewise", 9, SQUARE),
    "cube": (lattice("x y z", [-1, 1]), 1, "coordinatewise", 8, ec.legendre("x y z")),
    "triangle": (lattice("x y", [0, 0.5, 1], in_simplex), 2, "total", 6, ec.dirichlet("x y", [0] * 3)),
    "tetrahedron": (
        lattice("x y z", [0, 0.5, 1], in_simplex),
        2,
        "total",
        10,
        ec.dirichlet("x y z", [0] * 4),
    ),
    "disc": (centre_and_circle(), 2, "total", 6, DISC),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_optimal_designs_are_proved_and_their_bound_is_sharp(name):
    design, n, basis, rows, region = DESIGNS[name]
    function = ec.christoffel(design, n, basis)
    verdict = at_most(function, rows, on=region)
    assert verdict.holds
    assert sympy.expand(verdict.certificate["difference"] - rows + function.as_expr()) == 0
    assert_refuted(at_most(function, rows - TINY, on=region), function.as_expr())


SUPPORTS = {
    "triangle": (TRIANGLE, x - y, 0, lambda p: 0 <= p[x] <= p[y] <= 1),
    "one variable": (TRIANGLE, x, 1, lambda p: 0 <= p[x] <= p[y] <= 1),
    "disc": (DISC, 3 * x + 4 * y, 5, lambda p: p[x] ** 2 + p[y] ** 2 <= 1),
    "cusp": (
        ec.measure("x y", "0 <= x <= 1 and 0 <= y <= x^2"),
        y - x**2,
        0,
        lambda p: 0 <= p[y] <= p[x] ** 2,
    ),
    "hole": (ec.measure("x", "1 <= abs(x) <= 2"), -(x**2), -1, lambda p: 1 <= abs(p[x]) <= 2),
    "zero density": (ec.measure("x", "-1 <= x <= 1", "max(x, 0)"), -x, 0, lambda p: 0 <= p[x] <= 1),
    "atoms": (THREE_POINTS, x - x**3, 0, lambda p: p[x] in (-1, 0, 1)),
    "mixture": (WITH_ATOM, x, 3, lambda p: p[x] == 3),
    "removed atom": (ec.reweighted(WITH_ATOM, "(x - 3)^2"), x, 1, lambda p: abs(p[x]) <= 1),
    "product": (ec.product(THREE_POINTS, ec.ball("y z")), x * y, 1, lambda p: p[y] ** 2 + p[z] ** 2 <= 1),
    "affine": (
        ec.affine_image(SQUARE, {"u": "x + y", "v": "x - y"}),
        u + v,
        2,
        lambda p: abs(p[u]) + abs(p[v]) <= 2,
    ),
    "marginal": (ec.measure("x y", "0 <= 2*x <= y <= 1").marginal("x"), 2 * x, 1, lambda p: 2 * p[x] <= 1),
    "gaussian": (ec.gaussian("x y"), 2 * x * y - x**2 - y**2, 0, lambda p: True),
    "quotient": (INTERVAL, 1 / (x - 2), Rational(-1, 3), lambda p: abs(p[x]) <= 1),
    "parameter": (ec.jacobi("x", "a"), x**2, 1, lambda p: abs(p[x]) <= 1 and p[a] > -1),
    "free end": (ec.measure("x", "0 <= x <= a", parameters="a"), x / a, 1, lambda p: 0 <= p[x] <= p[a]),
}


@pytest.mark.parametrize("name", SUPPORTS)
def test_the_maximum_is_proved_and_less_is_refuted_on_the_support(name):
    measure, expression, maximum, contains = SUPPORTS[name]
    assert at_most(expression, maximum, on=measure).holds
    verdict = at_most(expression, maximum - TINY, on=measure)
    assert_refuted(verdict, expression)
    point, left, right = verdict.counterexample
    assert left > right
    assert set(point) == {*measure.variables, *measure.parameters}
    assert contains(point)


def test_an_unknown_support_refutes_nothing():
    unknown = ec.from_moments("x", [1, 0, 1])
    assert at_most("x", 5, on=unknown).holds is None
    assert at_most("2*x", "1 + x^2", on=unknown).holds
    assert at_most("x", 2, on=ec.mixture([unknown, WITH_ATOM])).counterexample.point == {x: 3}


def test_poles():
    assert_refuted(at_most("1/x", 10**9, on=INTERVAL), 1 / x)
    assert_refuted(at_most("1/x + 1", "1/x", on=INTERVAL), 1 / x + 1)
    assert "wherever both are defined" in at_most(1, "1/x^2", on=INTERVAL).statement
    assert at_most("1/x", 1, on=THREE_POINTS).holds is None


def test_a_rational_function():
    gamma = ec.rational_christoffel(CHAIN, 1)
    assert at_most(1, gamma, on=CHAIN).holds
    assert_refuted(at_most(gamma, 20, on=CHAIN), gamma.as_expr())
    assert at_most(gamma, 1000, on=CHAIN).holds


def test_parameters_take_only_admissible_values():
    mixed = ec.mixture([INTERVAL, ec.empirical([[3]], "x")], ["1 - t", "t"], "t")
    assert at_most("t*x", 3, on=mixed).holds
    assert at_most("x", 1, on=mixed).counterexample.point[t] > 0
    assert at_most("a", 1, on=TILTED).holds is not False
    assert at_most("a*x", 100, on=ec.jacobi("x", "a")).holds is False
    function = ec.christoffel(ec.ball("x", "a"), 1)
    assert at_most(function, "2*a + 4", on=INTERVAL).holds
    assert_refuted(at_most(function, "2*a + 3", on=INTERVAL), function.as_expr())


def test_conditions_with_no_interior_prove_nothing_false():
    only_zero = ec.mixture([INTERVAL] * 3, ["t", "-t", 1], "t")
    assert at_most("x", 0, on=only_zero).counterexample.point[t] == 0


def test_a_symbolic_epsilon():
    function = ec.christoffel(INTERVAL, 1).regularized("e")
    assert at_most(function, "4 + e^2", on=INTERVAL).holds
    assert_refuted(at_most(function, "3 + e", on=INTERVAL), function.as_expr())


@pytest.mark.parametrize(
    ("left", "on"), [("z", SQUARE), (ec.christoffel(SQUARE, 1), INTERVAL), ("x", "-1 <= x <= 1")]
)
def test_foreign_names_and_what_is_no_measure_are_refused(left, on):
    with pytest.raises(ec.ChristoffelError):
        at_most(left, 1, on=on)
