"""All the statements at once."""

import pytest

import exactchristoffel as ec
from exactchristoffel import verify
from tests.support.verdicts import PATH, TILTED, TRIANGLE


@pytest.mark.parametrize(
    "measure", [TILTED, ec.ball("x y", "a"), ec.gaussian("x y"), ec.legendre("y", (0, "a"))]
)
@pytest.mark.parametrize("n", [0, 2])
def test_all_statements_hold_for_other_kinds(measure, n):
    assert verify.all_statements(measure, n).holds is True


def test_a_survey_says_what_it_could_not_do():
    samples = ec.empirical([[0, 0, 1], [1, 0, 0], [2, 3, 1], [5, 1, 2], [3, 7, 4]], "x y z", graph=PATH)
    assert verify.all_statements(samples, 1)[2].statement == "Definition 3.1 at n = 1, clique by clique"
    assert "Neither applies" in verify.all_statements(TRIANGLE, 1, point=(0, 0))[-1].method
    assert verify.inside_bound(ec.measure("x", "-1 <= x <= 1", "(x - 1/3)^2 + 1/10^6"), 1, 0).holds is True
