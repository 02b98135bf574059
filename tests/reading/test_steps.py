"""The step functions of the grammar."""

import pytest
import sympy

import exactchristoffel as ec

x, y = sympy.symbols("x y")
SQUARE = ["0 <= x <= 1", "0 <= y <= 1"]


def mass(density):
    return ec.measure("x y", SQUARE, density).mass


@pytest.mark.parametrize(
    ("text", "expr", "expected"),
    [
        ("Heaviside(x - y)", sympy.Heaviside(x - y), "1/2"),
        ("x*Heaviside(x^2 - y^2)", x * sympy.Heaviside(x**2 - y**2), "1/3"),
        ("2 + sign(x - 1/4)", 2 + sympy.sign(x - sympy.Rational(1, 4)), "5/2"),
        ("(x - y)*sign(x - y)", (x - y) * sympy.sign(x - y), "1/3"),
        ("sign(max(x - y, 0))", sympy.sign(sympy.Max(x - y, 0), evaluate=False), "1/2"),
        ("Heaviside(max(x - y, 0))", sympy.Heaviside(sympy.Max(x - y, 0)), "3/4"),
        ("Heaviside(max(x - y, 0), 0)", sympy.Heaviside(sympy.Max(x - y, 0), 0), "1/2"),
        ("Heaviside(1 - x)*sign(y)", sympy.Heaviside(1 - x) * sympy.sign(y), "1"),
    ],
)
def test_steps(text, expr, expected):
    assert mass(text) == mass(expr) == sympy.Rational(expected)


def test_steps_elsewhere():
    assert mass("sign(" * 40 + "x" + ")" * 40) == 1
    assert ec.measure("x", density="Heaviside(x)*Heaviside(2 - x)").mass == 2
    assert ec.measure("x y", [*SQUARE, "sign(x - y) > 0"]).moment((1, 0)) == sympy.Rational(2, 3)
    assert ec.measure("x y", ["-2 <= x <= 2", "-2 <= y <= 2"], "Heaviside(1 - x^2 - y^2)").mass == sympy.pi
    assert ec.measure("sign", "0 <= sign <= 2", "sign").mass == 2
    for wrong in ("sign(x, y)", "Heaviside(x, 0, 1)", "sign(x > 0)"):
        with pytest.raises(ec.ChristoffelError):
            mass(wrong)
