"""No argument is overlooked."""

import pytest
import sympy

import exactchristoffel as ec


def test_no_argument_is_ignored_or_taken_as_true():
    with pytest.raises(ec.ChristoffelError, match="normalized must be True or False"):
        ec.christoffel(ec.legendre("x"), 1, normalized="false")
    assert ec.verify.guess([1, 2, 3, 4, 5, 6, 7, 0], terms=7).formula == sympy.Symbol("n") + 1
