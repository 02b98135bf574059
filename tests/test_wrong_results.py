"""Inputs on which a shortcut, a name or an overlooked argument could give a wrong result."""

from pathlib import Path

import sympy

import exactchristoffel as ec
from tests.oracles import exponents

x, y, a = sympy.symbols("x y a")


def test_bases_with_the_same_sums_of_exponents_do_not_share_coefficients():
    basis = [(i, j, 0) for i, j in exponents(2, 4)] + [(0, j, i) for i, j in exponents(2, 4)]
    basis.remove((0, 2, 2))
    gamma = ec.rational_christoffel(ec.legendre("x y z"), basis=basis, graph=["x y", "y z"])
    # An orthonormal Legendre polynomial of degree k has the square 2k + 1 at 1.
    whole = sum((2 * i + 1) * (2 * j + 1) for i, j in exponents(2, 4))
    assert gamma((1, 1, 1)) == whole * (whole - 25) // 25 == 806
    gamma.coefficients()
    assert gamma((1, 1, 1)) == gamma.as_expr().subs(dict.fromkeys(gamma.variables, 1)) == 806


def test_a_file_with_another_cliques_coefficients_is_mended_from_its_moments():
    loaded = ec.load(Path(__file__).parent / "data" / "version_1_wrong_coefficients.json")
    assert loaded((1, 1, 1)) == loaded.as_expr().subs(dict.fromkeys(loaded.variables, 1)) == 806
