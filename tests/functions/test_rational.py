"""The rational Christoffel function."""

import sympy
from sympy import Rational, sqrt
from sympy.abc import x

import exactchristoffel as ec
from tests.support.oracles import box

UNIFORM = ec.legendre("x")


def test_gamma_at_gauss_nodes_is_the_product_over_the_density():
    chain = ec.measure("x y z", box("x y z", -1), "(1 + x*y/2)*(1 + y*z/3)")
    gamma, single = ec.rational_christoffel(chain, 5), ec.christoffel(UNIFORM, 5)
    u, v, w = sympy.Poly(sympy.legendre(6, x)).real_roots()[2:5]
    expected = single(u) * single(v) * single(w) / (1 + u * v / 2) / (1 + v * w / 3)
    assert abs((gamma((u, v, w)) / expected).evalf(40) - 1) < 1e-35
    node = sqrt(Rational(3, 5))
    assert ec.rational_christoffel(chain, 2)((node, node, -node)) == Rational(18, 5) ** 3 / Rational(26, 25)
