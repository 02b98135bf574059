"""Scripts that hold π and square roots are run in the real systems."""

import re

import pytest
from sympy import Rational

import exactchristoffel as ec
from tests.support.programs import run_program

TILTED = ec.christoffel(ec.measure("x", "0 <= x <= 1", "1 + sqrt(2)*x"), 1)
"""At 0 its value is 3 + 3/sqrt(2), which lies between these two levels."""
LEVELS = [(Rational(512132, 10**5), False), (Rational(512133, 10**5), True), (TILTED(0), True)]


def test_maxima_returns_our_values():
    mu = ec.measure("x y z", "0 <= x <= y <= z <= 1", "1 + sqrt(2)*x + y/pi")
    gamma, inverse = ec.rational_christoffel(mu, 1), ec.moment_matrix(mu.marginal("x"), 1).inverse()
    lines = [
        ec.export(gamma, "maxima", name="F"),
        ec.export(gamma((1, 2, 3)), "maxima", name="G"),
        ec.export(inverse, "maxima", name="M"),
        ec.export(inverse.as_expr()[0, 1], "maxima", name="H"),
        'algebraic: true$ print("@", ratsimp(F(1, 2, 3) - G), ratsimp(M[1, 2] - H))$',
    ]
    assert re.search(r"@ 0 0\s", run_program("maxima", "--very-quiet", text="\n".join(lines) + "\n"))


@pytest.mark.parametrize(("level", "holds"), LEVELS)
def test_z3_knows_the_root(level, holds):
    script = ec.export(TILTED.sublevel(level), "smtlib") + "\n(assert (= x 0.0))\n(check-sat)\n"
    assert run_program("z3", "-in", text=script).strip() == ("sat" if holds else "unsat")


@pytest.mark.parametrize(("level", "holds"), LEVELS)
def test_qepcad_knows_the_root(level, holds):
    script = ec.export(TILTED.sublevel(level), "qepcad")
    closed = script.replace("\n1\n(E SSqrt2)[", "\n0\n(E x)(E SSqrt2)[x = 0 /\\ ")
    output = run_program("qepcad", "-noecho", text=closed + "\n")
    assert re.search(r"quantifier-free formula:\s*(\w+)", output)[1] == str(holds).upper()


@pytest.mark.parametrize("system", ["smtlib", "qepcad"])
def test_solvers_refuse_pi(system):
    with pytest.raises(ec.ChristoffelError, match="cannot hold pi exactly"):
        ec.export(TILTED.sublevel("pi"), system)
