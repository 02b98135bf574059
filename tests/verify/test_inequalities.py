"""The inequalities are certified and refuted, and sympy alone checks the certificates again."""

import pytest
import sympy
from sympy import Rational
from sympy.abc import a, x

import exactchristoffel as ec
from exactchristoffel import verify
from tests.support import oracles
from tests.support.verdicts import CHAIN, TILTED, TRIANGLE, assert_refuted


def assert_semidefinite(certificate, gap):
    basis, matrix = sympy.Matrix(certificate["basis"]), certificate["P"]
    assert sympy.cancel((basis.T * matrix * basis)[0] - gap) == 0
    if "M" in certificate:
        assert (matrix * certificate["M"] * matrix - matrix).applyfunc(sympy.cancel).is_zero_matrix
    # A symmetric matrix has no negative eigenvalue if its characteristic polynomial alternates.
    assert matrix.is_symmetric()
    assert min((-matrix.subs(a, Rational(1, 2))).charpoly().all_coeffs()) >= 0


@pytest.mark.parametrize("measure", [TRIANGLE, TILTED])
def test_the_inequalities_are_certified(measure):
    low, middle, high = (oracles.christoffel(measure, *own) for own in ((1,), (1, "coordinatewise"), (2,)))
    first, second = verify.degree_bounds(measure, 1).certificate.values()
    assert_semidefinite(first, middle - low)
    assert_semidefinite(second, high - middle)
    assert_semidefinite(verify.lower_bound(measure, 1).certificate, middle - 1)
    marginal = oracles.christoffel(measure.marginal("y"), 1)
    assert_semidefinite(verify.marginal_bound(measure, 1, "y").certificate, middle - marginal)


@pytest.mark.parametrize("measure", [TRIANGLE, TILTED])
def test_the_inequalities_are_refuted(measure):
    verdicts = [
        verify.degree_bounds(measure, 1, claim=ec.christoffel(measure, 3)),
        verify.lower_bound(measure, 1, claim=ec.christoffel(measure, 1).as_expr() / 4),
        verify.marginal_bound(measure, 2, "y", claim=ec.christoffel(measure, 1)),
    ]
    for verdict in verdicts:
        assert_refuted(verdict)
        assert verdict.counterexample.left > verdict.counterexample.right


def test_lemma_3_8_needs_mass_1():
    assert_refuted(verify.at_most(1, ec.christoffel(TILTED, 1, normalized=False)))


@pytest.mark.parametrize("basis", ["total", "coordinatewise"])
def test_gamma_and_psi_are_at_least_1_also_regularized(basis):
    gamma = ec.rational_christoffel(CHAIN, 2, basis)
    certificate = verify.lower_bound(CHAIN, 2, claim=gamma.regularized()).certificate
    assert_semidefinite(certificate["{y, z}"], gamma.factor("y z").as_expr() - gamma.factor("y").as_expr())


def test_other_inequalities():
    uniform, doubled = (
        ec.christoffel(ec.legendre("x"), 2),
        ec.christoffel(ec.jacobi("x", 0, 0, (0, "1/2")), 2),
    )
    assert_semidefinite(verify.at_most("1/2", uniform).certificate, uniform.as_expr() - Rational(1, 2))
    assert verify.at_most(uniform, doubled).holds is False
    touching = verify.at_most("9/5", uniform)
    assert not [
        root for root, power in sympy.roots(touching.certificate["difference"], x).items() if power % 2
    ]
    assert verify.at_most(Rational(9, 5) + Rational(1, 10**30), uniform).holds is False
    assert verify.at_most(uniform, uniform.as_expr()).holds is True
    assert verify.at_most(uniform, uniform.regularized("1/2")).holds is False
