"""Integrals over curved sets."""

import pytest
import sympy
from sympy import Rational, pi

import exactchristoffel as ec
from tests.support.oracles import box, numbered

DISC = ec.measure("x y", "x^2 + y^2 <= 1")


def test_the_disc():
    assert DISC.mass == pi
    assert ec.christoffel(DISC, 2).equals("18*(x^2 + y^2)^2 - 8*(x^2 + y^2) + 4")
    assert [ec.christoffel(DISC, n)((0, 0)) for n in range(9)] == [(n // 2 + 1) ** 2 for n in range(9)]
    assert ec.christoffel(DISC, 2, normalized=False)((0, 0)) == 4 / pi
    assert "/ pi" in ec.export(ec.christoffel(DISC, 2, normalized=False))


@pytest.mark.parametrize(
    ("variables", "support", "mass"),
    [
        ("x y z", "1 <= x^2 + y^2 + z^2 <= 4", 28 * pi / 3),
        ("x y z", "x^2 + y^2 <= z <= 1", pi / 2),
        ("x y z", ["x^2 + y^2 <= 1", "0 <= z <= 1 + x"], pi),
        ("x y", "x^2 + y^2 <= 4 and not x^2 + 4*y^2 <= 1", 7 * pi / 2),
        ("x y", "y^2 <= x <= 1", Rational(4, 3)),
        ("x y z", ["x^2 + y^2 <= 1", "0 <= z <= 1 + x^2"], 5 * pi / 4),
        ("x y", ["x^2 <= y <= x", "x^2 + y^2 <= 4"], Rational(1, 6)),
        ("x", "x^2 <= 2", 2 * sympy.sqrt(2)),
        (numbered(20), " + ".join(f"{name}^2" for name in numbered(20)) + " <= 1", pi**10 / 3628800),
    ],
)
def test_curved_masses(variables, support, mass):
    assert ec.measure(variables, support).mass == mass


def test_discs_coupled_by_a_density_pass_messages():
    names = numbered(40)
    discs = [f"{u}^2 + {v}^2 <= 1" for u, v in zip(names[::2], names[1::2])]
    measure = ec.measure(names, discs, "*".join(f"(1 + {u}*{v})" for u, v in zip(names[1::2], names[2::2])))
    assert (measure.mass, measure.moment({"x20": 1, "x21": 1})) == (pi**20, Rational(1, 16))
    assert max(map(len, ec.rational_christoffel(measure, 1).tree.cliques)) == 2


@pytest.mark.parametrize(
    ("support", "density", "message"),
    [
        ([*box("x y"), "x*y <= 1/2"], 1, "not handled"),
        ("x^2 + y^2 <= 0", 1, "volume 0"),
        ("4 <= x^2 + y^2 <= 1", 1, "empty"),
        ("y >= x^2", 1, "unbounded in y"),
        ("x^2 + y^2 <= 1", "1 + x + y", "negative at"),
        (["0 <= x <= a", "x <= 1", "0 <= y <= 1"], 1, "the shape changes at a = "),
        (["0 <= x <= 1 or 2 <= x <= a", "0 <= y <= 1"], 1, "the shape changes at a = "),
        (["0 <= x <= a", "0 <= y <= -a"], 1, "no values of the parameters"),
        (box("x y"), "abs(a)", "changes at a = 0"),
    ],
)
def test_curved_refusals(support, density, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        ec.measure("x y", support, density, "a")
