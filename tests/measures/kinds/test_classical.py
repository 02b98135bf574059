"""The classical weights."""

from math import comb

import pytest
import sympy
from sympy import Rational

import exactchristoffel as ec
from tests.support import oracles
from tests.support.oracles import numbered

x, y, a, b = sympy.symbols("x y a b")


@pytest.mark.parametrize("n", range(5))
def test_arcsine(n):
    assert ec.christoffel(ec.chebyshev("x"), n).equals(n + Rational(1, 2) + sympy.chebyshevu(2 * n, x) / 2)


@pytest.mark.parametrize(("d", "n"), [(1, 4), (2, 3), (3, 2)])
def test_pell_identity_on_the_ball(d, n):
    mu = ec.ball(numbered(d), "-1/2")
    g = 1 - sum(variable**2 for variable in mu.variables)
    second = ec.christoffel(ec.reweighted(mu, g), n - 1, normalized=False)
    assert sympy.expand(ec.christoffel(mu, n).as_expr() + g * second.as_expr()) == comb(n + d, d) + comb(
        n + d - 1, d
    )


def test_parameters_as_limits():
    measure = ec.measure("x y", ["a <= x <= b", "0 <= y <= 1"], "1 + x*y", "a b")
    assert measure.mass.expand() == oracles.iterated_integral(1 + x * y, (x, a, b), (y, 0, 1))
    assert ec.christoffel(ec.measure("x", "a <= x <= b", parameters="a b"), 1).equals(
        "1 + 3*((2*x - a - b)/(b - a))^2"
    )
    with pytest.raises(ec.ChristoffelError, match="not a measure"):
        measure.subs({"a": 2, "b": 1})


@pytest.mark.parametrize(
    "make",
    [
        lambda p, q: ec.jacobi("x", p, q),
        lambda p, q: ec.jacobi("x", 1, 2, (p, q)),
        lambda p, q: ec.dirichlet("x y", [p, q, 1]),
        lambda p, q: ec.product(ec.ball("x", p), ec.ball("y", q)),
        lambda p, q: ec.reweighted(ec.jacobi("x", p, q), "1 + x"),
        lambda p, q: ec.mixture([ec.ball("x", p), ec.ball("x", q)]),
    ],
)
def test_symbolic_exponents(make):
    values = {a: Rational(-1, 3), b: Rational(5, 2)}
    general, special = make("a", "b"), make(*values.values())
    assert ec.christoffel(special, 2).equals(ec.christoffel(general, 2).as_expr().xreplace(values))
    assert ec.christoffel(general, 2).subs(values) == ec.christoffel(special, 2)
    assert sympy.simplify(general.mass.xreplace(values) / special.mass) == 1
