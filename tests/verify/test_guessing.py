"""Formulas that are guessed from a sequence."""

import pytest
import sympy
from sympy.abc import x

import exactchristoffel as ec
from exactchristoffel import verify

N = sympy.Symbol("n")


@pytest.mark.parametrize(
    ("measure", "point", "far_value"),
    [
        (ec.legendre("x", (0, 3)), 3, 42**2),
        (ec.ball("x y"), (0, 0), 21**2),
        (ec.legendre("x"), 0, (sympy.factorial2(41) / sympy.factorial2(40)) ** 2),
        (ec.jacobi("x", "1/2", "1/3"), 1, None),
        (ec.gaussian("x"), 0, None),
    ],
)
def test_a_guess_predicts_a_far_term(measure, point, far_value):
    guess = verify.guess(lambda n: ec.christoffel(measure, n)(point))
    assert guess.formula.subs(N, 41).doit() == (far_value or ec.christoffel(measure, 41)(point))
    assert len(guess.confirmed) >= 4
    assert "guess" in str(guess)


@pytest.mark.parametrize(
    "term",
    [
        1 / (N**2 + 1),
        (-2) ** N * (N**2 + 3),
        sympy.binomial(2 * N, N),
        sympy.Product(x**2 + 2, (x, 1, N)),
        0 * N,
        N * 2**N,
        sympy.factorial(N) * (N - 5),
        (-1) ** N / (N + 1),
        sympy.catalan(N),
    ],
)
def test_guesses_from_a_list(term):
    formula = verify.guess([term.subs(N, n).doit() for n in range(3, 16)], start=3).formula
    assert formula.subs(N, 20).doit() == term.subs(N, 20).doit()


def test_there_is_no_guess_that_a_further_term_denies():
    assert verify.guess([(n + 1) ** 2 for n in range(12)] + [170]).formula is None
    assert verify.guess(lambda n: sympy.prime(n + 1)).formula is None
