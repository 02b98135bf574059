"""Equality of two functions."""

from itertools import pairwise

import sympy
from sympy import Rational
from sympy.abc import a, x, y

import exactchristoffel as ec
from exactchristoffel import verify
from tests.support import oracles
from tests.support.oracles import box, chain_density, numbered
from tests.support.verdicts import TILTED, assert_refuted


def test_equality_on_a_chain_of_100():
    names = numbered(100)
    gamma = ec.rational_christoffel(ec.measure(names, box(names, -1), chain_density(names)), 2)
    sides = verify.equal(gamma, gamma.as_expr()).certificate
    assert sides["left"] / sides["right"] == 1
    edge = oracles.christoffel(TILTED.subs({a: 1}), 2, "coordinatewise")
    vertex = oracles.christoffel(ec.legendre("x"), 2)
    symbols = sympy.symbols(names)
    edges = sympy.Mul(*(edge.xreplace({x: u, y: v}) for u, v in pairwise(symbols)))
    assert verify.equal(gamma, edges / sympy.Mul(*(vertex.xreplace({x: u}) for u in symbols[1:-1])))
    dropped = gamma.as_expr() * gamma.factor("x50").as_expr()
    assert_refuted(verify.equal(gamma, dropped), None, dropped)


def test_a_difference_avoids_poles_and_keeps_parameters():
    assert_refuted(verify.equal("1/x", "1/(x - 1/2)"), 1 / x, 1 / (x - Rational(1, 2)))
    verdict = verify.equal(ec.christoffel(TILTED, 1), ec.christoffel(TILTED, 1, "coordinatewise"))
    assert_refuted(verdict, oracles.christoffel(TILTED, 1))
    assert a not in verdict.counterexample.point
