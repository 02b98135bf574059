"""Verdicts as objects."""

import pickle

from sympy.abc import x, y

from exactchristoffel import verify
from tests.support.verdicts import TRIANGLE


def test_verdicts_pickle_and_show():
    verdict = pickle.loads(pickle.dumps(verify.lower_bound(TRIANGLE, 1)))
    assert verdict.certificate["basis"] == (1, x, y, x * y)
    assert verdict._repr_markdown_().startswith("**Lemma 3.8 at n = 1: proved**")
    assert "left = $\\frac{144}{7}$" in verify.product_identity(TRIANGLE, 1)._repr_markdown_()
