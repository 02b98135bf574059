"""Errors survive the way back from a worker."""

import pickle

import pytest

import exactchristoffel as ec


@pytest.mark.parametrize(
    ("fail", "kind"),
    [
        (lambda: ec.rational_christoffel(ec.empirical([range(4), range(1, 5)]), 1), ec.SingularMatrixError),
        (lambda: ec.christoffel(ec.from_moments("x", [1, 0, -1]), 1), ec.SingularMatrixError),
        (lambda: ec.rational_christoffel(ec.legendre("x"), 10**6), ec.LimitError),
        (lambda: ec.empirical([1, 2]).density(), ec.ChristoffelError),
        (lambda: ec.measure("x y", "x^4 + y^4 + x*y <= 1"), ec.ChristoffelError),
    ],
)
def test_errors_keep_their_type_and_message(fail, kind):
    with pytest.raises(kind) as caught:
        fail()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (type(caught.value), str(caught.value), vars(caught.value))
