"""Symbols that share a name are kept apart."""

import pytest
import sympy

import exactchristoffel as ec

x, y, a = sympy.symbols("x y a")


@pytest.mark.parametrize(
    "use",
    [
        lambda dummy: ec.moment_matrix(ec.legendre("x"), 1).kernel([dummy]),
        lambda dummy: ec.christoffel(ec.legendre("x y"), 1)((x, dummy)),
        lambda dummy: ec.christoffel(ec.legendre("x"), 1).equals(1 + 3 * dummy**2),
        lambda dummy: ec.verify.equal(x, dummy),
        lambda dummy: ec.verify.at_most(x, dummy),
        lambda dummy: ec.verify.definitions(ec.legendre("x"), 1, claim=1 + 3 * dummy**2),
        lambda dummy: ec.measure([x], "0 <= x <= 1", 1 + dummy),
        lambda dummy: ec.export(x - dummy),
        lambda dummy: ec.export(sympy.Matrix([x, dummy])),
        lambda dummy: ec.product(ec.jacobi("u", x), ec.jacobi("v", dummy)),
    ],
)
def test_a_dummy_is_not_taken_for_the_symbol_of_its_name(use):
    with pytest.raises(ec.ChristoffelError, match="Dummy"):
        use(x.as_dummy())


def test_a_dummy_with_a_name_of_its_own_is_a_symbol():
    t = sympy.Dummy("t")
    assert ec.moment_matrix(ec.legendre("x"), 1).kernel([t]) == 1 + 3 * x * t
