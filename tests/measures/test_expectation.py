"""Integrals of polynomials, against sympy's integration and the trace of M⁻¹M."""

import pytest
import sympy
from sympy.abc import a, c, x, y

import exactchristoffel as ec
from tests.support.verdicts import TILTED, TRIANGLE


@pytest.mark.parametrize("integrand", [0, 3, x * y, (x - c * y + 1) ** 4 / (a + c), (x**2 - y**2) / (x - y)])
def test_it_is_the_integral(integrand):
    expected = sympy.integrate(sympy.cancel(integrand * (1 + a * x * y)) / 4, (x, -1, 1), (y, -1, 1))
    assert sympy.cancel(TILTED.expectation(integrand) - expected) == 0


@pytest.mark.parametrize("measure", [TILTED, TRIANGLE, ec.ball("x y", "a"), ec.gaussian("x y")])
def test_the_mean_of_a_christoffel_polynomial_is_its_number_of_rows(measure):
    assert measure.expectation(ec.christoffel(measure, 2)) == 6


def test_text_and_sympy_polynomials_keep_the_symbols_of_the_measure():
    p = sympy.Symbol("p", positive=True)
    measure = ec.jacobi("x", p, p)
    assert sympy.cancel(measure.expectation("x^2/p") * p * (2 * p + 3)) == 1
    assert measure.expectation(sympy.Poly(x**2, x)) == 1 / (2 * p + 3)


def test_a_sum_along_a_long_chain():
    # The gaps between d ordered uniform variables have the second moment 2/((d + 1)(d + 2)).
    d = 60
    names = [f"x{i}" for i in range(d)]
    chain = ec.measure(names, f"0 <= {' <= '.join(names)} <= 1")
    gaps = " + ".join(f"(x{i + 1} - x{i})^2" for i in range(d - 1))
    assert chain.expectation(gaps) == sympy.Rational(2 * (d - 1), (d + 1) * (d + 2))


@pytest.mark.parametrize(
    ("integrand", "message"), [("1/x", "divides by x"), ("x*z", "unknown name"), ("abs(x)", "not handled")]
)
def test_what_is_no_polynomial_is_refused(integrand, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        TRIANGLE.expectation(integrand)
