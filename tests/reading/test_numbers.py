"""The one rule for floats."""

import numpy as np
import pytest
import sympy

import exactchristoffel as ec

x, y = sympy.symbols("x y")
SQUARE = ["0 <= x <= 1", "0 <= y <= 1"]
LAMBDA = ec.christoffel(ec.legendre("x"), 1)


def mass(density):
    return ec.measure("x y", SQUARE, density).mass


@pytest.mark.parametrize("digits", [3, 5, 12, 15, 16, 30, 200])
def test_sympy_floats_of_any_precision(digits):
    assert mass(sympy.Float("0.1", digits)) == mass(sympy.Float("0.2", digits) * x) == sympy.Rational(1, 10)
    assert LAMBDA(sympy.Float("-0.1", digits)) == LAMBDA("1/10")
    third = sympy.N(sympy.Rational(1, 3), digits)
    with pytest.raises(ec.ChristoffelError, match=r'not a short decimal.*guess is "1/3"'):
        mass(third)
    assert 0 < abs(LAMBDA(third) - LAMBDA("1/3")) < sympy.Rational(1, 10**digits)


def test_floats_at_the_ends_of_their_range():
    assert mass(sympy.Float("1e-400")) == sympy.Rational(1, 10**400)
    assert mass(sympy.Float("0.123456789012", 12)) == sympy.Rational("0.123456789012")
    assert mass(np.float32("0.123456")) == sympy.Rational("0.123456")
    assert LAMBDA(sympy.Float(0, 30)) == 1


def test_the_advice_for_a_long_float_starts_with_its_decimal():
    with pytest.raises(ec.ChristoffelError, match=r'text: "0\.12345678901234566".*a guess is "10/81"'):
        mass(0.12345678901234566)


def test_a_level_takes_any_float():
    level = LAMBDA.evaluate([1 / 7])[0]
    assert LAMBDA.sublevel(level).level == sympy.Rational(str(level))
    assert LAMBDA.sublevel("c").subs({"c": level}).level == sympy.Rational(str(level))
